package targets

import (
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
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
	readers []Reader
}

func snapshotOf(found Result) Snapshot {
	return Snapshot{
		Targets: found.Targets, Notes: found.Notes, Synced: true,
		Distribution: found.Distribution.Name, Managed: found.Distribution.Managed(),
	}
}

// setStatus copies what the cluster now says of pods and Nodes onto a list that is otherwise held back.
func (s *Snapshot) setStatus(found Result) {
	s.Targets = slices.Clone(s.Targets)
	for i := range s.Targets {
		found.SetStatus(&s.Targets[i])
	}
}

// Settled reports whether discovery has synced or been refused, so that waiting would bring nothing.
func (s *Snapshot) Settled() bool { return s.Synced || s.refusal != nil }

// Sources returns the present health of each source that applies.
func (s *Snapshot) Sources() []kube.SourceStatus {
	sources := make([]kube.SourceStatus, len(s.readers))
	for i, reader := range s.readers {
		sources[i] = kube.SourceStatus{Name: reader.Name, Health: reader.Health()}
	}
	return sources
}

// Holder returns the instance that a lock's holder names, if exactly one has that pod name, Node name or host name.
// If none has, the names are compared without their domains, since a kernel's host name often lacks its Node's.
func (s *Snapshot) Holder(name, holder string) (found Target, ok bool) {
	if holder == "" || !component.IsKnown(name) {
		return Target{}, false
	}
	host := netaddr.Canonical(holder)
	var exact, short []*Target
	for i := range s.Targets {
		t := &s.Targets[i]
		if t.Component != name {
			continue
		}
		instance, _ := netaddr.ParseEndpoint(t.Instance)
		hosts := append([]string{t.Node, instance.Host}, t.Hostnames...)
		if t.Pod == holder || slices.Contains(hosts, host) {
			exact = append(exact, t)
		} else if slices.ContainsFunc(hosts, func(own string) bool { return own != "" && netaddr.ShortName(own) == netaddr.ShortName(host) }) {
			short = append(short, t)
		}
	}
	if len(exact) == 0 {
		exact = short
	}
	if len(exact) != 1 {
		return Target{}, false
	}
	return *exact[0], true
}
