package election

import (
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

// State is the answer to "does anybody lead?".
type State string

// The states. Only Live and Vacant become a gauge.
const (
	Live      State = "live"
	Vacant    State = "vacant"
	Unknown   State = "unknown"
	Unelected State = "unelected"
)

const (
	// AbandonedAfter is an age that no wrong clock or time zone explains.
	AbandonedAfter = 24 * time.Hour
	// grace is how long a lock stays live while its expiry awaits proof, and
	// how long its holder gets to renew once the API server answers again.
	grace = 8 * time.Second
)

// entry is a tracked lock, and what has been seen of it. Its times are on the local clock.
type entry struct {
	Lock
	watch    *watchState
	election *election

	changed    time.Time // the record changed then, or before
	seenLive   bool      // it changed just then
	observed   bool      // changed comes from a renewal, not from first sight
	unverified bool      // nothing shows yet whether the holder is alive
	expired    bool
	reread     time.Time // the start of the last read of this lock alone
	owner      Owner

	lastHeld Record // the last record with a holder
}

// firstSeen evaluates a record of unknown age by its written time. No other state depends on the holder's clock.
func (e *entry) firstSeen(now time.Time) {
	e.changed, e.seenLive, e.observed, e.owner = now, false, false, Owner{}
	age := now.Sub(e.Renewed)
	e.expired = !e.Renewed.IsZero() && age > max(AbandonedAfter, e.Duration)
	e.unverified = !e.expired && age.Abs() > e.Duration
	if age > AbandonedAfter && age <= e.Duration { // so much of a very long lease has surely passed
		e.changed = now.Add(AbandonedAfter - age)
	}
}

// renew takes a changed record. One that a list found was written at some time
// before now, and a late one at some time while the watch was stale.
func (e *entry) renew(now time.Time, old Record, listed, late bool) {
	wasLive := !e.unverified && !e.expired
	switch elapsed := e.Renewed.Sub(old.Renewed); {
	case (listed || late) && wasLive && e.Identity == old.Identity && !old.Renewed.IsZero() && elapsed > 0:
		// However wrong the holder's clock is, it measures the time between its own renewals.
		e.changed, e.seenLive = e.changed.Add(min(elapsed, now.Sub(e.changed))), false
	case !late:
		e.changed, e.seenLive, e.observed, e.unverified, e.expired = now, true, true, false, false
	default:
		e.firstSeen(now)
		e.unverified, e.expired = e.unverified || e.expired, false // it has just changed, whatever it says
	}
}

// canExpire reports whether the lock is held, and not yet known to have expired.
func (e *entry) canExpire() bool {
	return e.Identity != "" && e.Kind != KindLeaderForLife && !e.expired
}

// confirmed is the start of the last read that showed the record to be as it is here.
func (e *entry) confirmed() time.Time { return order.Later(e.reread, e.watch.health.LastFullList) }

// due is when client-go's candidates would take the lock.
func (e *entry) due() time.Time { return e.changed.Add(e.Duration) }

// deadline is when an unchanged record proves expiry. Trouble that kept this
// process from reading kept the holder from writing too, so it moves the deadline.
func (e *entry) deadline() time.Time {
	return order.Later(e.due(), e.watch.health.Recovered.Add(min(e.Duration, grace)))
}

// state also gives the reason, unless the lock is simply live.
func (e *entry) state(now time.Time) (State, string) {
	switch health := e.watch.health; {
	case !health.Up(now):
		return Unknown, "The API server cannot be read."
	case e.Kind == KindLeaderForLife && !now.Before(e.owner.ValidUntil):
		return Unknown, "Its pod has not been read."
	case e.Kind == KindLeaderForLife && e.owner.Alive:
		return Live, e.owner.Stuck
	case e.Kind == KindLeaderForLife:
		return Vacant, e.owner.Stuck
	case e.Identity == "":
		return Vacant, "The lock was released, and nobody has taken it."
	case e.expired:
		return Vacant, "The holder stopped renewing, and nobody has taken the lock."
	case e.unverified:
		return Unknown, "The record is not fresh: the holder is dead, or its clock is wrong. One lease duration will tell."
	case e.confirmed().Before(e.due()) && now.Before(e.due().Add(grace)):
		return Live, ""
	default:
		return Unknown, "The lock is overdue, but the API server has only just recovered."
	}
}

// renewed is when the last renewal was seen; before any, the record's time.
func (e *entry) renewed() time.Time {
	if e.observed {
		return e.changed
	}
	return e.Renewed
}
