package e2e

import (
	"fmt"
	"slices"
	"testing"

	coordinationv1 "k8s.io/api/coordination/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestFailoverAsPrometheusSeesIt(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	plane := l.StartControlPlane(lab.ControlPlaneOptions{
		Etcd:       lab.EtcdOptions{TLS: true, MetricsPort: 2381},
		Schedulers: 2, ControllerManagers: 1,
	})
	api := plane.API
	exporter := l.StartExporter(api.Kubeconfig)
	prometheus := l.StartPrometheus(lab.PrometheusOptions{Config: l.ExampleConfig(exporter.Addr, api.MetricsToken(), "2s")})
	up := func(job string, c *lab.Component) string { return fmt.Sprintf(`up{job=%q,instance=%q}`, job, c.Addr) }

	for _, c := range slices.Concat(plane.Schedulers, plane.ControllerManagers) {
		prometheus.WaitQuery(t, up(c.Name, c)+" == 1")
	}
	prometheus.WaitQuery(t, up("kube-etcd", plane.Etcd.Members[0].Component)+" == 1")
	prometheus.WaitQuery(t, `etcd_server_has_leader{job="kube-etcd"} == 1`)

	dead, heir := failOver(t, plane, exporter, "Lease")

	var lease coordinationv1.Lease
	api.Get("/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/kube-scheduler", &lease)
	prometheus.WaitQuery(t, fmt.Sprintf(`control_plane_leader_info{component="kube-scheduler",identity=%q}`, *lease.Spec.HolderIdentity))
	prometheus.WaitQuery(t, fmt.Sprintf(`control_plane_leader_transitions_total{component="kube-scheduler"} == %d`, *lease.Spec.LeaseTransitions))
	prometheus.WaitQuery(t, up(dead.Name, dead)+" == 0")
	waitTargets(t, exporter, "?component=kube-scheduler",
		target{"instance": dead.Addr, "route": "direct", "problem": "unreachable"},
		target{"instance": heir.Addr, "route": "direct", "problem": ""})

	// Moving a manifest away removes the mirror pod. The instance must not vanish with it.
	api.Delete("/api/v1/namespaces/kube-system/pods/kube-scheduler-" + dead.Host.Name)
	waitTargets(t, exporter, "?component=kube-scheduler&auth=token",
		target{"instance": dead.Addr, "problem": "missing"},
		target{"instance": heir.Addr, "problem": ""})
	prometheus.WaitQuery(t, fmt.Sprintf(`control_plane_target_info{target_instance=%q,problem="missing"} and on() %s == 0`, dead.Addr, up(dead.Name, dead)))
}

// failOver kills the leader of two schedulers, and follows the exporter's account of it.
func failOver(t *testing.T, plane *lab.ControlPlane, exporter *lab.Exporter, lockKind string) (dead, heir *lab.Component) {
	t.Helper()
	leads := func(c *lab.Component) []string {
		lines := []string{
			`control_plane_has_leader{component="kube-scheduler"} 1`,
			fmt.Sprintf(`control_plane_leader_info{component="kube-scheduler",lock_kind=%q} 1`, lockKind),
		}
		if !lab.HostnamesWork() {
			return lines // Both schedulers then bear this machine's name.
		}
		return append(lines,
			fmt.Sprintf(`control_plane_leader{component="kube-scheduler",holder=%q} 1`, c.Host.Name),
			fmt.Sprintf(`control_plane_leader_info{component="kube-scheduler",holder_node=%[1]q,holder_pod="kube-scheduler-%[1]s",holder_instance=%[2]q} 1`,
				c.Host.Name, c.Addr))
	}
	dead, heir = plane.Schedulers[0], plane.Schedulers[1]
	if plane.API.Leading(plane.Schedulers) == heir {
		dead, heir = heir, dead
	}
	exporter.WaitMetrics(append(leads(dead), `control_plane_leader_observed_transitions_total{component="kube-scheduler"} 0`)...)

	dead.Kill()
	samples := exporter.WaitMetrics(append(leads(heir),
		`control_plane_leader_transitions_total{component="kube-scheduler"} 1`,
		`control_plane_leader_observed_transitions_total{component="kube-scheduler"} 1`)...)
	if leaders := samples.Select(`control_plane_leader{component="kube-scheduler"}`); len(leaders) != 1 {
		t.Errorf("want one holder, have:\n%s", leaders)
	}
	// The heir waits out the 10 s lease; half of that allows for events that came late.
	gap := samples.Select(`control_plane_leader_last_failover_seconds{component="kube-scheduler"}`)
	if len(gap) != 1 || gap[0].Value < 5 || gap[0].Value > lab.Timeout.Seconds() {
		t.Fatalf("want one failover of about 10 s, have:\n%s", gap)
	}
	if lab.HostnamesWork() && (gap[0].Labels["from"] != dead.Host.Name || gap[0].Labels["to"] != heir.Host.Name) {
		t.Errorf("want a failover from %s to %s, have:\n%s", dead.Host.Name, heir.Host.Name, gap)
	}
	return dead, heir
}
