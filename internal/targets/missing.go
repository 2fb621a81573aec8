package targets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cmdline"
)

// keepMissing lists the static pods that ought to exist, so that their `up` is 0 and not absent.
func (s *survey) keepMissing() {
	if !s.hasRoles() {
		return
	}
	present := s.all(func(m *member) bool { return m.static && !m.silent })
	for _, had := range s.past.static {
		if n := findNode(s.nodes, had.nodeName()); s.lacks(n, &had) {
			s.add(s.missingFrom(n, &had))
		}
	}
	for _, peer := range present {
		for _, n := range s.nodes {
			if s.lacks(n, peer) && s.allPeersHave(n, peer, present) {
				s.add(s.missingFrom(n, peer))
			}
		}
	}
}

func (s *survey) rememberStatic() {
	for _, m := range s.all(func(m *member) bool { return m.static && !m.silent }) {
		remembered := *m
		remembered.listeners = slices.Clone(m.listeners)
		s.static = append(s.static, remembered)
	}
}

func (s *survey) lacks(n *node, like *member) bool {
	return n != nil && n.hasRole(s.rolesOf(like.component)...) && n.address(s.family) != "" &&
		!n.k3s.disables(like.component) && s.onNode(like.job, n) == nil
}

func (s *survey) allPeersHave(n *node, peer *member, present []*member) bool {
	return slices.ContainsFunc(s.rolesOf(peer.component), func(role string) bool {
		without := func(other *node) bool {
			return other != n && other.hasRole(role) && !other.k3s.disables(peer.component) &&
				!slices.ContainsFunc(present, func(m *member) bool { return m.job == peer.job && m.node == other })
		}
		return n.hasRole(role) && peer.node.hasRole(role) && !slices.ContainsFunc(s.nodes, without)
	})
}

// missingFrom makes the member that a Node would have if it ran what another member runs.
func (s *survey) missingFrom(n *node, like *member) *member {
	m := *like
	m.node, m.missing, m.relays, m.listeners = n, true, nil, slices.Clone(like.listeners)
	if like.nodeName() != n.name {
		m.pod, m.namespace, m.aliases, m.command, m.instance.host = "", "", nil, cmdline.Command{}, n.address(s.family)
		for i := range m.listeners {
			m.listeners[i].host = m.instance.host
		}
	}
	if m.evidence = "the static pod that it had"; m.pod == "" {
		m.evidence = "the static pod that the other Nodes of its role have"
	}
	return &m
}

// recall rebuilds what a survey remembers from a saved list.
func recall(targets []Target) memory {
	past := memory{targets: map[series]Target{}}
	for _, t := range targets {
		past.targets[t.series()] = t
		// The kubelet names a mirror pod after its Node.
		if t.Source == sourcePod && (t.Problem == problemMissing || strings.HasSuffix(t.Pod, "-"+t.Node)) {
			m := memberOf(t)
			m.static, m.node = true, &node{name: t.Node}
			past.static = append(past.static, *m)
		}
	}
	return past
}

// memberOf is as much of a member as its target shows.
func memberOf(t Target) *member {
	m := &member{component: t.Component, job: t.Job, pod: t.Pod, source: t.Source, evidence: cmp.Or(t.Evidence, "the saved list"), described: true}
	m.instance, _ = parseEndpoint(t.Instance)
	if address, _ := parseEndpoint(t.Address); t.Route != routeRelay {
		m.listeners = []listener{{
			endpoint: address, local: "localhost", scheme: t.Scheme, auth: t.Auth,
			loopback: t.Route == routeNone, client: t.Auth == authClientCert,
		}}
	}
	return m
}
