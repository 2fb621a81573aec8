package monitor

import (
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

// participations tells the elections what each component's instances show.
func participations(found *targets.Snapshot) func(component string) election.Participation {
	highest := map[string]election.Participation{}
	for _, t := range found.Targets {
		participation := election.MayElect
		if t.Elects() {
			participation = election.Elects
		} else if t.Unelected() {
			participation = election.AllUnelected
		}
		highest[t.Component] = max(highest[t.Component], participation)
	}
	return func(name string) election.Participation {
		if !found.Settled() && component.IsCore(name) {
			return election.NotYetKnown
		}
		return highest[name]
	}
}
