package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

// recentRenewal is how long a leader's renewal shows that it works, where nothing else does.
const recentRenewal = 15 * time.Second

// peer is an instance on another machine, and whether it can be relied on to stay.
type peer struct {
	name   string
	state  State     // OK if it can, and Failing if it cannot
	fault  string    // a sentence, unless it is OK
	proven time.Time // it has shown since then that it works
}

// peerOf is stricter than the instance's state: one that works now, but is about to be stopped, does not count.
func (v View) peerOf(i Instance) peer {
	p := peer{name: cmp.Or(i.Node, i.Instance), state: i.State, proven: v.Now}
	e := v.election(i.Component)
	renews := e.State == election.Live && e.Lock != nil && e.Holder.Instance == i.Instance && v.Now.Sub(e.Lock.Renewed).Abs() < recentRenewal
	_, budgeted := v.budgeted[i.Node]
	switch {
	case i.NodeStatus.ShuttingDown:
		p.state, p.fault = Failing, p.name+" is shutting down."
	case i.State == Failing:
		p.fault = p.name + " is failing: " + i.Why + "."
	case i.NodeStatus.InMaintenance(v.Now) && !budgeted:
		p.state, p.fault = Failing, p.name+" is cordoned, so it may be about to stop."
	case i.State == Unchecked && renews:
		p.state, p.proven = OK, e.Lock.Renewed
	case i.State == Unchecked:
		p.fault = p.name + " is not checked: " + i.Why + "."
	case i.Reason == CheckPasses:
		p.proven = i.Passed
	}
	if heartbeat, has := v.Heartbeats[i.Node]; has {
		p.proven = order.Earlier(p.proven, heartbeat.Earliest)
	}
	return p
}

type peers []peer

func (all peers) that(state State) peers {
	return slices.DeleteFunc(slices.Clone(all), func(p peer) bool { return p.state != state })
}

func (all peers) names() string {
	var names []string
	for _, p := range all {
		names = append(names, p.name)
	}
	return strings.Join(names, ", ")
}

// faults returns a sentence for each that has one, each after a space.
func (all peers) faults() string {
	var faults strings.Builder
	for _, p := range all {
		if p.fault != "" {
			faults.WriteString(" " + p.fault)
		}
	}
	return faults.String()
}

// proven returns the latest time since which so many of them have shown that they work.
func (all peers) proven(needed int) time.Time {
	newestFirst := slices.SortedFunc(slices.Values(all), func(a, b peer) int { return b.proven.Compare(a.proven) })
	return newestFirst[needed-1].proven
}
