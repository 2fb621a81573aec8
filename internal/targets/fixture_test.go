package targets

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/probe"
)

var errRefused = errors.New("connection refused")

// fixture is a cluster, what probes would find in it, and the last list. It dials nothing.
type fixture struct {
	cluster
	objects []*corev1.Node
	running []*corev1.Pod
	probed  map[string]probe.Result // by address
	now     time.Time
	last    findings
}

func newFixture(controlPlaneNodes int) *fixture {
	f := &fixture{probed: map[string]probe.Result{}, now: time.Unix(1e9, 0)}
	f.options.Probe = true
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

func staticPod(n int, name, flags string) *corev1.Pod {
	p := &corev1.Pod{}
	p.Namespace, p.Name = metav1.NamespaceSystem, fmt.Sprint(name, "-cp", n)
	p.Labels, p.Annotations = map[string]string{"component": name, "tier": "control-plane"}, map[string]string{corev1.MirrorPodAnnotationKey: "x"}
	p.Spec = corev1.PodSpec{NodeName: fmt.Sprint("cp", n), HostNetwork: true, Containers: []corev1.Container{{Name: name, Args: strings.Fields(flags)}}}
	p.Status.PodIP = fmt.Sprint("192.0.2.", n)
	return p
}

func etcdManagerPod(cluster, flags string) *corev1.Pod {
	p := staticPod(1, "etcd-manager-"+cluster, flags)
	p.Spec.Containers[0].Name = "etcd-manager"
	return p
}

func (f *fixture) run(pods ...*corev1.Pod) { f.running = append(f.running, pods...) }

func (f *fixture) stop(name string) {
	f.running = slices.DeleteFunc(f.running, func(p *corev1.Pod) bool { return p.Name == name })
}

// relayOn starts a relay on cpN that serves the etcd members at the given hosts.
func (f *fixture) relayOn(n int, members ...int) {
	f.relayPods = append(f.relayPods, relayPod{nodeName: fmt.Sprint("cp", n), ips: []string{fmt.Sprint("192.0.2.", n)}, port: 10291})
	f.announce(n, protocol.SourceMemberList, members...)
}

func (f *fixture) announce(n int, source string, members ...int) {
	answer := probe.Result{Answered: true}
	for _, m := range members {
		e := protocol.Entry{
			Component: component.Etcd, Job: component.EtcdJob, Instance: fmt.Sprintf("192.0.2.%d:2379", m),
			Path: "/metrics/kube-etcd", Auth: component.AuthToken, Local: m == n, Source: source,
		}
		if !e.Local {
			e.Path += fmt.Sprint("/", m)
		}
		answer.Entries = append(answer.Entries, e)
	}
	f.probed[fmt.Sprintf("192.0.2.%d:10291", n)] = answer
}

func (f *fixture) fail(address string) {
	result := f.probed[address]
	result.Err = errRefused
	f.probed[address] = result
}

// restart forgets all but the targets' labels, which is what the saved list holds.
func (f *fixture) restart() {
	var saved []Target
	for _, t := range f.last.Targets {
		saved = append(saved, fromGroup(t.Group()))
	}
	f.last = findings{state: restore(saved, f.now)}
}

func (f *fixture) refresh() findings {
	var nodes []*node
	for _, object := range f.objects {
		nodes = append(nodes, nodeOf(object))
	}
	f.nodes, f.pods, f.podStatus = sortNodes(nodes), nil, nil
	for _, p := range f.running {
		if reduced, ok := reducePod(p); ok {
			f.addPod(reduced)
		}
	}
	f.last = build(&f.cluster, f.last.state, func(p probe.Probe) probe.Result { return f.probed[p.Address] }, f.now).result()
	return f.last
}

func (f *fixture) noted(part string) bool {
	return slices.ContainsFunc(f.last.Notes, func(n Note) bool { return strings.Contains(n.Cause, part) })
}

// expect compares the default targets, each as "job instance route auth url problem", with 192.0.2 left out.
func (f *fixture) expect(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, target := range f.refresh().Targets {
		if target.Default() {
			line := strings.Join([]string{target.Job, target.Instance, target.Route, target.Auth, strings.TrimSuffix(target.URL(), metricsPath), target.Problem}, " ")
			got = append(got, strings.TrimSpace(strings.ReplaceAll(line, "192.0.2", "")))
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got\n  %s\nwant\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}
