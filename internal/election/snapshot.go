package election

import (
	"cmp"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

// startWait is how long a watch that has not answered can hold back a state of Vacant.
const startWait = 10 * time.Second

// Participation says whether a component's instances take part in an election, by their flags.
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
	Time        time.Time
	Elections   []Election // core first, then by name
	Sources     []kube.Source
	FailedReads []kube.Span // of the API server, oldest first
	// Seen are the last times in which the core components' Leases were current, and FirstSeen the start of the very first.
	Seen      []kube.Span
	FirstSeen time.Time
	Writers   map[WriterKey]kube.Writer
	Writes    kube.Writes // of Leases
	// Handovers are those that Inputs.HandoversTaken has not counted yet, oldest first.
	Handovers []Handover
	Summary
}

// Summary is what holds for the locks as a whole.
type Summary struct {
	Unreadable []Lock
	OverLimit  int
	Blind      time.Duration // how long the core components' Leases could not be read
	Scanned    []string      // namespaces searched for Endpoints and ConfigMap locks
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
	Stuck   Stuck
}

// Snapshot evaluates every election at the given time.
func (m *Machine) Snapshot(now time.Time, participation map[string]Participation) Snapshot {
	snapshot := Snapshot{
		Time: now, FailedReads: m.failedReads.Until(now), Seen: m.seenUntil(now), FirstSeen: cmp.Or(m.firstList, now), Writers: m.writers(), Writes: m.writes,
		Summary: Summary{OverLimit: m.overLimit(), Blind: m.blindAt(now), Scanned: m.selection.scanned},
	}
	starting := m.starting(now)
	for query, w := range m.watches {
		snapshot.Sources = append(snapshot.Sources, kube.Source{Name: sourceName(query), Freshness: w.freshness})
	}
	snapshot.Elections = make([]Election, 0, len(m.elections))
	for _, el := range m.elections {
		snapshot.Unreadable = append(snapshot.Unreadable, el.unreadable()...)
		if evaluated, shown := m.evaluate(now, el, participation[el.component], starting); shown {
			snapshot.Elections = append(snapshot.Elections, evaluated)
		}
	}
	slices.SortFunc(snapshot.Elections, func(a, b Election) int {
		return cmp.Or(order.TrueFirst(component.IsCore(a.Component), component.IsCore(b.Component)), cmp.Compare(a.Component, b.Component))
	})
	slices.SortFunc(snapshot.Unreadable, func(a, b Lock) int { return cmp.Or(a.Key.Compare(b.Key), cmp.Compare(a.Kind, b.Kind)) })
	return snapshot
}

func (m *Machine) evaluate(now time.Time, el *election, participation Participation, starting bool) (Election, bool) {
	evaluated := Election{
		Component: el.component, Expected: m.expects(el.component), Observed: el.observed,
		Leaderless: el.gap.leaderless(now), Term: el.term, LastHandover: el.lastHandover,
	}
	evaluated.State, evaluated.Why = el.state(now)
	if e := el.activeLock(now); e != nil {
		lock := e.Lock
		lock.Identity, lock.Holder, lock.Renewed = e.lastHeld.Identity, e.lastHeld.Holder, e.renewed()
		evaluated.Lock, evaluated.Stuck = &lock, e.owner.Stuck
		evaluated.Overdue = evaluated.State == Unknown && e.unverified && e.watch.freshness.Current(now)
	} else if !m.shouldHaveLock(el, participation) {
		return Election{}, false
	} else if !m.isWatched(now, el) {
		evaluated.State, evaluated.Why = Unknown, "The API server cannot be read."
	}
	switch {
	case evaluated.State != Live && participation == AllUnelected:
		evaluated.State, evaluated.Why = Unelected, "No instance takes part in an election, so this lock is a leftover."
	case evaluated.State == Vacant && (starting || participation == NotYetKnown && now.Before(m.firstList.Add(2*startWait))):
		evaluated.State, evaluated.Why = Unknown, "Still reading the cluster."
	}
	return evaluated, true
}

// shouldHaveLock reports whether a component with no readable lock ought to have one.
func (m *Machine) shouldHaveLock(el *election, participation Participation) bool {
	if m.expects(el.component) {
		return true
	}
	return component.IsCore(el.component) && (participation == Elects || participation == MayElect && el.lastActive != nil)
}

// isWatched reports whether every watch that could show the component's lock is up to date.
func (m *Machine) isWatched(now time.Time, el *election) bool {
	for query, w := range m.watches {
		relevant := w == m.leaseWatch(el.key) || w == el.gap.watch
		if el.lastActive == nil { // it could be of any kind
			key := kube.Key{Namespace: query.Namespace, Name: query.Name}
			scansItsNamespace := query.Name == "" && query.Resource != kube.Leases && m.mayLockIn(query.Namespace, el.component)
			relevant = relevant || scansItsNamespace || m.selection.component(key) == el.component
		}
		if relevant && !w.freshness.Current(now) {
			return false
		}
	}
	return true
}

// mayLockIn reports whether a component's lock is looked for in a namespace.
func (m *Machine) mayLockIn(namespace, name string) bool {
	for key := range m.selection.expected {
		if key.Namespace == namespace && m.selection.component(key) == name {
			return true
		}
	}
	return namespace == kubeSystem && component.IsCore(name)
}
