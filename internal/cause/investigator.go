package cause

import (
	"cmp"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/nodes"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
	"github.com/control-plane-exporter/control-plane-exporter/internal/workloads"
)

const (
	// usualDuration stands in for that of etcd, and of a lock that has none.
	usualDuration = 15 * time.Second
	// maxProvisional bounds the handovers that wait for evidence. Past it, operators' get the cause that is known at once.
	maxProvisional = 1000
	// maxWatchedNodes bounds the Nodes that are watched for operators at once.
	maxWatchedNodes = 20
)

// Investigator takes each handover from the moment that it is seen to its final cause. The zero value is ready.
type Investigator struct {
	tenures     map[string]*tenure // of each component's present term
	provisional []*inquiry
	alarm       Alarm
	alarmRaised bool
	watched     nodes.Inputs // the Nodes that the running Decide has asked for
}

// inquiry is a handover, and the evidence on the term that it ended.
type inquiry struct {
	history.Handover
	tenure
	facts Facts // without the evidence
	etcd  bool
}

// Findings are the outcome of one look at the evidence.
type Findings struct {
	// Handovers has each open one, with its provisional or final cause.
	Handovers []history.Handover
	// Nodes are those that must be watched for further evidence.
	Nodes nodes.Inputs
	// Waiting says that the mere passing of time could change a cause.
	Waiting bool
}

// Open starts an inquiry into each handover of the readings.
func (v *Investigator) Open(r view.Readings) {
	for _, seen := range r.Locks.Handovers {
		v.open(r, inquiryIntoLock(r, seen))
	}
	for _, seen := range r.Etcd.Handovers {
		v.open(r, inquiryIntoEtcd(seen))
	}
}

func inquiryIntoLock(r view.Readings, seen election.Handover) *inquiry {
	old := seen.Old
	i := &inquiry{
		Handover: history.Handover{Component: seen.Component, Time: seen.At.UTC(), From: old.Holder, To: seen.New.Holder, Term: seen.New.ID},
		tenure:   tenure{component: seen.Component, term: old.ID},
		facts: Facts{
			Handover: seen.At, Late: seen.Late,
			LastRenewal: cmp.Or(old.LastRenewal, old.Renewed), Duration: cmp.Or(old.Duration, usualDuration),
			NeverRenewed: old.Renewed.Equal(old.Acquired), Released: old.Released, ReleasedAt: old.ReleasedAt,
		},
	}
	if i.From == "" { // it had been released when it was first read
		i.From, i.facts.LastRenewal = r.LastHolder(seen.Component), time.Time{}
	}
	if seen.Timed {
		i.GapSeconds = new(seen.Gap.Seconds())
	}
	return i
}

// inquiryIntoEtcd claims no gap, since members are asked less often than an election takes.
func inquiryIntoEtcd(seen etcd.Handover) *inquiry {
	return &inquiry{
		Handover: history.Handover{Component: seen.Component, Time: seen.At.UTC(), From: seen.From, To: seen.To, Term: seen.Term},
		tenure:   tenure{component: seen.Component, term: seen.FromInstance, target: targets.Key{Job: seen.Job, Instance: seen.FromInstance}},
		facts:    Facts{Handover: seen.At, StopsAfterwards: true, LastRenewal: seen.LastSeen, Duration: usualDuration},
		etcd:     true,
	}
}

// open hands an inquiry the evidence that was gathered during the term.
func (v *Investigator) open(r view.Readings, i *inquiry) {
	i.holder = workloads.Holder{Namespace: r.NamespaceOf(i.Component), Name: i.From}
	if t := v.tenures[i.Component]; t != nil && t.term == i.term {
		i.tenure = *t
		delete(v.tenures, i.Component)
	}
	v.provisional = append(v.provisional, i)
}

// Holders returns the old holders whose pods are still needed.
func (v *Investigator) Holders() (locks []workloads.Lock) {
	for _, i := range v.provisional {
		if i.From != "" && !i.etcd && !component.IsCore(i.Component) {
			locks = append(locks, workloads.Lock{Holder: i.holder})
		}
	}
	return locks
}

// Decide adds the readings to the evidence, and gives each open handover its cause.
func (v *Investigator) Decide(r view.Readings) (found Findings) {
	v.watched = nodes.Inputs{}
	v.observeAlarms(r)
	crowded := len(v.provisional) > maxProvisional
	for _, i := range v.provisional {
		i.observe(r)
		if !i.decide(r, v.alarm).Final {
			v.watchNode(r, &i.tenure)
		}
		d := i.decide(r, v.alarm)
		i.Cause, i.Handover.Evidence, i.Recorded = d.Cause, d.Evidence, r.Now()
		i.Final = d.Final || (crowded && !i.isTarget())
		found.Handovers = append(found.Handovers, i.Handover)
	}
	v.provisional = slices.DeleteFunc(v.provisional, func(i *inquiry) bool { return i.Final })
	v.followTerms(r)
	found.Nodes = v.watched
	found.Waiting = len(v.provisional) > 0 || len(v.watched.Heartbeats) > 0
	return found
}

func (i *inquiry) decide(r view.Readings, alarm Alarm) Decision {
	f := i.facts
	f.Now, f.Searching, f.Evidence = r.Now(), i.searching, i.tenure.Evidence
	if !i.etcd { // where etcd changes its leader, an outage of the API is the effect
		f.Outages, f.Alarm = r.Locks.Outages, alarm
	}
	return Decide(f)
}

// observeAlarms looks at the main cluster alone, since that holds the locks.
func (v *Investigator) observeAlarms(r view.Readings) {
	var alarms []etcd.Alarm
	for _, observed := range r.Etcd.Clusters {
		if observed.Component == component.Etcd {
			alarms = observed.Evaluate(nil).Alarms
		}
	}
	if len(alarms) > 0 && !v.alarmRaised {
		v.alarm = Alarm{Name: string(alarms[0]), Span: kube.Span{From: r.Now()}}
	}
	if len(alarms) > 0 || v.alarmRaised {
		v.alarm.To = r.Now()
	}
	v.alarmRaised = len(alarms) > 0
}

// followTerms keeps a tenure for each present term whose holder is a pod or a target.
func (v *Investigator) followTerms(r view.Readings) {
	previous := v.tenures
	v.tenures = map[string]*tenure{}
	follow := func(fresh tenure) *tenure {
		t := previous[fresh.component]
		if t == nil || t.term != fresh.term {
			t = new(fresh)
		}
		t.observe(r)
		if t.isTarget() || t.Pod.Name != "" {
			v.tenures[t.component] = t
		}
		return t
	}
	for _, observed := range r.Etcd.Clusters {
		if leader := observed.Evaluate(nil).LeaderInstance; leader != "" {
			follow(tenure{component: observed.Component, term: leader, target: targets.Key{Job: observed.Job, Instance: leader}})
		} else if last := previous[observed.Component]; last != nil {
			follow(*last)
		}
	}
	for i := range r.Locks.Elections {
		e := &r.Locks.Elections[i]
		holder := r.HolderOf(e)
		if !component.IsWellKnown(e.Component) && previous[e.Component] == nil && r.MatchOf(e.Component, holder).Pod == nil {
			continue
		}
		t := follow(tenure{component: e.Component, term: e.Term.ID, holder: holder})
		justRanOut := e.State == election.Vacant && !e.Term.Released && r.Now().Sub(e.Term.LastRenewal) < e.Term.Duration+MaxWait
		switch {
		case e.State == election.Live:
			t.Node.Silence, t.Node.Resumed = kube.Span{}, false
		case justRanOut: // Watch the Node now, since the next leader may come much later.
			v.watchNode(r, t)
		}
	}
}

// watchNode asks for a tenure's Node to be watched, and takes what is known of it so far.
func (v *Investigator) watchNode(r view.Readings, t *tenure) {
	name := t.Node.Name
	watched := slices.Contains(v.watched.Heartbeats, name)
	if name == "" || (!watched && !t.isTarget() && len(v.watched.Heartbeats) >= maxWatchedNodes) {
		return
	}
	if !watched {
		v.watched.Heartbeats = append(v.watched.Heartbeats, name)
	}
	if !t.isTarget() { // else discovery watches its status already
		v.watched.Statuses = append(v.watched.Statuses, name)
	}
	t.observeNode(r)
}

// Close makes every cause final as it stands, so that a restart loses no handover.
func (v *Investigator) Close() (handovers []history.Handover) {
	for _, i := range v.provisional {
		i.Final = true
		handovers = append(handovers, i.Handover)
	}
	v.provisional = nil
	return handovers
}
