package kube

import "time"

// How often a watch is checked, and how long one request may take. Watches that hold a lock are checked fast.
const (
	fastInterval = 4 * time.Second
	fastTimeout  = 4 * time.Second
	slowInterval = time.Minute
	slowTimeout  = 30 * time.Second

	// margin is how long after a check was due its predecessor still counts.
	margin = 5 * time.Second
	// slowRead is a read during which writers were probably held up too.
	slowRead = time.Second
	// fastValidity is how long after its start a fast check counts.
	fastValidity = fastInterval + margin
	// recoverySpacing is how often trouble short of an outage can move Health.Recovered.
	recoverySpacing = 30 * time.Second
)

// Health says whether a reader is up to date. Its times are on the monotonic clock.
type Health struct {
	// LastCheck is the start of the last good read. It is zero before the first.
	LastCheck time.Time
	// LastFullList is the start of the last good read that covered every object.
	LastFullList time.Time
	// ValidUntil is when the reader turns stale, unless another check succeeds.
	ValidUntil time.Time
	// Recovered is the end of the last outage, or of a failed or slow read. Writers were probably held up until then.
	Recovered time.Time
	// Err is the last failure, until the next good read.
	Err error
}

// Up reports whether the reader is up to date at the given time.
func (h Health) Up(now time.Time) bool { return now.Before(h.ValidUntil) }

// Synced reports whether the reader has ever been up to date.
func (h Health) Synced() bool { return !h.LastCheck.IsZero() }

// SyncedOrForbidden reports whether the reader has synced or been refused, so that waiting would bring nothing.
func (h Health) SyncedOrForbidden() bool {
	_, refused := MissingRule(h.Err)
	return h.Synced() || refused
}

// SourceStatus is the health of a named reader. Readers may share a name.
type SourceStatus struct {
	Name string
	Health
}

// Succeeded returns the health after a good read that began at started and is repeated at the interval.
func (h Health) Succeeded(started time.Time, interval time.Duration) Health {
	h.LastCheck, h.ValidUntil, h.Err = started, started.Add(interval+margin), nil
	if interval > fastInterval {
		h.ValidUntil = h.ValidUntil.Add(slowTimeout)
	}
	return h
}

// Failed returns the health after a failure. What was read stands a little
// longer, so that one lost connection withholds nothing.
func (h Health) Failed(now time.Time, err error) Health {
	h.Err = err
	if limit := now.Add(margin); h.ValidUntil.After(limit) {
		h.ValidUntil = limit
	}
	return h
}
