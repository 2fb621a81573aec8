package soak

import (
	"math"
	"time"
)

const never = time.Duration(math.MaxInt64)

// write is one version of a Lease. It reached etcd after its writer read the
// clock, and before the record heard of it. A busy machine only widens that span.
type write struct {
	identity         string // empty for a release
	duration         time.Duration
	earliest, latest time.Time
	handovers        int // up to and including this write
}

// history is one Lease's writes, in order.
type history []write

func (h history) add(w write) history {
	if len(h) > 0 {
		last := h[len(h)-1]
		if w.handovers = last.handovers; w.identity != "" && w.identity != last.identity {
			w.handovers++
		}
	}
	return append(h, w)
}

// staleness returns how long before the look the claim can last have been true.
func (h history) staleness(c claim, l look) time.Duration {
	least := never
	for i, w := range h {
		from, until := w.earliest, l.end
		if i+1 < len(h) {
			until = h[i+1].latest
		}
		switch expiry := w.latest.Add(w.duration); {
		case c.verdict == vacant && w.identity != "":
			from = from.Add(w.duration)
		case c.verdict == led && (w.identity != c.identity || w.identity == ""):
			continue
		case c.verdict == led && expiry.Before(until):
			until = expiry
		}
		if !from.After(until) && !from.After(l.end) {
			least = min(least, max(0, l.start.Sub(until)))
		}
	}
	return least
}

// handoversAt returns the fewest and the most handovers that there can have been by then.
func (h history) handoversAt(t time.Time) (fewest, most int) {
	for _, w := range h {
		if !w.latest.After(t) {
			fewest = w.handovers
		}
		if !w.earliest.After(t) {
			most = w.handovers
		}
	}
	return fewest, most
}
