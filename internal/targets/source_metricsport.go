package targets

import (
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/probe"
)

var defaultMetricsPorts = []config.Port{2381}

// findMetricsPorts looks for the metrics listener of etcd members whose flags cannot be seen.
func (b *builder) findMetricsPorts() {
	ports := b.config.Etcd.MetricsPorts
	if ports == nil {
		ports = defaultMetricsPorts
	}
	var without []*member
	found := map[string]int{} // by job
	for _, m := range b.All(b.mayHaveMetricsPort) {
		i := slices.IndexFunc(ports, func(port config.Port) bool {
			return b.HasAnswered(m, plainListener(m.Instance.Host, int(port)), probe.IdentifyEtcd)
		})
		if i < 0 {
			without = append(without, m)
			continue
		}
		found[m.Job] = int(ports[i])
		m.PreferListener(plainListener(m.Instance.Host, found[m.Job]))
	}
	// A member that was dead from the start is taken to be like the others, or the job that scrapes them would not count it.
	dead := func(l listener) bool { return !l.Loopback && b.Probe(l.Probe(probe.Reach)).Err != nil }
	for _, m := range without {
		if b.Previous[keyOf(m)] == nil && found[m.Job] != 0 && slices.ContainsFunc(m.Listeners, dead) {
			m.PreferListener(plainListener(m.Instance.Host, found[m.Job]))
		}
	}
}

func (b *builder) mayHaveMetricsPort(m *member) bool {
	if m.Component != component.Etcd || (m.Source == SourcePod && !m.FlagsUnknown) || b.excludes(m) ||
		slices.ContainsFunc(m.Listeners, func(l listener) bool { return !l.ClientPort }) {
		return false
	}
	// A probe cannot tell whose port it has found, so only one member of a host may claim it.
	return !slices.ContainsFunc(b.OnHost(m.Instance.Host), func(o *member) bool {
		return o != m && o.Component == component.Etcd && (m.Job != component.EtcdJob || o.Job == component.EtcdJob)
	})
}
