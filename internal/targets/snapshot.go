package targets

import (
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/readiness"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/source"
)

// Snapshot is the result of discovery at one moment.
type Snapshot struct {
	Targets []Target // of every component, in a stable order
	Nodes   []Node   // those with a control-plane or etcd role, by name
	Notes   []Note

	Synced bool // Targets came from the cluster
	Saved  bool // Targets came from the file of an earlier run

	Distribution string // empty until Synced
	Managed      bool   // a cloud runs the control plane

	refusal error // why there is no list, if pods or Nodes are forbidden
	readers []source.Reader
}

// Node is a Node of the control plane.
type Node struct {
	Name   string
	Status readiness.Node
}

func snapshotOf(found source.Result) Snapshot {
	return Snapshot{
		Targets: found.Targets, Nodes: nodesOf(found), Notes: found.Notes, Synced: true,
		Distribution: found.Distribution.Name, Managed: found.Distribution.Managed(),
	}
}

func nodesOf(found source.Result) (nodes []Node) {
	for _, n := range found.Nodes {
		nodes = append(nodes, Node{n.Name, n.Status})
	}
	return nodes
}

// setStatus copies what the cluster now says of pods and Nodes onto a list that is otherwise held back.
func (s *Snapshot) setStatus(found source.Result) {
	s.Nodes, s.Targets = nodesOf(found), slices.Clone(s.Targets)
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
