// Package collector exports who leads a Kubernetes control plane, as a Prometheus collector. See [NewForConfig].
//
// Every sample is made at scrape time, so what has vanished leaves no series,
// and a value that is not known is absent.
package collector

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// New returns the collector of all the exporter's own metrics. It takes one view for each scrape.
// Its argument is of an internal type, so other modules use [NewForConfig].
func New(current func() view.View) prometheus.Collector {
	c := &collector{current: current}
	c.subjects = []subject{
		newVerdict(c), newLeader(c), newCandidate(c), newHandover(c), newUnelected(c), newAutoscaler(c),
		newTarget(c), newEtcd(c), newCluster(c), newExporter(c),
	}
	return c
}

type collector struct {
	current  func() view.View
	subjects []subject
	metrics  []metric
}

// subject sends the samples of one file's metrics.
type subject func(view.View, samples)

func (c *collector) Describe(descs chan<- *prometheus.Desc) {
	for _, m := range c.metrics {
		descs <- m.desc
	}
}

func (c *collector) Collect(out chan<- prometheus.Metric) {
	v := c.current()
	for _, collect := range c.subjects {
		collect(v, out)
	}
}

type metric struct {
	desc      *prometheus.Desc
	valueType prometheus.ValueType
}

func (c *collector) gauge(name, help string, labels ...string) metric {
	return c.define(prometheus.GaugeValue, name, help, labels)
}

func (c *collector) counter(name, help string, labels ...string) metric {
	return c.define(prometheus.CounterValue, name, help, labels)
}

func (c *collector) define(valueType prometheus.ValueType, name, help string, labels []string) metric {
	m := metric{prometheus.NewDesc("control_plane_"+name, help, labels, nil), valueType}
	c.metrics = append(c.metrics, m)
	return m
}

type samples chan<- prometheus.Metric

func (out samples) value(m metric, value float64, labels ...string) {
	sample, err := prometheus.NewConstMetric(m.desc, m.valueType, value, labels...)
	if err != nil {
		sample = prometheus.NewInvalidMetric(m.desc, err)
	}
	out <- sample
}

func (out samples) flag(m metric, on bool, labels ...string) {
	value := 0.0
	if on {
		value = 1
	}
	out.value(m, value, labels...)
}

// time sends nothing for the zero time.
func (out samples) time(m metric, t time.Time, labels ...string) {
	if !t.IsZero() {
		out.value(m, float64(t.UnixMicro())/1e6, labels...)
	}
}
