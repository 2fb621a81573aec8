package cause

import (
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/checks"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// keptEpisodes bounds those that have ended.
const keptEpisodes = 500

type conditionKind int

// What the checks can show. Each comment names the subject.
const (
	nodeAnswers       conditionKind = iota // a Node
	apiServerFails                         // its Node
	memberFails                            // the Node of a member of the main etcd that is a pod there
	memberGone                             // the same, while nothing listens
	unwell                                 // an instance whose process takes connections, and fails its check
	diskStalls                             // an etcd member's instance
	slowSync                               // the same, as etcd measures it once the stall is over
	apiChecked                             // none
	allAPIServersFail                      // none
	noQuorum                               // an etcd cluster
	tooFewVoters                           // an etcd cluster
	quorumOutOfSight                       // an etcd cluster whose members that cannot be reached could be a quorum by themselves
	alarmRaised                            // an etcd cluster
)

type condition struct {
	kind    conditionKind
	subject string
	// job is a member's, and name is that of the member or the alarm.
	job, name string
}

type episode struct {
	condition
	kube.Span
	lasts bool
	// refuted marks a lost quorum that was only this process being cut off.
	refuted bool
}

// Journal is when each condition of the control plane held, oldest first. Checks show only the present, and a cause lies in the past.
type Journal []episode

// during returns the last episode that overlaps a span.
func (j Journal) during(kind conditionKind, subject string, s kube.Span) (episode, bool) {
	for _, e := range slices.Backward(j) {
		if e.kind == kind && e.subject == subject && e.Overlaps(s) {
			return e, true
		}
	}
	return episode{}, false
}

// record takes all conditions that hold now.
func (j *Journal) record(now time.Time, present map[condition]bool) {
	for i := range *j {
		if e := &(*j)[i]; e.lasts {
			e.To, e.lasts = now, present[e.condition]
			delete(present, e.condition)
		}
	}
	for c := range present {
		*j = append(*j, episode{condition: c, Span: kube.Span{From: now, To: now}, lasts: true})
	}
	excess := len(*j) - keptEpisodes
	*j = slices.DeleteFunc(*j, func(e episode) bool {
		if excess > 0 && !e.lasts {
			excess--
			return true
		}
		return false
	})
}

func (j *Journal) observe(r view.Readings) {
	present := map[condition]bool{}
	members := map[targets.Key]etcd.Member{}
	for _, observed := range r.Etcd.Clusters {
		cluster := observed.Evaluate(nil)
		addClusterConditions(present, cluster)
		for _, m := range cluster.Members {
			members[targets.Key{Job: cluster.Job, Instance: m.Instance}] = m
			measured := episode{condition: condition{slowSync, m.Instance, cluster.Job, m.Name()}, Span: m.SlowSync}
			if m.SlowSync.Length() > 0 && !slices.Contains(*j, measured) {
				*j = append(*j, measured)
			}
		}
	}
	checked, failing := 0, 0
	for _, t := range r.Targets.Targets {
		member := members[t.Key()]
		check := r.Checks.RecordOr(checks.Key(t.Key()), member.Check)
		addInstanceConditions(present, t, check.Outcome, member)
		if t.Component == component.APIServer && check.Reached && check.Outcome != protocol.Declined {
			checked++
			if check.Outcome.Failed() {
				failing++
			}
		}
	}
	if checked > 0 {
		present[condition{kind: apiChecked}] = true
	}
	if checked > 0 && failing == checked {
		present[condition{kind: allAPIServersFail}] = true
	}
	j.record(r.Now(), present)
	j.refute(r)
}

func addInstanceConditions(present map[condition]bool, t targets.Target, outcome protocol.Outcome, member etcd.Member) {
	add := func(kind conditionKind, subject string, holds bool) {
		if holds && subject != "" {
			present[condition{kind: kind, subject: subject}] = true
		}
	}
	// A connection that was open before a host was cut off hangs too, so that is no answer.
	add(nodeAnswers, t.Node, outcome != protocol.NotAsked && !outcome.Slow())
	add(apiServerFails, t.Node, t.Component == component.APIServer && outcome.Failed())
	add(memberFails, t.Node, isStackedMember(&t) && outcome.Failed())
	add(memberGone, t.Node, isStackedMember(&t) && outcome == protocol.Refused)
	// An etcd member that answers fails its check for want of its peers or its disk.
	add(unwell, t.Instance, (outcome == protocol.Fails || outcome == protocol.Hangs) && !member.Answered)
}

func isStackedMember(t *targets.Target) bool {
	return t.Component == component.Etcd && component.OfEtcdJob(t.Job) == component.Etcd && t.Pod != ""
}

func addClusterConditions(present map[condition]bool, c etcd.Cluster) {
	leaderless, down, outOfSight := c.HasLeader != nil && !*c.HasLeader, 0, 0
	for _, m := range c.Members {
		// Every read stalls while there is no quorum, so that points at a disk only if another member reads, or there is none.
		if m.Role == etcd.Stalled && (!leaderless || c.Voters == 1) {
			present[condition{diskStalls, m.Instance, c.Job, m.Name()}] = true
		}
		switch outcome := m.Check.Outcome; {
		case !m.Votes || m.Answered:
		case outcome == protocol.Refused || outcome == protocol.Hangs:
			down++
		default:
			outOfSight++
		}
	}
	if leaderless {
		present[condition{kind: noQuorum, subject: c.Component}] = true
	}
	if leaderless && outOfSight >= c.Quorum {
		present[condition{kind: quorumOutOfSight, subject: c.Component}] = true
	}
	if leaderless && c.Voters-down < c.Quorum {
		present[condition{kind: tooFewVoters, subject: c.Component}] = true
	}
	for _, alarm := range c.Alarms {
		present[condition{kind: alarmRaised, subject: c.Component, name: string(alarm)}] = true
	}
}
