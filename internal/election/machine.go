package election

import (
	"cmp"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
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
	HandedOver(Handover)
	// Changed is called when a lock comes or goes, changes hands, runs out or revives, and when a watch has settled. A renewal is no change.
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

	firstList   time.Time     // when kube-system's Leases were first read
	blindFrom   time.Time     // when their watch turned or will turn stale; zero before its first answer or failure
	blind       time.Duration // how long it had been stale before that
	failedReads kube.FailedReads
	seen        []kube.Span
	writes      kube.Writes // of Leases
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
	m.reselect(now)
	m.events.Changed()
	for _, name := range component.Core {
		if m.elections[name] == nil {
			m.addElection(now, name, kube.Key{Namespace: kubeSystem, Name: name})
		}
	}
	for key := range selection.expected {
		if el := m.electionOf(now, key); el.lastActive == nil {
			el.key = key
		}
	}
	for _, el := range m.elections {
		if len(el.locks) == 0 {
			el.gap.catchUp(now)
			el.gap.watch = m.leaseWatch(el.key) // its own may be gone
		}
	}
}

// Apply takes an update from the watch of a query. It may reorder the changes.
func (m *Machine) Apply(now time.Time, query kube.Query, u kube.Update[Lock]) {
	w := m.watches[query]
	if w == nil {
		return
	}
	before := w.freshness
	if !u.Freshness.ValidUntil.Equal(before.ValidUntil) || u.Freshness.Err != nil && len(u.Changes) == 0 {
		m.updateFreshness(now, w, u.Freshness)
	}
	w.freshness, w.batch = u.Freshness, u.Batch
	if u.Freshness.Settled() != before.Settled() {
		m.events.Changed()
	}
	if query == systemLeases {
		m.failedReads.Update(now, before, u.Freshness, len(u.Changes) > 0)
	}
	if query.Resource == kube.Leases && len(u.Changes) > 0 {
		m.writes.Note(now)
		w.noteWriters(now, u.Changes, u.Freshness.LastFullList.After(before.LastFullList))
	}
	// Deletions come first, since they make room. Then come the oldest locks, so that replicas admit the same ones of a long list.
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
	checked := !u.Freshness.LastCheck.Equal(before.LastCheck) || !u.Freshness.LastFullList.Equal(before.LastFullList)
	if checked || len(u.Reread) > 0 {
		w.forgetSilentWriters(now)
		m.review(now, w)
	}
}

// updateFreshness adds up the leaderless and blind time that depend on a watch's present freshness.
func (m *Machine) updateFreshness(now time.Time, w *watchState, freshness kube.Freshness) {
	for _, el := range m.elections {
		if el.gap.watch == w {
			el.gap.catchUp(now)
		}
	}
	if w != m.watches[systemLeases] {
		return
	}
	m.blind, m.blindFrom = m.blindAt(now), order.Later(now, freshness.ValidUntil)
	m.noteSight(now, freshness)
	if m.firstList.IsZero() && freshness.Synced() {
		m.firstList = now
		for _, name := range component.Core {
			if el := m.elections[name]; len(el.locks) == 0 && !m.expects(name) {
				el.goneUntil = now.Add(defaultDuration)
			}
		}
	}
}

// noteSight keeps the last spans in which the core components' Leases were current.
func (m *Machine) noteSight(now time.Time, freshness kube.Freshness) {
	const kept = 20
	switch last := len(m.seen) - 1; {
	case last >= 0 && !now.After(m.seen[last].To):
		m.seen[last].To = order.Later(now, freshness.ValidUntil)
	case freshness.Current(now):
		m.seen = append(m.seen[max(0, len(m.seen)+1-kept):], kube.Span{From: now, To: freshness.ValidUntil})
		m.events.Changed()
	}
}

func (m *Machine) seenUntil(now time.Time) []kube.Span {
	seen := slices.Clone(m.seen)
	for i := range seen {
		seen[i].To = order.Earlier(seen[i].To, now)
	}
	return seen
}

func (m *Machine) blindAt(now time.Time) time.Duration {
	if m.blindFrom.IsZero() {
		return 0
	}
	return m.blind + max(0, now.Sub(m.blindFrom))
}

// put takes an object's new version. before is the watch's freshness until now.
func (m *Machine) put(now time.Time, w *watchState, change kube.Change[Lock], before kube.Freshness) {
	e := w.entries[change.Key]
	switch {
	case change.Gone:
		m.remove(now, w, change.Key)
	case e == nil || !e.isVersionOf(change.Value):
		m.arrive(now, w, change.Value, before)
	default:
		m.update(now, e, change.Value, before)
	}
}

// update takes the next version of a tracked lock.
func (m *Machine) update(now time.Time, e *entry, lock Lock, before kube.Freshness) {
	old := e.Lock
	e.Lock = lock
	if term := &e.election.term; lock.Identity == term.Identity {
		term.Preferred = lock.Preferred
	}
	if lock.Record == old.Record {
		return
	}
	if lock.Identity != old.Identity || e.expired || e.unverified {
		m.events.Changed()
	}
	if lock.Identity != "" {
		e.lastHeld = lock.Record
	}
	if lock.Version < old.Version { // etcd was restored, so this is no handover
		e.firstSeen(now)
		e.election.adopt(now, e)
		m.countIfVacant(now, e.election)
		return
	}

	if lock.Kind == KindLeaderForLife {
		e.firstSeen(now)
	} else {
		listed := e.watch.freshness.LastFullList.After(before.LastFullList)
		e.renew(now, old.Record, listed, !before.Current(now))
	}
	seen := sighting{live: e.lastChangeIsExact}
	if lock.HasTransitions && old.HasTransitions {
		seen.counted = max(0, lock.Transitions-old.Transitions)
	}
	m.follow(now, e, seen)
}

func (m *Machine) follow(now time.Time, e *entry, seen sighting) {
	if handover, ok := e.election.follow(now, e, seen); ok {
		m.events.HandedOver(handover)
	}
	m.countIfVacant(now, e.election)
}

// countIfVacant starts to count leaderless time if no lock has a leader.
func (m *Machine) countIfVacant(now time.Time, el *election) {
	if state, _ := el.state(now); !el.gap.counting && state == Vacant {
		el.gap.counting = !m.starting(now)
		m.events.Changed()
	}
}

// starting reports whether a watch that has yet to answer could still show a live lock.
func (m *Machine) starting(now time.Time) bool {
	for _, w := range m.watches {
		if !w.freshness.Settled() && now.Before(order.Later(w.added, m.firstList).Add(startWait)) {
			return true
		}
	}
	return false
}

func (m *Machine) expects(name string) bool {
	for key := range m.selection.expected {
		if m.selection.component(key) == name {
			return true
		}
	}
	return false
}

// electionOf returns the election that a lock belongs to, which it makes if need be.
func (m *Machine) electionOf(now time.Time, key kube.Key) *election {
	name := m.selection.component(key)
	if m.elections[name] == nil {
		m.addElection(now, name, key)
	}
	return m.elections[name]
}

func (m *Machine) addElection(now time.Time, name string, key kube.Key) {
	m.elections[name] = &election{component: name, key: key, gap: stopwatch{watch: m.leaseWatch(key), since: now}}
}
