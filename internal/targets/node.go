package targets

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/readiness"
)

const (
	rolePrefix      = "node-role.kubernetes.io/"
	roleEtcd        = "etcd"
	roleAPIServer   = "api-server"
	microK8sControl = "node.kubernetes.io/microk8s-controlplane"
)

var (
	controlPlaneRoles = []string{"control-plane", "master", "controlplane"}
	// allRoles are labels that a kubelet cannot give its own Node, which is why they confer trust.
	allRoles = append([]string{roleEtcd, roleAPIServer}, controlPlaneRoles...)
)

// node is what discovery keeps of a Node.
type node struct {
	name         string
	internalIPs  []string
	addresses    []string // every IP and DNS name
	hostnames    []string
	roles        []string
	microK8s     bool // MicroK8s' own mark of a control-plane Node
	distribution string
	minor        int // of the kubelet's version; 0 if unknown
	osMinor      int // of Talos
	kubeletPort  int
	k3s          *k3sServer
	status       readiness.Node
}

func reduceNode(n *corev1.Node) (*node, bool) {
	reduced := &node{
		name:         n.Name,
		distribution: distributionOf(n),
		minor:        minorOf(n.Status.NodeInfo.KubeletVersion),
		osMinor:      minorOf(strings.TrimPrefix(n.Status.NodeInfo.OSImage, "Talos (")),
		kubeletPort:  cmp.Or(int(n.Status.DaemonEndpoints.KubeletEndpoint.Port), 10250),
		k3s:          readK3sServer(n),
		status:       readiness.OfNode(n),
	}
	_, reduced.microK8s = n.Labels[microK8sControl]
	for _, role := range allRoles {
		if value, ok := n.Labels[rolePrefix+role]; ok && value != "false" {
			reduced.roles = append(reduced.roles, role)
		}
	}
	if hostname := n.Labels[corev1.LabelHostname]; hostname != "" {
		reduced.hostnames = append(reduced.hostnames, canonical(hostname))
	}
	for _, address := range n.Status.Addresses {
		host := canonical(address.Address)
		switch {
		case address.Type == corev1.NodeHostName:
			reduced.hostnames = append(reduced.hostnames, host)
		case address.Type == corev1.NodeInternalIP && dialableIP(host):
			reduced.internalIPs = append(reduced.internalIPs, host)
		}
		reduced.addresses = append(reduced.addresses, host)
	}
	return reduced, true
}

var kubernetesVersion = regexp.MustCompile(`^v?1\.(\d{1,3})\b`)

func minorOf(version string) int {
	match := kubernetesVersion.FindStringSubmatch(version)
	if match == nil {
		return 0
	}
	minor, _ := strconv.Atoi(match[1])
	return minor
}

// address returns the Node's first InternalIP, of the family if it has one, or else any usable IP.
func (n *node) address(family string) string {
	if n == nil {
		return ""
	}
	return cmp.Or(pickIP(n.internalIPs, family), pickIP(n.addresses, family))
}

func pickIP(hosts []string, family string) (picked string) {
	for _, host := range hosts {
		if !dialableIP(host) {
			continue
		}
		if family == "" || strings.Contains(host, ":") == (family == "ipv6") {
			return host
		}
		picked = cmp.Or(picked, host)
	}
	return picked
}

// owns reports whether an address or name is this Node's.
func (n *node) owns(host string) bool {
	return n != nil && host != "localhost" && (host == n.name || slices.Contains(n.addresses, host) || slices.Contains(n.hostnames, host))
}

func (n *node) hasRole(roles ...string) bool {
	return slices.ContainsFunc(n.roles, func(role string) bool { return slices.Contains(roles, role) })
}
