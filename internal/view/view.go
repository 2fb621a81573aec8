// Package view joins elections and targets, which know nothing of each other, into one picture.
package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/discovery"
	"github.com/control-plane-exporter/control-plane-exporter/internal/autoscaler"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// View is all that the exporter knows at one instant. Nothing in it changes.
type View struct {
	Now        time.Time
	Elections  election.Snapshot
	Discovery  *discovery.Snapshot
	Autoscaler autoscaler.Status
	Sources    []Source // by name
	ConfigErr  error    // why the last reload failed
}

// Source is the health of all the readers of one name. It is as bad as the worst.
type Source struct {
	Name        string
	Up          bool
	LastSuccess time.Time // zero if never
	Errs        []error
}

// Merge combines readers by name.
func Merge(now time.Time, readers []kube.Source) (sources []Source) {
	slices.SortFunc(readers, func(a, b kube.Source) int { return cmp.Or(cmp.Compare(a.Name, b.Name), a.Checked.Compare(b.Checked)) })
	for _, reader := range readers {
		if len(sources) == 0 || sources[len(sources)-1].Name != reader.Name {
			sources = append(sources, Source{Name: reader.Name, Up: true, LastSuccess: reader.Checked})
		}
		source := &sources[len(sources)-1]
		source.Up = source.Up && reader.Up(now)
		if reader.Err != nil {
			source.Errs = append(source.Errs, reader.Err)
		}
	}
	return sources
}

// Contests tells the elections what each component's instances show.
func Contests(found *discovery.Snapshot) func(component string) election.Contest {
	contests := map[string]election.Contest{}
	for _, t := range found.Targets {
		contest := election.MayElect
		if t.Elects() {
			contest = election.Elects
		} else if t.Unelected() {
			contest = election.AllUnelected
		}
		contests[t.Component] = max(contests[t.Component], contest)
	}
	return func(component string) election.Contest {
		if !found.Settled() && election.IsCore(component) {
			return election.NotYetKnown
		}
		return contests[component]
	}
}

// Unelected returns the instances that act without an election.
func (v View) Unelected() (instances []discovery.Target) {
	for _, t := range v.Discovery.Targets {
		if t.Unelected() && t.Problem != "missing" {
			instances = append(instances, t)
		}
	}
	return instances
}
