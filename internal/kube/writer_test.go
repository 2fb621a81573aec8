package kube

import (
	"testing"
	"time"
)

func TestWriter(t *testing.T) {
	start := time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
	at := func(second int) time.Time { return start.Add(time.Duration(second) * time.Second) }
	type renewal struct {
		arrives, stamp int
		listed         bool
	}
	steady := []renewal{{0, 0, true}, {10, 10, false}, {20, 20, false}}
	for name, c := range map[string]struct {
		then  []renewal
		pause time.Duration
		seen  bool
	}{
		"on time":                {[]renewal{{30, 30, false}, {40, 40, false}, {50, 50, false}}, 0, true},
		"a pause":                {[]renewal{{50, 50, false}}, 30 * time.Second, true},
		"a pause that lasts":     {nil, 35 * time.Second, true},
		"a stream that was late": {[]renewal{{50, 30, false}, {50, 40, false}, {50, 50, false}}, 0, true},
		"a list":                 {[]renewal{{50, 50, true}}, 0, false},
		"its clock is set ahead": {[]renewal{{30, 90, false}, {40, 100, false}, {50, 110, false}}, 0, true},
		"its clock is set back":  {[]renewal{{30, -30, false}, {40, -20, false}, {50, -10, false}}, 0, true},
	} {
		for _, skew := range []int{0, -20, 64} {
			var w Writer
			for _, r := range append(steady[:len(steady):len(steady)], c.then...) {
				w.Note(at(r.arrives), at(r.stamp+skew), 40*time.Second, r.listed)
			}
			w.Checked = at(55)
			span := Span{at(25), at(45)}
			if pause := w.PauseDuring(span).Length(); pause != c.pause || w.SeenThroughout(span) != c.seen {
				t.Errorf("%s, with a clock off by %d s: got a pause of %s, and %+v", name, skew, pause, w)
			}
		}
	}
}
