package page

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/prometheus/common/model"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
)

const (
	operatorLanes    = 4
	handoversPerPage = 6
	colours          = 6
	// reportedHandovers is the most that a report has for one component.
	reportedHandovers = 10
	// fadeWidth is how much of the timeline a term takes to fade in, if its start is not known.
	fadeWidth = 0.12
)

var windows = []time.Duration{2 * time.Minute, 20 * time.Minute, time.Hour, 4 * time.Hour, 24 * time.Hour, 4 * 24 * time.Hour, 28 * 24 * time.Hour}

// timeline draws who led when. Its positions run from 0, a window ago, to 1, now.
type timeline struct {
	Lanes     []lane
	Ticks     []string // evenly spaced, oldest first
	Windows   []choice
	Handovers paged[handoverRow]
	Omitted   int // locks that changed hands in the window, and have no lane

	now    time.Time
	window time.Duration
}

type lane struct {
	Component string
	Bars      []bar
}

// bar is a term, a gap, or a time of which nothing is known.
type bar struct {
	X, Width     float64
	Kind         string // term, gap or unknown
	Colour, Text string
	Tip          string
	Faded        bool         // its start is not known
	End          *handoverRow // what ended the term
}

type handoverRow struct{ status.Handover }

func newTimeline(r status.Report, q query, nodes []string, started time.Time) timeline {
	picked := q.Get("component")
	var shown, operators []*status.Election
	for i := range r.Elections {
		switch e := &r.Elections[i]; {
		case e.Component == picked, picked == "" && e.State != string(election.Unelected) && (component.IsWellKnown(e.Component) || isEtcd(r, e.Component)):
			shown = append(shown, e)
		case picked == "" && len(e.Handovers) > 0 && !e.Idle():
			operators = append(operators, e)
		}
	}
	t := timeline{now: r.Time, window: fittingWindow(r.Time, shown)}
	t.Windows = []choice{{"Auto", q.With("window", "") + "#timeline", true}}
	for _, window := range windows {
		name := model.Duration(window).String()
		chosen := name == q.Get("window")
		t.Windows = append(t.Windows, choice{name, q.With("window", name) + "#timeline", chosen})
		if chosen {
			t.window, t.Windows[0].Chosen = window, false
		}
	}
	for left := 4; left > 0; left-- {
		t.Ticks = append(t.Ticks, model.Duration(t.window*time.Duration(left)/4).String()+" ago")
	}

	operators = slices.DeleteFunc(operators, func(e *status.Election) bool { return t.x(e.Handovers[0].Time) == 0 })
	slices.SortStableFunc(operators, func(a, b *status.Election) int { return b.Handovers[0].Time.Compare(a.Handovers[0].Time) })
	t.Omitted = max(0, len(operators)-operatorLanes)
	var handovers []handoverRow
	for _, e := range append(shown, operators[:len(operators)-t.Omitted]...) {
		t.Lanes = append(t.Lanes, lane{e.Component, t.bars(e, slices.Clone(nodes), started)})
		for _, h := range e.Handovers {
			h.Component = e.Component
			handovers = append(handovers, handoverRow{h})
		}
	}
	slices.SortStableFunc(handovers, func(a, b handoverRow) int { return b.Time.Compare(a.Time) })
	t.Handovers = turn(q, "handovers", handoversPerPage, handovers)
	return t
}

// fittingWindow shows the handovers of the last hour, or else the latest start of a term.
func fittingWindow(now time.Time, elections []*status.Election) time.Duration {
	longest := windows[len(windows)-1]
	recent, latest := time.Duration(0), longest
	for _, e := range elections {
		if !e.Acquired.IsZero() {
			latest = min(latest, now.Sub(e.Acquired))
		}
		for _, h := range e.Handovers {
			age := now.Sub(h.Time)
			latest = min(latest, age)
			if age < time.Hour {
				recent = max(recent, age)
			}
		}
	}
	for _, window := range windows {
		if cmp.Or(recent, latest) < window*9/10 {
			return window
		}
	}
	return longest
}

// bars walks back from now. Holders take the colours of the nodes that they are named for.
func (t timeline) bars(e *status.Election, holders []string, started time.Time) (bars []bar) {
	add := func(b bar, from, to time.Time) {
		b.X, b.Width = t.x(from), max(0, t.x(to)-t.x(from))
		if t.x(to) > 0 {
			bars = append(bars, b)
		}
	}
	term := func(holder string, end *handoverRow) bar {
		if !slices.Contains(holders, holder) {
			holders = append(holders, holder)
		}
		return bar{Kind: "term", Text: holder, Tip: holder + " led", Colour: colour(slices.Index(holders, holder)), End: end}
	}

	// fadeIn draws a term whose start is not on record, but was before from and after limit.
	fadeIn := func(b bar, limit, from, to time.Time) {
		b.Faded, from = true, from.Add(-time.Duration(fadeWidth*float64(t.window)))
		if from.Before(limit) {
			from = limit
		}
		add(b, from, to)
	}

	holder, until := e.Holder, t.now
	if e.State != string(election.Live) {
		open := bar{Kind: "unknown", Tip: "The leader is not known"}
		if e.State == string(election.Vacant) {
			open = bar{Kind: "gap", Tip: "No leader"}
		}
		until = e.Renewed
		if until.IsZero() { // nothing says when the last term ended
			add(open, t.now.Add(-t.window/100), t.now)
			holder = ""
		} else {
			add(open, until, t.now)
		}
	}
	var end *handoverRow
	for _, h := range e.Handovers {
		if holder == h.To {
			add(term(holder, end), h.Time, until)
		} else if holder != "" { // a handover in between is not on record
			fadeIn(term(holder, end), h.Time, until, until)
		}
		holder, until, end = h.From, h.Time, &handoverRow{h}
		gap := bar{Kind: "unknown", Tip: h.Change() + ", " + h.Gap()}
		if h.GapSeconds != nil {
			gap.Kind, until = "gap", h.Time.Add(-time.Duration(*h.GapSeconds*float64(time.Second)))
		}
		add(gap, until, h.Time)
	}
	permanent := component.IsCore(e.Component) || e.LockKind == ""
	switch {
	case holder == "":
	case end == nil && !e.Acquired.IsZero():
		add(term(holder, end), e.Acquired, until)
	case permanent && len(e.Handovers) < reportedHandovers && started.Before(until): // this process would have seen an earlier handover
		fadeIn(term(holder, end), time.Time{}, started, until)
	default:
		fadeIn(term(holder, end), time.Time{}, until, until)
	}
	return bars
}

func (t timeline) x(at time.Time) float64 {
	return max(0, min(1, 1-t.now.Sub(at).Seconds()/t.window.Seconds()))
}

func colour(i int) string { return fmt.Sprint("c", i%colours) }

// Tone sets apart the handovers that somebody meant.
func (h handoverRow) Tone() tone {
	switch h.Cause {
	case history.Released, history.Stopped, history.Unobserved:
		return quiet
	case history.Unknown:
		return warn
	default:
		return bad
	}
}
