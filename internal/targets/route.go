package targets

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

const (
	// patience is how long a failing route is kept before another is believed.
	// When a member dies, some observers notice later than others.
	patience = 15 * time.Second
	// relayAbsence is how long routes outlast the last relay, to tell a rollout from a removal.
	relayAbsence = 10 * time.Minute
)

var (
	errRelayGone     = errors.New("the relay is gone")
	errRelayUpstream = errors.New("the relay cannot reach it")
)

// way is a route with all that Prometheus needs to take it.
type way struct {
	route, auth           string
	scheme, address, path string

	err       error // why it does not work; nil if it does, or nobody has looked
	relayDown bool
}

func (w way) is(t Target) bool {
	return w.route == t.Route && w.address == t.Address && w.path == t.Path
}

func (s *survey) route(m *member) Target {
	t := Target{
		Component: m.component, Job: text.Label(m.job), Instance: text.Label(m.instance.String()), Node: m.nodeName(), Pod: m.pod, Namespace: m.namespace,
		Source: m.source, Evidence: m.evidence, election: m.election, userLabels: m.userLabels,
		distribution: s.distribution.name, sharedRegistry: s.distribution.sharedRegistry && m.component != relay && m.pod == "",
	}
	if m.node != nil && (!m.replica || m.node.owns(m.instance.host)) {
		t.hostnames = m.node.hostnames
	}
	previous := s.past.targets[t.series()]
	w := s.choose(m, previous)
	t.Route, t.Auth, t.Scheme, t.Address, t.Path = w.route, w.auth, w.scheme, w.address, w.path
	switch {
	case m.missing:
		t.Problem = problemMissing
	case w.err != nil:
		t.Problem, t.failingSince = problemUnreachable, cmp.Or(previous.failingSince, s.now)
	case w.route == routeNone:
		t.Problem = problemLoopback
	}
	t.Answers = s.answers(m, w)
	if i := slices.IndexFunc(s.relays, func(r relayState) bool { return r.address.String() == t.Address }); i >= 0 {
		t.RelayTLS = s.relays[i].tls
	}
	t.Cause, t.Fix = s.explain(m, t, w)
	return t
}

// answers reports whether the last probe on a route was answered.
func (s *survey) answers(m *member, w way) bool {
	switch {
	case w.err != nil || m.component == kubelet:
		return false
	case w.route == routeRelay || m.component == relay:
		return slices.ContainsFunc(s.relays, func(r relayState) bool { return r.address.String() == w.address && r.answered })
	default:
		return w.route == routeDirect && s.look(probe{kind: reach, scheme: w.scheme, address: w.address}).answered
	}
}

// choose changes a route only to one that works, so that a dead member keeps its `up` series.
func (s *survey) choose(m *member, previous Target) way {
	ways := s.preferredWays(m)
	kept := slices.IndexFunc(ways, func(w way) bool { return w.is(previous) })
	for i, w := range ways {
		recent := previous.failingSince.IsZero() || s.now.Sub(previous.failingSince) < patience
		if w.err == nil || (i == kept && recent && !w.relayDown) {
			return w
		}
	}
	switch {
	case kept >= 0:
		return ways[kept]
	case previous.Route == routeRelay && (s.relayAway(previous) || m.missing && len(s.relays) > 0):
		return way{routeRelay, previous.Auth, schemeHTTPS, previous.Address, previous.Path, errRelayGone, true}
	case len(ways) > 0:
		return ways[0]
	}
	for _, r := range s.relays { // it would have announced the pod that is missing
		if m.missing && len(r.table) > 0 && r.node == m.node {
			return way{route: routeRelay, auth: r.table[0].auth, scheme: schemeHTTPS, address: r.address.String(), path: metricsPath + "/" + m.job}
		}
	}
	// Nothing can show that the client port works without a key, so it never replaces a route above.
	if i := slices.IndexFunc(m.listeners, func(l listener) bool { return !l.loopback }); i >= 0 {
		return s.direct(m, m.listeners[i])
	}
	l := listener{endpoint: m.instance, scheme: schemeHTTPS, auth: authToken}
	if len(m.listeners) > 0 {
		l = m.listeners[0]
	}
	return way{route: routeNone, auth: l.auth, scheme: l.scheme, address: l.String(), path: metricsPath}
}

func (s *survey) preferredWays(m *member) (ways []way) {
	for _, l := range m.listeners {
		if !l.client && (!l.loopback || l.assumed && s.hasAnswered(m, l, reachProbe(l))) {
			ways = append(ways, s.direct(m, l))
		}
	}
	if s.preferRelay && len(m.relays) > 0 {
		ways = nil
	}
	for _, r := range m.relays {
		w := way{routeRelay, r.auth, schemeHTTPS, r.relay.address.String(), r.path, r.relay.err, r.relay.err != nil}
		if w.err == nil && r.failing {
			w.err = errRelayUpstream
		}
		ways = append(ways, w)
	}
	return ways
}

func (s *survey) direct(m *member, l listener) way {
	w := way{route: routeDirect, auth: l.auth, scheme: l.scheme, address: l.String(), path: cmp.Or(l.path, metricsPath)}
	switch {
	case l.proxied:
		w.route = routeAPIServer
	case m.component == relay:
		w.err = s.relays[slices.IndexFunc(s.relays, func(r relayState) bool { return r.address == m.instance })].err
	case m.component != kubelet:
		w.err = s.look(reachProbe(l)).err
	}
	return w
}

func reachProbe(l listener) probe { return probe{kind: reach, scheme: l.scheme, address: l.String()} }

// hasAnswered reports whether a listener that only a probe can find has ever been found.
func (s *survey) hasAnswered(m *member, l listener, p probe) bool {
	previous := s.past.targets[series{m.job, m.instance.String()}]
	// In this order, so that the search, which reads all of etcd's metrics, ends once the listener is in use.
	return (s.probing && previous.Route == routeDirect && previous.Address == l.String()) || s.look(p).answered
}

// relayAway reports whether the relay of a target's route is dead or briefly gone, rather than removed or serving other things.
func (s *survey) relayAway(t Target) bool {
	if i := slices.IndexFunc(s.relays, func(r relayState) bool { return r.address.String() == t.Address }); i >= 0 {
		return s.probing && (s.relays[i].err != nil || len(s.relays[i].table) == 0)
	}
	return s.probing && (len(s.relays) > 0 || s.now.Sub(s.past.relaysSeen) < relayAbsence)
}
