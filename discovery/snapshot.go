package discovery

import "github.com/control-plane-exporter/control-plane-exporter/internal/targets"

// Snapshot is the result of discovery at one moment.
type Snapshot struct {
	Targets []Target // of every component, in a stable order
	Notes   []Note

	Synced bool // Targets came from the cluster
	Saved  bool // Targets came from the file of an earlier run

	Distribution string // empty until Synced
	Managed      bool   // a cloud runs the control plane

	inner targets.Snapshot
}

// Note explains something about the whole cluster.
type Note struct{ Cause, Fix string }

func snapshotOf(inner *targets.Snapshot) *Snapshot {
	s := &Snapshot{Synced: inner.Synced, Saved: inner.Saved, Distribution: inner.Distribution, Managed: inner.Managed, inner: *inner}
	for _, t := range inner.Targets {
		s.Targets = append(s.Targets, targetOf(t))
	}
	for _, note := range inner.Notes {
		s.Notes = append(s.Notes, Note{note.Cause, note.Fix})
	}
	return s
}

// Settled reports whether discovery has synced or been refused, so that waiting would bring nothing.
func (s *Snapshot) Settled() bool { return s.Synced || s.inner.Settled() }

// Holder returns the instance that a lock's holder names, if exactly one has that pod name, Node name or host name.
func (s *Snapshot) Holder(component, holder string) (found Target, ok bool) {
	var candidates targets.Snapshot
	for _, t := range s.Targets {
		if t.Component == component {
			candidates.Targets = append(candidates.Targets, t.inner())
		}
	}
	t, ok := candidates.Holder(component, holder)
	return targetOf(t), ok
}
