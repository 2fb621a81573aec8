package election

import (
	"fmt"
	"hash/crc32"
	"time"
)

// Term is one holder's time with a lock. Its times are on this process's clock.
type Term struct {
	// ID is the same in every process that saw the term begin.
	ID string
	// Record is the last that the holder wrote. It is zero if the lock was already released when first seen.
	Record
	// LastRenewal is when that record was written, or zero if that is unknown.
	LastRenewal time.Time
	Released    bool
	// ReleasedAt is zero unless the release was seen as it happened.
	ReleasedAt time.Time
	// Preferred is as in the holder's last Lock.
	Preferred string

	clock holderClock
}

// Offset is this process's clock less the holder's, or 0 if they are not known to differ.
func (t Term) Offset() time.Duration {
	if t.clock.lag.Abs() < 2*time.Second { // an annotation's whole seconds, and the time that a write takes
		return 0
	}
	return t.clock.lag
}

// Handover is the start of a new term.
type Handover struct {
	Component string
	At        time.Time
	Old, New  Term
	// Gap runs from the old holder's last renewal, or its release, to the new one's first.
	Gap time.Duration
	// Timed is false if either end of the gap was not seen as it happened.
	Timed bool
	// Late says that it happened while the lock could not be read, so the old holder may have renewed again unseen.
	Late bool
}

// SameTerm reports whether a lock's later record continues the term of an earlier one.
// Some clients raise the counter at every renewal, so the counter alone proves nothing.
func (r Record) SameTerm(later Record) bool {
	switch {
	case r.Identity != later.Identity:
		return false
	case !r.Acquired.IsZero() && r.Acquired.Equal(later.Acquired):
		return true
	default:
		return later.Transitions <= r.Transitions
	}
}

// termID takes whole seconds, which is all that the annotation of a multilock holds.
func termID(lock Lock, previous Record) string {
	if lock.Acquired.IsZero() || lock.Acquired.Equal(previous.Acquired) {
		return fmt.Sprintf("v%d", lock.Version)
	}
	return fmt.Sprintf("%d-%08x", lock.Acquired.Unix(), crc32.ChecksumIEEE(fmt.Append(nil, lock.Identity, lock.Transitions)))
}

// maxDelay is the most that a record is believed to trail its own time. More means a wrong clock.
const maxDelay = 30 * time.Second

// holderClock tells when a record was written, which is not when it arrived if this process or the API server paused.
type holderClock struct {
	lag     time.Duration // the usual time from a record's renewTime to its arrival, the clocks' difference included
	sampled time.Time
}

// delay returns how much later than usual a record has arrived, or 0 if it is on time or nothing tells.
func (c holderClock) delay(now, written time.Time) time.Duration {
	tolerance := time.Second
	if written.Nanosecond() == 0 { // annotations hold whole seconds
		tolerance *= 2
	}
	if delay := now.Sub(written.Add(c.lag)); delay > tolerance && delay <= maxDelay {
		return delay
	}
	return 0
}

// observe keeps the least lag, and lets it rise slowly in case a clock was set.
func (c *holderClock) observe(now, written time.Time) {
	lag := now.Sub(written)
	if !c.sampled.IsZero() {
		lag = min(lag, c.lag+now.Sub(c.sampled)/50)
	}
	c.lag, c.sampled = lag, now
}
