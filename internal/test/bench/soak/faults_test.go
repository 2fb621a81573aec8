package soak

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"syscall"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// slot is the time that each lane gives to one fault. Five lanes make 200 faults in 20 minutes.
const slot = 30 * time.Second

type fault struct {
	name   string
	inject func() (heal func())
}

// lanes returns the faults by victim. Those of one lane take turns; those of different lanes overlap.
func (c *cluster) lanes() [][]fault {
	servers := slices.Concat(
		c.processFaults("etcd cp1", these(c.etcd[:1])),
		c.processFaults("etcd cp2 and cp3", these(c.etcd[1:])),
		c.processFaults("API server cp1", these(c.apis[:1])),
		c.processFaults("API server cp2", these(c.apis[1:])),
		c.processFaults("both API servers", these(c.apis)),
	)
	lanes := [][]fault{servers}
	for _, component := range components {
		lanes = append(lanes, slices.Concat(
			c.processFaults("the leading "+component, func() []*lab.Component { return c.leader(component) }),
			c.processFaults("every "+component, these(c.candidates[component])),
		))
	}
	steady, restarted := c.replicas[0], c.replicas[1]
	return append(lanes, steady.disruptions(), slices.Concat(restarted.disruptions(), restarted.restarts()))
}

func these(victims []*lab.Component) func() []*lab.Component {
	return func() []*lab.Component { return victims }
}

func (c *cluster) processFaults(who string, choose func() []*lab.Component) []fault {
	send := func(signal syscall.Signal) func() func() {
		return func() func() {
			victims := choose()
			for _, p := range victims {
				c.held[p.Process] = true
				p.Signal(signal)
			}
			return func() {
				for _, p := range victims {
					if signal == syscall.SIGSTOP {
						p.Resume()
					} else {
						p.Kill() // its grace period is over
					}
					delete(c.held, p.Process)
				}
			}
		}
	}
	return []fault{{"kill " + who, send(syscall.SIGKILL)}, {"stop " + who, send(syscall.SIGTERM)}, {"pause " + who, send(syscall.SIGSTOP)}}
}

// event is the start or the end of a fault.
type event struct {
	at    time.Duration
	lane  int
	fault *fault // nil at the end
	lasts time.Duration
}

// plan depends on the seed alone. Each lane deals its faults like cards, so that all of them come up.
func plan(lanes [][]fault, seed uint64, length time.Duration) []event {
	var events []event
	for lane, faults := range lanes {
		random := rand.New(rand.NewPCG(seed, uint64(lane)))
		var deck []int
		for start := time.Duration(0); start < length; start += slot {
			if len(deck) == 0 {
				deck = random.Perm(len(faults))
			}
			// From a blip to over twice a lease duration.
			lasts := time.Second + time.Duration(random.Int64N(int64(25*time.Second)))
			at := start + time.Duration(random.Int64N(int64(slot-lasts)))
			events = append(events, event{at, lane, &faults[deck[0]], lasts}, event{at: at + lasts, lane: lane})
			deck = deck[1:]
		}
	}
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(a.at, b.at) })
	return events
}

// storm plays the events and returns the number of faults. A busy machine delays them, but drops none.
func (c *cluster) storm(events []event) (faults int) {
	began, heals := time.Now(), map[int]func(){}
	for _, e := range events {
		for time.Since(began) < e.at {
			c.revive()
			time.Sleep(min(e.at-time.Since(began), time.Second))
		}
		if e.fault == nil {
			heals[e.lane]()
			continue
		}
		fmt.Printf("%s %s for %.0f s\n", clock(time.Now()), e.fault.name, e.lasts.Seconds())
		heals[e.lane] = e.fault.inject()
		faults++
	}
	return faults
}

func clock(t time.Time) string { return t.UTC().Format("15:04:05.000") }
