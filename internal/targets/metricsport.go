package targets

import (
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
)

var defaultMetricsPorts = []config.Port{2381}

// findMetricsPorts looks for the metrics listener of etcd members whose flags cannot be seen.
func (s *survey) findMetricsPorts() {
	ports := s.config.Etcd.MetricsPorts
	if ports == nil {
		ports = defaultMetricsPorts
	}
	var without []*member
	found := map[string]int{} // by job
	for _, m := range s.all(s.mayHaveMetricsPort) {
		i := slices.IndexFunc(ports, func(port config.Port) bool {
			l := plainListener(m.instance.host, int(port))
			return s.hasAnswered(m, l, probe{kind: identifyEtcd, scheme: l.scheme, address: l.String()})
		})
		if i < 0 {
			without = append(without, m)
			continue
		}
		found[m.job] = int(ports[i])
		m.listeners = slices.Insert(m.listeners, 0, plainListener(m.instance.host, found[m.job]))
	}
	// A member that was dead from the start is taken to be like its peers, or the job that scrapes them would not count it.
	for _, m := range without {
		dead := func(l listener) bool { return !l.loopback && s.look(reachProbe(l)).err != nil }
		_, listed := s.past.targets[series{m.job, m.instance.String()}]
		if !listed && found[m.job] != 0 && slices.ContainsFunc(m.listeners, dead) {
			m.listeners = slices.Insert(m.listeners, 0, plainListener(m.instance.host, found[m.job]))
		}
	}
}

func (s *survey) mayHaveMetricsPort(m *member) bool {
	if m.component != etcd || (m.source == sourcePod && !m.opaque) || slices.ContainsFunc(m.listeners, func(l listener) bool { return !l.client }) {
		return false
	}
	// A probe cannot tell whose port it has found, so only one member of a host may claim it.
	rivals := s.all(func(o *member) bool { return o != m && o.component == etcd && o.at(m.instance.host) })
	return !slices.ContainsFunc(rivals, func(o *member) bool { return m.job != etcdJob || o.job == etcdJob })
}

func plainListener(host string, port int) listener {
	return listener{endpoint: endpoint{host, port}, local: host, scheme: schemeHTTP, auth: authNone}
}
