package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const rulesFile = "mixin/generated/alerts.yaml"

func show(t lab.TB) {
	fmt.Println("Starting etcd, kube-apiserver, two schedulers and two controller-managers (about 15 s)")
	l := lab.New(t)
	plane := l.StartControlPlane(lab.ControlPlaneOptions{
		Etcd:       lab.EtcdOptions{TLS: true, MetricsPort: 2381},
		Schedulers: 2, ControllerManagers: 2,
	})
	exporter := l.StartExporter(plane.API.Kubeconfig)
	prometheus := l.StartPrometheus(lab.PrometheusOptions{
		Config: l.ExampleConfig(exporter.Addr, plane.API.MetricsToken(), "2s"),
		Rules:  []string{lab.ReadFile(t, rulesFile)},
	})
	fmt.Printf(`
  Status page  %[1]s/
  Metrics      %[1]s/metrics
  Targets      %[1]s/sd
  Prometheus   %[2]s/
  Kubeconfig   %[3]s
`, exporter.URL, prometheus.URL, plane.API.Kubeconfig)
	if !lab.HostnamesWork() {
		fmt.Println("\nThis kernel allows no user namespace, so every holder bears this machine's name. Their identities differ.")
	}

	showTargets(t, prometheus)
	showFailover(t, plane, prometheus)
	showRules(t, prometheus)
}

func showRules(t lab.TB, prometheus *lab.Prometheus) {
	var answer struct {
		Data struct {
			Groups []struct {
				Rules []struct{ Name, Health, LastError string }
			}
		}
	}
	var count int
	lab.Wait(t, "the alerting rules to run", func() error {
		err := lab.Client{}.GetJSON(prometheus.URL+"/api/v1/rules", &answer)
		count = 0
		for _, group := range answer.Data.Groups {
			for _, rule := range group.Rules {
				if count++; rule.Health != "ok" {
					return fmt.Errorf("%s is %s: %s", rule.Name, rule.Health, rule.LastError)
				}
			}
		}
		if count == 0 {
			return errors.Join(errors.New("none is loaded"), err)
		}
		return nil
	})
	fmt.Printf("\nPrometheus evaluates the %d rules of %s.\n", count, rulesFile)
}

func showTargets(t lab.TB, prometheus *lab.Prometheus) {
	const up = `up{job=~"kube-.*"}`
	fmt.Println("\nPrometheus learns its targets from /sd:")
	prometheus.WaitQuery(t, "sum("+up+") == 5")
	for _, target := range sorted(prometheus.WaitQuery(t, up), "job", "instance") {
		fmt.Printf("  %-24s %-22s up %.0f\n", target.Labels["job"], target.Labels["instance"], target.Value)
	}
}

func showFailover(t lab.TB, plane *lab.ControlPlane, prometheus *lab.Prometheus) {
	const leaders = `control_plane_leader_info and on(component) control_plane_has_leader == 1`
	showLeaders := func() {
		prometheus.WaitQuery(t, "count("+leaders+") == 2")
		for _, leader := range sorted(prometheus.WaitQuery(t, leaders), "component") {
			fmt.Printf("  %-24s %s (identity %s)\n", leader.Labels["component"], leader.Labels["holder"], leader.Labels["identity"])
		}
	}
	fmt.Println("\nThe leaders:")
	showLeaders()

	victim := plane.API.Leading(plane.Schedulers)
	fmt.Printf("\nKilling the leading scheduler, on %s. Its lease lasts 10 s. Prometheus sees:\n", victim.Host.Name)
	victim.Kill()
	prometheus.WaitQuery(t, fmt.Sprintf(`up{job="kube-scheduler",instance=%q} == 0`, victim.Addr))
	fmt.Printf("  %-24s %-22s up 0\n", victim.Name, victim.Addr)
	failover := prometheus.WaitQuery(t, `control_plane_leader_last_failover_seconds{component="kube-scheduler"}`)[0]
	fmt.Printf("  %-24s failed over from %s to %s in %.1f s\n", victim.Name, failover.Labels["from"], failover.Labels["to"], failover.Value)

	fmt.Println("\nThe leaders now:")
	showLeaders()
}

func sorted(samples lab.Samples, labels ...string) lab.Samples {
	slices.SortFunc(samples, func(a, b lab.Sample) (order int) {
		for _, label := range labels {
			order = cmp.Or(order, cmp.Compare(a.Labels[label], b.Labels[label]))
		}
		return order
	})
	return samples
}
