package targets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
)

// nodeSet are the known Nodes, sorted by trust. Any kubelet can annotate its Node and make
// mirror pods, so where some Nodes have a role, only they count as evidence.
type nodeSet struct {
	Trusted, Others []*node // by name
	HasRoles        bool
	byHost          map[string]*node // of the trusted
}

// sortNodes takes the first Node of each name.
func sortNodes(all []*node) nodeSet {
	all = slices.SortedStableFunc(slices.Values(all), func(a, b *node) int { return strings.Compare(a.Name, b.Name) })
	all = slices.CompactFunc(all, func(a, b *node) bool { return a.Name == b.Name })
	nodes, inUse := nodeSet{byHost: map[string]*node{}}, map[string]bool{}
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

func find(nodes []*node, name string) *node {
	if i, ok := slices.BinarySearchFunc(nodes, name, func(n *node, name string) int { return strings.Compare(n.Name, name) }); ok {
		return nodes[i]
	}
	return nil
}

// Named returns the trusted Node of a name, or nil.
func (n nodeSet) Named(name string) *node { return find(n.Trusted, name) }

// AnyNamed returns the Node of a name, trusted or not, or nil.
func (n nodeSet) AnyNamed(name string) *node { return cmp.Or(n.Named(name), find(n.Others, name)) }

// At returns the trusted Node that has an address or name, or nil.
func (n nodeSet) At(host string) *node { return n.byHost[host] }

// Trusts reports whether what a Node's kubelet says counts.
func (n nodeSet) Trusts(name string) bool { return !n.HasRoles || n.Named(name) != nil }

// AnyHas reports whether some Node has the role.
func (n nodeSet) AnyHas(role string) bool {
	return slices.ContainsFunc(n.Trusted, func(node *node) bool { return node.HasRole(role) })
}

// RolesOf returns the roles that make a Node a host of a component.
func (n nodeSet) RolesOf(name string) []string {
	switch {
	case name == component.Etcd && n.AnyHas(roleEtcd):
		return []string{roleEtcd}
	case name == component.APIServer:
		return append([]string{roleAPIServer}, controlPlaneRoles...)
	default:
		return controlPlaneRoles
	}
}
