package etcd

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// Target is a member that discovery lists.
type Target struct {
	Component, Job, Instance, Node string
	Endpoint                       Endpoint
	// Readiness is that of its pod and Node together.
	Readiness kube.Readiness
	// Unreachable says that discovery's probe of it fails, or its relay's.
	Unreachable bool
}

// answer is the result of asking one target.
type answer struct {
	Summary
	err error
	at  time.Time
}

// tracker remembers one cluster between rounds. It does no I/O and reads no clock.
type tracker struct {
	members map[string]*memberState // by instance, including former targets that etcd still counts
	term    *term                   // the latest that was seen
}

type memberState struct {
	observation
	failingSince time.Time
	traffic      traffic
}

type term struct {
	name, leader, instance string
	report                 *Report
	lastSeen               time.Time
}

// record takes one answer for each target, and returns the handover that they show, if any.
func (t *tracker) record(targets []Target, answers []answer, now time.Time) *Handover {
	previous := t.members
	t.members = map[string]*memberState{}
	var reports []*Report
	for i, target := range targets {
		m := cmp.Or(previous[target.Instance], &memberState{})
		m.record(target, answers[i], now)
		if t.members[target.Instance] = m; m.report != nil {
			reports = append(reports, m.report)
		}
	}
	for instance, m := range previous {
		counted := len(reports) == 0 || slices.ContainsFunc(reports, func(r *Report) bool { return r.knows(m.id) })
		if t.members[instance] == nil && m.id != "" && counted {
			m.report, m.silent, t.members[instance] = nil, false, m
		}
	}
	return t.followLeader(targets, now)
}

func (m *memberState) record(target Target, a answer, now time.Time) {
	m.instance, m.node, m.report = target.Instance, target.Node, nil
	m.id, m.silent = cmp.Or(a.ID, m.id), a.Silent || (errors.Is(a.err, errNoSummary) && target.Unreachable)
	if a.err == nil || errors.Is(a.err, errNoSummary) {
		m.failingSince = time.Time{}
	} else if m.failingSince.IsZero() {
		m.failingSince = now
	}
	m.justLost = now.Sub(m.failingSince) < quietAfter
	if a.Report == nil {
		m.traffic = traffic{} // after a gap, growth would say nothing of the present
		return
	}
	m.id, m.learner, m.answeredBefore, m.silent = a.Report.ID, a.Report.Learner, true, false
	m.report = m.traffic.compare(*a.Report, a.at)
}

// settled is false while a member that did not answer could still be judged by its peers' next reports.
func (t *tracker) settled() bool {
	answered, compared, peers := map[string]bool{}, false, []Peer{}
	for _, m := range t.members {
		if m.report != nil {
			answered[m.id], compared, peers = true, compared || m.traffic.compared, append(peers, m.report.Peers...)
		}
	}
	return compared || !slices.ContainsFunc(peers, func(p Peer) bool { return !answered[p.ID] })
}

func (t *tracker) followLeader(targets []Target, now time.Time) *Handover {
	c, leader := t.evaluate(targets)
	old := t.term
	if leader == nil || !c.VotersConfirmed {
		return nil
	}
	t.term = &term{name: leader.term(), leader: c.Leader, instance: c.LeaderInstance, report: leader, lastSeen: now}
	if old == nil {
		return nil
	}
	if leader.sameProcess(old.report) && leader.LeaderChanges == old.report.LeaderChanges {
		t.term.name = old.name
		return nil
	}
	return &Handover{
		Component: c.Component, From: old.leader, To: c.Leader, FromInstance: old.instance, LastSeen: old.lastSeen, At: now, Term: t.term.name,
	}
}

// evaluate joins the last answers with the targets as they are now.
func (t *tracker) evaluate(targets []Target) (Cluster, *Report) {
	var listed, former []observation
	unlisted := maps.Clone(t.members)
	for _, target := range targets {
		o := cmp.Or(t.members[target.Instance], &memberState{}).observation
		o.instance, o.node, o.readiness = target.Instance, target.Node, target.Readiness
		listed = append(listed, o)
		delete(unlisted, target.Instance)
	}
	for _, instance := range slices.Sorted(maps.Keys(unlisted)) {
		former = append(former, unlisted[instance].observation)
	}
	c, leader := evaluate(listed, former)
	c.Component, c.Job = targets[0].Component, targets[0].Job
	if leader != nil && t.term != nil && leader.ID == t.term.report.ID {
		c.Term = t.term.name
	}
	return c, leader
}
