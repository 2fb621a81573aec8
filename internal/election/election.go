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

	// gap is the time from the last renewal or the release until mark, less any in which the watch was stale.
	// It counts as leaderless once it is open, which a vacant lock makes it, or ends in a handover.
	watch      *watchState
	mark       time.Time
	gap        time.Duration
	open       bool
	leaderless time.Duration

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
	el.endGap(now, e.watch, false)
	el.lastActive, el.term = e, Term{ID: termID(e.Lock, Record{}), Record: e.lastHeld, Released: e.Identity == ""}
	el.gapFrom = time.Time{}
	if !e.unverified && !e.Renewed.IsZero() {
		el.gapFrom = order.Earlier(e.Renewed, now)
	}
	if !el.term.Released {
		el.term.LastRenewal = el.gapFrom
	}
}

// follow takes a lock's change, in which its counter rose by increase, and returns the handover if it is one.
func (el *election) follow(now time.Time, e *entry, increase int64, seenLive bool) (Handover, bool) {
	newIdentity := e.Identity != "" && e.Identity != el.term.Identity
	// After an outage, the active half of a multilock may have changed while the other half was still the active one.
	if active := el.activeLock(now); active != e && (!newIdentity || active == nil || active.Identity != e.Identity) {
		return Handover{}, false
	}
	if !el.term.Released && !newIdentity && (e != el.lastActive || el.term.SameTerm(e.Record)) {
		increase = 0 // the second half of a multilock, or a counter that rises at each renewal
	}
	if newIdentity && el.term.Identity != "" {
		increase = max(increase, 1)
	}
	el.lastActive, el.observed = e, el.observed+increase

	old, gapFrom, delay := el.term, el.gapFrom, time.Duration(0)
	fresh := !e.Renewed.IsZero() && !e.Renewed.Equal(old.Renewed)
	if fresh {
		delay = old.clock.delay(now, e.Renewed)
	}
	written := time.Time{}
	// Until a holder's clock is known, a record that seems late may only have a wrong time.
	if seenLive && (delay == 0 || !newIdentity && !old.clock.sampled.IsZero()) {
		written = now.Add(-delay)
	}
	if e.Identity == "" {
		if !old.Released {
			el.endGap(now, e.watch, false)
			el.term.Released, el.term.ReleasedAt, el.gapFrom = true, written, written
		}
		return Handover{}, false
	}

	if increase > 0 || newIdentity || old.Released {
		el.term = Term{ID: termID(e.Lock, old.Record)}
	}
	if seenLive && fresh {
		el.term.clock.observe(now, e.Renewed)
	}
	el.term.Record, el.gapFrom = e.Record, written
	if el.term.LastRenewal = now.Add(-delay); !seenLive && delay == 0 {
		el.term.LastRenewal = order.Earlier(e.changed, now)
	}
	el.endGap(now, e.watch, seenLive && increase == 1)
	if increase == 0 {
		return Handover{}, false
	}

	handover := Handover{At: now, Old: old, New: el.term, Late: !seenLive}
	if handover.Timed = !written.IsZero() && increase == 1 && old.Holder != "" && !gapFrom.IsZero(); handover.Timed {
		handover.Gap = max(0, written.Sub(gapFrom))
	}
	el.lastHandover = new(handover)
	return handover, true
}

// detach takes a lock away from the election.
func (el *election) detach(now time.Time, e *entry) {
	if state, _ := e.state(now); state != Vacant && e.Unreadable == "" && el.activeLock(now) == e {
		el.goneUntil = now.Add(cmp.Or(e.Duration, defaultDuration))
		if e.Kind == KindLeaderForLife { // deletion is its release
			el.endGap(now, e.watch, false)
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

func (el *election) watchedSinceMark(now time.Time) time.Duration {
	if !el.watch.health.Up(el.mark) {
		return 0
	}
	return order.Earlier(now, el.watch.health.ValidUntil).Sub(el.mark)
}

// accrueGap must run before the watch's health changes.
func (el *election) accrueGap(now time.Time) {
	el.gap, el.mark = el.gap+el.watchedSinceMark(now), now
}

func (el *election) endGap(now time.Time, next *watchState, handedOver bool) {
	if el.accrueGap(now); el.open || handedOver {
		el.leaderless += el.gap
	}
	el.watch, el.gap, el.open = next, 0, false
}

func (el *election) leaderlessAt(now time.Time) time.Duration {
	if !el.open {
		return el.leaderless
	}
	return el.leaderless + el.gap + el.watchedSinceMark(now)
}
