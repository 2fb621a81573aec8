package etcd

import (
	"cmp"
	"net"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

// observation is all that is known of one target.
type observation struct {
	instance, node string
	readiness      kube.Readiness // of its pod and Node together
	report         *Report        // nil unless it answered when last asked
	silent         bool           // it was asked, and did not answer
	justLost       bool           // asking it began to fail under 2.5 s ago, so its peers' counters prove nothing yet

	check  protocol.Record
	alarms []Alarm

	// These outlast an answer.
	id             string
	answeredBefore bool
	slowSync       kube.Span
	learner        bool
	voter          bool // it has been proven one, and etcd never demotes a voter
}

// Observed is what the members of one cluster last said. It never changes.
type Observed struct {
	Component, Job string
	listed, former []observation
}

// Evaluate joins that with what Kubernetes says of each member's pod and Node, by instance.
func (o Observed) Evaluate(readiness map[string]kube.Readiness) Cluster {
	listed := slices.Clone(o.listed)
	for i := range listed {
		listed[i].readiness = readiness[listed[i].instance]
	}
	c, _ := evaluate(listed, o.former)
	c.Component, c.Job = o.Component, o.Job
	return c
}

// match is a target and the member of etcd that it is. Either may be missing.
type match struct {
	observation
	peer *Peer
	// uncertain says that peer is only one of several that it could be, which differ in health or vote.
	uncertain bool
	unlisted  bool
}

// evaluate decides the roles, the voters and the failures tolerated. Former are targets that are no
// longer listed, and only lend their names. It also returns the leader's report, if there is one.
func evaluate(listed, former []observation) (Cluster, *Report) {
	listed = distinct(listed)
	var reports []*Report
	for _, o := range listed {
		if o.report != nil {
			reports = append(reports, o.report)
		}
	}
	m := membershipOf(reports)
	c := Cluster{VotersConfirmed: m.answered && !m.mixed, Clusters: m.clusters, Alarms: alarmsOf(listed)}
	for _, found := range m.match(listed, former) {
		c.Members = append(c.Members, m.member(found))
		if found.report != nil && found.report == m.leader && m.hasLeader {
			host, _, _ := net.SplitHostPort(found.instance)
			c.Leader, c.LeaderInstance, c.Term = cmp.Or(found.node, host, found.instance), found.instance, found.report.term()
		}
	}
	slices.SortFunc(c.Members, func(a, b Member) int { return cmp.Compare(a.Instance, b.Instance) })
	c.countVotes(m)
	isolated := slices.ContainsFunc(reports, func(r *Report) bool { return !r.HasLeader })
	if m.hasLeader || isolated || (m.answered && !c.mayHaveQuorum()) {
		c.HasLeader = &m.hasLeader
	}
	if !m.hasLeader {
		return c, nil
	}
	return c, m.leader
}

// alarmsOf leaves out an unnamed alarm beside one that another member has named.
func alarmsOf(listed []observation) []Alarm {
	alarms := []Alarm{}
	for _, o := range listed {
		alarms = append(alarms, o.alarms...)
	}
	slices.Sort(alarms)
	alarms = slices.Compact(alarms)
	if len(alarms) > 1 {
		alarms = slices.DeleteFunc(alarms, func(a Alarm) bool { return a == AlarmUnknown })
	}
	return alarms
}

// distinct keeps one target of each member, which may also be listed under another name or behind a load balancer.
func distinct(listed []observation) (kept []observation) {
	preferred := slices.SortedStableFunc(slices.Values(listed), func(a, b observation) int {
		return cmp.Or(order.TrueFirst(a.report != nil, b.report != nil), order.TrueFirst(a.node != "", b.node != ""))
	})
	for _, o := range preferred {
		same := func(k observation) bool { return k.id == o.id && (o.report == nil || k.report.sameProcess(o.report)) }
		if o.id == "" || !slices.ContainsFunc(kept, same) {
			kept = append(kept, o)
		}
	}
	return kept
}

// match pairs targets with etcd's members: by ID, else by address, else by elimination.
func (m membership) match(listed, former []observation) (matches []match) {
	free := m.sorted()
	take := func(fits func(Peer) bool) *Peer {
		i := slices.IndexFunc(free, fits)
		if i < 0 {
			return nil
		}
		peer := free[i]
		free = slices.Delete(free, i, i+1)
		return &peer
	}
	for _, o := range listed {
		matches = append(matches, match{observation: o, peer: take(func(p Peer) bool { return p.ID == o.id })})
	}
	pair := func(fits func(match, Peer) bool, uncertain bool) {
		for i, t := range matches {
			if t.peer == nil && t.report == nil {
				matches[i].peer = take(func(p Peer) bool { return fits(t, p) })
				matches[i].uncertain = uncertain
			}
		}
	}
	// A target whose old ID is gone was removed, and may have been added again.
	seemsDown := func(t match) bool { return t.readiness == kube.NotReady || (t.answeredBefore && t.silent) }
	pair(func(t match, p Peer) bool { return p.Instance == t.instance }, false)
	pair(func(t match, p Peer) bool { return seemsDown(t) && p.contact == lost }, false)
	pair(func(t match, p Peer) bool { return seemsDown(t) && p.contact == unknown }, false)
	differ := slices.ContainsFunc(free, func(p Peer) bool { return p.contact != free[0].contact || p.Learner != free[0].Learner })
	pair(func(t match, _ Peer) bool { return !seemsDown(t) }, differ)
	pair(func(match, Peer) bool { return true }, false)

	for _, p := range free {
		o := observation{instance: cmp.Or(text.Label(p.Instance), p.ID)}
		if i := slices.IndexFunc(former, func(f observation) bool { return f.id == p.ID }); i >= 0 {
			o = observation{instance: former[i].instance, node: former[i].node, learner: former[i].learner, voter: former[i].voter}
		}
		if slices.ContainsFunc(matches, func(t match) bool { return t.instance == o.instance }) {
			o.instance = p.ID // another member has its address now
		}
		matches = append(matches, match{observation: o, peer: &p, unlisted: true})
	}
	return matches
}

func (m membership) member(t match) Member {
	var peer Peer
	if t.peer != nil {
		peer = *t.peer
	}
	inMemberList := peer.Instance != ""
	// For a member that no longer answers, the list is newer than what it last said itself.
	learner := peer.Learner || (t.learner && (t.report != nil || !inMemberList))
	voteKnown := learner || inMemberList || (t.voter && (t.unlisted || t.id == peer.ID))
	member := Member{
		Instance: t.instance, Node: t.node, Role: m.role(t), Unlisted: t.unlisted, Check: t.check, SlowSync: t.slowSync,
		Votes:     !learner && (t.peer != nil || t.report != nil && m.mixed || !m.answered),
		Answered:  t.report != nil,
		Connected: t.report == nil && peer.contact == heard && voteKnown && !t.uncertain && !t.justLost,
	}
	// A learner's pod is not ready, where the installer's probe can tell.
	member.VoteUnknown = member.Votes && !voteKnown && m.answered && member.Role != Unasked
	if learner && member.Healthy() {
		member.Role = Learner
	}
	if t.report != nil && m.leader != nil && !m.mixed {
		member.Lag = new(m.leader.Committed - min(t.report.Applied, m.leader.Committed))
	}
	return member
}

// role calls a healthy learner a follower.
func (m membership) role(t match) Role {
	peersLostIt := t.peer != nil && t.peer.contact == lost
	if r := t.report; r != nil {
		switch {
		case !r.HasLeader:
			return Isolated
		case r.read.Failed(), r.read == protocol.Declined && peersLostIt:
			return Stalled
		case m.deposed(r):
			return Isolated
		case r.read == protocol.NotAsked: // its first read was slow
			return Unchecked
		case r.Leads:
			return Leader
		default:
			return Follower
		}
	}
	switch {
	case t.readiness == kube.NotReady:
		return Down
	case t.uncertain:
		return Unchecked
	// If only its relay has stopped answering, its peers still hear from it.
	case m.answered && t.answeredBefore && (t.silent || peersLostIt || t.peer == nil):
		return Down
	// Its peers have lost it. Members that have no leader may be the ones cut off, so their word needs support.
	case peersLostIt && (m.hasLeader || t.silent || t.unlisted):
		return Down
	// Readiness comes late, so it does not outweigh a member that fell silent, or one that etcd does not know.
	case t.readiness == kube.Ready && (!t.silent || !t.answeredBefore) && (t.peer != nil || !m.answered):
		return Unasked
	default:
		return Unchecked
	}
}
