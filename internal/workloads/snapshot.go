package workloads

import "github.com/control-plane-exporter/control-plane-exporter/internal/kube"

// State is how far the pods behind a holder are known.
type State int

// The states. Of several sources the lowest counts.
const (
	// Unavailable means that they are not read, for lack of rights or past a limit.
	Unavailable State = iota
	// Pending means that they are still being read, or that reading fails for now.
	Pending
	Read
)

func stateOf(freshness kube.Freshness) State {
	if kube.IsRefusal(freshness.Err) {
		return Unavailable
	}
	if !freshness.Synced() {
		return Pending
	}
	return Read
}

// Match is the pods behind one holder.
type Match struct {
	State      State
	Pod        *Pod      // nil if the holder is no pod, or its pod is gone
	Node       string    // its pod's, or the one that a holder on the host's network is named after
	Workload   *Workload // nil if none is known
	Candidates []Pod     // by name, the holder's included

	limited bool // the standbys are left out
}

func (m Match) withoutStandbys() Match {
	m.Candidates, m.limited = nil, true
	if m.Pod != nil {
		m.Candidates = []Pod{*m.Pod}
	}
	return m
}

// Snapshot is the pods behind every lock at one moment. It never changes.
type Snapshot struct {
	// OverLimit counts the locks whose pod or standbys a limit leaves out.
	OverLimit int

	matches map[Holder]Match
	// standbys has the match that each candidate would have as a holder.
	standbys  map[Holder]Match
	caches    map[freshnessReporter]bool
	lookupErr error
	unread    bool
}

// Unread is the snapshot of one who reads no pods.
var Unread = &Snapshot{unread: true}

type freshnessReporter interface{ Freshness() kube.Freshness }

func (s *Snapshot) add(holder Holder, m Match) {
	s.matches[holder] = m
	for i, pod := range m.Candidates {
		m.Pod, m.Node = &m.Candidates[i], pod.Node
		s.standbys[Holder{holder.Namespace, pod.Name}] = m
	}
}

// Match returns the pods behind a holder. It also knows a standby that has taken over since the snapshot.
func (s *Snapshot) Match(holder Holder) Match {
	if m, ok := s.matches[holder]; ok {
		return m
	}
	if s.unread || s.OverLimit > 0 { // thousands of locks may be past the limit, so this must be cheap
		return Match{State: Unavailable}
	}
	if m := s.standby(holder); m.Pod != nil {
		return m
	}
	return Match{State: stateOf(kube.Freshness{Err: s.lookupErr})}
}

// standby returns the zero Match unless the holder is a known candidate.
func (s *Snapshot) standby(holder Holder) Match {
	for _, name := range podNames(holder.Name) {
		if m, ok := s.standbys[Holder{holder.Namespace, name}]; ok {
			return m
		}
	}
	return Match{}
}

// Settled reports whether every holder has been looked up, or has failed to be.
func (s *Snapshot) Settled() bool {
	for _, m := range s.matches {
		if m.State == Pending && s.lookupErr == nil {
			return false
		}
	}
	return true
}

// Refused returns the API server's refusal to show pods or workloads, or nil.
func (s *Snapshot) Refused() error {
	if kube.IsRefusal(s.lookupErr) {
		return s.lookupErr
	}
	for cache := range s.caches {
		if err := cache.Freshness().Err; kube.IsRefusal(err) {
			return err
		}
	}
	return nil
}

// Sources returns the freshness of the watches and lookups. A refusal is no fault, and nor is a watch that has only just begun.
func (s *Snapshot) Sources() (sources []kube.Source) {
	add := func(freshness kube.Freshness) {
		if stateOf(freshness) != Unavailable && (freshness.Synced() || freshness.Err != nil) {
			sources = append(sources, kube.Source{Name: "workloads", Freshness: freshness})
		}
	}
	add(kube.Freshness{Err: s.lookupErr})
	for cache := range s.caches {
		add(cache.Freshness())
	}
	return sources
}
