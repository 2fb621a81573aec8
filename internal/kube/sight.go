package kube

import "time"

// How often a watch is checked, and how long the check may take. Close is for
// watches that hold a lock; the others are loose.
const (
	closeInterval = 4 * time.Second
	closeTimeout  = 4 * time.Second
	looseInterval = time.Minute
	looseTimeout  = 30 * time.Second

	// margin is how long after a check was due its predecessor still counts.
	margin = 5 * time.Second
	// slowRead is a read during which writers were probably held up too.
	slowRead = time.Second
)

// Sight is how well a reader can see. Its times are on the monotonic clock.
type Sight struct {
	// Checked is the start of the last good read. It is zero before the first.
	Checked time.Time
	// Confirmed is the start of the last good read that covered every object.
	Confirmed time.Time
	// ValidUntil is when the reader turns blind, unless another check succeeds.
	ValidUntil time.Time
	// Recovered is the end of the last trouble: a failed read, a slow one or a blind spell.
	Recovered time.Time
	// Err is the last failure, until the next good read.
	Err error
}

// Up reports whether the reader can see at the given time.
func (s Sight) Up(now time.Time) bool { return now.Before(s.ValidUntil) }

// Synced reports whether the reader has ever seen.
func (s Sight) Synced() bool { return !s.Checked.IsZero() }

// Settled reports whether the reader has seen or been refused, so that waiting would bring nothing.
func (s Sight) Settled() bool {
	_, refused := MissingRule(s.Err)
	return s.Synced() || refused
}

// Source is the health of a named reader. Readers may share a name.
type Source struct {
	Name string
	Sight
}

// Succeeded returns the sight after a good read that began at started and is repeated at the interval.
func (s Sight) Succeeded(started time.Time, interval time.Duration) Sight {
	s.Checked, s.ValidUntil, s.Err = started, started.Add(interval+margin), nil
	if interval > closeInterval {
		s.ValidUntil = s.ValidUntil.Add(looseTimeout)
	}
	return s
}

// Failed returns the sight after a failure. What was seen stands a little
// longer, so that one lost connection withholds nothing.
func (s Sight) Failed(now time.Time, err error) Sight {
	s.Err = err
	if limit := now.Add(margin); s.ValidUntil.After(limit) {
		s.ValidUntil = limit
	}
	return s
}
