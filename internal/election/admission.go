package election

import (
	"maps"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// namedInWarning bounds the one log line about locks past the limits.
const namedInWarning = 20

// quota counts tracked locks against the limits. The first to come are served, and named locks are exempt.
type quota struct {
	total       int
	byNamespace map[string]int
	overLimit   int  // locks left out
	freed       bool // a place has come free since they were last looked at
	warned      bool
}

// take reports whether the limits leave room for a lock, and if so counts it.
func (q *quota) take(selection Selection, key kube.Key) bool {
	if selection.privileged(key) {
		return true
	}
	if q.total >= selection.maxLocks || q.byNamespace[key.Namespace] >= selection.maxLocksPerNamespace {
		return false
	}
	q.total++
	q.byNamespace[key.Namespace]++
	return true
}

func (q *quota) release(selection Selection, key kube.Key) {
	if selection.privileged(key) {
		return
	}
	q.total--
	q.byNamespace[key.Namespace]--
	if q.byNamespace[key.Namespace] == 0 {
		delete(q.byNamespace, key.Namespace)
	}
	q.freed = true
}

// leftOut is all that is kept of an object that the selection or the limits leave out, so that they bound memory too.
type leftOut struct{ onlyIfExpected, overLimit bool }

// wants reports whether the selection takes an object from this watch.
func (m *Machine) wants(w *watchState, key kube.Key, onlyIfExpected bool) bool {
	return m.selection.wants(key, onlyIfExpected) && (w.query.Resource != kube.Leases || w == m.leaseWatch(key))
}

// admit reports whether a lock is to be tracked, and counts it against the limits. If not, it is noted as left out.
func (m *Machine) admit(w *watchState, lock Lock) bool {
	wanted := m.wants(w, lock.Key, lock.OnlyIfExpected)
	if wanted && m.quota.take(m.selection, lock.Key) {
		return true
	}
	w.leftOut[lock.Key] = leftOut{onlyIfExpected: lock.OnlyIfExpected, overLimit: wanted}
	if wanted {
		m.quota.overLimit++
	}
	return false
}

// arrive takes a lock that is not tracked. before is the watch's freshness until now.
func (m *Machine) arrive(now time.Time, w *watchState, lock Lock, before kube.Freshness) {
	old, wasLeftOut := w.leftOut[lock.Key]
	if wasLeftOut && old.onlyIfExpected == lock.OnlyIfExpected && !w.awaited[lock.Key] {
		return
	}
	m.remove(now, w, lock.Key)
	if !m.admit(w, lock) {
		return
	}
	e := &entry{Lock: lock, watch: w, lastHeld: lock.Record}
	e.firstSeen(now)
	w.entries[lock.Key] = e
	el := m.join(now, e)
	// A lock that is made while the watch runs may take over from a deleted one.
	justMade := !wasLeftOut && before.Synced() && !e.expired
	if justMade && el.term.Identity != "" {
		m.follow(now, e, sighting{live: before.Current(now)})
	} else {
		el.adopt(now, e)
		m.countIfVacant(now, el)
	}
	m.events.Changed()
}

func (m *Machine) join(now time.Time, e *entry) *election {
	el := m.electionOf(now, e.Key)
	e.election = el
	el.locks = append(el.locks, e)
	el.key, el.goneUntil = e.Key, time.Time{}
	if e.Unreadable != "" && !e.OnlyIfExpected {
		m.events.Unreadable(e.Lock)
	}
	return el
}

// remove forgets an object, tracked or not.
func (m *Machine) remove(now time.Time, w *watchState, key kube.Key) {
	if e := w.entries[key]; e != nil {
		e.election.detach(now, e)
		m.quota.release(m.selection, key)
		m.events.Changed()
	}
	if w.leftOut[key].overLimit {
		m.quota.overLimit--
	}
	if w.awaited[key] { // the place that it was to have
		m.quota.freed = true
	}
	delete(w.entries, key)
	delete(w.leftOut, key)
	delete(w.awaited, key)
}

// reselect applies a new selection. The tracked locks keep their places, as far as it allows.
func (m *Machine) reselect(now time.Time) {
	m.quota = quota{byNamespace: map[string]int{}, warned: m.quota.warned}
	for _, w := range m.watches {
		for key, out := range w.leftOut {
			out.overLimit = m.wants(w, key, out.onlyIfExpected)
			w.leftOut[key] = out
			if out.overLimit {
				m.quota.overLimit++
			}
		}
		for _, key := range slices.SortedFunc(maps.Keys(w.entries), kube.Key.Compare) {
			e := w.entries[key]
			tracked := m.admit(w, e.Lock)
			if !tracked || e.election.component != m.selection.component(key) {
				m.move(now, e, tracked)
			}
		}
	}
	m.awaitThoseThatFit()
}

// awaitThoseThatFit has the wanted locks that there is now room for read again, since their records were not kept.
func (m *Machine) awaitThoseThatFit() {
	m.quota.freed = false
	trial := quota{total: m.quota.total, byNamespace: maps.Clone(m.quota.byNamespace)}
	for _, w := range m.watches {
		clear(w.awaited)
		var waiting []kube.Key
		for key, out := range w.leftOut {
			if out.overLimit {
				waiting = append(waiting, key)
			}
		}
		slices.SortFunc(waiting, kube.Key.Compare) // so that each look picks the same ones
		for _, key := range waiting {
			if trial.take(m.selection, key) {
				w.awaited[key] = true
			}
		}
	}
}

// overLimit counts the wanted locks that have no place.
func (m *Machine) overLimit() int {
	count := m.quota.overLimit
	for _, w := range m.watches {
		count -= len(w.awaited)
	}
	return count
}

// warnOfLimits names some of the locks past the limits, once for as long as there are any.
func (m *Machine) warnOfLimits() {
	count := m.overLimit()
	if count > 0 && !m.quota.warned {
		var named []string
		for _, w := range m.watches {
			for key, out := range w.leftOut {
				if out.overLimit && !w.awaited[key] && len(named) < namedInWarning {
					named = append(named, key.String())
				}
			}
		}
		m.events.OverLimit(count, named)
	}
	m.quota.warned = count > 0
}

// move takes a lock from its election, and if it is still tracked, gives it to the one that it now belongs to.
func (m *Machine) move(now time.Time, e *entry, tracked bool) {
	el := e.election
	el.detach(now, e)
	if rest := el.activeLock(now); rest != nil && el.lastActive == e { // its term was never this election's
		el.goneUntil = time.Time{}
		el.adopt(now, rest)
	}
	if tracked {
		el = m.join(now, e)
		el.adopt(now, e)
		m.countIfVacant(now, el)
	} else {
		delete(e.watch.entries, e.Key)
	}
	m.events.Changed()
}
