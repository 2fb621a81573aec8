package targets

import (
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cmdline"
)

// addMissing lists the static pods that ought to exist, so that their `up` is 0 and not absent.
func addMissing(b *builder) {
	isStatic := func(m *member) bool { return m.Static && !m.NoListener }
	present := b.All(isStatic)
	for _, had := range b.previous.static {
		// A Node of the same name at another address is another machine, and the old address may be a stranger's.
		if n := b.Nodes.Named(had.NodeName()); b.lacks(n, &had) && (n.Owns(had.Instance.Host) || slices.Equal(n.Addresses, had.Node.Addresses)) {
			b.Add(b.missingFrom(n, &had))
		}
	}
	for _, peer := range present {
		for _, n := range b.Nodes.Trusted {
			if b.lacks(n, peer) && b.allPeersHave(n, peer, present) {
				b.Add(b.missingFrom(n, peer))
			}
		}
	}
	for _, m := range b.All(isStatic) {
		if !b.excludes(m) { // which is how the user has it forgotten
			remembered := *m
			remembered.Listeners = slices.Clone(m.Listeners)
			b.next.static = append(b.next.static, remembered)
		}
	}
}

// lacks reports whether a Node's role calls for a member like the given one, and it has none.
func (b *builder) lacks(n *node, like *member) bool {
	return n != nil && len(n.Roles) > 0 && n.HasRole(b.Nodes.RolesOf(like.Component)...) && n.Address(b.Family) != "" &&
		!n.K3s.Disables(like.Component) && b.OnNode(like.Job, n) == nil
}

// allPeersHave reports whether every other Node of some role of n runs the peer's job.
func (b *builder) allPeersHave(n *node, peer *member, present []*member) bool {
	return slices.ContainsFunc(b.Nodes.RolesOf(peer.Component), func(role string) bool {
		without := func(other *node) bool {
			return other != n && other.HasRole(role) && !other.K3s.Disables(peer.Component) &&
				!slices.ContainsFunc(present, func(m *member) bool { return m.Job == peer.Job && m.Node == other })
		}
		return n.HasRole(role) && peer.Node.HasRole(role) && !slices.ContainsFunc(b.Nodes.Trusted, without)
	})
}

// missingFrom makes the member that a Node would have if it ran what another member runs.
func (b *builder) missingFrom(n *node, like *member) *member {
	m := *like
	m.Node, m.Missing, m.Relays, m.UserLabels, m.Listeners = n, true, nil, nil, slices.Clone(like.Listeners)
	if like.NodeName() != n.Name {
		m.Pod, m.Aliases, m.Command, m.Instance.Host = "", nil, cmdline.Command{}, n.Address(b.Family)
		for i := range m.Listeners {
			m.Listeners[i].Host = m.Instance.Host
		}
	}
	m.Evidence = "the static pod that it had"
	if m.Pod == "" {
		m.Evidence = "the static pod that the other Nodes of its role have"
	}
	return &m
}
