package election

import (
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

// sighting is how a change to a lock's record was seen.
type sighting struct {
	// counted is by how much the record's own count of transitions rose.
	counted int64
	// live says that the change arrived as it happened, and not in a list or after an outage.
	live bool
}

// timing is when a record was written, on this process's clock.
type timing struct {
	// renewed says that the record has a new renewal time.
	renewed bool
	// arrived is when it came, or would have if it had not waited for its batch.
	arrived time.Time
	// delay is how much later than usual it arrived.
	delay time.Duration
	// written is zero unless the time is known well enough to measure a gap by.
	written time.Time
}

// follow takes a lock's changed record, which is a release, a renewal or the start of a term. It returns the handover, if it is one.
func (el *election) follow(now time.Time, e *entry, seen sighting) (Handover, bool) {
	if !el.speaksFor(now, e) {
		return Handover{}, false
	}
	transitions := el.transitionsTo(e, seen.counted)
	el.observed += transitions
	el.lastActive = e
	at := el.timeOf(now, e, seen)

	if e.Identity == "" {
		el.release(now, e, at)
		return Handover{}, false
	}

	old, gapFrom := el.term, el.gapFrom
	if transitions > 0 || el.hasNewHolder(e) || old.Released {
		el.term = Term{ID: termID(e.Lock, old.Record)}
	}
	// The wait for a single handover was leaderless, even if the new holder came before the lock was seen to be vacant.
	if seen.live && transitions == 1 {
		el.gap.counting = true
	}
	el.renew(now, e, seen, at)
	if transitions == 0 {
		return Handover{}, false
	}

	handover := Handover{Component: el.component, At: at.arrived, Old: old, New: el.term, Late: !seen.live}
	bothEndsSeen := !gapFrom.IsZero() && !at.written.IsZero()
	if bothEndsSeen && transitions == 1 && old.Holder != "" {
		handover.Timed, handover.Gap = true, max(0, at.written.Sub(gapFrom))
	}
	el.lastHandover = new(handover)
	return handover, true
}

func (el *election) hasNewHolder(e *entry) bool {
	return e.Identity != "" && e.Identity != el.term.Identity
}

// speaksFor reports whether a lock's change concerns the election. As a rule only the active lock's does.
//
// A multilock is the exception. Say that a new holder took both a Lease and a ConfigMap in an outage, and that the Lease
// is read first. The ConfigMap is then still the active lock, so the Lease's change is passed over. Once the ConfigMap
// changes too, the Lease is the active one. So a lock also counts if it names the same new holder as the active one.
func (el *election) speaksFor(now time.Time, e *entry) bool {
	active := el.activeLock(now)
	if active == e {
		return true
	}
	return active != nil && active.Identity == e.Identity && el.hasNewHolder(e)
}

// transitionsTo returns how many terms have begun with a lock's record, whose own counter rose by counted.
func (el *election) transitionsTo(e *entry, counted int64) int64 {
	switch {
	case el.hasNewHolder(e) && el.term.Identity != "":
		return max(counted, 1) // some formats have no counter
	case el.hasNewHolder(e) || el.term.Released:
		return counted
	case e != el.lastActive:
		return 0 // the other half of a multilock has counted it
	case el.term.SameTerm(e.Record):
		return 0 // some clients raise the counter at each renewal
	default:
		return counted
	}
}

// timeOf tells when a lock's record was written, by the clock of the present term's holder.
func (el *election) timeOf(now time.Time, e *entry, seen sighting) timing {
	at := timing{arrived: now, renewed: !e.Renewed.IsZero() && !e.Renewed.Equal(el.term.Renewed)}
	if at.renewed {
		// Two holders' clocks may differ, but their records stay in order.
		at.arrived = order.Later(e.watch.batch.Arrival(now, e.Renewed), el.gapFrom)
		at.delay = el.term.clock.delay(at.arrived, e.Renewed)
	}
	// Until a holder's clock is known, a record that seems late may only have a wrong time.
	clockKnown := !el.hasNewHolder(e) && !el.term.clock.sampled.IsZero()
	if seen.live && (at.delay == 0 || clockKnown) {
		at.written = at.arrived.Add(-at.delay)
	}
	return at
}

func (el *election) release(now time.Time, e *entry, at timing) {
	if el.term.Released {
		return
	}
	el.term.Released, el.term.ReleasedAt = true, at.written
	el.gapFrom = at.written
	el.gap.restart(now, e.watch)
}

// renew takes a record of the present term's holder.
func (el *election) renew(now time.Time, e *entry, seen sighting, at timing) {
	if seen.live && at.renewed {
		el.term.clock.observe(at.arrived, e.Renewed)
	}
	el.term.Record = e.Record
	if seen.live || at.delay > 0 {
		el.term.LastRenewal = at.arrived.Add(-at.delay)
	} else {
		el.term.LastRenewal = order.Earlier(e.lastChange, now)
	}
	el.gapFrom = at.written
	el.gap.restart(now, e.watch)
}
