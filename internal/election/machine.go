package election

import (
	"cmp"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

const (
	// defaultDuration is that of the core components, for a lock that shows none.
	defaultDuration = 15 * time.Second
	// rememberFor is how long an election outlives its last lock, so that a new one continues its counters.
	rememberFor = 10 * time.Minute
)

// EventHandler is told what happens.
type EventHandler interface {
	HandedOver(component string, h Handover)
	// Changed is called when a lock comes or goes, changes hands, runs out or revives, but not for a renewal.
	Changed()
	Unreadable(lock Lock)
	OverLimit(count int, names []string)
}

// Machine is the state of every election. It does no I/O and reads no clock, and is not safe for concurrent use.
type Machine struct {
	events    EventHandler
	selection Selection
	watches   map[kube.Query]*watchState
	elections map[string]*election
	quota     quota

	firstList time.Time     // when kube-system's Leases were first read
	blindFrom time.Time     // when their watch turned or will turn stale; zero before its first answer or failure
	blind     time.Duration // how long it had been stale before that
	outages   outages
}

// NewMachine returns a machine with no watches but the two of Leases.
func NewMachine(now time.Time, events EventHandler, selection Selection) *Machine {
	m := &Machine{events: events, watches: map[kube.Query]*watchState{}, elections: map[string]*election{}}
	m.Configure(now, selection, map[kube.Query]bool{systemLeases: true, allLeases: true})
	return m
}

// Configure replaces the selection and the set of watches. Elections that keep their name keep their counters.
func (m *Machine) Configure(now time.Time, selection Selection, queries map[kube.Query]bool) {
	m.selection = selection
	for query := range queries {
		if m.watches[query] == nil {
			m.watches[query] = newWatchState(now, query)
		}
	}
	for query, w := range m.watches {
		if !queries[query] {
			for _, e := range w.entries {
				e.election.detach(now, e)
			}
			delete(m.watches, query)
		}
	}
	m.readmit(now)
	m.events.Changed()
	for _, component := range []string{scheduler, controllerManager} {
		if m.elections[component] == nil {
			m.elections[component] = &election{component: component, key: kube.Key{Namespace: kubeSystem, Name: component}, watch: m.watches[systemLeases], mark: now}
		}
	}
	for key := range selection.expected {
		if el := m.electionOf(now, key); el.lastActive == nil {
			el.key = key
		}
	}
	for _, el := range m.elections {
		if len(el.locks) == 0 {
			el.accrueGap(now)
			el.watch = m.leaseWatch(el.key) // its own may be gone
		}
	}
}

// Apply takes an update from the watch of a query. It may reorder the changes.
func (m *Machine) Apply(now time.Time, query kube.Query, u kube.Update[Lock]) {
	w := m.watches[query]
	if w == nil {
		return
	}
	before := w.health
	checked := !u.Health.LastCheck.Equal(before.LastCheck) || !u.Health.LastFullList.Equal(before.LastFullList) || len(u.Reread) > 0
	if !u.Health.ValidUntil.Equal(before.ValidUntil) || u.Health.Err != nil && len(u.Changes) == 0 {
		m.updateHealth(now, w, u.Health)
	}
	w.health = u.Health
	if query == systemLeases {
		m.outages.update(now, before, u.Health, len(u.Changes) > 0)
	}
	// Deletions come first and then the oldest locks, so that of a long list the right ones are admitted at once.
	slices.SortFunc(u.Changes, func(a, b kube.Change[Lock]) int {
		return cmp.Or(a.Value.Created.Compare(b.Value.Created), a.Key.Compare(b.Key))
	})
	for _, change := range u.Changes {
		m.put(now, w, change, before)
	}
	for _, change := range u.Reread {
		m.put(now, w, change, before)
		if e := w.entries[change.Key]; e != nil {
			e.reread = order.Later(e.reread, u.RereadAt)
		}
	}
	if checked {
		m.review(now, w)
	}
}

// updateHealth adds up the leaderless and blind time that depend on a watch's present health.
func (m *Machine) updateHealth(now time.Time, w *watchState, health kube.Health) {
	for _, el := range m.elections {
		if el.watch == w {
			el.accrueGap(now)
		}
	}
	if w != m.watches[systemLeases] {
		return
	}
	m.blind, m.blindFrom = m.blindAt(now), order.Later(now, health.ValidUntil)
	if m.firstList.IsZero() && health.Synced() {
		m.firstList = now
		for _, component := range []string{scheduler, controllerManager} {
			if el := m.elections[component]; len(el.locks) == 0 && !m.expects(component) {
				el.goneUntil = now.Add(defaultDuration)
			}
		}
	}
}

func (m *Machine) blindAt(now time.Time) time.Duration {
	if m.blindFrom.IsZero() {
		return 0
	}
	return m.blind + max(0, now.Sub(m.blindFrom))
}

// put takes an object's new version. before is the watch's health until now.
func (m *Machine) put(now time.Time, w *watchState, change kube.Change[Lock], before kube.Health) {
	if change.Gone {
		m.remove(now, w, change.Key)
		return
	}
	lock, e := change.Value, w.entries[change.Key]
	if e == nil || e.UID != lock.UID || e.Kind != lock.Kind || e.OnlyIfExpected != lock.OnlyIfExpected || (e.Unreadable == "") != (lock.Unreadable == "") {
		m.arrive(now, w, lock, before)
		return
	}
	old := e.Lock
	if e.Lock = lock; lock.Record == old.Record {
		return
	}
	if lock.Identity != old.Identity || e.expired || e.unverified {
		m.events.Changed()
	}
	if lock.Identity != "" {
		e.lastHeld = lock.Record
	}
	rewound := lock.Version < old.Version // etcd was restored
	if rewound || lock.Kind == KindLeaderForLife {
		e.firstSeen(now)
	} else {
		e.renew(now, old.Record, w.health.LastFullList.After(before.LastFullList), !before.Up(now))
	}
	switch {
	case rewound:
		e.election.adopt(now, e)
		m.openGap(now, e.election)
	case lock.HasTransitions && old.HasTransitions:
		m.follow(now, e, max(0, lock.Transitions-old.Transitions), e.seenLive)
	default:
		m.follow(now, e, 0, e.seenLive)
	}
}

func (m *Machine) follow(now time.Time, e *entry, increase int64, seenLive bool) {
	if handover, ok := e.election.follow(now, e, increase, seenLive); ok {
		m.events.HandedOver(e.election.component, handover)
	}
	m.openGap(now, e.election)
}

// openGap starts to count leaderless time if no lock has a leader.
func (m *Machine) openGap(now time.Time, el *election) {
	if state, _ := el.state(now); !el.open && state == Vacant {
		el.open = !m.starting(now)
		m.events.Changed()
	}
}

// starting reports whether a watch that has yet to answer could still show a live lock.
func (m *Machine) starting(now time.Time) bool {
	for _, w := range m.watches {
		if !w.health.SyncedOrForbidden() && now.Before(order.Later(w.added, m.firstList).Add(startWait)) {
			return true
		}
	}
	return false
}

func (m *Machine) expects(component string) bool {
	for key := range m.selection.expected {
		if m.selection.component(key) == component {
			return true
		}
	}
	return false
}

// electionOf returns the election that a lock belongs to, which it makes if need be.
func (m *Machine) electionOf(now time.Time, key kube.Key) *election {
	component := m.selection.component(key)
	if m.elections[component] == nil {
		m.elections[component] = &election{component: component, key: key, watch: m.leaseWatch(key), mark: now}
	}
	return m.elections[component]
}
