package targets

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
)

var errRefused = errors.New("connection refused")

// fixture is a cluster, what probes would find in it, and the memory of earlier surveys. It dials nothing.
type fixture struct {
	cluster
	objects  []*corev1.Node
	findings map[string]finding // by address
	now      time.Time
	last     result
}

func newFixture(controlPlaneNodes int) *fixture {
	f := &fixture{findings: map[string]finding{}, now: time.Unix(1e9, 0)}
	f.probing = true
	for i := 1; i <= controlPlaneNodes; i++ {
		f.node(i, "control-plane")
	}
	return f
}

// node adds Node cpN at 192.0.2.N.
func (f *fixture) node(n int, roles ...string) *corev1.Node {
	object := &corev1.Node{}
	object.Name, object.Labels, object.Annotations = fmt.Sprint("cp", n), map[string]string{}, map[string]string{}
	object.Status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: fmt.Sprint("192.0.2.", n)}}
	for _, role := range roles {
		object.Labels[rolePrefix+role] = "true"
	}
	f.objects = append(f.objects, object)
	return object
}

func staticPod(n int, component, flags string) *corev1.Pod {
	p := &corev1.Pod{}
	p.Namespace, p.Name = kubeSystem, fmt.Sprint(component, "-cp", n)
	p.Labels, p.Annotations = map[string]string{"component": component, "tier": "control-plane"}, map[string]string{corev1.MirrorPodAnnotationKey: "x"}
	p.Spec = corev1.PodSpec{NodeName: fmt.Sprint("cp", n), HostNetwork: true, Containers: []corev1.Container{{Name: component, Args: strings.Fields(flags)}}}
	p.Status.PodIP = fmt.Sprint("192.0.2.", n)
	return p
}

func (f *fixture) run(pods ...*corev1.Pod) {
	for _, p := range pods {
		if reduced, ok := reducePod(p); ok {
			f.pods = append(f.pods, reduced)
		}
	}
}

func (f *fixture) stop(name string) {
	f.pods = slices.DeleteFunc(f.pods, func(p *pod) bool { return p.key.Name == name })
}

// relayOn starts a relay on cpN that serves the etcd members at the given hosts.
func (f *fixture) relayOn(n int, members ...int) {
	f.relayPods = append(f.relayPods, relayPod{nodeName: fmt.Sprint("cp", n), ips: []string{fmt.Sprint("192.0.2.", n)}, port: 10291})
	found := finding{answered: true}
	for _, m := range members {
		a := announcement{component: etcd, job: etcdJob, instance: endpoint{fmt.Sprint("192.0.2.", m), 2379}, path: "/metrics/kube-etcd", auth: authToken, local: m == n, fromMemberList: true}
		if !a.local {
			a.path += fmt.Sprint("/", m)
		}
		found.table = append(found.table, a)
	}
	f.findings[fmt.Sprintf("192.0.2.%d:10291", n)] = found
}

func (f *fixture) fail(address string) {
	found := f.findings[address]
	found.err = errRefused
	f.findings[address] = found
}

// restart forgets all but what the saved file holds.
func (f *fixture) restart(t *testing.T) {
	t.Helper()
	var file strings.Builder
	if err := writeGroups(&file, f.last.targets, func(Target) bool { return true }); err != nil {
		t.Fatal(err)
	}
	saved, err := parseSaved([]byte(file.String()))
	if err != nil {
		t.Fatal(err)
	}
	f.last = result{memory: recall(saved)}
}

func (f *fixture) survey() result {
	var nodes []*node
	for _, object := range f.objects {
		reduced, _ := reduceNode(object)
		nodes = append(nodes, reduced)
	}
	f.setNodes(nodes)
	f.last = surveyOf(&f.cluster, f.last.memory, func(p probe) finding { return f.findings[p.address] }, f.now).result()
	return f.last
}

// expect compares the default targets, each as "job instance route auth url problem", with 192.0.2 left out.
func (f *fixture) expect(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, target := range f.survey().targets {
		if target.Default() {
			line := strings.Join([]string{target.Job, target.Instance, target.Route, target.Auth, strings.TrimSuffix(target.URL(), metricsPath), target.Problem}, " ")
			got = append(got, strings.TrimSpace(strings.ReplaceAll(line, "192.0.2", "")))
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got\n  %s\nwant\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}
