package history

import (
	"maps"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

// recentHandovers is how many final handovers of a component a snapshot has. Record returns the rest.
const recentHandovers = 10

// Snapshot is the latest of each component's history. It never changes.
type Snapshot struct {
	Recent map[string]Recent // by component
	Watch
	// Damaged counts the saved lines that could not be read.
	Damaged int
	Sources []kube.Source
}

// Recent is the latest of one component's history.
type Recent struct {
	Handovers []Handover      // newest first
	Causes    map[Cause]int64 // the final handovers since the start
	Term      Term            // the last that it was seen in
	// Restored is the term that an earlier run saved, until that has been compared with the present one.
	Restored Term
}

// Record is the history from a time on, and what it does not cover.
type Record struct {
	// Since is the start of the record. Some older handovers may be known too.
	Since     time.Time
	Handovers []Handover // newest first
	Outages   []Outage   // newest first
}

// Query selects a part of the history. An empty component means all.
type Query struct {
	Component string
	Since     time.Time
}

// Record answers a query. now and seen are as in Inputs, since the last of those may be half a minute old.
func (s *Store) Record(q Query, now time.Time, seen []kube.Span) Record {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trimIfOver(maxHandovers)
	covered := s.coverage.until(order.Later(now, s.coverage.now), seen)
	record := Record{Since: covered.start(), Handovers: s.handovers.since(q.Component, q.Since)}
	slices.Reverse(record.Handovers)
	record.Outages = slices.DeleteFunc(covered.outages(), func(o Outage) bool { return !o.End.IsZero() && o.End.Before(q.Since) })
	for name, until := range s.handovers.dropped {
		if name == q.Component || (q.Component == "" && isCore(name)) { // one busy tenant does not shorten everybody's record
			record.Since = order.Later(record.Since, until)
		}
	}
	return record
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
	snapshot := Snapshot{Recent: s.recent, Watch: Watch{s.coverage.spans[ran], s.coverage.spans[saw]}, Damaged: s.damaged}
	if s.file != nil {
		snapshot.Sources = append(snapshot.Sources, kube.Source{Name: "history-file", Freshness: s.file.saver.Freshness()})
	}
	if s.configMap != nil {
		snapshot.Sources = append(snapshot.Sources, kube.Source{Name: ConfigMapSource, Freshness: s.configMap.freshness})
	}
	return snapshot
}

func (s *Store) updateRecent(name string) {
	recent := Recent{Term: s.terms[name], Restored: s.restored[name]}
	list, final := s.handovers.lists[name], 0
	// One that is dated in the future would pass for the latest.
	for _, h := range slices.Backward(list[:firstAt(list, time.Now().Add(clockSlack))]) {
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
