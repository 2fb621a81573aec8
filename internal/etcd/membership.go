package etcd

import (
	"cmp"
	"maps"
	"slices"
)

// membership is what the members that answered say of their cluster, taken together.
type membership struct {
	answered  bool    // some member did
	hasLeader bool    // some voter follows or is a leader
	leader    *Report // nil unless the leader itself answered
	// mixed says that the answers come from more than one cluster, so that no count means anything.
	mixed   bool
	members map[string]Peer // by ID
}

func membershipOf(reports []*Report) membership {
	m := membership{answered: len(reports) > 0, members: map[string]Peer{}}
	for _, r := range reports {
		// A leader that is cut off claims to lead until it notices. Its successor has committed more, if only its own first entry.
		if r.Leads && (m.leader == nil || r.Committed > m.leader.Committed) {
			m.leader = r
		}
	}
	following := filter(reports, func(r *Report) bool { return r.followsLeader() && !m.deposed(r) })
	m.hasLeader = len(following) > 0
	m.mixed = m.leader != nil && slices.ContainsFunc(following, func(r *Report) bool { return !r.knows(m.leader.ID) })

	// A member with no leader may have missed a change of members.
	current := orElse(following, reports)
	exact := filter(current, func(r *Report) bool { return r.PeersExact })
	for _, r := range orElse(exact, current) {
		m.members[r.ID] = Peer{ID: r.ID}
		for _, p := range r.Peers {
			m.members[p.ID] = Peer{ID: p.ID}
		}
	}
	for _, r := range reports {
		if len(exact) == 0 { // a peer shows in those metrics only once there has been traffic
			m.members[r.ID] = Peer{ID: r.ID}
		}
	}
	for _, r := range current {
		for _, p := range r.Peers {
			if known, ok := m.members[p.ID]; ok {
				m.members[p.ID] = Peer{
					ID: p.ID, contact: max(known.contact, p.contact), Learner: known.Learner || p.Learner, Instance: cmp.Or(known.Instance, p.Instance),
				}
			}
		}
	}
	return m
}

// deposed reports whether the member claims to lead a cluster that has chosen another.
func (m membership) deposed(r *Report) bool {
	return r.Leads && r.ID != m.leader.ID && r.knows(m.leader.ID)
}

// sorted returns the members, by ID.
func (m membership) sorted() []Peer {
	return slices.SortedFunc(maps.Values(m.members), func(a, b Peer) int {
		return cmp.Compare(a.ID, b.ID)
	})
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func orElse[T any](preferred, fallback []T) []T {
	if len(preferred) > 0 {
		return preferred
	}
	return fallback
}
