package targets

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/distribution"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/probe"
)

// switchDelay is how long a failing route is kept before another is believed.
// When a member dies, some observers notice later than others.
const switchDelay = 15 * time.Second

var (
	errRelayGone     = errors.New("the relay is gone")
	errRelayUpstream = errors.New("the relay cannot reach it")
)

// router routes the members of one refresh.
type router struct {
	memberSet
	Distribution distribution.Distribution
	Now          time.Time
	Probing      bool
	Previous     map[Key]*Target // the last list

	Relays []*relay
	// RelayAway holds the addresses of the relays that are down or briefly gone, rather than removed.
	RelayAway map[string]bool
	// PreferRelay puts relays before direct routes. RelayOnly never falls back from a relay to a direct route.
	PreferRelay, RelayOnly bool

	// SetStatus fills in a target's PodStatus and NodeStatus.
	SetStatus func(*Target)
}

// candidate is a route with all that Prometheus needs to take it.
type candidate struct {
	route, auth           string
	scheme, address, path string

	answered  bool  // at some time
	err       error // why it does not work; nil if it does, or is not probed
	relayDown bool
}

func (c candidate) is(t Target) bool {
	return c.route == t.Route && c.address == t.Address && c.path == t.Path
}

// Target routes a member.
func (r *router) Target(m *member) Target {
	key, previous := keyOf(m), r.previous(m)
	c := r.choose(m, previous)
	t := Target{
		Component: m.Component, Job: key.Job, Instance: key.Instance, Node: m.NodeName(), Pod: m.Pod,
		Route: c.route, Auth: c.auth, Scheme: c.scheme, Address: c.address, Path: c.path, Answers: c.answered && c.err == nil,
		Source: m.Source, Evidence: m.Evidence, election: m.Election, UserLabels: m.UserLabels, Distribution: r.Distribution.Name,
		SharedRegistry: r.Distribution.SharedRegistry && m.Component != component.Relay && m.Pod == "",
	}
	if m.Node != nil && (!m.Replica || m.Node.Owns(m.Instance.Host)) {
		t.Hostnames = m.Node.Hostnames
	}
	if m.Component == component.Etcd {
		t.Aliases = slices.Concat(m.Aliases, r.Resolve(m.Instance.Host)[1:])
	}
	if m.Hostname != "" {
		t.Hostnames = append([]string{m.Hostname}, t.Hostnames...)
	}
	switch {
	case m.Missing:
		t.Problem = component.ProblemMissing
	case c.err != nil:
		t.Problem, t.failingSince = component.ProblemUnreachable, cmp.Or(previous.failingSince, r.Now)
	case c.route == component.RouteNone:
		t.Problem = component.ProblemLoopback
	}
	if relay := r.RelayAt(t.Address); relay != nil && len(relay.Entries) > 0 {
		t.RelayOutdated = protocol.Check("the relay at "+t.Address, relay.Entries[0].Protocol)
	}
	r.SetStatus(&t)
	t.Cause, t.Fix = r.advise(m, t, c)
	return t
}

func (r *router) previous(m *member) Target {
	if t := r.Previous[keyOf(m)]; t != nil {
		return *t
	}
	return Target{}
}

// choose changes a route only to one that works, so that a dead member keeps its `up` series.
func (r *router) choose(m *member, previous Target) candidate {
	candidates := r.candidates(m, previous)
	kept := slices.IndexFunc(candidates, func(c candidate) bool { return c.is(previous) })
	recent := previous.failingSince.IsZero() || r.Now.Sub(previous.failingSince) < switchDelay
	for i, c := range candidates {
		if c.err == nil || (i == kept && recent && !c.relayDown) {
			return c
		}
	}
	if len(candidates) > 0 {
		return candidates[max(kept, 0)]
	}
	// Nothing can show that etcd's client port works without a key, so it never replaces a route above.
	if l, ok := m.OpenListener(); ok {
		return r.direct(m, l)
	}
	l := listener{Endpoint: m.Instance, Scheme: netaddr.HTTPS, Auth: component.AuthToken}
	if len(m.Listeners) > 0 {
		l = m.Listeners[0]
	}
	return candidate{route: component.RouteNone, auth: l.Auth, scheme: l.Scheme, address: l.String(), path: metricsPath}
}

// candidates returns a member's routes, best first.
func (r *router) candidates(m *member, previous Target) []candidate {
	relayed := r.relayed(m, previous)
	if r.RelayOnly && len(relayed) > 0 {
		return relayed
	}
	var direct []candidate
	for _, l := range m.Listeners {
		if !l.ClientPort && (!l.Loopback || l.LoopbackAssumed && r.HasAnswered(m, l, probe.Reach)) {
			direct = append(direct, r.direct(m, l))
		}
	}
	if r.PreferRelay {
		return append(relayed, direct...)
	}
	return append(direct, relayed...)
}

func (r *router) relayed(m *member, previous Target) (candidates []candidate) {
	through := func(address, path, auth string) candidate {
		return candidate{route: component.RouteRelay, auth: auth, scheme: netaddr.HTTPS, address: address, path: path}
	}
	for _, offer := range m.Relays {
		c := through(offer.Relay.Address.String(), offer.Path, offer.Auth)
		c.answered, c.err, c.relayDown = true, offer.Relay.Err, offer.Relay.Err != nil
		if c.err == nil && offer.Failing {
			c.err = errRelayUpstream
		}
		candidates = append(candidates, c)
	}
	if previous.Route == component.RouteRelay && r.RelayAway[previous.Address] && !slices.ContainsFunc(candidates, func(c candidate) bool { return c.is(previous) }) {
		c := through(previous.Address, previous.Path, previous.Auth)
		c.err, c.relayDown = errRelayGone, true
		if relay := r.RelayAt(previous.Address); relay != nil {
			c.err = cmp.Or(relay.Err, c.err)
		}
		candidates = append(candidates, c)
	}
	// Its Node's relay would have announced the pod that is missing.
	if own := r.relayOn(m.Node); m.Missing && len(m.Relays) == 0 && own != nil && len(own.Entries) > 0 {
		c := through(own.Address.String(), protocol.MetricsPrefix+m.Job, own.Entries[0].Auth)
		c.err = errRelayUpstream
		candidates = append(candidates, c)
	}
	return candidates
}

func (r *router) direct(m *member, l listener) candidate {
	c := candidate{route: component.RouteDirect, auth: l.Auth, scheme: l.Scheme, address: l.String(), path: cmp.Or(l.Path, metricsPath)}
	var result probe.Result
	switch relay := r.RelayAt(c.address); {
	case l.Proxied:
		c.route = component.RouteAPIServer
	case m.Component == component.Relay && relay != nil:
		result = relay.Result
	case m.Component != component.Kubelet: // there can be thousands
		result = r.Probe(l.Probe(probe.Reach))
	}
	c.answered, c.err = result.Answered, result.Err
	return c
}

// HasAnswered reports whether a listener that only a probe can find has ever been found.
func (r *router) HasAnswered(m *member, l listener, kind probe.Kind) bool {
	previous := r.previous(m)
	// In this order, so that the search, which reads all of etcd's metrics, ends once the listener is in use.
	return (r.Probing && previous.Route == component.RouteDirect && previous.Address == l.String()) || r.Probe(l.Probe(kind)).Answered
}

// RelayAt returns the relay at host:port, or nil.
func (r *router) RelayAt(address string) *relay {
	return r.findRelay(func(relay *relay) bool { return relay.Address.String() == address })
}

func (r *router) relayOn(n *node) *relay {
	return r.findRelay(func(relay *relay) bool { return n != nil && relay.Node != nil && relay.Node.Name == n.Name })
}

func (r *router) findRelay(match func(*relay) bool) *relay {
	if i := slices.IndexFunc(r.Relays, match); i >= 0 {
		return r.Relays[i]
	}
	return nil
}
