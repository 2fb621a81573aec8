package targets

import (
	"testing"

	"github.com/prometheus/common/model"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/probe"
)

func hostEtcd() *fixture {
	f := newFixture(2)
	for n := 1; n <= 2; n++ {
		f.run(staticPod(n, component.APIServer, "--etcd-servers=https://192.0.2.1:2379,https://192.0.2.2:2379"))
	}
	return f
}

func TestProbedPortOutlivesItsMember(t *testing.T) {
	f := hostEtcd()
	f.probed["192.0.2.1:2381"] = probe.Result{Answered: true}
	f.expect(t, "kube-etcd .1:2379 direct none http://.1:2381", "kube-etcd .2:2379 direct client-cert https://.2:2379")
	f.probed["192.0.2.1:2381"] = probe.Result{Err: errRefused}
	f.restart()
	f.expect(t, "kube-etcd .1:2379 direct none http://.1:2381 unreachable", "kube-etcd .2:2379 direct client-cert https://.2:2379")
}

func TestMemberDeadFromTheStartJoinsItsPeersJob(t *testing.T) {
	f := hostEtcd()
	f.probed["192.0.2.1:2381"] = probe.Result{Answered: true}
	f.fail("192.0.2.2:2379")
	f.fail("192.0.2.2:2381")
	for range 2 {
		f.expect(t, "kube-etcd .1:2379 direct none http://.1:2381", "kube-etcd .2:2379 direct none http://.2:2381 unreachable")
	}
}

func TestMemberThatDiesKeepsItsClientPort(t *testing.T) {
	f := hostEtcd()
	f.probed["192.0.2.1:2381"] = probe.Result{Answered: true}
	f.refresh()
	f.fail("192.0.2.2:2379")
	f.expect(t, "kube-etcd .1:2379 direct none http://.1:2381", "kube-etcd .2:2379 direct client-cert https://.2:2379 unreachable")
}

func TestProbedPortGoesToTheMainCluster(t *testing.T) {
	f := newFixture(1)
	f.run(staticPod(1, component.APIServer, "--etcd-servers=https://192.0.2.1:2379 --etcd-servers-overrides=/events#https://192.0.2.1:2383;https://192.0.2.2:2383"))
	f.probed["192.0.2.1:2381"], f.probed["192.0.2.2:2381"] = probe.Result{Answered: true}, probe.Result{Answered: true}
	f.expect(t,
		"kube-etcd .1:2379 direct none http://.1:2381",
		"kube-etcd-events .1:2383 direct client-cert https://.1:2383",
		"kube-etcd-events .2:2383 direct none http://.2:2381")
}

func TestMemberMovesOnlyToARelayThatWorks(t *testing.T) {
	f := hostEtcd()
	f.relayOn(1, 1, 2)
	f.relayOn(2, 1, 2)
	const first = "kube-etcd .1:2379 relay token https://.1:10291/metrics/kube-etcd"
	f.expect(t, first, "kube-etcd .2:2379 relay token https://.2:10291/metrics/kube-etcd")
	f.fail("192.0.2.2:10291")
	const moved = "kube-etcd .2:2379 relay token https://.1:10291/metrics/kube-etcd/2"
	f.expect(t, first, moved)
	f.fail("192.0.2.1:10291")
	f.expect(t, first+" unreachable", moved+" unreachable")

	f.relayPods = nil // a rollout, or else a removal
	f.expect(t, first+" unreachable", moved+" unreachable")
	f.now = f.now.Add(relayGrace)
	f.expect(t, "kube-etcd .1:2379 direct client-cert https://.1:2379", "kube-etcd .2:2379 direct client-cert https://.2:2379")
}

func TestFirewalledListenerMovesToTheRelayAfterAWhile(t *testing.T) {
	f := newFixture(1)
	f.run(staticPod(1, component.Etcd, "--listen-metrics-urls=http://0.0.0.0:2381"))
	f.relayOn(1, 1)
	f.expect(t, "kube-etcd .1:2379 direct none http://.1:2381")
	f.fail("192.0.2.1:2381")
	f.expect(t, "kube-etcd .1:2379 direct none http://.1:2381 unreachable")
	f.now = f.now.Add(switchDelay)
	f.expect(t, "kube-etcd .1:2379 relay token https://.1:10291/metrics/kube-etcd")
}

func TestMembersThatOnlyARelayKnowsOutliveIt(t *testing.T) {
	f := newFixture(1)
	f.run(staticPod(1, component.APIServer, "--etcd-servers=https://192.0.2.100:2379"))
	f.relayOn(1, 7)
	f.refresh()
	f.restart()
	f.probed["192.0.2.1:10291"] = probe.Result{Err: errRefused}
	f.expect(t, "kube-etcd .7:2379 relay token https://.1:10291/metrics/kube-etcd/7 unreachable")
}

func TestRelayOnAWorkerIsNotAsked(t *testing.T) {
	f := newFixture(1)
	f.node(2)
	f.relayOn(2, 7)
	f.expect(t)
}

func TestMissingLastsAsLongAsTheRole(t *testing.T) {
	f := newFixture(2)
	f.run(staticPod(1, component.Scheduler, "--secure-port=1"), staticPod(2, component.Scheduler, "--secure-port=2"))
	f.refresh()
	f.stop("kube-scheduler-cp1")
	f.stop("kube-scheduler-cp2")
	want := []string{"kube-scheduler .1:1 direct token https://.1:1 missing", "kube-scheduler .2:2 direct token https://.2:2 missing"}
	f.expect(t, want...)
	f.restart()
	f.expect(t, want...)
	f.objects[1].Labels = nil
	f.expect(t, want[0])
}

func TestMissingMemberForgetsAConfiguredListener(t *testing.T) {
	f := newFixture(1)
	f.run(staticPod(1, component.Scheduler, ""))
	f.configured = []configuredTarget{{&config.Targets{Component: component.Scheduler}, model.LabelSet{"__address__": "192.0.2.1:1"}}}
	f.refresh()
	f.stop("kube-scheduler-cp1")
	f.expect(t, "kube-scheduler .1:10259 direct none http://.1:1 missing")
	f.configured = nil
	f.expect(t, "kube-scheduler .1:10259 direct token https://.1:10259 missing")
}

func TestMissingGoesByTheComponentsOwnRole(t *testing.T) {
	f := newFixture(0)
	f.node(1, "control-plane", "etcd")
	f.node(2, "control-plane")
	f.node(3, "etcd")
	f.run(staticPod(1, component.Scheduler, "--bind-address=192.0.2.1"), staticPod(1, component.Etcd, "--listen-client-urls=http://192.0.2.1:2379"))
	f.expect(t,
		"kube-scheduler .1:10259 direct token https://.1:10259",
		"kube-scheduler .2:10259 direct token https://.2:10259 missing",
		"kube-etcd .1:2379 direct none http://.1:2379",
		"kube-etcd .3:2379 direct none http://.3:2379 missing")
}

func TestMissingMemberIsScrapedThroughItsRelay(t *testing.T) {
	f := newFixture(2)
	f.run(staticPod(1, component.Scheduler, "--bind-address=127.0.0.1"))
	f.relayOn(2, 2)
	f.expect(t,
		"kube-scheduler .1:10259 none token https://.1:10259 loopback",
		"kube-scheduler .2:10259 relay token https://.2:10291/metrics/kube-scheduler missing",
		"kube-etcd .2:2379 relay token https://.2:10291/metrics/kube-etcd")
}
