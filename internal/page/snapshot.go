package page

import (
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// snapshot is what all readers of the page have in common.
type snapshot struct {
	status.Report
	discovery *targets.Snapshot
	advice    []status.Advice
	elections map[string]*status.Election
	// doubted has the sources that are up, but that no verdict trusts while the API server fails.
	doubted map[string]bool
	// record is that of all components. A lane asks history for its own, whose start may differ.
	record  history.Record
	history func(component string, since time.Time) history.Record
}

func newSnapshot(v view.View, recordOf func(component string, since time.Time) history.Record) *snapshot {
	s := &snapshot{
		Report: status.NewReport(v, status.Location{}), discovery: v.Discovery, record: recordOf("", time.Time{}), history: recordOf,
		elections: map[string]*status.Election{}, doubted: map[string]bool{},
	}
	s.advice = status.AdviceOf(s.Problems)
	for i := range s.Elections {
		s.elections[s.Elections[i].Component] = &s.Elections[i]
	}
	for _, source := range v.Sources {
		s.doubted[source.Name] = v.Sources.APIFails() && source.Vital() && source.Up()
	}
	return s
}
