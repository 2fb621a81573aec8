package history

import (
	"slices"
	"strings"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

const (
	maxHandovers = 10000
	// trimSlack lets one trim serve many handovers.
	trimSlack = 200
	// leftoverAge is when the handovers of a lock that is gone give way to all others.
	leftoverAge = 24 * time.Hour
)

func isCore(name string) bool { return component.IsCore(name) || component.IsEtcd(name) }

// byWorth returns handovers in the order in which they get room: those of the core components and etcd,
// and then the newest of each namespace and of each lock in it, in turns.
func byWorth(oldestFirst []Handover) []Handover {
	var core, others []Handover
	for _, h := range slices.Backward(oldestFirst) {
		if isCore(h.Component) {
			core = append(core, h)
		} else {
			others = append(others, h)
		}
	}
	lock := func(h Handover) order.Claimant { return order.Claimant{Name: h.Component} }
	tenant := func(h Handover) order.Claimant {
		namespace, _, inNamespace := strings.Cut(h.Component, "/")
		return order.Claimant{Name: namespace, Named: !inNamespace}
	}
	return append(order.InTurns(core, lock), order.InTurns(order.InTurns(others, lock), tenant)...)
}

// trimIfOver drops handovers down to maxHandovers, if there are more than limit.
func (s *Store) trimIfOver(limit int) {
	if len(s.handovers.places) <= limit {
		return
	}
	all := byWorth(s.handovers.since("", time.Time{}))
	isLeftover := func(h Handover) bool {
		return s.existing != nil && !s.existing[h.Component] && !isCore(h.Component) && s.coverage.now.Sub(h.Time) > leftoverAge
	}
	slices.SortStableFunc(all, func(a, b Handover) int { return order.TrueFirst(!isLeftover(a), !isLeftover(b)) })
	if len(s.handovers.dropped) == 0 {
		s.logger.Warn("The history is full, so the busiest locks lose their oldest handovers; elections.exclude leaves a lock out", "limit", maxHandovers)
	}
	s.handovers.drop(all[maxHandovers:])
	for _, h := range all[maxHandovers:] {
		s.changed[h.Component] = true
	}
	for name := range s.handovers.dropped {
		if s.existing != nil && !s.existing[name] && s.handovers.lists[name] == nil {
			delete(s.handovers.dropped, name)
		}
	}
}

func (all handovers) drop(unwanted []Handover) {
	affected := map[string]bool{}
	for _, h := range unwanted {
		delete(all.places, h.key())
		delete(all.provisional, h.key())
		all.dropped[h.Component], affected[h.Component] = order.Later(all.dropped[h.Component], h.Time), true
	}
	for name := range affected {
		all.lists[name] = slices.DeleteFunc(all.lists[name], func(h Handover) bool { _, kept := all.places[h.key()]; return !kept })
		if len(all.lists[name]) == 0 {
			delete(all.lists, name)
		}
	}
}
