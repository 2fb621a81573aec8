package election

import (
	"cmp"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// LeasesSource names the watch of Leases. While it is down, the API server cannot be read.
const LeasesSource = "leases"

// startWait is how long a watch that has not answered can hold back a state of Vacant.
const startWait = 10 * time.Second

// Participation is what a component's own instances show of its election.
type Participation int

// The participations. Of several instances the highest counts.
const (
	NoInstances Participation = iota
	NotYetKnown
	AllUnelected
	MayElect // they run, but their flags do not show which lock they use, if any
	Elects
)

// Snapshot is every election at one instant. It shares nothing that changes.
type Snapshot struct {
	Time      time.Time
	Elections []Election // core first, then by name
	Sources   []kube.SourceStatus
	Outages   []Outage // oldest first
	Summary
}

// Summary is what holds for the locks as a whole.
type Summary struct {
	Unreadable []Lock
	OverLimit  int
	Blind      time.Duration
	Scanned    []string // namespaces searched for Endpoints and ConfigMap locks
}

// Election is the state of one component.
type Election struct {
	Component string
	State     State
	Why       string // empty if all is well
	Expected  bool   // elections.expect names its lock
	// Lock is nil if there is none. After a release it names the last known
	// holder, and its Renewed is when this process saw the last renewal.
	Lock       *Lock
	Observed   int64
	Leaderless time.Duration
	// Term is the present one, or the last. It outlives its lock.
	Term         Term
	LastHandover *Handover
	// Overdue says that the state is unknown only because an old record has not been watched for long enough.
	Overdue bool
}

// Snapshot judges every election at the given time.
func (s *Machine) Snapshot(now time.Time, participation func(component string) Participation) Snapshot {
	snapshot := Snapshot{Time: now, Outages: s.outages.list, Summary: Summary{OverLimit: s.quota.overflow, Blind: s.blindAt(now), Scanned: s.selection.scanned}}
	starting := s.starting(now)
	for query, f := range s.watches {
		snapshot.Sources = append(snapshot.Sources, kube.SourceStatus{Name: sourceName(query), Health: f.health})
	}
	snapshot.Elections = make([]Election, 0, len(s.elections))
	for _, el := range s.elections {
		snapshot.Unreadable = append(snapshot.Unreadable, el.unreadable()...)
		if evaluated, shown := s.evaluate(now, el, participation(el.component), starting); shown {
			snapshot.Elections = append(snapshot.Elections, evaluated)
		}
	}
	slices.SortFunc(snapshot.Elections, func(a, b Election) int {
		return cmp.Or(prefer(IsCore(b.Component), IsCore(a.Component)), cmp.Compare(a.Component, b.Component))
	})
	slices.SortFunc(snapshot.Unreadable, func(a, b Lock) int { return cmp.Or(a.Key.Compare(b.Key), cmp.Compare(a.Kind, b.Kind)) })
	return snapshot
}

func (s *Machine) evaluate(now time.Time, el *election, participation Participation, starting bool) (Election, bool) {
	evaluated := Election{Component: el.component, Expected: s.expects(el.component), Observed: el.observed, Leaderless: el.leaderlessAt(now), Term: el.term, LastHandover: el.lastHandover}
	evaluated.State, evaluated.Why = el.state(now)
	if e := el.activeLock(now); e != nil {
		lock := e.Lock
		lock.Identity, lock.Holder, lock.Renewed = e.lastHeld.Identity, e.lastHeld.Holder, e.renewed()
		evaluated.Lock, evaluated.Overdue = &lock, evaluated.State == Unknown && e.unverified && e.watch.health.Up(now)
	} else if !s.missed(el, participation) {
		return Election{}, false
	} else if !s.wouldSee(now, el) {
		evaluated.State, evaluated.Why = Unknown, "The API server cannot be read."
	}
	switch {
	case evaluated.State != Live && participation == AllUnelected:
		evaluated.State, evaluated.Why = Unelected, "No instance takes part in an election, so this lock is a leftover."
	case evaluated.State == Vacant && (starting || participation == NotYetKnown && now.Before(s.firstList.Add(2*startWait))):
		evaluated.State, evaluated.Why = Unknown, "Still reading the cluster."
	}
	return evaluated, true
}

// missed reports whether a component with no readable lock ought to have one.
func (s *Machine) missed(el *election, participation Participation) bool {
	if s.expects(el.component) {
		return true
	}
	return IsCore(el.component) && (participation == Elects || participation == MayElect && el.lastActive != nil)
}

// wouldSee reports whether the component's lock would be seen if it existed.
func (s *Machine) wouldSee(now time.Time, el *election) bool {
	for query, f := range s.watches {
		relevant := query == leases || f == el.watch
		if el.lastActive == nil { // it could be of any kind
			key := kube.Key{Namespace: query.Namespace, Name: query.Name}
			relevant = relevant || query.Name == "" && s.scanFinds(query.Namespace, el.component) || s.selection.component(key) == el.component
		}
		if relevant && !f.health.Up(now) {
			return false
		}
	}
	return true
}

func (s *Machine) scanFinds(namespace, component string) bool {
	for key := range s.selection.expected {
		if key.Namespace == namespace && s.selection.component(key) == component {
			return true
		}
	}
	return namespace == kubeSystem && IsCore(component)
}

func sourceName(query kube.Query) string {
	switch query.Resource {
	case kube.Endpoints:
		return "endpoints-locks"
	case kube.ConfigMaps:
		return "configmap-locks"
	default:
		return LeasesSource
	}
}
