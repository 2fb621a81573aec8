package kube

import (
	"slices"
	"time"
)

// How often a watch is checked, and how long one request may take. Watches that hold a lock are checked fast.
const (
	fastInterval = 4 * time.Second
	fastTimeout  = 4 * time.Second
	slowInterval = time.Minute
	slowTimeout  = 30 * time.Second

	// margin is how long data stays valid after a missed check.
	margin = 5 * time.Second
	// slowRead is a read during which writers were probably held up too.
	slowRead = time.Second
	// fastValidity is how long after its start a fast check counts.
	fastValidity = fastInterval + margin
	// recoverySpacing is how often trouble short of an outage can move Freshness.Recovered.
	recoverySpacing = 30 * time.Second
)

// Freshness says whether a reader is up to date. Its times are on the monotonic clock.
type Freshness struct {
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

// Current reports whether the reader is up to date at the given time. No other code defines that.
func (f Freshness) Current(now time.Time) bool { return now.Before(f.ValidUntil) }

// Synced reports whether the reader has ever been up to date.
func (f Freshness) Synced() bool { return !f.LastCheck.IsZero() }

// Settled reports whether the reader has synced or been refused, so that waiting would bring nothing.
func (f Freshness) Settled() bool {
	return f.Synced() || IsRefusal(f.Err)
}

// Source is the freshness of a named reader. Readers may share a name.
type Source struct {
	Name string
	Freshness
}

// Succeeded returns the freshness after a good read that began at started and is repeated at the interval.
func (f Freshness) Succeeded(started time.Time, interval time.Duration) Freshness {
	f.LastCheck, f.ValidUntil, f.Err = started, started.Add(interval+margin), nil
	if interval > fastInterval {
		f.ValidUntil = f.ValidUntil.Add(slowTimeout)
	}
	return f
}

// Failed returns the freshness after a failure. What was read stands a little
// longer, so that one lost connection withholds nothing.
func (f Freshness) Failed(now time.Time, err error) Freshness {
	f.Err = err
	if limit := now.Add(margin); f.ValidUntil.After(limit) {
		f.ValidUntil = limit
	}
	return f
}

// AllSettled reports whether every reader has synced or been refused.
func AllSettled(sources []Source) bool {
	return !slices.ContainsFunc(sources, func(s Source) bool { return !s.Settled() })
}
