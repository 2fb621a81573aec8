package election

import (
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

const (
	// defaultDuration is that of the core components, for a lock that shows none.
	defaultDuration = 15 * time.Second
	// rememberFor is how long an election outlives its last lock, so that a new one continues its counters.
	rememberFor = 10 * time.Minute
)

// EventHandler is told of what happens.
type EventHandler interface {
	HandedOver(component string, h Handover)
	// Changed is called when a lock comes or goes, changes hands, runs out or revives, but not for a renewal.
	Changed()
	Unreadable(lock Lock)
	OverLimit(count int, names []string)
}

// Machine is every election. It does no I/O and reads no clock, and is not safe for concurrent use.
type Machine struct {
	events    EventHandler
	selection Selection
	watches   map[kube.Query]*watchState
	elections map[string]*election
	quota     quota

	firstList time.Time // when the Leases were first read
	blindFrom time.Time // when the Lease watch turned or will turn blind; zero before it first fails or sees
	blind     time.Duration
	outages   outages
}

// NewMachine returns a state with no watch but that of Leases.
func NewMachine(now time.Time, events EventHandler, selection Selection) *Machine {
	s := &Machine{events: events, watches: map[kube.Query]*watchState{}, elections: map[string]*election{}}
	s.Configure(now, selection, map[kube.Query]bool{leases: true})
	return s
}

// Configure replaces the selection and the set of watches. Elections that keep their name keep their counters.
func (s *Machine) Configure(now time.Time, selection Selection, queries map[kube.Query]bool) {
	s.selection = selection
	for query := range queries {
		if s.watches[query] == nil {
			s.watches[query] = &watchState{added: now, entries: map[kube.Key]*entry{}}
		}
	}
	for query, f := range s.watches {
		if !queries[query] {
			for _, e := range f.entries {
				s.leave(now, e)
			}
			delete(s.watches, query)
		}
	}
	s.readmit(now)
	s.events.Changed()
	for _, component := range []string{scheduler, controllerManager} {
		s.electionOf(now, component)
	}
	for key := range selection.expected {
		s.electionOf(now, selection.component(key))
	}
	for _, el := range s.elections {
		if len(el.locks) == 0 {
			el.accrueGap(now)
			el.watch = s.watches[leases] // its own may be gone
		}
	}
}

// Apply takes an update from the watch of a query.
func (s *Machine) Apply(now time.Time, query kube.Query, u kube.Update[Lock]) {
	f := s.watches[query]
	if f == nil {
		return
	}
	before := f.health
	if u.Health.Err != nil || !u.Health.ValidUntil.Equal(before.ValidUntil) {
		s.updateHealth(now, f, u.Health)
	}
	f.health = u.Health
	if query == leases {
		s.outages.update(now, before, u.Health, len(u.Changes) > 0)
	}
	for _, change := range u.Changes {
		if change.Gone {
			s.remove(now, f, change.Key)
		} else {
			s.put(now, f, change.Value, before)
		}
	}
	if !u.Health.LastCheck.Equal(before.LastCheck) || !u.Health.LastFullList.Equal(before.LastFullList) {
		s.review(now, f)
	}
}

// updateHealth closes the accounts of seen and blind time that depend on a watch's present health.
func (s *Machine) updateHealth(now time.Time, f *watchState, health kube.Health) {
	for _, el := range s.elections {
		if el.watch == f {
			el.accrueGap(now)
		}
	}
	if f != s.watches[leases] {
		return
	}
	s.blind, s.blindFrom = s.blindAt(now), later(now, health.ValidUntil)
	if s.firstList.IsZero() && health.Synced() {
		s.firstList = now
		for _, component := range []string{scheduler, controllerManager} {
			if el := s.elections[component]; len(el.locks) == 0 && !s.expects(component) {
				el.goneUntil = now.Add(defaultDuration)
			}
		}
	}
}

func (s *Machine) blindAt(now time.Time) time.Duration {
	if s.blindFrom.IsZero() {
		return 0
	}
	return s.blind + max(0, now.Sub(s.blindFrom))
}

// put takes a lock's new version. before is the watch's health until now.
func (s *Machine) put(now time.Time, f *watchState, lock Lock, before kube.Health) {
	e := f.entries[lock.Key]
	if e != nil && (e.UID != lock.UID || e.Kind != lock.Kind || e.OnlyIfExpected != lock.OnlyIfExpected || (e.Unreadable == "") != (lock.Unreadable == "")) {
		s.remove(now, f, lock.Key)
		e = nil
	}
	if e == nil {
		e = &entry{Lock: lock, watch: f, lastHeld: lock.Record}
		e.firstSeen(now)
		f.entries[lock.Key] = e
		s.arrive(now, e, before)
		s.events.Changed()
		return
	}
	old := e.Lock
	if e.Lock = lock; lock.Record == old.Record {
		return
	}
	if lock.Identity != old.Identity || e.expired || e.unverified {
		s.events.Changed()
	}
	if lock.Identity != "" {
		e.lastHeld = lock.Record
	}
	rewound := lock.Version < old.Version // etcd was restored
	if rewound || lock.Kind == KindLeaderForLife {
		e.firstSeen(now)
	} else {
		e.renew(now, old.Record, !before.Up(now))
	}
	switch {
	case e.election == nil:
	case rewound:
		e.election.adopt(now, e)
		s.openGap(now, e.election)
	case lock.HasTransitions && old.HasTransitions:
		s.follow(now, e, max(0, lock.Transitions-old.Transitions), e.seenLive)
	default:
		s.follow(now, e, 0, e.seenLive)
	}
}

func (s *Machine) follow(now time.Time, e *entry, increase int64, seenLive bool) {
	if handover, ok := e.election.follow(now, e, increase, seenLive); ok {
		s.events.HandedOver(e.election.component, handover)
	}
	s.openGap(now, e.election)
}

// openGap starts to count leaderless time if no lock has a leader.
func (s *Machine) openGap(now time.Time, el *election) {
	if state, _ := el.state(now); !el.open && state == Vacant {
		el.open = !s.starting(now)
		s.events.Changed()
	}
}

// starting reports whether a watch that has yet to answer could still show a live lock.
func (s *Machine) starting(now time.Time) bool {
	for _, f := range s.watches {
		if !f.health.SyncedOrForbidden() && now.Before(later(f.added, s.firstList).Add(startWait)) {
			return true
		}
	}
	return false
}

func (s *Machine) remove(now time.Time, f *watchState, key kube.Key) {
	if e := f.entries[key]; e != nil {
		s.leave(now, e)
		delete(f.entries, key)
		s.events.Changed()
	}
}

func (s *Machine) expects(component string) bool {
	for key := range s.selection.expected {
		if s.selection.component(key) == component {
			return true
		}
	}
	return false
}

func (s *Machine) electionOf(now time.Time, component string) *election {
	if s.elections[component] == nil {
		s.elections[component] = &election{component: component, watch: s.watches[leases], mark: now}
	}
	return s.elections[component]
}
