//go:build consumers

package consumers

import (
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const debianPrometheus = "/usr/bin/prometheus"

// TestSystemConsumers needs Debian's prometheus and python3-prometheus-client.
func TestSystemConsumers(t *testing.T) {
	if version := run(t, "", debianPrometheus, "--version"); !strings.Contains(version, "version 2.") {
		t.Fatalf("want Prometheus 2, have %s", version)
	}
	c := startCluster(t)
	prometheus := c.lab.StartPrometheus(lab.PrometheusOptions{
		Path:   debianPrometheus,
		Config: c.lab.ExampleConfig(c.exporter.Addr, c.token, "2s"),
		Rules:  []string{lab.ReadFile(t, alertsFile)},
	})
	t.Run("Prometheus 2 keeps the right series on k3s", func(t *testing.T) { testSharedRegistry(t, debianPrometheus) })
	t.Run("Prometheus 2 scrapes every target", func(t *testing.T) { testScrapes(t, c, prometheus) })

	// Some series exist only after a handover, or beside an instance with no election.
	c.handOver(t)
	c.API.AddNode(c.lab.Host(4))
	c.API.AddMirrorPod(c.API.StartScheduler(c.lab.Host(4), "--leader-elect=false"))

	t.Run("Prometheus 2 fills every panel", func(t *testing.T) { testPanels(t, prometheus) })
	t.Run("Prometheus 2 evaluates every rule", func(t *testing.T) { testRuleHealth(t, prometheus) })
	t.Run("Datadog finds every metric", func(t *testing.T) { testDatadog(t, c) })
}
