package relay

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/collectors/version"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

// tableCollector reads the table at scrape time, so that an entry that is gone leaves no series.
type tableCollector struct {
	relay                    *Relay
	errors, expiry, reloaded *prometheus.Desc
}

func newMetricsHandler(r *Relay) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		version.NewCollector("control_plane_exporter"),
		tableCollector{
			relay: r,
			errors: prometheus.NewDesc("control_plane_relay_upstream_errors_total",
				"Scrapes through the relay that failed at the upstream.", []string{"upstream", "reason"}, nil),
			expiry: prometheus.NewDesc("control_plane_relay_client_cert_expiry_timestamp_seconds",
				"When the client certificate that the relay shows to the upstream expires.", []string{"upstream"}, nil),
			reloaded: prometheus.NewDesc("control_plane_exporter_config_last_reload_successful",
				"Whether the config file was good when last read.", nil, nil),
		},
	)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{EnableOpenMetrics: true})
}

func (c tableCollector) Describe(descs chan<- *prometheus.Desc) {
	descs <- c.errors
	descs <- c.expiry
	descs <- c.reloaded
}

func (c tableCollector) Collect(metrics chan<- prometheus.Metric) {
	for _, row := range c.relay.table.Load().rows {
		name := text.Label(row.name)
		for i, reason := range reasons {
			metrics <- prometheus.MustNewConstMetric(c.errors, prometheus.CounterValue, float64(row.upstream.failures[i].Load()), name, reason.label)
		}
		if expiry := row.upstream.client.certificateExpiry(); !expiry.IsZero() {
			metrics <- prometheus.MustNewConstMetric(c.expiry, prometheus.GaugeValue, float64(expiry.Unix()), name)
		}
	}
	reloaded := 0.0
	if c.relay.file.Err() == nil {
		reloaded = 1
	}
	metrics <- prometheus.MustNewConstMetric(c.reloaded, prometheus.GaugeValue, reloaded)
}
