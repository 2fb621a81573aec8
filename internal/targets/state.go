package targets

import (
	"slices"
	"strings"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

// state is what one list hands to the next. Without it, a dead member would vanish.
type state struct {
	targets      map[Key]*Target
	static       []member             // static pods, present or missing, as they described themselves
	relayPods    map[string]time.Time // when a relay's pod was last seen, by address
	etcdAnswered map[string]bool      // the etcd jobs that this cluster is known to reach
	saved        []Target             // the saved targets whose source has not been read since the start
	restored     bool                 // all of it comes from the saved list
}

func newState() state {
	return state{relayPods: map[string]time.Time{}, etcdAnswered: map[string]bool{}}
}

func (s *state) setTargets(targets []Target) {
	s.targets = make(map[Key]*Target, len(targets))
	for i := range targets {
		s.targets[targets[i].Key()] = &targets[i]
	}
}

// restore rebuilds the state from a saved list.
func restore(saved []Target, now time.Time) state {
	s := newState()
	s.saved, s.restored = saved, true
	s.setTargets(saved)
	for _, t := range saved {
		// The kubelet names a mirror pod after its Node.
		if t.Source == SourcePod && t.Component != component.Relay && (t.Problem == component.ProblemMissing || strings.HasSuffix(t.Pod, "-"+t.Node)) {
			m := memberOf(t)
			m.Static, m.Node = true, &node{Name: t.Node}
			s.static = append(s.static, *m)
		}
		if relay := s.targets[relayKey(t.Address)]; t.Route == component.RouteRelay && (relay == nil || relay.Source == SourcePod) {
			s.relayPods[t.Address] = now
		}
		if t.Component == component.Etcd && t.Problem == "" {
			s.etcdAnswered[t.Job] = true
		}
	}
	return s
}

// isOfAnotherCluster reports whether a saved list puts targets on Nodes, and this cluster has none of those Nodes at those addresses.
func isOfAnotherCluster(saved []Target, nodes nodeSet) bool {
	onNodes := false
	for _, t := range saved {
		instance, _ := netaddr.ParseEndpoint(t.Instance)
		if t.Node != "" && nodes.AnyNamed(t.Node).Owns(instance.Host) {
			return false
		}
		// The address of a Deployment's pod is no Node's.
		onNodes = onNodes || t.Node != "" && (t.Pod == "" || strings.HasSuffix(t.Pod, "-"+t.Node))
	}
	return onNodes && nodes.HasRoles
}

// keepSaved lets the saved targets stand in for a source that has failed since the start, as its last answer would have.
func (b *builder) keepSaved() {
	var found map[Key]*member
	for _, t := range b.previous.saved {
		fromConfig := b.unread[configSourceOf(t.Component)]
		isUnread := b.unread[sourceOf(t)]
		if isUnread && sourceOf(t) == relayPodsSource {
			b.next.saved = append(b.next.saved, t) // addRelays has listed it
			continue
		}
		if !isUnread && !fromConfig {
			continue
		}
		if found == nil {
			found = map[Key]*member{}
			for _, m := range b.Members {
				found[keyOf(m)] = m
			}
		}
		saved := memberOf(t)
		hasListener := func(l listener) bool { return l.String() == t.Address }
		switch m := found[t.Key()]; {
		case m == nil && isUnread:
			saved.Node = b.Nodes.AnyNamed(t.Node)
			b.Add(saved)
		case m != nil && t.Route == component.RouteDirect && !slices.ContainsFunc(m.Listeners, hasListener): // the config gave it that
			m.PreferListener(saved.Listeners[0])
			m.UserLabels = t.UserLabels
		default:
			continue
		}
		b.next.saved = append(b.next.saved, t)
	}
}

// sourceOf returns the name of the source that found a target.
func sourceOf(t Target) string {
	switch {
	case t.Source == SourceConfig:
		return configSourceOf(t.Component)
	case t.Source == SourcePod && t.Component == component.Relay:
		return relayPodsSource
	case t.Source == SourcePod:
		return PodsSource
	case t.Source == SourceNode:
		return NodesSource
	default:
		return t.Source
	}
}

// memberOf is as much of a member as its target shows.
func memberOf(t Target) *member {
	m := &member{Component: t.Component, Job: t.Job, Pod: t.Pod, Source: t.Source, Evidence: t.Evidence, UserLabels: t.UserLabels, MembershipKnown: true}
	m.Instance, _ = netaddr.ParseEndpoint(t.Instance)
	if address, _ := netaddr.ParseEndpoint(t.Address); t.Route != component.RouteRelay {
		m.Listeners = []listener{{
			Endpoint: address, Local: "localhost", Scheme: t.Scheme, Auth: t.Auth, Path: t.Path, Loopback: t.Route == component.RouteNone,
			ClientPort: t.Component == component.Etcd && t.Auth == component.AuthClientCert && t.Source != SourceConfig,
			Proxied:    t.Route == component.RouteAPIServer,
		}}
	}
	return m
}
