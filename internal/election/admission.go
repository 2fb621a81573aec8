package election

import (
	"cmp"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// namedInWarning bounds the one log line about locks past the limits.
const namedInWarning = 20

// quota counts tracked locks against the limits.
type quota struct {
	total       int
	byNamespace map[string]int
	overLimit   int  // locks left out
	outdated    bool // the oldest locks may not be the ones tracked
	warned      bool
}

// take reports whether the limits leave room for a lock, and if so counts it.
func (q *quota) take(selection Selection, key kube.Key) bool {
	if selection.privileged(key) {
		return true
	}
	if q.total >= selection.maxLocks || q.byNamespace[key.Namespace] >= selection.maxLocksPerNamespace {
		q.overLimit++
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
	if q.byNamespace[key.Namespace]--; q.byNamespace[key.Namespace] == 0 {
		delete(q.byNamespace, key.Namespace)
	}
	q.outdated = q.outdated || q.overLimit > 0
}

// applicant is the little that admission needs to know of an object. It is all that is
// kept of one that the selection or the limits leave out, so that they bound memory too.
type applicant struct {
	created        int64 // in Unix seconds
	onlyIfExpected bool
	overLimit      bool
}

func applicantOf(lock Lock) applicant {
	return applicant{created: lock.Created.Unix(), onlyIfExpected: lock.OnlyIfExpected}
}

// admit reports whether an object is to be tracked, and counts it against the limits. If not, it is noted as left out.
func (m *Machine) admit(w *watchState, key kube.Key, a applicant) bool {
	wanted := m.selection.wants(key, a.onlyIfExpected) && (w.query.Resource != kube.Leases || w == m.leaseWatch(key))
	if a.overLimit = wanted && !m.quota.take(m.selection, key); wanted && !a.overLimit {
		return true
	}
	w.leftOut[key] = a
	return false
}

// arrive takes a lock that is not tracked. before is the watch's health until now.
func (m *Machine) arrive(now time.Time, w *watchState, lock Lock, before kube.Health) {
	a := applicantOf(lock)
	old, known := w.leftOut[lock.Key]
	if known = known && old.created == a.created && old.onlyIfExpected == a.onlyIfExpected; known && !w.awaited[lock.Key] {
		return
	}
	m.remove(now, w, lock.Key)
	if !m.admit(w, lock.Key, a) {
		m.quota.outdated = m.quota.outdated || w.leftOut[lock.Key].overLimit
		return
	}
	e := &entry{Lock: lock, watch: w, lastHeld: lock.Record}
	e.firstSeen(now)
	w.entries[lock.Key] = e
	// A lock that is made while the watch runs may take over from a deleted one.
	if el := m.join(now, e); !known && before.Synced() && el.term.Identity != "" && !e.expired {
		m.follow(now, e, 0, before.Up(now))
	} else {
		el.adopt(now, e)
		m.openGap(now, el)
	}
	m.events.Changed()
}

func (m *Machine) join(now time.Time, e *entry) *election {
	el := m.electionOf(now, e.Key)
	e.election, el.locks, el.key, el.goneUntil = el, append(el.locks, e), e.Key, time.Time{}
	if e.Unreadable != "" && !e.OnlyIfExpected {
		m.events.Unreadable(e.Lock)
	}
	return el
}

// remove forgets an object, tracked or not.
func (m *Machine) remove(now time.Time, w *watchState, key kube.Key) {
	switch e := w.entries[key]; {
	case e != nil:
		e.election.detach(now, e)
		m.quota.release(m.selection, key)
		m.events.Changed()
	case w.awaited[key]:
		m.quota.release(m.selection, key)
	case w.leftOut[key].overLimit:
		m.quota.overLimit--
		m.quota.outdated = true
	}
	delete(w.entries, key)
	delete(w.leftOut, key)
	delete(w.awaited, key)
}

// readmit applies the selection and limits to every object afresh. The oldest win, so that replicas agree.
func (m *Machine) readmit(now time.Time) {
	type object struct {
		applicant
		key   kube.Key
		watch *watchState
	}
	var objects []object
	for _, w := range m.watches {
		objects = slices.Grow(objects, len(w.entries)+len(w.leftOut))
		for key, e := range w.entries {
			objects = append(objects, object{applicantOf(e.Lock), key, w})
		}
		for key, a := range w.leftOut {
			objects = append(objects, object{a, key, w})
		}
		clear(w.awaited)
	}
	slices.SortFunc(objects, func(a, b object) int {
		if a.created != b.created {
			return cmp.Compare(a.created, b.created)
		}
		return cmp.Or(a.key.Compare(b.key), cmp.Compare(a.watch.query.Resource.Name, b.watch.query.Resource.Name))
	})
	m.quota = quota{byNamespace: map[string]int{}, warned: m.quota.warned}
	var named []string
	for _, o := range objects {
		w, admitted := o.watch, m.admit(o.watch, o.key, o.applicant)
		switch e := w.entries[o.key]; {
		case e != nil && (!admitted || e.election.component != m.selection.component(o.key)):
			m.move(now, e, admitted)
		case e == nil && admitted:
			o.overLimit = false
			w.leftOut[o.key], w.awaited[o.key] = o.applicant, true
		}
		if w.leftOut[o.key].overLimit && len(named) < namedInWarning {
			named = append(named, o.key.String())
		}
	}
	if len(named) > 0 && !m.quota.warned {
		m.events.OverLimit(m.quota.overLimit, named)
	}
	m.quota.warned = len(named) > 0
}

// move takes a lock from its election, and if it is still tracked, gives it to the one that it now belongs to.
func (m *Machine) move(now time.Time, e *entry, tracked bool) {
	el := e.election
	el.detach(now, e)
	if rest := el.activeLock(now); rest != nil && el.lastActive == e { // it was never this election's
		el.goneUntil = time.Time{}
		el.adopt(now, rest)
	}
	if tracked {
		el = m.join(now, e)
		el.adopt(now, e)
		m.openGap(now, el)
	} else {
		delete(e.watch.entries, e.Key)
	}
	m.events.Changed()
}
