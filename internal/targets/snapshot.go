package targets

import (
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

// Snapshot is the result of discovery at one moment.
type Snapshot struct {
	Targets []Target           // of every component, in a stable order
	Nodes   []ControlPlaneNode // by name
	Notes   []Note

	Synced bool // Targets came from the cluster
	Saved  bool // Targets came from the file of an earlier run

	Distribution string // empty until Synced
	Managed      bool   // a cloud runs the control plane

	kubelets bool  // they are listed, or will be
	refusal  error // why there is no list, if pods or Nodes are forbidden
	readers  []reportedReader
}

// ControlPlaneNode is a Node with a control-plane or etcd role.
type ControlPlaneNode struct {
	Name  string
	Hosts []string // its names and addresses
	// OnlyEndpoint says that the cluster's one address for the API is this Node's own.
	OnlyEndpoint bool
}

// standIn takes the saved and the configured targets until there is a list, so that they are asked even after a start in an outage.
func (s *Snapshot) standIn(saved, configured []Target) {
	s.Targets = slices.Concat(saved, configured)
	slices.SortStableFunc(s.Targets, compareTargets)
	s.Targets = slices.CompactFunc(s.Targets, func(a, b Target) bool { return a.Key() == b.Key() })
}

// accept takes a complete list.
func (s *Snapshot) accept(found findings) {
	s.Targets, s.Nodes, s.Notes = found.Targets, found.Nodes, found.Notes
	s.Distribution, s.Managed = found.Distribution.Name, found.Distribution.Managed()
	s.Synced, s.Saved, s.refusal = true, false, nil
}

// setStatus copies what the cluster now says of pods and Nodes onto a list that is otherwise held back.
func (s *Snapshot) setStatus(found findings) {
	s.Targets = slices.Clone(s.Targets)
	for i := range s.Targets {
		found.SetStatus(&s.Targets[i])
	}
}

// Settled reports whether discovery has synced or been refused, so that waiting would bring nothing.
func (s *Snapshot) Settled() bool { return s.Synced || s.refusal != nil }

// Sources returns the present freshness of each source that applies.
func (s *Snapshot) Sources() (sources []kube.Source) {
	for _, r := range s.readers {
		freshness := r.Freshness()
		if unused := r.Name == savedListSource && !freshness.Synced() && freshness.Err == nil; !unused {
			sources = append(sources, kube.Source{Name: r.Name, Freshness: freshness})
		}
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
