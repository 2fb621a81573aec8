package soak

import (
	"fmt"
	"math"
	"slices"
	"time"
)

const (
	// lag is how far a replica may trail etcd while it says that it can see.
	lag = 10 * time.Second
	// leaseDuration is that of the lab's candidates.
	leaseDuration = 10 * time.Second
	// growth is how much goroutines and memory may rise from the second quarter of the storm to the last.
	growth = 1.1
)

// rule is one requirement, and how a replica did by it.
type rule struct {
	name     string
	checks   int
	breaches []string
	note     string
}

func (r *rule) check(holds bool, l look, format string, args ...any) {
	if r.checks++; !holds {
		r.breaches = append(r.breaches, clock(l.start)+" "+fmt.Sprintf(format, args...))
	}
}

type judgement struct {
	rules           []*rule
	scrapes, seeing int
}

func (j *judgement) rule(name string) *rule {
	j.rules = append(j.rules, &rule{name: name})
	return j.rules[len(j.rules)-1]
}

// judge compares one replica's answers with the truth.
func judge(histories map[string]history, targets []string, looks []look) *judgement {
	j := &judgement{}
	alive := j.rule("no failed liveness check or request")
	var answered []look
	for _, l := range looks {
		if alive.check(l.err == nil, l, "%v", l.err); l.err == nil {
			answered = append(answered, l)
			j.scrapes++
		}
		if l.seeing {
			j.seeing++
		}
	}
	j.rule(`no false "no leader"`).freshness(histories, answered, vacant, lag)
	j.rule("no stale leader").freshness(histories, answered, led, leaseDuration+lag)
	j.rule("no verdict while blind").blindness(answered)
	j.rule("no steady leader withheld").candour(histories, answered)
	j.rule("no handover missed or counted twice").handovers(histories, answered)
	j.rule("no short or empty target list").lists(targets, answered)
	return j
}

func (r *rule) freshness(histories map[string]history, looks []look, v verdict, bound time.Duration) {
	var worst time.Duration
	for component, h := range histories {
		for _, l := range looks {
			if c := l.claims[component]; c.verdict == v {
				age := h.staleness(c, l)
				r.check(age <= bound, l, "%s is shown as %+v, which has not been true in the last %s", component, c, bound)
				if age <= bound {
					worst = max(worst, age)
				}
			}
		}
	}
	r.note = fmt.Sprintf("outdated by up to %.1f s of the %.0f s allowed", worst.Seconds(), bound.Seconds())
}

func (r *rule) blindness(looks []look) {
	for _, l := range looks {
		for _, component := range components {
			if c := l.claims[component]; !l.seeing {
				r.check(c.verdict == withheld, l, "%s is shown as %+v", component, c)
			}
		}
	}
}

// candour keeps a replica from passing by saying nothing: one that has seen for a while must name a leader who was there all that time.
func (r *rule) candour(histories map[string]history, looks []look) {
	for component, h := range histories {
		var since time.Time
		for i, l := range looks {
			if i == 0 || !l.seeing || !looks[i-1].seeing || l.start.Sub(looks[i-1].start) > lag/2 {
				since = l.end
			}
			if l.start.Sub(since) > lag && h.staleness(claim{verdict: vacant}, l) > lag {
				r.check(l.claims[component].verdict != withheld, l, "%s is shown as %+v", component, l.claims[component])
			}
		}
	}
}

// handovers looks for a base that explains a whole run's counter: the
// handovers that came before the process first saw the lock. Each look narrows it.
func (r *rule) handovers(histories map[string]history, looks []look) {
	counted := 0
	for component, h := range histories {
		var low, high int
		for i, l := range looks {
			count := l.claims[component].handovers
			if i == 0 || l.launched != looks[i-1].launched {
				low, _ = h.handoversAt(l.launched)
				high = math.MaxInt
			} else {
				counted += count - looks[i-1].claims[component].handovers
			}
			fewest, _ := h.handoversAt(l.start.Add(-lag))
			_, most := h.handoversAt(l.end)
			if high = min(high, most-count); l.seeing {
				low = max(low, fewest-count)
			} else if count == 0 {
				high = math.MaxInt // it may have seen nothing yet
			}
			r.check(low <= high, l, "%s has a count of %d, where etcd has %d to %d in all", component, count, fewest, most)
			if low > high { // report each slip once
				low, high = math.MinInt, math.MaxInt
			}
		}
	}
	r.note = fmt.Sprintf("%d counted", counted)
}

// lists allows a 503 only before a run's first list.
func (r *rule) lists(want []string, looks []look) {
	var listed time.Time
	for _, l := range looks {
		if l.targets != nil || l.launched.Equal(listed) {
			listed = l.launched
			r.check(slices.Equal(l.targets, want), l, "the list is %v, want %v", l.targets, want)
		}
	}
}

// level is for a replica that was never restarted. The first quarter is its warm-up.
func (j *judgement) level(looks []look) {
	quarter := len(looks) / 4
	compare := func(name string, of func(look) float64) {
		early, late := median(looks[quarter:2*quarter], of), median(looks[3*quarter:], of)
		r := j.rule("level " + name)
		r.note = fmt.Sprintf("%.1f, then %.1f", early, late)
		r.check(late <= growth*early, looks[3*quarter], "%s", r.note)
	}
	compare("goroutines", func(l look) float64 { return l.goroutines })
	compare("resident memory (MB)", func(l look) float64 { return l.memory / 1e6 })
}

// median leaves out the blind looks, in which watches and their goroutines are down.
func median(looks []look, of func(look) float64) float64 {
	var values []float64
	for _, l := range looks {
		if l.seeing {
			values = append(values, of(l))
		}
	}
	if len(values) == 0 {
		return math.NaN()
	}
	slices.Sort(values)
	return values[len(values)/2]
}
