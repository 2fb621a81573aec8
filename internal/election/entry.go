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

	lastChange        time.Time // the latest time at which the record can have changed
	lastChangeIsExact bool      // the change was seen as it happened
	renewalSeen       bool      // lastChange comes from a renewal, not from first sight
	unverified        bool      // nothing shows yet whether the holder is alive
	expired           bool
	reread            time.Time // the start of the last read of this lock alone
	owner             Owner

	lastHeld Record // the last record with a holder
}

// firstSeen evaluates a record of unknown age by its written time. No other state depends on the holder's clock.
func (e *entry) firstSeen(now time.Time) {
	e.lastChange, e.lastChangeIsExact = now, false
	e.renewalSeen, e.owner = false, Owner{}
	age := now.Sub(e.Renewed)
	e.expired = !e.Renewed.IsZero() && age > max(AbandonedAfter, e.Duration)
	e.unverified = !e.expired && age.Abs() > e.Duration
	// For a lease that lasts days, allow one day for clock error, and count the rest of its age as elapsed.
	if age > AbandonedAfter && age <= e.Duration {
		e.lastChange = now.Add(AbandonedAfter - age)
	}
}

// renew takes a changed record. One that a list found was written at some time
// before now, and a late one at some time while the watch was stale.
func (e *entry) renew(now time.Time, old Record, listed, late bool) {
	elapsed := e.Renewed.Sub(old.Renewed)
	wasLive := !e.unverified && !e.expired
	continuesLiveTerm := wasLive && e.Identity == old.Identity && !old.Renewed.IsZero() && elapsed > 0
	switch {
	case (listed || late) && continuesLiveTerm:
		// However wrong the holder's clock is, it measures the time between its own renewals.
		e.lastChange = order.Earlier(e.lastChange.Add(elapsed), now)
		e.lastChangeIsExact = false
	case late:
		e.firstSeen(now)
		if e.expired { // it has changed since the last read, however old it says that it is
			e.expired, e.unverified = false, true
		}
	default:
		e.lastChange, e.lastChangeIsExact = now, true
		e.renewalSeen = true
		e.unverified, e.expired = false, false
	}
}

// canExpire reports whether the lock is held, and not yet known to have expired.
func (e *entry) canExpire() bool {
	return e.Identity != "" && e.Kind != KindLeaderForLife && !e.expired
}

// confirmed is the start of the last read that showed the record to be as it is here.
func (e *entry) confirmed() time.Time { return order.Later(e.reread, e.watch.freshness.LastFullList) }

// due is when client-go's candidates would take the lock.
func (e *entry) due() time.Time { return e.lastChange.Add(e.Duration) }

// deadline is when an unchanged record proves expiry. Trouble that kept this
// process from reading kept the holder from writing too, so it moves the deadline.
func (e *entry) deadline() time.Time {
	return order.Later(e.due(), e.watch.freshness.Recovered.Add(min(e.Duration, grace)))
}

// state also gives the reason, unless the lock is simply live.
func (e *entry) state(now time.Time) (State, string) {
	switch freshness := e.watch.freshness; {
	case !freshness.Current(now):
		return Unknown, "The API server cannot be read."
	case e.Kind == KindLeaderForLife && !now.Before(e.owner.ValidUntil):
		return Unknown, "Its pod has not been read."
	case e.Kind == KindLeaderForLife && e.owner.Alive:
		return Live, e.owner.Stuck.String()
	case e.Kind == KindLeaderForLife:
		return Vacant, e.owner.Stuck.String()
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
	if e.renewalSeen {
		return e.lastChange
	}
	return e.Renewed
}
