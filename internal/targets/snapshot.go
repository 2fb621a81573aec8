package targets

import (
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// Snapshot is the result of discovery at one moment.
type Snapshot struct {
	Targets []Target // of every component, in a stable order
	Notes   []Note

	Synced bool // Targets came from the cluster
	Saved  bool // Targets came from the file of an earlier run

	Distribution string // empty until Synced
	Managed      bool   // a cloud runs the control plane

	refusal error // why there is no list, if pods or Nodes are forbidden
	sources []source
}

// Settled reports whether discovery has synced or been refused, so that waiting would bring nothing.
func (s *Snapshot) Settled() bool { return s.Synced || s.refusal != nil }

// Sources returns the present health of each source that applies.
func (s *Snapshot) Sources() []kube.SourceStatus {
	sources := make([]kube.SourceStatus, len(s.sources))
	for i, source := range s.sources {
		sources[i] = kube.SourceStatus{Name: source.name, Health: source.cache.Health()}
	}
	return sources
}

// Holder returns the instance that a lock's holder names, if exactly one has that pod name, Node name or host name.
func (s *Snapshot) Holder(component, holder string) (found Target, ok bool) {
	if holder == "" || !slices.Contains(components, component) {
		return Target{}, false
	}
	host, matches := canonical(holder), 0
	for _, t := range s.Targets {
		if t.Component == component && (t.Pod == holder || t.Node == host || slices.Contains(t.hostnames, host)) {
			found, matches = t, matches+1
		}
	}
	if matches != 1 {
		return Target{}, false
	}
	return found, true
}
