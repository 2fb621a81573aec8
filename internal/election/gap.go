package election

import (
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

// stopwatch adds up an election's time without a leader.
//
// It runs from each renewal or release, but only while the lock's watch is current. Most of that time is the ordinary
// wait for the next renewal, and is thrown away. It counts if the lock turns vacant, or if a handover ends it.
type stopwatch struct {
	watch    *watchState
	since    time.Time     // the start of the time that is not in elapsed yet
	elapsed  time.Duration // from the last renewal or release until since
	counting bool          // the lock is vacant, so elapsed is leaderless
	total    time.Duration // of the earlier gaps
}

// catchUp must run before the watch's freshness changes.
func (s *stopwatch) catchUp(now time.Time) {
	if freshness := s.watch.freshness; freshness.Current(s.since) {
		s.elapsed += order.Earlier(now, freshness.ValidUntil).Sub(s.since)
	}
	s.since = now
}

// restart begins again from zero, on the watch that has shown a renewal or a release.
func (s *stopwatch) restart(now time.Time, watch *watchState) {
	s.catchUp(now)
	if s.counting {
		s.total += s.elapsed
	}
	s.watch, s.elapsed, s.counting = watch, 0, false
}

// leaderless returns the total, with the present gap if that counts.
func (s *stopwatch) leaderless(now time.Time) time.Duration {
	stopped := *s
	stopped.restart(now, nil)
	return stopped.total
}
