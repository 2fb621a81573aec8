package targets

import (
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/distribution"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/probe"
)

func TestHostProcessesFollowALocksHolder(t *testing.T) {
	want := []string{
		"kube-scheduler .1:10259 direct token https://.1:10259", "kube-scheduler .2:10259 direct token https://.2:10259",
		"kube-controller-manager .1:10257 direct token https://.1:10257", "kube-controller-manager .2:10257 direct token https://.2:10257",
	}
	for label, value := range map[string]string{
		"node-role.kubernetes.io/control-plane": "", "node-role.kubernetes.io/master": "true", "node-role.kubernetes.io/controller": "",
		"kubernetes.io/role": "master", "node.kubernetes.io/controller": "true",
	} {
		t.Run(label, func(t *testing.T) {
			f := newFixture(0)
			f.node(1).Labels[label], f.node(2).Labels[label] = value, value
			f.node(3)
			f.lockHolders = map[string]string{component.Scheduler: "cp3"}
			f.expect(t)
			f.lockHolders[component.Scheduler] = "cp2.example.com"
			f.expect(t, want...)
			clear(f.lockHolders)
			f.restart()
			f.expect(t, want...)
		})
	}
}

func TestHostProcessIsNotInventedBesideAnotherHolder(t *testing.T) {
	f := newFixture(1)
	f.lockHolders = map[string]string{component.Scheduler: "cp1", component.ControllerManager: "elsewhere"}
	f.expect(t, "kube-scheduler .1:10259 direct token https://.1:10259")
	if !f.noted("No kube-controller-manager shows") {
		t.Errorf("notes: %v", f.last.Notes)
	}
}

func TestKubeletCannotLabelItselfIntoTheControlPlane(t *testing.T) {
	f := newFixture(1)
	f.node(2).Labels[distribution.MicroK8sControlPlane] = "x"
	f.run(staticPod(2, component.Scheduler, ""))
	f.expect(t)

	// On MicroK8s, a role that was set by hand on one Node does not hide the others.
	f.running, f.objects[0].Labels[distribution.MicroK8sControlPlane] = nil, "x"
	if got := f.refresh().Targets; len(got) != 4 || !got[0].SharedRegistry {
		t.Errorf("got %+v", got)
	}
}

func TestSecondStaticSchedulerNeverReplacesTheRealOne(t *testing.T) {
	const usual = "kube-scheduler .1:10259 direct token https://.1:10259"
	for flags, showsByItself := range map[string]bool{
		"--leader-elect=false --secure-port=10282":             true,
		"--leader-elect=false --secure-port=0":                 true,
		"--leader-elect-resource-name=gpu --secure-port=10282": true,
		"--config=/etc/gpu.yaml --secure-port=10282":           false,
		"--secure-port=10282":                                  false,
	} {
		t.Run(flags, func(t *testing.T) {
			f, second := newFixture(1), staticPod(1, component.Scheduler, flags)
			second.Name = "gpu-scheduler-cp1"
			f.run(second, staticPod(1, component.Scheduler, ""))
			if f.expect(t, usual); !f.noted("gpu-scheduler-cp1") {
				t.Errorf("notes: %v", f.last.Notes)
			}
			f.stop("kube-scheduler-cp1")
			f.expect(t, usual+" missing")
			f.restart()
			f.expect(t, usual+" missing")
			if f.last = (findings{}); showsByItself {
				f.expect(t)
			}
		})
	}
}

func TestRenamedSchedulerIsStillTheRealOne(t *testing.T) {
	f := newFixture(1)
	f.run(staticPod(1, component.Scheduler, ""))
	f.refresh()
	f.running[0].Name = "scheduler-cp1"
	f.expect(t, "kube-scheduler .1:10259 direct token https://.1:10259")
}

func TestEtcdOfAHostedControlPlaneIsListedOnlyOnceItAnswers(t *testing.T) {
	f := newFixture(0)
	f.node(1)
	f.flagz = parseFlagz([]byte("etcd-servers=[https://etcd-0.hosting.svc:2379,https://192.0.2.8:2379]"))
	f.fail("etcd-0.hosting.svc:2379")
	f.fail("192.0.2.8:2379")
	if f.expect(t); !f.noted("hosted") {
		t.Errorf("notes: %v", f.last.Notes)
	}
	const dead = "kube-etcd etcd-0.hosting.svc:2379 direct client-cert https://etcd-0.hosting.svc:2379 unreachable"
	const other = "kube-etcd .8:2379 direct client-cert https://.8:2379"
	f.probed["192.0.2.8:2379"] = probe.Result{Answered: true}
	f.expect(t, other, dead)
	f.restart()
	f.probed["192.0.2.8:2379"] = probe.Result{Err: errRefused}
	f.expect(t, other+" unreachable", dead)
	f.expect(t, other+" unreachable", dead)
}

func TestVClusterDoesNotListItsHostsControlPlane(t *testing.T) {
	f := newFixture(1)
	f.objects[0].Annotations = map[string]string{"k3s.io/node-args": `["server"]`, "vcluster.loft.sh/managed-labels": "kubernetes.io/hostname"}
	f.expect(t)
}

func TestLoopbackEtcdInFlagzStandsForEveryAPIServer(t *testing.T) {
	f := newFixture(0)
	f.flagz = parseFlagz([]byte("etcd-servers=[https://127.0.0.1:2379]\nadvertise-address=192.0.2.2"))
	f.apiEndpoints = []netaddr.Endpoint{{Host: "192.0.2.1", Port: 6443}, {Host: "192.0.2.2", Port: 6443}}
	f.probed["192.0.2.1:2381"] = probe.Result{Answered: true}
	f.expect(t, "kube-etcd .1:2379 direct none http://.1:2381", "kube-etcd .2:2379 none client-cert https://.2:2379 loopback")
}

func TestK3sElectsOnlyWithASharedDatastore(t *testing.T) {
	const masked = `["server","--datastore-endpoint","********"]`
	for _, c := range []struct {
		servers           []string
		elects, unelected bool
	}{
		{servers: []string{`["server"]`}, unelected: true},
		{servers: []string{masked}},
		{servers: []string{masked, masked}, elects: true},
		{servers: []string{`["server","--cluster-init"]`}, elects: true},
		{servers: []string{`["server","--kube-scheduler-arg","leader-elect=true"]`}, elects: true},
	} {
		f := newFixture(len(c.servers))
		for i, args := range c.servers {
			f.objects[i].Annotations["k3s.io/node-args"] = args
		}
		if got := f.refresh().Targets[0]; got.Elects() != c.elects || got.Unelected() != c.unelected {
			t.Errorf("%v: elects %t, unelected %t", c.servers, got.Elects(), got.Unelected())
		}
	}
}

func TestEtcdManagersOwnMetricsFlag(t *testing.T) {
	f := newFixture(1)
	f.run(etcdManagerPod("main", "--client-urls=https://name:4001 --listen-metrics-urls=http://0.0.0.0:8081"))
	f.expect(t, "kube-etcd .1:4001 direct none http://.1:8081")
}

func TestPreferRelay(t *testing.T) {
	const relayed, direct = "kube-etcd .1:2379 relay token https://.1:10291/metrics/kube-etcd", "kube-etcd .1:2379 direct none http://.1:2381"
	for ca, withoutRelay := range map[string]string{"": direct, "ca.crt": relayed + " unreachable"} {
		f := newFixture(1)
		f.options.PreferRelay, f.options.RelayTLS.CAFile = true, ca
		f.run(staticPod(1, component.Etcd, "--listen-metrics-urls=http://0.0.0.0:2381"))
		f.expect(t, direct)
		f.relayOn(1, 1)
		f.expect(t, relayed)
		if got := f.last.Targets[0].RelayTLS; got.CAFile != ca || got.InsecureSkipVerify != (ca == "") {
			t.Errorf("RelayTLS is %+v", got)
		}
		f.fail("192.0.2.1:10291")
		f.expect(t, withoutRelay)
		f.relayPods = nil
		f.expect(t, withoutRelay)
	}
}
