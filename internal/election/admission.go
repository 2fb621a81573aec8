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
	overflow    int  // locks left out
	stale       bool // the oldest locks may not be the ones tracked
	warned      bool
}

// take reports whether the limits leave room for a lock, and if so counts it.
func (q *quota) take(selection Selection, key kube.Key) bool {
	if selection.privileged(key) {
		return true
	}
	if q.total >= selection.maxLocks || q.byNamespace[key.Namespace] >= selection.maxLocksPerNamespace {
		q.overflow++
		return false
	}
	q.total++
	q.byNamespace[key.Namespace]++
	return true
}

// arrive takes a lock that its watch has not shown before. before is the watch's health until now.
func (s *Machine) arrive(now time.Time, e *entry, before kube.Health) {
	if !s.selection.wants(e.Lock) {
		return
	}
	if e.overflow = !s.quota.take(s.selection, e.Key); e.overflow {
		s.quota.stale = true
		return
	}
	el := s.join(now, e)
	// A lock made under the watch's eyes may take over from a deleted one.
	if before.Synced() && el.term.Identity != "" && !e.expired {
		s.follow(now, e, 0, before.Up(now))
	} else {
		el.adopt(now, e)
		s.openGap(now, el)
	}
}

func (s *Machine) join(now time.Time, e *entry) *election {
	el := s.electionOf(now, s.selection.component(e.Key))
	e.election, el.locks, el.goneUntil = el, append(el.locks, e), time.Time{}
	if e.Unreadable != "" && !e.OnlyIfExpected {
		s.events.Unreadable(e.Lock)
	}
	return el
}

func (s *Machine) leave(now time.Time, e *entry) {
	switch {
	case e.overflow:
		s.quota.overflow--
		s.quota.stale = true
	case e.election != nil:
		e.election.detach(now, e)
		if !s.selection.privileged(e.Key) {
			s.quota.total--
			if s.quota.byNamespace[e.Key.Namespace]--; s.quota.byNamespace[e.Key.Namespace] == 0 {
				delete(s.quota.byNamespace, e.Key.Namespace)
			}
			s.quota.stale = s.quota.stale || s.quota.overflow > 0
		}
	}
}

// readmit applies the selection and limits to every lock afresh. The oldest win, so that replicas agree.
func (s *Machine) readmit(now time.Time) {
	var entries []*entry
	for _, f := range s.watches {
		for _, e := range f.entries {
			entries = append(entries, e)
		}
	}
	slices.SortFunc(entries, func(a, b *entry) int {
		return cmp.Or(a.Created.Compare(b.Created), a.Key.Compare(b.Key), cmp.Compare(a.Kind, b.Kind))
	})
	s.quota = quota{byNamespace: map[string]int{}, warned: s.quota.warned}
	var named []string
	for _, e := range entries {
		wanted := s.selection.wants(e.Lock)
		if e.overflow = wanted && !s.quota.take(s.selection, e.Key); e.overflow && len(named) < namedInWarning {
			named = append(named, e.Key.String())
		}
		tracked := wanted && !e.overflow
		if el := e.election; el != nil && (!tracked || el.component != s.selection.component(e.Key)) {
			el.detach(now, e)
			if rest := el.activeLock(now); rest != nil && el.lastActive == e { // it was never this election's
				el.goneUntil = time.Time{}
				el.adopt(now, rest)
			}
		}
		if tracked && e.election == nil {
			el := s.join(now, e)
			el.adopt(now, e)
			s.openGap(now, el)
		}
	}
	if len(named) > 0 && !s.quota.warned {
		s.events.OverLimit(s.quota.overflow, named)
	}
	s.quota.warned = len(named) > 0
}
