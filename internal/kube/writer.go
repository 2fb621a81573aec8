package kube

import (
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

const (
	// slowestPace is the kubelet's, and the API server's for its own Lease.
	slowestPace = 10 * time.Second
	// paceSlack allows for jitter, and for the time that a write takes.
	paceSlack = 2 * time.Second
	keptGaps  = 8
	// driftShare lets the estimate of a writer's clock follow one that falls behind, by a twentieth of the time that passes.
	driftShare = 20
)

// Writer is the rhythm in which one holder renews a Lease. It goes by the times in the Lease, so that a stream that is
// read late tells the same as one that is read at once. All that it returns is on this process's clock.
type Writer struct {
	// Since is when it was first seen, and Last when it last wrote.
	Since, Last time.Time
	// Checked is the last time at which it was known not to have written again.
	Checked time.Time
	// Pace is its usual interval.
	Pace time.Duration
	// Offset is this process's clock less the writer's. It is known once Timed.
	Offset time.Duration
	Timed  bool

	stamp     time.Time // in the Lease
	intervals []time.Duration
	gaps      []gap // never changed in place, since snapshots share it
}

// gap is an interval between two renewals that is longer than usual.
type gap struct {
	Span
	// unseen says that it ended in a list, which may have skipped renewals.
	unseen bool
}

// Note takes a renewal of a Lease that lasts for duration. listed says that it did not come in the stream.
func (w *Writer) Note(now, stamp time.Time, duration time.Duration, listed bool) {
	if stamp.Equal(w.stamp) {
		return
	}
	first, wasTimed, elapsed := w.Since.IsZero(), w.Timed, stamp.Sub(w.stamp)
	at := w.place(now, stamp, listed)
	if first {
		w.Since, w.Last, w.stamp, w.Pace = at, at, stamp, min(slowestPace, duration/3)
		return
	}
	if wasTimed { // which a step of the writer's clock does not upset
		elapsed = at.Sub(w.Last)
	}
	if elapsed > w.Pace+paceSlack {
		w.gaps = append(slices.Clone(w.gaps[max(0, len(w.gaps)+1-keptGaps):]), gap{Span{at.Add(-elapsed), at}, listed})
	}
	if !listed && elapsed > 0 {
		w.intervals = append(w.intervals[max(0, len(w.intervals)-4):], elapsed)
		w.Pace = slices.Sorted(slices.Values(w.intervals))[(len(w.intervals)-1)/2]
	}
	w.Last, w.stamp = at, stamp
}

// place returns when a renewal was written. The quickest arrival tells best how the clocks differ.
func (w *Writer) place(now, stamp time.Time, listed bool) time.Time {
	switch sample := now.Sub(stamp); {
	case listed && !w.Timed:
		return now
	case listed:
	case !w.Timed || !stamp.After(w.stamp):
		w.Offset, w.Timed = sample, true
	default:
		w.Offset = min(sample, w.Offset+stamp.Sub(w.stamp)/driftShare)
	}
	return order.Earlier(now, stamp.Add(w.Offset))
}

// PauseDuring returns the longest proven pause that overlaps a span. One that still lasts ends at Checked.
func (w Writer) PauseDuring(s Span) (longest Span) {
	consider := func(g gap) {
		if !g.unseen && g.Overlaps(s) && g.Length() > max(longest.Length(), w.Pace+paceSlack) {
			longest = g.Span
		}
	}
	for _, g := range w.gaps {
		consider(g)
	}
	consider(gap{Span: Span{w.Last, w.Checked}})
	return longest
}

// SeenThroughout reports whether every renewal within a span is known.
func (w Writer) SeenThroughout(s Span) bool {
	skipped := slices.ContainsFunc(w.gaps, func(g gap) bool { return g.unseen && g.Overlaps(s) })
	return !skipped && !w.Since.After(s.From) && !order.Later(w.Last, w.Checked).Before(s.To)
}

// SteadyDuring returns the longest part of a span in which it renewed at its pace.
func (w Writer) SteadyDuring(s Span) (longest time.Duration) {
	from := order.Later(s.From, w.Since)
	to := order.Earlier(s.To, order.Earlier(order.Later(w.Last, w.Checked), w.Last.Add(w.Pace)))
	for _, g := range w.gaps {
		if g.Overlaps(Span{from, to}) {
			longest, from = max(longest, g.From.Sub(from)), g.To
		}
	}
	return max(longest, to.Sub(from))
}
