package etcd

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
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
	lastReport   *Report // however long ago
	// These are of the last round alone. What they show counts only if the next shows it too.
	lastFailed bool
	lastLed    bool
	lastAlarms []Alarm
	// inDoubt says that the next round could change what is known.
	inDoubt bool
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
			m.report, m.silent, m.alarms, m.inDoubt = nil, false, nil, false
			t.members[instance] = m
		}
	}
	return t.followLeader(targets, now)
}

func (m *memberState) record(target Target, a answer, now time.Time) {
	m.instance, m.node = target.Instance, target.Node
	led := m.lastLed
	m.lastLed = a.Report != nil && a.Report.Leads && a.Check.Outcome == protocol.Passes
	if a.err == nil {
		m.failingSince = time.Time{}
	} else if m.failingSince.IsZero() {
		m.failingSince = now
	}
	m.justLost = now.Sub(m.failingSince) < quietAfter
	believed := m.recordCheck(a, now)
	m.recordAlarms(a)

	switch {
	case a.Report != nil:
		if last := m.lastReport; last != nil && a.Report.SlowSyncs > last.SlowSyncs && a.Report.SyncSeconds > last.SyncSeconds {
			m.slowSync = kube.Span{From: a.at.Add(-time.Duration((a.Report.SyncSeconds - last.SyncSeconds) * float64(time.Second))), To: a.at}
		}
		m.lastReport = a.Report
		if a.Report.ID != m.id {
			m.voter = false
		}
		m.voter = m.voter || (a.Report.LearnerKnown && !a.Report.Learner)
		m.id, m.learner, m.answeredBefore, m.silent = a.Report.ID, a.Report.Learner, true, false
		m.report = m.traffic.compare(*a.Report, a.at)
		m.report.read, m.report.leadsOn = m.check.Outcome, led && m.lastLed
	case !believed && m.report != nil: // its last report stands for one more round
		held := *m.report
		held.leadsOn = false
		m.report = &held
	default:
		m.id, m.report, m.silent = cmp.Or(a.ID, m.id), nil, a.Silent && believed
		m.traffic = traffic{} // after a gap, growth would say nothing of the present
	}
}

// recordCheck reports false for the first of a run of slow answers or failed reads, which an election of a second can cause.
func (m *memberState) recordCheck(a answer, now time.Time) (believed bool) {
	outcome := a.Check.Outcome
	failed := outcome.Slow() || outcome == protocol.Fails || errors.Is(a.err, context.DeadlineExceeded)
	believed = !failed || m.lastFailed
	m.lastFailed, m.inDoubt = failed, !believed
	m.check.Add(a.Check, now, believed)
	return believed
}

// recordAlarms wants to see an alarm twice, since that of an old etcd is only inferred.
func (m *memberState) recordAlarms(a answer) {
	if m.inDoubt && len(a.Alarms) == 0 {
		return
	}
	if len(a.Alarms) == 0 || slices.Equal(a.Alarms, m.lastAlarms) {
		m.alarms = a.Alarms
	} else {
		m.inDoubt = true
	}
	m.lastAlarms = a.Alarms
}

// settled is false while the next round could confirm a failure, an alarm or a split, or judge a silent member by its peers.
func (t *tracker) settled() bool {
	answered, compared, peers := map[string]bool{}, false, []Peer{}
	leaders, newLeader := 0, false
	for _, m := range t.members {
		if m.report != nil && m.lastLed {
			leaders++
			newLeader = newLeader || !m.report.leadsOn
		}
		if m.inDoubt || (leaders > 1 && newLeader) {
			return false
		}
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
