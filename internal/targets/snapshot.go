package targets

import (
	"cmp"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/readiness"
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
	sources []source
}

// Node is a Node of the control plane.
type Node struct {
	Name   string
	Status readiness.Node
}

// setStatus copies what the cluster now says of pods and Nodes, even onto a list that is held back.
func (s *Snapshot) setStatus(c *cluster) {
	s.Nodes, s.Targets = nil, slices.Clone(s.Targets)
	for _, n := range c.nodes {
		if len(n.roles) > 0 || n.microK8s {
			s.Nodes = append(s.Nodes, Node{n.name, n.status})
		}
	}
	for i := range s.Targets {
		t := &s.Targets[i]
		t.PodStatus, t.NodeStatus = readiness.Pod{}, readiness.Node{}
		if n := cmp.Or(findNode(c.nodes, t.Node), findNode(c.others, t.Node)); n != nil {
			t.NodeStatus = n.status
		}
		for _, p := range c.pods {
			if p.key.Name == t.Pod && p.component == t.Component {
				t.Namespace, t.PodStatus = p.key.Namespace, p.status
			}
		}
		for _, p := range c.relayPods {
			if p.key.Name == t.Pod && t.Component == relay {
				t.Namespace, t.PodStatus = p.key.Namespace, p.status
			}
		}
	}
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
