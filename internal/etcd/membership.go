package etcd

import (
	"cmp"
	"maps"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
)

// membership is what the members that answered say of their cluster, taken together.
type membership struct {
	answered  bool // some member did
	hasLeader bool // some member vouches for one
	reading   bool // some member finishes a read
	clusters  int
	leader    *Report // nil unless the leader itself answered
	// mixed says that the answers come from more than one cluster, so that no count means anything.
	mixed   bool
	members map[string]Peer // by ID
}

func membershipOf(reports []*Report) membership {
	m := membership{answered: len(reports) > 0, members: map[string]Peer{}}
	// A leader that is cut off claims to lead until it notices. Its successor reads, and has committed more, if only its own first entry.
	if leaders := filter(reports, func(r *Report) bool { return r.Leads && !r.read.Failed() }); len(leaders) > 0 {
		m.leader = slices.MinFunc(leaders, func(a, b *Report) int {
			return cmp.Or(order.TrueFirst(a.leadsOn, b.leadsOn), cmp.Compare(b.Committed, a.Committed))
		})
	}
	following := filter(reports, func(r *Report) bool { return r.followsLeader() && !m.deposed(r) })
	m.reading = slices.ContainsFunc(reports, (*Report).reads)
	// Where no read can be asked for, the leader's own word must do: one that has lost its quorum steps down.
	m.hasLeader = m.reading || (m.leader != nil && m.leader.read == protocol.Declined)
	m.clusters = countClusters(reports)
	strangerToLeader := func(r *Report) bool { return m.leader != nil && !r.knows(m.leader.ID) }
	m.mixed = m.clusters > 1 || slices.ContainsFunc(following, strangerToLeader)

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
	return r.Leads && !r.leadsOn && m.leader != nil && r.ID != m.leader.ID && r.knows(m.leader.ID)
}

// countClusters groups the members that know a member in common. Two leaders that both go on working
// are two clusters even so, as after --force-new-cluster, which keeps the IDs.
func countClusters(reports []*Report) int {
	var groups [][]*Report
	for _, r := range reports {
		if !r.HasLeader && !r.PeersExact { // an old etcd that has just started knows no peer yet
			continue
		}
		merged := []*Report{r}
		groups = slices.DeleteFunc(groups, func(group []*Report) bool {
			related := slices.ContainsFunc(group, func(other *Report) bool {
				return other.knows(r.ID) || slices.ContainsFunc(r.Peers, func(p Peer) bool { return other.knows(p.ID) })
			})
			if related {
				merged = append(merged, group...)
			}
			return related
		})
		groups = append(groups, merged)
	}
	leaders := filter(reports, func(r *Report) bool { return r.leadsOn })
	return max(len(groups), len(leaders), min(1, len(reports)))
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
