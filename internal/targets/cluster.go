package targets

import (
	"slices"
	"strings"

	promconfig "github.com/prometheus/common/config"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
)

// cluster is all the evidence at one moment.
type cluster struct {
	family      string
	config      config.Exporter
	probing     bool
	preferRelay bool
	relayTLS    promconfig.TLSConfig

	nodes     []*node // with a role, or else all that are known; by name
	others    []*node // known, but not to be trusted; by name
	kubelets  bool
	pods      []*pod
	relayPods []relayPod

	kubeadm      *kubeadmConfig
	flagz        *flagz
	etcdMetrics  []endpoint // kubespray's
	apiEndpoints []endpoint
	k0sMembers   []k0sMember
	eksServes    []string // components
	configured   []configuredTarget
}

// setNodes sorts Nodes by trust. Any kubelet can annotate its Node and make
// mirror pods, so where some Nodes have a role, only they count as evidence.
func (c *cluster) setNodes(nodes []*node) {
	slices.SortFunc(nodes, func(a, b *node) int { return strings.Compare(a.name, b.name) })
	c.nodes, c.others = nil, nil
	for _, n := range slices.CompactFunc(nodes, func(a, b *node) bool { return a.name == b.name }) {
		if len(n.roles) > 0 {
			c.nodes = append(c.nodes, n)
		} else {
			c.others = append(c.others, n)
		}
	}
	if len(c.nodes) == 0 {
		c.nodes, c.others = c.others, nil
	}
}

func (c *cluster) hasRoles() bool { return len(c.nodes) > 0 && len(c.nodes[0].roles) > 0 }

func findNode(nodes []*node, name string) *node {
	if i, ok := slices.BinarySearchFunc(nodes, name, func(n *node, name string) int { return strings.Compare(n.name, name) }); ok {
		return nodes[i]
	}
	return nil
}

// trusts reports whether what a Node's kubelet says counts.
func (c *cluster) trusts(nodeName string) bool {
	return !c.hasRoles() || findNode(c.nodes, nodeName) != nil
}

// trustsPod reports whether a pod counts. Only a mirror pod is a kubelet's word.
func (c *cluster) trustsPod(p *pod) bool { return !p.mirror || c.trusts(p.nodeName) }

// nodeAt returns the trusted Node that has an address or name, or nil.
func (c *cluster) nodeAt(host string) *node {
	if i := slices.IndexFunc(c.nodes, func(n *node) bool { return n.owns(host) }); i >= 0 {
		return c.nodes[i]
	}
	return nil
}

// rolesOf returns the role labels that make a Node a host of a component.
func (c *cluster) rolesOf(component string) []string {
	switch {
	case component == etcd && slices.ContainsFunc(c.nodes, func(n *node) bool { return n.hasRole(roleEtcd) }):
		return []string{roleEtcd}
	case component == apiServer:
		return append([]string{roleAPIServer}, controlPlaneRoles...)
	default:
		return controlPlaneRoles
	}
}

// distribution goes by the Nodes' marks, and then by other evidence.
func (c *cluster) distribution() distribution {
	pods := slices.DeleteFunc(slices.Clone(c.pods), func(p *pod) bool { return !c.trustsPod(p) })
	anyPod := func(match func(*pod) bool) bool { return slices.ContainsFunc(pods, match) }
	marked := map[string]bool{
		"eks":       len(c.eksServes) > 0,
		"k0s":       len(c.k0sMembers) > 0,
		"kops":      anyPod(func(p *pod) bool { return p.etcdManager }),
		"kubespray": len(c.etcdMetrics) > 0 || (c.kubeadm != nil && c.kubeadm.kubespray) || anyPod((*pod).fromKubespray),
		"kubeadm":   c.kubeadm != nil || anyPod(func(p *pod) bool { return p.mirror && p.kubeadmTier }),
	}
	for _, n := range c.nodes {
		marked[n.distribution] = true
	}
	// A cloud's marks also occur on clusters that users run themselves, on its machines or its builds.
	visible := c.hasRoles() && len(c.eksServes) == 0
	for _, d := range distributions {
		if marked[d.name] && (d.hidden == "" || !visible) {
			return d
		}
	}
	return distributions[len(distributions)-1]
}
