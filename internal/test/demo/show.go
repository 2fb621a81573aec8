package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

const (
	rulesFile = "mixin/generated/alerts.yaml"
	// readingTime lets the viewer see a healthy page before each handover.
	readingTime = 15 * time.Second
)

// demo is the control plane, and what watches it.
type demo struct {
	*cluster
	t          lab.TB
	exporter   *lab.Exporter
	prometheus *lab.Prometheus
}

func show(t lab.TB) {
	fmt.Println("Starting an API server, and three each of etcd, the scheduler and the controller-manager")
	l := lab.New(t)
	d := demo{cluster: startCluster(l), t: t}
	d.exporter = l.StartExporter(d.api.Kubeconfig)
	d.prometheus = l.StartPrometheus(lab.PrometheusOptions{
		Config: l.ExampleConfig(d.exporter.Addr, d.api.MetricsToken(), "2s"),
		Rules:  []string{lab.ReadFile(t, rulesFile)},
	})
	fmt.Printf(`
  Status page  %[1]s/  (open it now: it follows what happens)
  Metrics      %[1]s/metrics
  Targets      %[1]s/sd
  Prometheus   %[2]s/
  Kubeconfig   %[3]s
`, d.exporter.URL, d.prometheus.URL, d.api.Kubeconfig)
	if !lab.HostnamesWork() {
		fmt.Println("\nThis kernel allows no user namespace, so every holder bears this machine's name, and a crash cannot be tied to its pod.")
	}

	d.showAllClear()
	d.showTargets()
	d.showHandover("Stopping the leading scheduler, on %s, with SIGTERM.", history.Released, func(c *lab.Component) { c.Stop(); d.reportExit(c, 0) })
	crashed := history.Crashed
	if !lab.HostnamesWork() {
		crashed = history.Unknown
	}
	d.showHandover("Killing the new leader, on %s. Its lock lasts 10 s.", crashed, func(c *lab.Component) { c.Kill(); d.reportExit(c, 137) })
	showRules(t, d.prometheus)
}

// waitReport returns the exporter's first report that passes a check.
func (d demo) waitReport(what string, check func(status.Report) error) (report status.Report) {
	lab.Wait(d.t, what, func() error {
		report = status.Report{}
		if err := (lab.Client{}).GetJSON(d.exporter.URL+"/api/v1/status", &report); err != nil {
			return err
		}
		return check(report)
	})
	return report
}

func (d demo) showAllClear() {
	report := d.waitReport("a healthy control plane", func(r status.Report) error {
		troubled := slices.ContainsFunc(r.Problems, func(p status.Problem) bool { return p.Severity != status.Info })
		if r.Health != view.Healthy || troubled || len(r.Etcd) != 1 || r.Etcd[0].Leader == "" {
			return fmt.Errorf("it is %s: %v %v", r.Health, r.Summary, r.Problems)
		}
		return nil
	})
	fmt.Printf("\nThe control plane is %s, and %s\n", report.Health, status.Margin(report.Etcd[0]))
	for _, e := range report.Elections {
		fmt.Printf("  %-24s is led by %s\n", e.Component, e.Holder)
	}
}

func (d demo) showTargets() {
	const up = `up{job=~"kube-.*"}`
	fmt.Println("\nPrometheus learns its targets from /sd:")
	d.prometheus.WaitQuery(d.t, fmt.Sprintf("sum(%s) == %d", up, nodes*len(component.Default)))
	for _, target := range sorted(d.prometheus.WaitQuery(d.t, up), "job", "instance") {
		fmt.Printf("  %-24s %-22s up %.0f\n", target.Labels["job"], target.Labels["instance"], target.Value)
	}
}

// showHandover ends the leading scheduler, shows what the exporter makes of that, and starts it again.
func (d demo) showHandover(announcement string, want history.Cause, end func(*lab.Component)) {
	select {
	case <-time.After(readingTime):
	case <-d.t.Context().Done():
		d.t.Fatalf("interrupted")
	}
	leader, began := d.api.Leading(d.schedulers), time.Now()
	fmt.Printf("\n"+announcement+"\n", leader.Host.Name)
	end(leader)
	var h status.Handover
	d.waitReport("a handover", func(r status.Report) error {
		for _, e := range r.Elections {
			if e.Component == component.Scheduler && len(e.Handovers) > 0 {
				h = e.Handovers[0]
			}
		}
		if h.Time.Before(began) || h.Cause != want {
			return fmt.Errorf("the last one is %+v", h)
		}
		return nil
	})
	fmt.Printf("  %s, %s, cause %s\n  %s\nStarting it again.\n", h.Change(), h.Gap(), h.Cause, h.Evidence)
	leader.Restart()
	d.reportRunning(leader)
	d.showAllClear()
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

func sorted(samples lab.Samples, labels ...string) lab.Samples {
	slices.SortFunc(samples, func(a, b lab.Sample) (order int) {
		for _, label := range labels {
			order = cmp.Or(order, cmp.Compare(a.Labels[label], b.Labels[label]))
		}
		return order
	})
	return samples
}
