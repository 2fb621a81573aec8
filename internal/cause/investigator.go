package cause

import (
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/nodes"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
	"github.com/control-plane-exporter/control-plane-exporter/internal/workloads"
)

// Both limits are shared out in turns.
const (
	// maxProvisional bounds the handovers that wait for evidence. Those past it get the cause that is known at once.
	maxProvisional = 1000
	// maxWatchedNodes bounds the Nodes that are watched for operators at once.
	maxWatchedNodes = 100
)

// Investigator takes each handover from the moment that it is seen to its final cause. The zero value is ready.
type Investigator struct {
	tenures     map[string]*tenure // of each component's present term
	provisional []*inquiry         // oldest first
	journal     Journal
}

// Findings are the outcome of one look at the evidence.
type Findings struct {
	// Handovers has each open one, with its provisional or final cause.
	Handovers []history.Handover
	// Outages are those of etcd that the checks have shown.
	Outages []history.Outage
	// Interrupted has the components whose lock was released in a way in which no mutex is.
	Interrupted map[string]bool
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

// open hands an inquiry the evidence that was gathered during the term.
func (v *Investigator) open(r view.Readings, i *inquiry) {
	i.holder = workloads.Holder{Namespace: r.NamespaceOf(i.Component), Name: i.From}
	if t := v.tenures[i.Component]; t != nil && t.term == i.term {
		i.tenure = *t
		delete(v.tenures, i.Component)
	}
	v.provisional = append(v.provisional, i)
}

// FormerHolders returns the latest old holders whose pods are still needed, by component.
func (v *Investigator) FormerHolders() map[string][]workloads.Holder {
	const maxOfOneLock = 3
	holders := map[string][]workloads.Holder{}
	for _, i := range slices.Backward(v.provisional) {
		isOperator, known := i.From != "" && i.facts.Etcd == "" && !component.IsCore(i.Component), holders[i.Component]
		if isOperator && len(known) < maxOfOneLock && !slices.Contains(known, i.holder) {
			holders[i.Component] = append(known, i.holder)
		}
	}
	return holders
}

// Decide adds the readings to the evidence, and gives each open handover its cause.
func (v *Investigator) Decide(r view.Readings) Findings {
	v.journal.observe(r)
	var inDoubt []*tenure
	for place, i := range order.InTurns(v.provisional, func(i *inquiry) order.Claimant { return i.claimant }) {
		i.observe(r)
		d := i.decide(r, v.journal)
		i.Cause, i.Handover.Evidence, i.Recorded = d.Cause, d.Evidence, r.Now()
		i.Final = d.Final || place >= maxProvisional
		if !i.Final && d.Cause != history.Released {
			inDoubt = append(inDoubt, &i.tenure)
		}
	}
	outages, outageInDoubt := v.journal.outages(r.Now())
	found := Findings{Outages: outages}
	for _, i := range v.provisional {
		found.Handovers = append(found.Handovers, i.Handover)
	}
	v.provisional = slices.DeleteFunc(v.provisional, func(i *inquiry) bool { return i.Final })

	var ranOut []*tenure
	ranOut, found.Interrupted = v.followTerms(r)
	found.Nodes = nodesOf(append(inDoubt, ranOut...))
	found.Waiting = len(v.provisional) > 0 || len(ranOut) > 0 || outageInDoubt
	return found
}

// followTerms keeps a tenure for each present term whose holder is a pod, a Node or a target.
// It returns those whose lock has just run out, since the next leader may come much later than the evidence.
func (v *Investigator) followTerms(r view.Readings) (ranOut []*tenure, interrupted map[string]bool) {
	previous := v.tenures
	v.tenures, interrupted = map[string]*tenure{}, map[string]bool{}
	follow := func(fresh tenure) *tenure {
		t := previous[fresh.component]
		if t == nil || t.term != fresh.term {
			t = new(fresh)
		}
		t.observe(r)
		if t.isTarget() || t.Pod.Name != "" || t.Node.Name != "" {
			v.tenures[t.component] = t
		}
		return t
	}
	for _, observed := range r.Etcd.Clusters {
		if leader := observed.Evaluate(nil).LeaderInstance; leader != "" {
			follow(etcdTenure(observed.Component, observed.Job, leader))
		} else if last := previous[observed.Component]; last != nil {
			follow(*last)
		}
	}
	for i := range r.Locks.Elections {
		e := &r.Locks.Elections[i]
		holder, facts := r.HolderOf(e), factsOf(e.Term)
		if match := r.MatchOf(e.Component, holder); component.IsWellKnown(e.Component) || previous[e.Component] != nil || match.Pod != nil || match.Node != "" {
			t := follow(tenure{component: e.Component, claimant: r.ClaimantOf(e.Component), term: e.Term.ID, holder: holder})
			facts.Evidence = t.Evidence
			if e.State == election.Live && !t.isTarget() { // so any pause so far has cost it nothing
				t.Node.Heartbeat = kube.Writer{}
			}
			if e.State == election.Vacant && !e.Term.Released && r.Now().Sub(e.Term.LastRenewal) < e.Term.Duration+MaxWait {
				ranOut = append(ranOut, t)
			}
		}
		if facts.interrupted() {
			interrupted[e.Component] = true
		}
	}
	return ranOut, interrupted
}

// nodesOf returns the Nodes of operators that could still bring evidence. Those of targets are always watched.
func nodesOf(tenures []*tenure) (watch nodes.Inputs) {
	for _, t := range order.InTurns(tenures, func(t *tenure) order.Claimant { return t.claimant }) {
		// A Node that is marked as silent has told all, and makes room for the next.
		wanted := t.Node.Name != "" && !t.isTarget() && !t.Node.Status.Silent
		if wanted && len(watch.Operators) < maxWatchedNodes && !slices.Contains(watch.Operators, t.Node.Name) {
			watch.Operators = append(watch.Operators, t.Node.Name)
		}
	}
	return watch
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
