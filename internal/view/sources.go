package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/nodes"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

// SourceState is whether what a source has read may be relied on.
type SourceState int

// The states. Of several readers of one name, the highest counts.
const (
	Current SourceState = iota
	// Stale has not answered lately, or not at all.
	Stale
	// Refused has never been read, because RBAC forbids it.
	Refused
)

// vital are the sources without which the control plane cannot be judged. Heartbeats are too, where RBAC lets them be read.
var vital = []string{election.LeasesSource, targets.PodsSource, targets.NodesSource}

// Source is the state of all the readers of one name.
type Source struct {
	Name        string
	State       SourceState
	LastSuccess time.Time // zero if never
	Errs        []error
}

// Up reports whether the source is current.
func (s Source) Up() bool { return s.State == Current }

// Vital reports whether the verdicts on the control plane rest on the source.
func (s Source) Vital() bool {
	return slices.Contains(vital, s.Name) || (s.Name == nodes.HeartbeatsSource && s.State != Refused)
}

// Sources are sorted by name.
type Sources []Source

func sourcesOf(now time.Time, readers []kube.Source) (sources Sources) {
	slices.SortFunc(readers, func(a, b kube.Source) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), a.LastCheck.Compare(b.LastCheck))
	})
	for _, reader := range readers {
		if len(sources) == 0 || sources[len(sources)-1].Name != reader.Name {
			sources = append(sources, Source{Name: reader.Name, LastSuccess: reader.LastCheck})
		}
		source := &sources[len(sources)-1]
		source.State = max(source.State, sourceStateOf(now, reader.Freshness))
		if reader.Err != nil {
			source.Errs = append(source.Errs, reader.Err)
		}
	}
	return sources
}

func sourceStateOf(now time.Time, f kube.Freshness) SourceState {
	switch {
	case f.Current(now):
		return Current
	case !f.Synced() && kube.IsRefusal(f.Err):
		return Refused
	default:
		return Stale
	}
}

// Named returns a source. One that has not been started is stale.
func (s Sources) Named(name string) Source {
	if i := slices.IndexFunc(s, func(source Source) bool { return source.Name == name }); i >= 0 {
		return s[i]
	}
	return Source{Name: name, State: Stale}
}

// Blind names a vital source that is not current, or returns "".
func (s Sources) Blind() string {
	for _, name := range vital {
		if !s.Named(name).Up() {
			return name
		}
	}
	if slices.ContainsFunc(s, func(source Source) bool { return source.Vital() && !source.Up() }) {
		return nodes.HeartbeatsSource
	}
	return ""
}

// APIFails reports whether the core locks cannot be read, for any reason but a missing right.
func (s Sources) APIFails() bool {
	leases := s.Named(election.LeasesSource)
	return !leases.Up() && !slices.ContainsFunc(leases.Errs, kube.IsRefusal)
}
