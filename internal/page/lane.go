package page

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
)

const (
	colours = 6
	// Above mostBars in a lane, neighbours that are narrower than a share of the window are drawn as one.
	mostBars, narrow = 100, 0.02
)

// barKind is also a class in the style sheet.
type barKind string

const (
	termBar    barKind = "term"
	gapBar     barKind = "gap"
	unknownBar barKind = "unknown"
	busyBar    barKind = "busy"
)

// bar is one stretch of a lane.
type bar struct {
	Kind        barKind
	Holder, Tip string
	End         *handoverRow // what ended the term
	from, to    time.Time
	X, Width    float64 // from 0, a window ago, to 1, now
	Marked      bool    // a line at its start lets even the shortest be seen
	Colour      string
}

// lane is who led one component. Its bars fill the window, oldest first, and never overlap.
type lane struct {
	Component string
	Bars      []bar

	election status.Election // zero if the lock is gone, or cannot be read
	etcd     bool
	record   history.Record
}

// draw fills the window. Holders take the colours of the nodes that they are named for.
func (l *lane) draw(start, now time.Time, nodes []string) {
	l.Bars = l.terms(start, now)
	l.cover(bar{Kind: unknownBar, Tip: "The record starts after this time."}, start, cmp.Or(l.record.Since, now))
	for _, o := range l.record.Outages {
		if kind, hides := l.barOf(o); hides {
			l.cover(bar{Kind: kind, Tip: status.DescribeOutage(o)}, o.Start, cmp.Or(o.End, now))
		}
	}
	window := now.Sub(start).Seconds()
	l.join(func(a, b bar) bool { return a.Kind != termBar && a.Kind == b.Kind && a.Tip == b.Tip })
	if len(l.Bars) > mostBars {
		l.simplify(time.Duration(narrow * float64(now.Sub(start))))
	}
	holders := slices.Clone(nodes)
	for i := range slices.Backward(l.Bars) {
		b := &l.Bars[i]
		b.X, b.Width = b.from.Sub(start).Seconds()/window, b.to.Sub(b.from).Seconds()/window
		b.Marked = i > 0 && l.Bars[i-1].Kind != b.Kind
		if b.Kind == termBar {
			if !slices.Contains(holders, b.Holder) {
				holders = append(holders, b.Holder)
			}
			b.Colour = colour(slices.Index(holders, b.Holder))
		}
	}
}

// terms walks back from now through the handovers, as if there had been no outage.
func (l *lane) terms(start, now time.Time) (bars []bar) {
	until := now
	backTo := func(from time.Time, b bar) {
		if b.from, b.to = order.Later(from, start), until; b.from.Before(until) {
			bars, until = append(bars, b), b.from
		}
	}
	e := l.election
	// These describe the next term to draw. It is sure if it is known to have lasted until the bars drawn so far.
	holder, acquired, sure := e.Holder, e.Acquired, e.State == string(election.Live)
	if ended := l.lastLed(); !sure && !ended.IsZero() {
		open := bar{Kind: unknownBar, Tip: "The leader is not known."}
		if e.State == string(election.Vacant) {
			open = bar{Kind: gapBar, Tip: "There is no leader."}
		}
		backTo(ended, open)
		sure = true
	}
	var end *handoverRow
	term := func(from time.Time) {
		if sure && holder != "" && !from.IsZero() {
			backTo(from, bar{Kind: termBar, Holder: holder, Tip: holder + " led.", End: end})
		}
	}
	for _, saved := range l.record.Handovers {
		h := status.Handover(saved)
		if holder = cmp.Or(holder, h.To); holder == h.To {
			term(h.Time)
		} else if acquired.After(h.Time) { // a handover in between is not on record
			term(acquired)
		}
		backTo(h.Time, partlyLed(holder))
		tip := h.Change() + ", " + h.Gap()
		if h.GapSeconds != nil {
			backTo(h.Time.Add(-time.Duration(*h.GapSeconds*float64(time.Second))), bar{Kind: gapBar, Tip: tip})
		}
		if !h.LastSeen.IsZero() {
			backTo(h.LastSeen, bar{Kind: unknownBar, Tip: tip})
		}
		holder, acquired, end = h.From, time.Time{}, &handoverRow{h}
		sure = h.GapSeconds != nil || !h.LastSeen.IsZero()
		if until.Equal(start) {
			break
		}
	}
	switch {
	case !acquired.IsZero():
		term(acquired)
		holder = ""
	case l.etcd || component.IsCore(l.Component): // any other lock may be younger than the record
		term(start)
	}
	backTo(start, partlyLed(holder))
	slices.Reverse(bars)
	return bars
}

// lastLed returns the end of the last term of a component that has no known leader now, or zero.
func (l *lane) lastLed() time.Time {
	for _, o := range l.record.Outages {
		if kind, _ := l.barOf(o); kind == gapBar && o.End.IsZero() {
			return o.Start
		}
	}
	return l.election.Renewed
}

func partlyLed(holder string) bar {
	if holder == "" {
		return bar{Kind: unknownBar, Tip: "No leader is on record for this time."}
	}
	return bar{Kind: unknownBar, Tip: holder + " led for an unknown part of this time."}
}

// barOf says how an outage shows in this lane, if at all. etcd's members are asked without the API, and lead on through an alarm.
func (l *lane) barOf(o history.Outage) (kind barKind, shows bool) {
	switch {
	case o.Kind == history.Unwatched, o.Kind == history.Blind && !l.etcd:
		return unknownBar, true
	case o.Kind == history.NoQuorum && l.etcd && o.Component == l.Component:
		return gapBar, true
	default:
		return "", false
	}
}

// cover lays a bar over the others. A time that is known to have had no leader stays as it is.
func (l *lane) cover(top bar, from, to time.Time) {
	first := sort.Search(len(l.Bars), func(i int) bool { return l.Bars[i].to.After(from) })
	last := sort.Search(len(l.Bars), func(i int) bool { return !l.Bars[i].from.Before(to) })
	if first >= last || !from.Before(to) {
		return
	}
	var pieces []bar
	for _, old := range l.Bars[first:last] {
		if old.Kind == gapBar {
			pieces = append(pieces, old)
			continue
		}
		before, after := old, old
		top.from, top.to = order.Later(from, old.from), order.Earlier(to, old.to)
		before.to, after.from = top.from, top.to
		if after.from.Before(after.to) {
			before.End = nil
		}
		for _, piece := range []bar{before, top, after} {
			if piece.from.Before(piece.to) {
				pieces = append(pieces, piece)
			}
		}
	}
	l.Bars = slices.Replace(l.Bars, first, last, pieces...)
}

// join makes one bar of each run of neighbours that are alike.
func (l *lane) join(alike func(a, b bar) bool) {
	var joined []bar
	for _, b := range l.Bars {
		if last := len(joined) - 1; last >= 0 && alike(joined[last], b) {
			joined[last].to = b.to
		} else {
			joined = append(joined, b)
		}
	}
	l.Bars = joined
}

// simplify keeps the page small in a crash loop. A short bar between two long ones stays as it is.
func (l *lane) simplify(shortest time.Duration) {
	short := func(i int) bool { return i >= 0 && i < len(l.Bars) && l.Bars[i].to.Sub(l.Bars[i].from) < shortest }
	for i, b := range l.Bars {
		if short(i) && (short(i-1) || short(i+1)) {
			l.Bars[i] = bar{Kind: busyBar, Tip: "The changes here are too many to draw. The list below has them all.", from: b.from, to: b.to}
		}
	}
	l.join(func(a, b bar) bool { return a.Kind == busyBar && b.Kind == busyBar })
}

func (l lane) busy() bool {
	return slices.ContainsFunc(l.Bars, func(b bar) bool { return b.Kind == busyBar })
}

func colour(i int) string { return fmt.Sprint("c", i%colours) }
