package etcd

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Target is a member that discovery lists.
type Target struct {
	Component, Job, Instance, Node string
	Endpoint                       Endpoint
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
	leader, instance string
	report           *Report
	lastSeen         time.Time
}

// record takes one answer for each target, and returns the handover that they show, if any.
func (t *tracker) record(targets []Target, answers []answer, now time.Time) *Handover {
	previous := t.members
	t.members = map[string]*memberState{}
	var reports []*Report
	for i, target := range targets {
		m := cmp.Or(previous[target.Instance], &memberState{})
		m.record(target, answers[i], now)
		t.members[target.Instance] = m
		if m.report != nil {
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
	m.id, m.silent = cmp.Or(a.ID, m.id), a.Silent
	if a.err == nil {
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
	observed := t.observed(targets)
	c, leader := evaluate(observed.listed, observed.former)
	if leader == nil || !c.VotersConfirmed {
		return nil
	}
	old := t.term
	t.term = &term{leader: c.Leader, instance: c.LeaderInstance, report: leader, lastSeen: now}
	if old == nil || leader.continues(old.report) {
		return nil
	}
	return &Handover{
		Component: observed.Component, Job: observed.Job, From: old.leader, To: c.Leader,
		FromInstance: old.instance, LastSeen: old.lastSeen, At: now, Term: leader.term(),
	}
}

// observed joins the last answers with the targets as they are now.
func (t *tracker) observed(targets []Target) Observed {
	all := Observed{Component: targets[0].Component, Job: targets[0].Job}
	unlisted := maps.Clone(t.members)
	for _, target := range targets {
		o := cmp.Or(t.members[target.Instance], &memberState{}).observation
		o.instance, o.node = target.Instance, target.Node
		all.listed = append(all.listed, o)
		delete(unlisted, target.Instance)
	}
	for _, instance := range slices.Sorted(maps.Keys(unlisted)) {
		all.former = append(all.former, unlisted[instance].observation)
	}
	return all
}
