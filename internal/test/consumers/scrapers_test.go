//go:build scrapers

package consumers

import (
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// TestOtherScrapers runs each scraper on its shipped file, with a Prometheus as the store behind it.
func TestOtherScrapers(t *testing.T) {
	c := startCluster(t)
	for _, scraper := range []struct {
		program, example string
		args             func(config, store string) []string
	}{
		{"vmagent", "deploy/examples/vmagent/scrape.yml", func(config, store string) []string {
			return []string{
				"-promscrape.config=" + config, "-promscrape.httpSDCheckInterval=15s",
				"-remoteWrite.url=" + store + "/api/v1/write", "-httpListenAddr=" + c.lab.FreeAddr(),
			}
		}},
		{"otelcol", "deploy/examples/opentelemetry/collector.yaml", func(config, _ string) []string {
			// The collector's own metrics would take a fixed port.
			return []string{"--config=" + config, "--config=" + c.lab.WriteFile("quiet.yaml", "service: {telemetry: {metrics: {level: none}}}")}
		}},
	} {
		t.Run(scraper.program, func(t *testing.T) {
			l := c.lab.For(t)
			store := l.StartPrometheus(lab.PrometheusOptions{Flags: []string{"--web.enable-remote-write-receiver", "--web.enable-otlp-receiver"}})
			config := strings.NewReplacer(
				"control-plane-exporter.control-plane-exporter.svc:10290", c.exporter.Addr,
				"http://metrics.example.com", store.URL,
				lab.ScraperTokenFile, l.WriteFile("token", c.token),
			).Replace(lab.ReadFile(t, scraper.example))
			l.Start(lab.Command{Path: lab.Program(t, scraper.program), Args: scraper.args(l.WriteFile("config.yaml", config), store.URL)})

			testScrapes(t, c, store)
			// The alerts need these names and labels to arrive unchanged.
			for _, query := range []string{
				`count(etcd_server_has_leader{job="kube-etcd"} == 1) == 3`,
				`sum(leader_election_master_status{job="kube-scheduler"}) == 1`,
				`control_plane_leader_info{job="control-plane-exporter", component="kube-scheduler", lock_namespace="kube-system"}`,
				`control_plane_leader_observed_transitions_total{component="kube-scheduler"}`,
				`control_plane_leader_renew_timestamp_seconds{component="kube-scheduler"}`,
				`count(label_replace(control_plane_target_info, "instance", "$1", "target_instance", "(.*)") and on (instance) up) == count(control_plane_target_info)`,
			} {
				store.WaitQuery(t, query)
			}
		})
	}
}
