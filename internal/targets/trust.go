package targets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
)

// Nodes are the known Nodes, sorted by trust. Any kubelet can annotate its Node and make
// mirror pods, so where some Nodes have a role, only they count as evidence.
type Nodes struct {
	Trusted, Others []*Node // by name
	HasRoles        bool
	byHost          map[string]*Node // of the trusted
}

// SortNodes takes the first Node of each name.
func SortNodes(all []*Node) Nodes {
	all = slices.SortedStableFunc(slices.Values(all), func(a, b *Node) int { return strings.Compare(a.Name, b.Name) })
	all = slices.CompactFunc(all, func(a, b *Node) bool { return a.Name == b.Name })
	nodes, inUse := Nodes{byHost: map[string]*Node{}}, map[string]bool{}
	for _, n := range all {
		if len(n.Roles) > 0 {
			nodes.HasRoles = true
			for _, alias := range n.RoleAliases {
				inUse[alias] = true
			}
		}
	}
	// A kubelet may set labels under node.kubernetes.io, so one counts only where a Node with a role has it too.
	believed := func(alias string) bool { return inUse[alias] || !strings.HasPrefix(alias, "node.kubernetes.io/") }
	for _, n := range all {
		if nodes.HasRoles && len(n.Roles) == 0 && !slices.ContainsFunc(n.RoleAliases, believed) {
			nodes.Others = append(nodes.Others, n)
			continue
		}
		nodes.Trusted = append(nodes.Trusted, n)
		for _, host := range n.Hosts() {
			if nodes.byHost[host] == nil && n.Owns(host) {
				nodes.byHost[host] = n
			}
		}
	}
	return nodes
}

func find(nodes []*Node, name string) *Node {
	if i, ok := slices.BinarySearchFunc(nodes, name, func(n *Node, name string) int { return strings.Compare(n.Name, name) }); ok {
		return nodes[i]
	}
	return nil
}

// Named returns the trusted Node of a name, or nil.
func (n Nodes) Named(name string) *Node { return find(n.Trusted, name) }

// AnyNamed returns the Node of a name, trusted or not, or nil.
func (n Nodes) AnyNamed(name string) *Node { return cmp.Or(n.Named(name), find(n.Others, name)) }

// At returns the trusted Node that has an address or name, or nil.
func (n Nodes) At(host string) *Node { return n.byHost[host] }

// Trusts reports whether what a Node's kubelet says counts.
func (n Nodes) Trusts(name string) bool { return !n.HasRoles || n.Named(name) != nil }

// AnyHas reports whether some Node has the role.
func (n Nodes) AnyHas(role string) bool {
	return slices.ContainsFunc(n.Trusted, func(node *Node) bool { return node.HasRole(role) })
}

// RolesOf returns the roles that make a Node a host of a component.
func (n Nodes) RolesOf(name string) []string {
	switch {
	case name == component.Etcd && n.AnyHas(RoleEtcd):
		return []string{RoleEtcd}
	case name == component.APIServer:
		return append([]string{RoleAPIServer}, ControlPlaneRoles...)
	default:
		return ControlPlaneRoles
	}
}
