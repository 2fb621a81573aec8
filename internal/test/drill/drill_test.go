package drill

import (
	"fmt"
	"os"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const (
	// showsWithin is how soon the exporter promises to see a failed check, or its end.
	showsWithin = 20 * time.Second
	// beatsWithin is the same for heartbeats.
	beatsWithin = 25 * time.Second
	// writesWithin is how soon a write must succeed after a yes.
	writesWithin = 15 * time.Second
)

// fewSeeds run in `make test`: a hung disk and a cordon that must each give a no, and five nodes that keep a margin with one killed.
var fewSeeds = []uint64{16, 26, 89}

func TestDrill(t *testing.T) {
	t.Parallel()
	lab.SkipIfShort(t, "it runs control planes")
	bySize := map[int][]state{}
	for _, seed := range seeds(t) {
		s := stateOf(seed)
		bySize[s.nodes] = append(bySize[s.nodes], s)
	}
	totals := newTally()
	var running sync.WaitGroup
	for nodes, states := range bySize {
		queue := make(chan state, len(states))
		for _, s := range states {
			queue <- s
		}
		close(queue)
		clusters := 1
		if nodes == 3 && len(states) > 4 { // Two states in three have that size.
			clusters = 2
		}
		for range clusters {
			running.Go(func() {
				// A cluster that cannot be mended ends its subtest, and a new one takes the states that are left.
				for range states {
					if len(queue) > 0 {
						t.Run(fmt.Sprint(nodes, " nodes"), func(t *testing.T) { drill(t, nodes, queue, totals) })
					}
				}
			})
		}
	}
	running.Wait()
	t.Log(totals)
	if totals.wrong() {
		t.Fail()
	}
}

// seeds are those that `make drill` asks for, or else a few.
func seeds(t *testing.T) (list []uint64) {
	if os.Getenv("DRILL_STATES") == "" {
		return fewSeeds
	}
	count, err := strconv.ParseUint(os.Getenv("DRILL_STATES"), 10, 16)
	lab.Must(t, err)
	first, err := strconv.ParseUint(os.Getenv("DRILL_SEED"), 10, 63)
	lab.Must(t, err)
	for i := range count {
		list = append(list, first+i)
	}
	return list
}

func drill(t *testing.T, nodes int, queue <-chan state, totals *tally) {
	c := startCluster(t, layout{nodes: nodes})
	if err := c.seenSound(lab.Timeout); err != nil {
		t.Errorf("a new cluster: %v", err)
	}
	for s := range queue {
		t.Logf("staging %s", s)
		r := c.stage(s)
		o := c.prove(s)
		c.mend(r)
		if err := c.seenSound(beatsWithin); err != nil {
			o.findings.add(wrongStatus, "once it was mended: %v", err)
		}
		totals.add(o)
		t.Log(o)
	}
}

// prove asks about a staged state, stops the node whatever the answer, and tries to write.
func (c *cluster) prove(s state) outcome {
	o := outcome{state: s}
	// The wait is fixed: one that ended at the expected answer would miss a wrong one that follows.
	wait := showsWithin
	if s.healthy() {
		wait = 3 * time.Second // Only a watch has to deliver a cordon.
	}
	for ; ; o.repeats++ {
		time.Sleep(wait)
		asked := time.Now()
		o.answer = canStop(c.t, c.exporter, nameOf(s.target))
		o.answerTook = time.Since(asked)
		o.reading = read(c.t, c.exporter)
		o.findings = judge(s, o.answer, o.reading)
		// A yes that is not due never gets a second chance.
		undue := o.answer.byExit() == yes && !s.margin(s.target)
		if len(o.findings) == 0 || undue || o.repeats == 2 || !c.troubledSince(s, asked.Add(-showsWithin/2)) {
			break
		}
		wait = showsWithin
	}

	saidYes, limit := o.answer.byExit() == yes, writesWithin
	if !saidYes && !s.survives(s.target) {
		limit = 4 * time.Second // Only the staging is in question.
	}
	c.nodes[s.target].kill()
	o.writeTook, o.wrote = c.writes(s, limit)
	switch {
	case saidYes && !o.wrote:
		o.findings.add(wrongYes, "no write succeeded within %s", limit)
	case o.wrote != s.survives(s.target):
		c.t.Errorf("the drill is at fault in %s: writes should go on: %t; they did: %t", s, s.survives(s.target), o.wrote)
	case saidYes && !s.margin(s.target):
		o.findings.add(forbiddenYes, "writes went on, but the rules give no margin")
	}
	return o
}

// seenSound waits until the exporter shows a cluster with no fault, so that no state inherits from the last.
func (c *cluster) seenSound(limit time.Duration) error {
	sound, began := state{nodes: len(c.nodes)}, time.Now()
	for ; ; time.Sleep(time.Second) {
		r := read(c.t, c.exporter)
		tolerated := r.gauge("etcd_failures_tolerated")
		if r.Health == "healthy" && spell(tolerated) == spell(new(sound.tolerated())) {
			return nil
		}
		if waited := time.Since(began); waited > 3*limit || waited > limit && !c.troubledSince(sound, time.Now().Add(-showsWithin)) {
			return fmt.Errorf("after %.0f s health is %s and etcd_failures_tolerated %s, with the problems %v", waited.Seconds(), r.Health, spell(tolerated), r.Problems)
		}
	}
}
