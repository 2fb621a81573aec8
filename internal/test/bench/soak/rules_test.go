package soak

import (
	"errors"
	"slices"
	"testing"
	"time"
)

func second(n int) time.Time { return time.Unix(int64(n), 0) }

// story has a lead until 20 s, no leader from 30 s, and b from 70 s until 120 s.
func story() (h history, looks []look) {
	for s := range 120 {
		c := claim{verdict: led, identity: "a"}
		if s >= 70 {
			c = claim{verdict: led, identity: "b", handovers: 1}
		} else if s > 30 {
			c.verdict = vacant
		}
		if s <= 20 || s >= 70 {
			h = h.add(write{identity: c.identity, duration: leaseDuration, earliest: second(s), latest: second(s)})
		}
		looks = append(looks, look{
			launched: second(0), start: second(s), end: second(s), seeing: true,
			claims: map[string]claim{scheduler: c}, targets: []string{"one", "two"}, goroutines: 50, memory: 30e6,
		})
	}
	return h, looks
}

func TestEachRuleCatchesItsOwnFault(t *testing.T) {
	says := func(c claim) func(*look) { return func(l *look) { l.claims[scheduler] = c } }
	for name, test := range map[string]struct {
		from, until int
		spoil       func(*look)
		broken      string
	}{
		"the truth":               {},
		"a leader a little late":  {31, 50, says(claim{led, "a", 0}), ""},
		"a handover while blind":  {60, 100, func(l *look) { l.seeing, l.claims[scheduler] = false, claim{} }, ""},
		"a restart":               {90, 120, func(l *look) { l.launched, l.claims[scheduler] = second(90), claim{led, "b", 0} }, ""},
		"an early expiry":         {29, 30, says(claim{vacant, "a", 0}), `no false "no leader"`},
		"a dead leader":           {31, 52, says(claim{led, "a", 0}), "no stale leader"},
		"a verdict while blind":   {5, 6, func(l *look) { l.seeing = false }, "no verdict while blind"},
		"silence":                 {100, 101, says(claim{withheld, "b", 1}), "no steady leader withheld"},
		"a missed handover":       {70, 120, says(claim{led, "b", 0}), "no handover missed or counted twice"},
		"a handover seen twice":   {90, 120, says(claim{led, "b", 2}), "no handover missed or counted twice"},
		"a short list":            {5, 6, func(l *look) { l.targets = l.targets[:1] }, "no short or empty target list"},
		"a 503 after a list":      {5, 6, func(l *look) { l.targets = nil }, "no short or empty target list"},
		"a failed liveness check": {5, 6, func(l *look) { l.err = errors.New("refused") }, "no failed liveness check or request"},
		"leaked goroutines":       {80, 120, func(l *look) { l.goroutines += 10 }, "level goroutines"},
		"leaked memory":           {80, 120, func(l *look) { l.memory += 5e6 }, "level resident memory (MB)"},
	} {
		t.Run(name, func(t *testing.T) {
			h, looks := story()
			for i := test.from; i < test.until; i++ {
				test.spoil(&looks[i])
			}
			j := judge(map[string]history{scheduler: h}, []string{"one", "two"}, looks)
			j.level(looks)
			for _, r := range j.rules {
				if (len(r.breaches) > 0) != (r.name == test.broken) {
					t.Errorf("%s has the breaches %q", r.name, r.breaches)
				}
			}
			if test.broken != "" && !slices.ContainsFunc(j.rules, func(r *rule) bool { return r.name == test.broken }) {
				t.Errorf("there is no rule %q", test.broken)
			}
		})
	}
}
