package targets

import (
	"fmt"
	"testing"

	"github.com/prometheus/common/model"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
)

func hostEtcd() *fixture {
	f := newFixture(2)
	for n := 1; n <= 2; n++ {
		f.run(staticPod(n, apiServer, "--etcd-servers=https://192.0.2.1:2379,https://192.0.2.2:2379"))
	}
	return f
}

func TestProbedPortOutlivesItsMember(t *testing.T) {
	f := hostEtcd()
	f.findings["192.0.2.1:2381"] = finding{answered: true}
	f.expect(t, "kube-etcd .1:2379 direct none http://.1:2381", "kube-etcd .2:2379 direct client-cert https://.2:2379")
	f.findings["192.0.2.1:2381"] = finding{err: errRefused}
	f.restart(t)
	f.expect(t, "kube-etcd .1:2379 direct none http://.1:2381 unreachable", "kube-etcd .2:2379 direct client-cert https://.2:2379")
}

func TestMemberDeadFromTheStartJoinsItsPeersJob(t *testing.T) {
	f := hostEtcd()
	f.findings["192.0.2.1:2381"] = finding{answered: true}
	f.fail("192.0.2.2:2379")
	f.fail("192.0.2.2:2381")
	for range 2 {
		f.expect(t, "kube-etcd .1:2379 direct none http://.1:2381", "kube-etcd .2:2379 direct none http://.2:2381 unreachable")
	}
}

func TestMemberThatDiesKeepsItsClientPort(t *testing.T) {
	f := hostEtcd()
	f.findings["192.0.2.1:2381"] = finding{answered: true}
	f.survey()
	f.fail("192.0.2.2:2379")
	f.expect(t, "kube-etcd .1:2379 direct none http://.1:2381", "kube-etcd .2:2379 direct client-cert https://.2:2379 unreachable")
}

func TestProbedPortGoesToTheMainCluster(t *testing.T) {
	f := newFixture(1)
	f.run(staticPod(1, apiServer, "--etcd-servers=https://192.0.2.1:2379 --etcd-servers-overrides=/events#https://192.0.2.1:2383;https://192.0.2.2:2383"))
	f.findings["192.0.2.1:2381"], f.findings["192.0.2.2:2381"] = finding{answered: true}, finding{answered: true}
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
	f.now = f.now.Add(relayAbsence)
	f.expect(t, "kube-etcd .1:2379 direct client-cert https://.1:2379", "kube-etcd .2:2379 direct client-cert https://.2:2379")
}

func TestFirewalledListenerMovesToTheRelayAfterAWhile(t *testing.T) {
	f := newFixture(1)
	f.run(staticPod(1, etcd, "--listen-metrics-urls=http://0.0.0.0:2381"))
	f.relayOn(1, 1)
	f.expect(t, "kube-etcd .1:2379 direct none http://.1:2381")
	f.fail("192.0.2.1:2381")
	f.expect(t, "kube-etcd .1:2379 direct none http://.1:2381 unreachable")
	f.now = f.now.Add(patience)
	f.expect(t, "kube-etcd .1:2379 relay token https://.1:10291/metrics/kube-etcd")
}

func TestMembersThatOnlyARelayKnowsOutliveIt(t *testing.T) {
	f := newFixture(1)
	f.run(staticPod(1, apiServer, "--etcd-servers=https://192.0.2.100:2379"))
	f.relayOn(1, 7)
	f.survey()
	f.restart(t)
	f.findings["192.0.2.1:10291"] = finding{err: errRefused}
	f.expect(t, "kube-etcd .7:2379 relay token https://.1:10291/metrics/kube-etcd/7 unreachable")
}

func TestRelayOnAWorkerIsNotAsked(t *testing.T) {
	f := newFixture(1)
	f.node(2)
	f.relayOn(2, 7)
	f.expect(t)
}

func TestAnnouncementsNameOnlyMetrics(t *testing.T) {
	for entry, want := range map[[3]string]int{
		{"kube-etcd-events", "[2001:db8::1]:1", "/metrics/kube-etcd-events/[2001:db8::1]:1"}: 1,
		{"kube-etcd", "192.0.2.1:1", "/metrics/kube-etcd/.."}:                                0,
		{"kube-etcd", "192.0.2.1:1", "/admin"}:                                               0,
		{"kube-etcd", "169.254.1.1:1", "/metrics/kube-etcd"}:                                 0,
		{"payroll", "192.0.2.1:1", "/metrics/payroll"}:                                       0,
	} {
		table, err := parseAnnouncements(fmt.Appendf(nil, `[null,{"targets":["x:1"],"labels":{"job":%q,"instance":%q,"__metrics_path__":%q,
			"__meta_control_plane_component":"etcd","__meta_control_plane_auth":"token"}}]`, entry[0], entry[1], entry[2]))
		if err != nil || len(table) != want {
			t.Errorf("%v: got %v, %v", entry, table, err)
		}
	}
}

func TestMissingLastsAsLongAsTheRole(t *testing.T) {
	f := newFixture(2)
	f.run(staticPod(1, scheduler, "--secure-port=1"), staticPod(2, scheduler, "--secure-port=2"))
	f.survey()
	f.stop("kube-scheduler-cp1")
	f.stop("kube-scheduler-cp2")
	want := []string{"kube-scheduler .1:1 direct token https://.1:1 missing", "kube-scheduler .2:2 direct token https://.2:2 missing"}
	f.expect(t, want...)
	f.restart(t)
	f.expect(t, want...)
	f.objects[1].Labels = nil
	f.expect(t, want[0])
}

func TestMissingMemberForgetsAConfiguredListener(t *testing.T) {
	f := newFixture(1)
	f.run(staticPod(1, scheduler, ""))
	f.configured = []configuredTarget{{config.Targets{Component: scheduler}, model.LabelSet{"__address__": "192.0.2.1:1"}}}
	f.survey()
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
	f.run(staticPod(1, scheduler, "--bind-address=192.0.2.1"), staticPod(1, etcd, "--listen-client-urls=http://192.0.2.1:2379"))
	f.expect(t,
		"kube-scheduler .1:10259 direct token https://.1:10259",
		"kube-scheduler .2:10259 direct token https://.2:10259 missing",
		"kube-etcd .1:2379 direct none http://.1:2379",
		"kube-etcd .3:2379 direct none http://.3:2379 missing")
}

func TestMissingMemberIsScrapedThroughItsRelay(t *testing.T) {
	f := newFixture(2)
	f.run(staticPod(1, scheduler, "--bind-address=127.0.0.1"))
	f.relayOn(2, 2)
	f.expect(t,
		"kube-scheduler .1:10259 none token https://.1:10259 loopback",
		"kube-scheduler .2:10259 relay token https://.2:10291/metrics/kube-scheduler missing",
		"kube-etcd .2:2379 relay token https://.2:10291/metrics/kube-etcd")
}
