package history

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

const (
	// maxSpans and maxSeries keep the coverage within its share of the ConfigMap.
	maxSpans, maxSeries = 100, 10
	// shortestGap leaves out the moment that an exporter takes to start, and to read the API for the first time.
	shortestGap = 2 * time.Second
)

// OutageKind is what was missing in an outage. Its values are a promise.
type OutageKind string

// The kinds.
const (
	// Unwatched is a time in which no exporter ran.
	Unwatched OutageKind = "unobserved"
	// Blind is a time in which none could read the API.
	Blind    OutageKind = "blind"
	NoQuorum OutageKind = "no_quorum"
	Alarm    OutageKind = "alarm"
)

// Outage is a time in which the control plane did not work, or was not seen. Its JSON keys are a promise.
type Outage struct {
	Kind OutageKind `json:"kind"`
	// Component is an etcd cluster, for NoQuorum and Alarm.
	Component string    `json:"component,omitempty"`
	Start     time.Time `json:"start"`
	End       time.Time `json:"end,omitzero"` // zero while it lasts
}

// series names one set of times. What is saved is when exporters ran and saw, and not when they did not, so that replicas merge by union.
type series struct {
	Kind      string `json:"kind"`
	Component string `json:"component,omitempty"`
}

var ran, saw = series{Kind: "ran"}, series{Kind: "saw"}

// coverage is when exporters ran, when they could read the API, and when etcd was out.
type coverage struct {
	spans map[series][]kube.Span // each apart and oldest first
	// started and now are those of this process, and lasting has the series that held at now.
	started, now time.Time
	lasting      map[series]bool
}

func newCoverage() coverage { return coverage{spans: map[series][]kube.Span{}} }

// observe takes what this process has seen, and reports whether anything has begun or ended.
func (c *coverage) observe(now time.Time, seen []kube.Span, outages []Outage) (changed bool) {
	c.started, c.now = cmp.Or(c.started, now), now
	lasting := map[series]bool{}
	add := func(of series, span kube.Span) {
		changed = c.add(of, span) || changed
		if !span.To.Before(now) {
			lasting[of] = true
		}
	}
	add(ran, kube.Span{From: c.started, To: now})
	for _, span := range seen {
		add(saw, span)
	}
	for _, o := range outages {
		add(series{string(o.Kind), o.Component}, kube.Span{From: o.Start, To: cmp.Or(o.End, now)})
	}
	changed = changed || !maps.Equal(lasting, c.lasting)
	c.lasting = lasting
	return changed
}

// add joins a span with those that it touches, and reports whether that has changed their number.
func (c *coverage) add(of series, span kube.Span) bool {
	span = kube.Span{From: span.From.UTC().Truncate(time.Millisecond), To: span.To.UTC().Truncate(time.Millisecond)}
	old, known := c.spans[of]
	tooOld := len(old) == maxSpans && span.To.Before(old[0].From)
	if span.Length() < 0 || tooOld || (!known && len(c.spans) >= maxSeries) {
		return false
	}
	var spans []kube.Span
	for _, other := range old {
		if other.Overlaps(span) {
			span = kube.Span{From: order.Earlier(span.From, other.From), To: order.Later(span.To, other.To)}
		} else {
			spans = append(spans, other)
		}
	}
	spans = append(spans, span)
	slices.SortFunc(spans, func(a, b kube.Span) int { return a.From.Compare(b.From) })
	c.spans[of] = spans[max(0, len(spans)-maxSpans):]
	return len(spans) != len(old)
}

// until returns the coverage as it would be if the store were told of the present.
func (c coverage) until(now time.Time, seen []kube.Span) coverage {
	var outages []Outage
	for of := range c.lasting {
		if of != ran && of != saw {
			outages = append(outages, Outage{Kind: OutageKind(of.Kind), Component: of.Component, Start: c.now})
		}
	}
	c.spans = maps.Clone(c.spans)
	c.observe(now, seen, outages)
	return c
}

// start is the time from which nothing has been forgotten, or zero if no exporter has run.
func (c coverage) start() (start time.Time) {
	for of, spans := range c.spans {
		if of == ran || len(spans) == maxSpans {
			start = order.Later(start, spans[0].From)
		}
	}
	return start
}

// outages returns them all, newest first.
func (c coverage) outages() (found []Outage) {
	start, runs := c.start(), c.spans[ran]
	add := func(kind OutageKind, component string, span kube.Span, lasts bool) {
		o := Outage{kind, component, span.From, span.To}
		if lasts && c.now.Sub(span.To) < time.Millisecond {
			o.End = time.Time{}
		}
		found = append(found, o)
	}
	if len(runs) > 0 {
		for _, gap := range gaps(kube.Span{From: start, To: runs[len(runs)-1].To}, runs) {
			add(Unwatched, "", gap, false)
		}
	}
	for _, run := range runs {
		for _, gap := range gaps(kube.Span{From: order.Later(start, run.From), To: run.To}, c.spans[saw]) {
			add(Blind, "", gap, !c.lasting[saw])
		}
	}
	for of, spans := range c.spans {
		for _, span := range spans {
			if kind := OutageKind(of.Kind); kind == NoQuorum || kind == Alarm {
				add(kind, of.Component, span, c.lasting[of])
			}
		}
	}
	slices.SortFunc(found, func(a, b Outage) int {
		return cmp.Or(b.Start.Compare(a.Start), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Component, b.Component))
	})
	return found
}

// gaps returns the parts of a span that none of the others covers.
func gaps(whole kube.Span, covered []kube.Span) (found []kube.Span) {
	for _, span := range append(slices.Clone(covered), kube.Span{From: whole.To, To: whole.To}) {
		if gap := (kube.Span{From: whole.From, To: order.Earlier(span.From, whole.To)}); gap.Length() >= shortestGap {
			found = append(found, gap)
		}
		whole.From = order.Later(whole.From, span.To)
	}
	return found
}

// refutes reports whether this coverage shows that somebody ran or saw in a time in which the other says that nobody did.
func (c coverage) refutes(other coverage) bool {
	return slices.ContainsFunc(other.outages(), func(o Outage) bool {
		of, isGap := map[OutageKind]series{Unwatched: ran, Blind: saw}[o.Kind]
		span := kube.Span{From: o.Start, To: o.End}
		left := gaps(span, c.spans[of])
		return isGap && (len(left) != 1 || span.Length()-left[0].Length() >= shortestGap)
	})
}

// Watch tells whether exporters were at work around a time.
type Watch struct{ ran, saw []kube.Span }

// Ran reports whether one ran then.
func (w Watch) Ran(t time.Time) bool {
	return slices.ContainsFunc(w.ran, kube.Span{From: t, To: t}.Overlaps)
}

// LastSaw returns the end of the last unbroken sight of the API that was over by then, or zero.
func (w Watch) LastSaw(t time.Time) (last time.Time) {
	for _, span := range w.saw {
		if !span.To.After(t) {
			last = span.To
		}
	}
	return last
}
