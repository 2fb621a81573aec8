package targets

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Note explains something about the whole cluster.
type Note struct{ Cause, Fix string }

// explain says why a target is hard to scrape and what to change, or nothing.
func (s *survey) explain(m *member, t Target, w way) (cause, fix string) {
	if t.Problem == "" && t.Auth != authClientCert {
		return "", ""
	}
	who := t.Job + " on " + cmp.Or(t.Node, m.instance.host)
	switch {
	case t.Problem == problemMissing:
		return who + " is missing: the Node lacks " + t.Evidence + ".",
			"On that Node, restore its static pod's manifest and read the kubelet's log. If the Node has left the control plane, remove its role label."
	case t.Problem == problemLoopback && len(m.listeners) > 0:
		l := m.listeners[0]
		return fmt.Sprintf("%s listens only on %s.", who, endpoint{l.local, l.port}), s.relayOr(m, s.exposeSetting(m))
	case t.Problem == problemLoopback:
		return who + " is known only through a relay that no longer serves it.", s.relayOr(m, s.exposeSetting(m))
	case errors.Is(w.err, errRelayUpstream):
		return fmt.Sprintf("%s does not answer the relay at %s.", who, t.Address), "Check that it runs. A scrape of " + t.URL() + " names the cause."
	case w.relayDown:
		return fmt.Sprintf("%s is scraped through the relay at %s, which does not answer: %v.", who, t.Address, w.err),
			"Check that relay, and that the exporter may reach its port."
	case t.Problem == problemUnreachable:
		return fmt.Sprintf("%s does not answer at %s: %v.", who, t.Address, w.err),
			"Check that it runs, and that no firewall or NetworkPolicy closes that port to the exporter and Prometheus."
	case t.Route == routeRelay || m.component != etcd:
		return "", ""
	case s.distribution.name == openShift:
		return who + " needs a client certificate.", capitalize(s.exposeSetting(m)) + "."
	default:
		return who + " needs a client certificate, which is also a key to all of the cluster's data.",
			"Best, open its metrics port: " + s.exposeSetting(m) + ". Or turn on the relay; where etcd is no pod, with relay.etcdCerts.enabled."
	}
}

func (s *survey) relayOr(m *member, setting string) string {
	switch {
	case m.replica && !m.node.owns(m.instance.host):
		return capitalize(setting) + "." // a relay cannot enter a pod's network
	case m.node == nil:
		return "Run a relay on that host and name it under relays: in the config file, or " + setting + "."
	default:
		return "Turn on the relay, or " + setting + "."
	}
}

// exposeSetting returns the setting that opens a member's listener on this distribution.
func (s *survey) exposeSetting(m *member) string {
	setting := s.distribution.expose[m.component]
	// kubeadm's own settings do not reach an external etcd, and kubespray has none for a second cluster.
	external := m.component == etcd && m.source != sourcePod && strings.Contains(setting, "etcd.local")
	second := m.component == etcd && m.job != etcdJob && s.distribution.name != "kops"
	switch {
	case second:
		return "start it with --listen-metrics-urls on a port of its own, and list that under targets: in the config file with the label job: " + m.job
	case setting != "" && !external && !m.replica:
		return setting
	case m.component == etcd:
		return "start it with --listen-metrics-urls=" + plainMetrics
	case m.component == clusterAutoscaler:
		return "start it with --address=:8085"
	default:
		return "start it with --bind-address=0.0.0.0"
	}
}

func (s *survey) explainCluster(targets []Target) {
	has := func(component string) bool {
		return slices.ContainsFunc(targets, func(t Target) bool { return t.Component == component })
	}
	switch d := s.distribution; {
	case has(scheduler) || has(controllerManager):
	case d.hidden != "":
		s.note(strings.ToUpper(d.name)+" hides the control plane, so there is nothing to scrape. Leaders still work.", d.hidden)
	case len(s.notes) == 0:
		s.note("No scheduler or controller-manager shows in the API: a provider hides them, or they run outside any pod. Leaders still work.",
			"If you run them yourself, list them under targets: in the config file.")
	}
	if note := s.distribution.note; note != (Note{}) {
		s.note(note.Cause, note.Fix)
	}
	if len(s.relays) > 0 && !s.probing {
		s.note("There are relays, but with probes off they are not asked what they serve.",
			"Run serve without --no-probe, or status with --exporter.url or --probe.")
	}
}

func capitalize(s string) string { return strings.ToUpper(s[:1]) + s[1:] }
