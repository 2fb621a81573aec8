package targets

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/distribution"
)

// The roles, as they follow RolePrefix in a label.
const (
	rolePrefix    = "node-role.kubernetes.io/"
	roleEtcd      = "etcd"
	roleAPIServer = "api-server"
	roleRKE1      = "controlplane"
)

var (
	// controlPlaneRoles are the roles of a Node that runs the scheduler and the controller-manager.
	controlPlaneRoles = []string{"control-plane", "master", roleRKE1}
	// nodeRoles are labels that a kubelet cannot give its own Node, which is why they confer trust.
	nodeRoles = append([]string{roleEtcd, roleAPIServer}, controlPlaneRoles...)
	// roleAliases select the other labels by which installers mark a control-plane Node.
	roleAliases = []string{
		distribution.MicroK8sControlPlane, "node.kubernetes.io/control-plane", "node.kubernetes.io/controller", "node.kubernetes.io/master",
		rolePrefix + "controller", "kubernetes.io/role in (control-plane,master)",
	}
	aliasSelectors = parseSelectors(roleAliases)
)

// node is what discovery keeps of a Node.
type node struct {
	Name         string
	InternalIPs  []string
	Addresses    []string // every IP and DNS name
	Hostnames    []string
	Roles        []string
	RoleAliases  []string
	Distribution string
	Versions     distribution.Versions
	KubeletPort  int
	K3s          *distribution.K3sServer
	Status       kube.NodeStatus
}

// nodeOf reduces a Node.
func nodeOf(n *corev1.Node) *node {
	reduced := &node{
		Name: n.Name, Versions: distribution.VersionsOf(n), Status: kube.NodeStatusOf(n),
		KubeletPort: cmp.Or(int(n.Status.DaemonEndpoints.KubeletEndpoint.Port), 10250),
	}
	// vcluster copies its host's Nodes, whose roles and marks describe the host's control plane.
	if _, copied := n.Annotations["vcluster.loft.sh/managed-labels"]; !copied {
		reduced.Distribution, reduced.K3s = distribution.Of(n), distribution.K3sServerOf(n)
		reduced.readRoles(n.Labels)
	}
	if hostname := n.Labels[corev1.LabelHostname]; hostname != "" {
		reduced.Hostnames = append(reduced.Hostnames, netaddr.Canonical(hostname))
	}
	for _, address := range n.Status.Addresses {
		host := netaddr.Canonical(address.Address)
		switch {
		case address.Type == corev1.NodeHostName:
			reduced.Hostnames = append(reduced.Hostnames, host)
		case address.Type == corev1.NodeInternalIP && netaddr.IsDialableIP(host):
			reduced.InternalIPs = append(reduced.InternalIPs, host)
		}
		reduced.Addresses = append(reduced.Addresses, host)
	}
	return reduced
}

func (n *node) readRoles(set labels.Set) {
	for _, role := range nodeRoles {
		if value, ok := set[rolePrefix+role]; ok && value != "false" {
			n.Roles = append(n.Roles, role)
		}
	}
	for i, alias := range roleAliases {
		if aliasSelectors[i].Matches(set) && set[alias] != "false" {
			n.RoleAliases = append(n.RoleAliases, alias)
		}
	}
}

func parseSelectors(written []string) (selectors []labels.Selector) {
	for _, text := range written {
		selector, err := labels.Parse(text)
		if err != nil {
			panic(err) // they are constants
		}
		selectors = append(selectors, selector)
	}
	return selectors
}

// Address returns the Node's first InternalIP, of the family if it has one, or else any usable IP.
func (n *node) Address(family string) string {
	if n == nil {
		return ""
	}
	return cmp.Or(netaddr.PickIP(n.InternalIPs, family), netaddr.PickIP(n.Addresses, family))
}

// Owns reports whether an address or name is this Node's.
func (n *node) Owns(host string) bool {
	return n != nil && host != "localhost" && (host == n.Name || slices.Contains(n.Addresses, host) || slices.Contains(n.Hostnames, host))
}

// Hosts returns every address and name of the Node.
func (n *node) Hosts() []string {
	if n == nil {
		return nil
	}
	return slices.Concat([]string{n.Name}, n.Addresses, n.Hostnames)
}

// HasRole reports whether the Node has any of the roles.
func (n *node) HasRole(roles ...string) bool {
	return slices.ContainsFunc(n.Roles, func(role string) bool { return slices.Contains(roles, role) })
}

// IsControlPlane reports whether a label of any spelling says that the Node runs the scheduler and the controller-manager.
func (n *node) IsControlPlane() bool {
	return n.HasRole(controlPlaneRoles...) || len(n.RoleAliases) > 0
}

// HasControlPlaneLabel reports whether a label of any spelling gives a Node a part in the control plane.
func HasControlPlaneLabel(n *corev1.Node) bool {
	reduced := nodeOf(n)
	return len(reduced.Roles) > 0 || len(reduced.RoleAliases) > 0
}
