package page

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/prometheus/common/model"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

const (
	operatorLanes  = 4
	eventsPerPage  = 8
	changedPerPage = 12
)

var windows = []time.Duration{2 * time.Minute, 20 * time.Minute, time.Hour, 4 * time.Hour, 24 * time.Hour, 4 * 24 * time.Hour, 28 * 24 * time.Hour}

// timeline is who led when in a window of time, and what happened in it.
type timeline struct {
	Lanes   []lane
	Ticks   []string // evenly spaced, oldest first
	Window  string
	Windows []choice
	Events  paged[event]
	// Older counts the events before the window, and Wider leads to them.
	Older int
	Wider choice
	// Changed is the locks that changed hands in the window, and have no lane.
	Changed paged[changedLock]
	// RecordStart is zero unless it is in the window.
	RecordStart time.Time
}

type changedLock struct {
	Component string
	Handovers int
}

func newTimeline(s *snapshot, q query, nodes []string) (t timeline) {
	picked := q.Get("component")
	t.Lanes = standingLanes(s, picked)
	window := t.chooseWindow(q, fittingWindow(s.Time, t.Lanes, s.record.Outages))
	start := s.Time.Add(-window)
	if picked == "" {
		t.Changed = turn(q, "changed", changedPerPage, t.addOperators(s, start))
	}
	for i := range t.Lanes {
		l := &t.Lanes[i]
		l.draw(start, s.Time, nodes)
		if l.record.Since.After(start) {
			t.RecordStart = order.Later(t.RecordStart, l.record.Since)
		}
	}
	if len(t.Lanes) == 0 && s.record.Since.After(start) {
		t.RecordStart = s.record.Since
	}

	all := eventsOf(t.Lanes, s.record.Outages, s.Time)
	within := slices.DeleteFunc(slices.Clone(all), func(e event) bool { return e.end.Before(start) })
	t.Events = turn(q, "handovers", eventsPerPage, within)
	if t.Older = len(all) - len(within); t.Older > 0 {
		t.Wider = choice{Name: "Show the whole history as JSON", Link: "?open=history"}
		if wider := windowFor(s.Time.Sub(all[len(all)-1].Time)); wider > window {
			t.Wider = choice{Name: "Show the last " + nameOf(wider), Link: q.With("window", nameOf(wider)) + "#timeline"}
		}
	}
	return t
}

// standingLanes returns the lanes that are drawn in any window: the one that was picked, or else those of the control plane.
func standingLanes(s *snapshot, picked string) (lanes []lane) {
	wanted := func(l lane) bool {
		return l.Component == picked || picked == "" && l.election.State != string(election.Unelected) && (l.etcd || component.IsWellKnown(l.Component))
	}
	var names []string
	for _, e := range s.Elections {
		names = append(names, e.Component)
	}
	for _, name := range append(names, s.onlyOnRecord()...) {
		if l := s.laneOf(name); wanted(l) {
			l.record = s.history(name, time.Time{})
			lanes = append(lanes, l)
		}
	}
	return lanes
}

// addOperators gives lanes to the locks that changed hands last, and returns the others that did so since a time.
func (t *timeline) addOperators(s *snapshot, since time.Time) (others []changedLock) {
	var names []string
	handovers := map[string]int{}
	for _, h := range s.record.Handovers {
		if h.Time.Before(since) {
			break
		}
		if handovers[h.Component]++; handovers[h.Component] == 1 {
			names = append(names, h.Component)
		}
	}
	room := operatorLanes
	for _, name := range names {
		switch l := s.laneOf(name); {
		case slices.ContainsFunc(t.Lanes, func(drawn lane) bool { return drawn.Component == name }):
		case room > 0 && !l.election.Idle(): // a mutex changes hands all day
			l.record = s.history(name, time.Time{})
			t.Lanes, room = append(t.Lanes, l), room-1
		default:
			others = append(others, changedLock{name, handovers[name]})
		}
	}
	return others
}

// onlyOnRecord names the components with a past and no present: their locks are gone, or cannot be read.
func (s *snapshot) onlyOnRecord() []string {
	names := map[string]bool{}
	add := func(name string) {
		if _, present := s.elections[name]; !present && name != "" {
			names[name] = true
		}
	}
	for _, h := range s.record.Handovers {
		add(h.Component)
	}
	for _, o := range s.record.Outages {
		add(o.Component)
	}
	return slices.Sorted(maps.Keys(names))
}

// laneOf returns a lane that has yet to be given its record.
func (s *snapshot) laneOf(name string) lane {
	if e, present := s.elections[name]; present {
		return lane{Component: name, election: *e, etcd: e.LockKind == "" && isEtcd(s.Report, name)}
	}
	return lane{Component: name, etcd: component.IsEtcd(name)}
}

// chooseWindow returns the reader's choice, or else the fitting one, and labels the axis with it.
func (t *timeline) chooseWindow(q query, window time.Duration) time.Duration {
	t.Windows = []choice{{"Auto", q.With("window", "") + "#timeline", true}}
	for _, offered := range windows {
		name := nameOf(offered)
		chosen := name == q.Get("window")
		t.Windows = append(t.Windows, choice{name, q.With("window", name) + "#timeline", chosen})
		if chosen {
			window, t.Windows[0].Chosen = offered, false
		}
	}
	t.Window = nameOf(window)
	for left := 4; left > 0; left-- {
		t.Ticks = append(t.Ticks, nameOf(window*time.Duration(left)/4)+" ago")
	}
	return window
}

// fittingWindow shows the events of the last hour, or else the latest one, or else the latest start of a term.
func fittingWindow(now time.Time, lanes []lane, outages []history.Outage) time.Duration {
	var age time.Duration
	for i, e := range eventsOf(lanes, outages, now) {
		if i == 0 || now.Sub(e.Time) < time.Hour {
			age = now.Sub(e.Time)
		}
	}
	var began time.Time
	for _, l := range lanes {
		began = order.Later(began, order.Later(l.election.Acquired, l.record.Since))
	}
	return windowFor(cmp.Or(age, now.Sub(began)))
}

// windowFor returns the shortest window that shows a time of that age with some room before it, or else the longest.
func windowFor(age time.Duration) time.Duration {
	for _, window := range windows {
		if age < window/10*9 {
			return window
		}
	}
	return windows[len(windows)-1]
}

func nameOf(window time.Duration) string { return model.Duration(window).String() }

// Busy reports whether any lane has more changes than can be drawn.
func (t timeline) Busy() bool { return slices.ContainsFunc(t.Lanes, lane.busy) }
