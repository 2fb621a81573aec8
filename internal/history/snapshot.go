package history

import (
	"maps"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// recentHandovers is how many final handovers of a component a snapshot has. Since returns the rest.
const recentHandovers = 10

// Snapshot is the latest of each component's history. It never changes.
type Snapshot struct {
	Recent map[string]Recent // by component
	// Loaded says that the file has been read or has failed to be, or that there is none.
	Loaded  bool
	Sources []kube.Source
}

// Recent is the latest of one component's history.
type Recent struct {
	Handovers []Handover      // newest first
	Causes    map[Cause]int64 // the final handovers since the start
	Term      Term            // the last that it was seen in
}

// Snapshot returns what is known now.
func (s *Store) Snapshot() Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.changed) > 0 {
		s.recent = maps.Clone(s.recent)
		for name := range s.changed {
			s.updateRecent(name)
		}
		clear(s.changed)
	}
	snapshot := Snapshot{Recent: s.recent, Loaded: s.loaded}
	if s.path != "" {
		snapshot.Sources = []kube.Source{{Name: "history-file", Freshness: s.saver.Freshness()}}
	}
	return snapshot
}

func (s *Store) updateRecent(name string) {
	recent := Recent{Term: s.terms[name]}
	final := 0
	for _, h := range slices.Backward(s.handovers[name]) {
		// Provisional ones must not hide the final ones behind them.
		if final == recentHandovers || len(recent.Handovers) == 2*recentHandovers {
			break
		}
		recent.Handovers = append(recent.Handovers, h)
		if h.Final {
			final++
		}
	}
	if c := s.counts[name]; c != nil {
		recent.Causes = maps.Clone(c.byCause)
	}
	if recent.Handovers == nil && recent.Causes == nil && recent.Term.Component == "" {
		delete(s.recent, name)
	} else {
		s.recent[name] = recent
	}
}
