package targets

import (
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
)

func TestAdvice(t *testing.T) {
	talos := func(version string) func(*fixture) {
		return func(f *fixture) {
			f.objects[0].Status.NodeInfo.OSImage = "Talos (" + version + ")"
			f.run(staticPod(1, component.Scheduler, "--bind-address=127.0.0.1"))
		}
	}
	k3s := func(version string) func(*fixture) {
		return func(f *fixture) {
			f.objects[0].Status.NodeInfo.KubeletVersion = version
			f.objects[0].Annotations["k3s.io/node-args"] = `["server","--disable-controller-manager","--disable-cloud-controller"]`
		}
	}
	deadScheduler := func(f *fixture) *corev1.Pod {
		f.run(staticPod(1, component.Scheduler, ""))
		f.fail("192.0.2.1:10259")
		return f.running[0]
	}
	oom := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: "OOMKilled", ExitCode: 137}}
	for name, c := range map[string]struct {
		arrange   func(*fixture)
		want, not string // patterns for the first target's cause and fix
	}{
		"an old crash": {func(f *fixture) {
			deadScheduler(f).Status.ContainerStatuses = []corev1.ContainerStatus{{
				State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(f.now)}}, LastTerminationState: oom,
			}}
		}, "connection refused.*firewall", "OOMKilled"},
		"etcd on loopback": {func(f *fixture) {
			f.run(staticPod(1, component.Etcd, "--listen-metrics-urls=http://127.0.0.1:2381"))
		}, "`relay.enabled=true`.*0.0.0.0:2381.*no authentication", "firewall"},
		"a relay that is on": {func(f *fixture) {
			f.run(staticPod(1, component.Scheduler, "--bind-address=127.0.0.1"))
			f.relayOn(1, 1)
		}, "relay on that Node does not serve it", "Turn on the relay"},
		"k3s 1.21, whose ports are plain": {k3s("v1.21.14+k3s1"), `kube-scheduler-arg: \["address=0.0.0.0"\].*no authentication`, "bind-address"},
		"k3s 1.34":                        {k3s("v1.34.3+k3s1"), `kube-scheduler-arg: \["bind-address=0.0.0.0"\]`, "no authentication"},
		"Talos 1.13":                      {talos("v1.13.9"), "cluster.scheduler.extraArgs", "KubeSchedulerConfig"},
		"Talos 1.14":                      {talos("v1.14.0"), "KubeSchedulerConfig", "cluster.scheduler"},
		"Talos' etcd on another subnet": {func(f *fixture) {
			f.objects[0].Status.NodeInfo.OSImage = "Talos (v1.13.0)"
			f.fail("192.0.2.1:2379")
		}, "advertisedSubnets", "loopback"},
		"kOps": {func(f *fixture) { f.run(etcdManagerPod("main", "--client-urls=https://name:4001")) }, ":2382 for main", ":8081"},
		"kOps, where Cilium's etcd has that port": {func(f *fixture) {
			f.run(etcdManagerPod("main", "--client-urls=https://name:4001"), etcdManagerPod("cilium", "--client-urls=https://name:4003"))
		}, ":8081 for main", ":2382"},
	} {
		f := newFixture(1)
		c.arrange(f)
		target := f.refresh().Targets[0]
		if got := target.Cause + " " + target.Fix; !regexp.MustCompile(c.want).MatchString(got) || strings.Contains(got, c.not) {
			t.Errorf("%s: %s", name, got)
		}
	}
}
