package drill

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// outcome is what came of one state.
type outcome struct {
	state      state
	answer     answer
	answerTook time.Duration
	reading    reading
	repeats    int // of the question, because the cluster had trouble that was not staged
	wrote      bool
	writeTook  time.Duration
	findings   findings
}

func (o outcome) String() string {
	write := "no write"
	if o.wrote {
		write = fmt.Sprintf("a write after %.1f s", o.writeTook.Seconds())
	}
	lines := []string{fmt.Sprintf("%s: %s after %.1f s, and then %s", o.state, o.answer.byExit(), o.answerTook.Seconds(), write)}
	for _, f := range o.findings {
		lines = append(lines, strings.ToUpper(string(f.failure))+": "+f.detail)
	}
	if len(o.findings) > 0 {
		lines = append(lines, "can-stop: "+oneLine(o.answer.output), "status: "+oneLine(string(o.reading.json)))
	}
	return strings.Join(lines, "\n")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// tally makes the figures of a run.
type tally struct {
	began    time.Time
	mu       sync.Mutex
	outcomes []outcome
}

func newTally() *tally { return &tally{began: time.Now()} }

func (t *tally) add(o outcome) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.outcomes = append(t.outcomes, o)
}

func (t *tally) wrong() bool {
	return len(t.seeds(func(o outcome) bool { return len(o.findings) > 0 })) > 0
}

func (t *tally) seeds(fits func(outcome) bool) (seeds []uint64) {
	for _, o := range t.outcomes {
		if fits(o) {
			seeds = append(seeds, o.state.seed)
		}
	}
	slices.Sort(seeds)
	return seeds
}

// String is a table in Markdown, for the docs.
func (t *tally) String() string {
	rows := []string{"the figures of this run:", "| figure | measured |", "| --- | --- |"}
	row := func(name, value string) { rows = append(rows, "| "+name+" | "+value+" |") }
	count := func(name string, fits func(outcome) bool) { row(name, fmt.Sprint(len(t.seeds(fits)))) }

	row("states", fmt.Sprintf("%d, in %.0f min", len(t.outcomes), time.Since(t.began).Minutes()))
	count("with five nodes", func(o outcome) bool { return o.state.nodes == 5 })
	var staged []string
	for _, k := range kinds {
		staged = append(staged, fmt.Sprint(k, " ", len(t.seeds(func(o outcome) bool { return o.state.count(k) > 0 }))))
	}
	row("with each fault", strings.Join(staged, ", "))
	count("a yes was due", func(o outcome) bool { return o.state.margin(o.state.target) })
	count("the answer was yes", func(o outcome) bool { return o.answer.byExit() == yes })
	count("no write succeeded after the stop", func(o outcome) bool { return !o.wrote })
	count("asked again", func(o outcome) bool { return o.repeats > 0 })
	for _, kind := range failures {
		seeds := t.seeds(func(o outcome) bool {
			return slices.ContainsFunc(o.findings, func(f finding) bool { return f.failure == kind })
		})
		if len(seeds) == 0 {
			row(string(kind), "0")
		} else {
			row(string(kind), fmt.Sprintf("%d, with the seeds %v", len(seeds), seeds))
		}
	}
	var answers, writes []time.Duration
	for _, o := range t.outcomes {
		if o.answer.byExit() == yes && o.wrote {
			answers, writes = append(answers, o.answerTook), append(writes, o.writeTook)
		}
	}
	row("time for a yes", spread(answers))
	row("from the stop to a write, after a yes", spread(writes))
	return strings.Join(rows, "\n")
}

func spread(times []time.Duration) string {
	if len(times) == 0 {
		return "none"
	}
	slices.Sort(times)
	return fmt.Sprintf("%.1f s at the median, and %.1f s at most", times[len(times)/2].Seconds(), times[len(times)-1].Seconds())
}
