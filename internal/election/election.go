package election

import (
	"cmp"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

// election is one component's history, across all the locks that claim it.
type election struct {
	component string
	locks     []*entry
	key       kube.Key // of its latest lock, or of the one that it should have

	term         Term
	lastActive   *entry // the last active lock
	observed     int64
	lastHandover *Handover
	gapFrom      time.Time // the term's last renewal or its release; zero unless that was seen as it happened
	gap          stopwatch

	// goneUntil is when a deleted lock has had its chance to be made again. It is zero once that is proven.
	goneUntil time.Time
	emptied   time.Time // when the last lock went
}

// activeLock picks the lock that speaks for the component, or nil.
func (el *election) activeLock(now time.Time) *entry {
	var best *entry
	for _, e := range el.locks {
		if e.Unreadable == "" && (best == nil || compareLocks(e, best, now) < 0) {
			best = e
		}
	}
	return best
}

// compareLocks puts a live Lease first, then any live lock, then the one renewed last.
func compareLocks(a, b *entry, now time.Time) int {
	aState, _ := a.state(now)
	bState, _ := b.state(now)
	recency := b.renewed().Compare(a.renewed())
	// Two live locks must not take turns, and an annotation holds only whole seconds of a multilock's time.
	if aState == Live || a.Renewed.Unix() == b.Renewed.Unix() {
		recency = 0
	}
	return cmp.Or(order.TrueFirst(aState == Live, bState == Live), recency,
		order.TrueFirst(a.Kind == KindLease, b.Kind == KindLease), b.Key.Compare(a.Key), cmp.Compare(b.Kind, a.Kind))
}

// adopt takes a lock as it is, for a record that starts no term: one seen at the start, or brought back by a restore.
func (el *election) adopt(now time.Time, e *entry) {
	if el.activeLock(now) != e {
		return
	}
	el.gap.restart(now, e.watch)
	el.lastActive, el.term = e, Term{ID: termID(e.Lock, Record{}), Record: e.lastHeld, Released: e.Identity == ""}
	el.gapFrom = time.Time{}
	if !e.unverified && !e.Renewed.IsZero() {
		el.gapFrom = order.Earlier(e.Renewed, now)
	}
	if !el.term.Released {
		el.term.LastRenewal = el.gapFrom
	}
}

// detach takes a lock away from the election.
func (el *election) detach(now time.Time, e *entry) {
	if state, _ := e.state(now); state != Vacant && e.Unreadable == "" && el.activeLock(now) == e {
		el.goneUntil = now.Add(cmp.Or(e.Duration, defaultDuration))
		if e.Kind == KindLeaderForLife { // deletion is its release
			el.gap.restart(now, e.watch)
			el.gapFrom = now
		}
	}
	el.locks = slices.DeleteFunc(el.locks, func(other *entry) bool { return other == e })
	e.election, el.emptied = nil, now
}

// state evaluates the locks that there are. It is Vacant only if every one is, or if there is none.
func (el *election) state(now time.Time) (State, string) {
	state, why := Vacant, "The lock does not exist."
	if active := el.activeLock(now); active != nil {
		state, why = active.state(now)
	} else if unreadable := el.unreadable(); len(unreadable) > 0 {
		return Unknown, "The lock cannot be read: " + unreadable[0].Unreadable + "."
	}
	if state != Vacant {
		return state, why
	}
	for _, e := range el.locks {
		if other, why := e.state(now); other == Unknown && e.Unreadable == "" {
			return Unknown, why
		}
	}
	if !el.goneUntil.IsZero() {
		return Unknown, "The lock is missing. A live holder would make it again within one lease duration."
	}
	return Vacant, why
}

// unreadable returns the locks that have no record. An object that only shares the name of a lock that could be read is none of them.
func (el *election) unreadable() (locks []Lock) {
	for _, e := range el.locks {
		if e.Unreadable != "" && (!e.OnlyIfExpected || el.lastActive == nil) {
			locks = append(locks, e.Lock)
		}
	}
	return locks
}
