package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

// Node is a control-plane Node, or a host of the control plane that is no Node. Its JSON keys are a promise.
type Node struct {
	Name string `json:"node"`
	// Registered is false for a host that is no Node.
	Registered bool `json:"registered"`
	// Addresses are its other names and addresses.
	Addresses []string `json:"addresses"`
	// Heartbeat is when its last one came, and BeatingSince since when they have come without a break.
	Heartbeat    time.Time `json:"heartbeat,omitzero"`
	BeatingSince time.Time `json:"beating_since,omitzero"`
	Stop

	onlyEndpoint bool
}

// Runs reports whether an instance, given by its Node and its address, is on this one.
// Discovery ties instances only to Nodes of the control plane, so addresses count too.
func (n Node) Runs(node, instance string) bool {
	if node != "" {
		return n.Registered && node == n.Name
	}
	return n.IsCalled(netaddr.HostOf(instance))
}

// IsCalled reports whether a name or address is this Node's. A host's name may lack its domain.
func (n Node) IsCalled(host string) bool {
	same := func(own string) bool { return netaddr.SameHost(own, host) }
	return same(n.Name) || slices.ContainsFunc(n.Addresses, same)
}

// nodes returns all that hold a part of the control plane, by name.
func (v View) nodes() []Node {
	all := []Node{}
	add := func(n Node) {
		addresses := slices.Compact(slices.Sorted(slices.Values(n.Addresses)))
		n.Addresses = append([]string{}, slices.DeleteFunc(addresses, func(a string) bool { return a == n.Name })...)
		if h := v.Heartbeats[n.Name]; n.Registered && h.Pulse == Beating {
			n.Heartbeat, n.BeatingSince = h.Earliest.UTC(), h.Unbroken.UTC()
		}
		all = append(all, n)
	}
	lacks := func(node, instance string) bool {
		return !slices.ContainsFunc(all, func(n Node) bool { return n.Runs(node, instance) })
	}
	for _, n := range v.Discovery.Nodes {
		add(Node{Name: n.Name, Registered: true, Addresses: n.Hosts, onlyEndpoint: n.OnlyEndpoint})
	}
	for _, t := range v.Instances {
		if t.OfControlPlane() && t.Node != "" && lacks(t.Node, "") {
			add(Node{Name: t.Node, Registered: true, Addresses: t.Hostnames})
		}
	}
	for _, t := range v.Instances {
		if _, isMember := v.MemberOf(t.Target); isMember && lacks(t.Node, t.Instance) {
			add(Node{Name: netaddr.HostOf(t.Instance), Addresses: slices.Concat(t.Hostnames, t.Aliases)})
		}
	}
	// A host that leads is part of the control plane, though nothing else may show that.
	for _, e := range v.Elections {
		leads := component.IsCore(e.Component) && e.State == election.Live && e.Holder.Name != ""
		if leads && e.Holder.Instance == "" && !v.Discovery.Managed && lacks("", e.Holder.Name) {
			add(Node{Name: e.Holder.Name})
		}
	}
	slices.SortFunc(all, func(a, b Node) int { return cmp.Compare(a.Name, b.Name) })
	return all
}
