package kube

import "time"

// How often a watch is checked, and how long the check may take. Fast is for
// watches that hold a lock; the others are loose.
const (
	fastInterval = 4 * time.Second
	fastTimeout  = 4 * time.Second
	slowInterval = time.Minute
	slowTimeout  = 30 * time.Second

	// margin is how long after a check was due its predecessor still counts.
	margin = 5 * time.Second
	// slowRead is a read during which writers were probably held up too.
	slowRead = time.Second
)

// Health is how well a reader can see. Its times are on the monotonic clock.
type Health struct {
	// LastCheck is the start of the last good read. It is zero before the first.
	LastCheck time.Time
	// LastFullList is the start of the last good read that covered every object.
	LastFullList time.Time
	// ValidUntil is when the reader turns blind, unless another check succeeds.
	ValidUntil time.Time
	// Recovered is the end of the last trouble: a failed read, a slow one or a blind spell.
	Recovered time.Time
	// Err is the last failure, until the next good read.
	Err error
}

// Up reports whether the reader can see at the given time.
func (s Health) Up(now time.Time) bool { return now.Before(s.ValidUntil) }

// Synced reports whether the reader has ever seen.
func (s Health) Synced() bool { return !s.LastCheck.IsZero() }

// SyncedOrForbidden reports whether the reader has seen or been refused, so that waiting would bring nothing.
func (s Health) SyncedOrForbidden() bool {
	_, refused := MissingRule(s.Err)
	return s.Synced() || refused
}

// SourceStatus is the health of a named reader. Readers may share a name.
type SourceStatus struct {
	Name string
	Health
}

// Succeeded returns the health after a good read that began at started and is repeated at the interval.
func (s Health) Succeeded(started time.Time, interval time.Duration) Health {
	s.LastCheck, s.ValidUntil, s.Err = started, started.Add(interval+margin), nil
	if interval > fastInterval {
		s.ValidUntil = s.ValidUntil.Add(slowTimeout)
	}
	return s
}

// Failed returns the health after a failure. What was seen stands a little
// longer, so that one lost connection withholds nothing.
func (s Health) Failed(now time.Time, err error) Health {
	s.Err = err
	if limit := now.Add(margin); s.ValidUntil.After(limit) {
		s.ValidUntil = limit
	}
	return s
}
