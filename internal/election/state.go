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

// Journal is told of what deserves a log line.
type Journal interface {
	HandedOver(component string, h Handover)
	Unreadable(lock Lock)
	OverLimit(count int, names []string)
}

// State is every election. It does no I/O and reads no clock, and is not safe for concurrent use.
type State struct {
	journal   Journal
	rules     Rules
	feeds     map[kube.Query]*feed
	elections map[string]*election
	quota     quota

	firstSeen time.Time // when the Leases were first read
	blindFrom time.Time // when the Lease watch turned or will turn blind; zero before it first fails or sees
	blind     time.Duration
}

// NewState returns a state with no watch but that of Leases.
func NewState(now time.Time, journal Journal, rules Rules) *State {
	s := &State{journal: journal, feeds: map[kube.Query]*feed{}, elections: map[string]*election{}}
	s.Configure(now, rules, map[kube.Query]bool{leases: true})
	return s
}

// Configure replaces the rules and the set of watches. Elections that keep their name keep their counters.
func (s *State) Configure(now time.Time, rules Rules, queries map[kube.Query]bool) {
	s.rules = rules
	for query := range queries {
		if s.feeds[query] == nil {
			s.feeds[query] = &feed{added: now, entries: map[kube.Key]*entry{}}
		}
	}
	for query, f := range s.feeds {
		if !queries[query] {
			for _, e := range f.entries {
				s.leave(now, e)
			}
			delete(s.feeds, query)
		}
	}
	s.readmit(now)
	for _, component := range []string{scheduler, controllerManager} {
		s.electionOf(now, component)
	}
	for key := range rules.expected {
		s.electionOf(now, rules.component(key))
	}
	for _, el := range s.elections {
		if len(el.locks) == 0 {
			el.fold(now)
			el.feed = s.feeds[leases] // its own may be gone
		}
	}
}

// Apply takes an update from the watch of a query.
func (s *State) Apply(now time.Time, query kube.Query, u kube.Update[Lock]) {
	f := s.feeds[query]
	if f == nil {
		return
	}
	before := f.sight
	if u.Sight.Err != nil || !u.Sight.ValidUntil.Equal(before.ValidUntil) {
		s.see(now, f, u.Sight)
	}
	f.sight = u.Sight
	for _, change := range u.Changes {
		if change.Gone {
			s.remove(now, f, change.Key)
		} else {
			s.put(now, f, change.Value, before)
		}
	}
	if !u.Sight.Checked.Equal(before.Checked) || !u.Sight.Confirmed.Equal(before.Confirmed) {
		s.review(now, f)
	}
}

// see closes the accounts of seen and blind time that depend on a watch's present sight.
func (s *State) see(now time.Time, f *feed, sight kube.Sight) {
	for _, el := range s.elections {
		if el.feed == f {
			el.fold(now)
		}
	}
	if f != s.feeds[leases] {
		return
	}
	s.blind, s.blindFrom = s.blindAt(now), later(now, sight.ValidUntil)
	if s.firstSeen.IsZero() && sight.Synced() {
		s.firstSeen = now
		for _, component := range []string{scheduler, controllerManager} {
			if el := s.elections[component]; len(el.locks) == 0 && !s.expects(component) {
				el.goneUntil = now.Add(defaultDuration)
			}
		}
	}
}

func (s *State) blindAt(now time.Time) time.Duration {
	if s.blindFrom.IsZero() {
		return 0
	}
	return s.blind + max(0, now.Sub(s.blindFrom))
}

// put takes a lock's new version. before is the watch's sight until now.
func (s *State) put(now time.Time, f *feed, lock Lock, before kube.Sight) {
	e := f.entries[lock.Key]
	if e != nil && (e.UID != lock.UID || e.Kind != lock.Kind || e.Heartbeat != lock.Heartbeat || (e.Unreadable == "") != (lock.Unreadable == "")) {
		s.remove(now, f, lock.Key)
		e = nil
	}
	if e == nil {
		e = &entry{Lock: lock, feed: f, lastHeld: lock.Record}
		e.meet(now)
		f.entries[lock.Key] = e
		s.arrive(now, e, before)
		return
	}
	old := e.Lock
	if e.Lock = lock; lock.Record == old.Record {
		return
	}
	if lock.Identity != "" {
		e.lastHeld = lock.Record
	}
	rewound := lock.Version < old.Version // etcd was restored
	if rewound || lock.Kind == KindLeaderForLife {
		e.meet(now)
	} else {
		e.renew(now, old.Record, !before.Up(now))
	}
	switch {
	case e.election == nil:
	case rewound:
		e.election.adopt(now, e)
		s.openGap(now, e.election)
	case lock.Counted && old.Counted:
		s.follow(now, e, max(0, lock.Transitions-old.Transitions), e.timely)
	default:
		s.follow(now, e, 0, e.timely)
	}
}

func (s *State) follow(now time.Time, e *entry, increase int64, timely bool) {
	if handover, ok := e.election.follow(now, e, increase, timely); ok {
		s.journal.HandedOver(e.election.component, handover)
	}
	s.openGap(now, e.election)
}

// openGap starts to count leaderless time if no lock has a leader.
func (s *State) openGap(now time.Time, el *election) {
	if verdict, _ := el.verdict(now); !el.open && verdict == Vacant {
		el.open = !s.starting(now)
	}
}

// starting reports whether a watch that has yet to answer could still show a live lock.
func (s *State) starting(now time.Time) bool {
	for _, f := range s.feeds {
		if !f.sight.Settled() && now.Before(later(f.added, s.firstSeen).Add(startWait)) {
			return true
		}
	}
	return false
}

func (s *State) remove(now time.Time, f *feed, key kube.Key) {
	if e := f.entries[key]; e != nil {
		s.leave(now, e)
		delete(f.entries, key)
	}
}

func (s *State) expects(component string) bool {
	for key := range s.rules.expected {
		if s.rules.component(key) == component {
			return true
		}
	}
	return false
}

func (s *State) electionOf(now time.Time, component string) *election {
	if s.elections[component] == nil {
		s.elections[component] = &election{component: component, feed: s.feeds[leases], mark: now}
	}
	return s.elections[component]
}
