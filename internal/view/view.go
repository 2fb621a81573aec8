// Package view joins elections and targets, which know nothing of each other, into one picture.
package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/autoscaler"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

// View is all that the exporter knows at one instant. Nothing in it changes.
type View struct {
	Now        time.Time
	Elections  election.Snapshot
	Discovery  *targets.Snapshot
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
func Merge(now time.Time, readers []kube.SourceStatus) (sources []Source) {
	slices.SortFunc(readers, func(a, b kube.SourceStatus) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), a.LastCheck.Compare(b.LastCheck))
	})
	for _, reader := range readers {
		if len(sources) == 0 || sources[len(sources)-1].Name != reader.Name {
			sources = append(sources, Source{Name: reader.Name, Up: true, LastSuccess: reader.LastCheck})
		}
		source := &sources[len(sources)-1]
		source.Up = source.Up && reader.Up(now)
		if reader.Err != nil {
			source.Errs = append(source.Errs, reader.Err)
		}
	}
	return sources
}

// Participations tells the elections what each component's instances show.
func Participations(found *targets.Snapshot) func(component string) election.Participation {
	participations := map[string]election.Participation{}
	for _, t := range found.Targets {
		participation := election.MayElect
		if t.Elects() {
			participation = election.Elects
		} else if t.Unelected() {
			participation = election.AllUnelected
		}
		participations[t.Component] = max(participations[t.Component], participation)
	}
	return func(component string) election.Participation {
		if !found.Settled() && election.IsCore(component) {
			return election.NotYetKnown
		}
		return participations[component]
	}
}

// Unelected returns the instances that act without an election.
func (v View) Unelected() (instances []targets.Target) {
	for _, t := range v.Discovery.Targets {
		if t.Unelected() && t.Problem != "missing" {
			instances = append(instances, t)
		}
	}
	return instances
}
