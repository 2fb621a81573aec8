package targets

import (
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/distribution"
)

// cluster is all the evidence at one moment.
type cluster struct {
	options Options
	config  config.Exporter
	unread  map[string]bool // the sources that have never been read in full

	watchedNodes []*node
	nodes        nodeSet
	pods         []*pod // those with an address
	relayPods    []relayPod
	podStatus    map[podName]podStatus

	lockHolders  map[string]string // by core component
	kubeadm      *kubeadmConfig
	flagz        *flagz
	etcdMetrics  []netaddr.Endpoint // kubespray's
	apiEndpoints []netaddr.Endpoint
	k0sMembers   []k0sMember
	eksServes    []string // components
	configured   []configuredTarget
}

// podName is as much as a saved target says of its pod.
type podName struct{ component, name string }

type podStatus struct {
	namespace string
	kube.PodStatus
}

func (c *cluster) keepPodStatus(name string, key kube.Key, status kube.PodStatus) {
	if c.podStatus == nil {
		c.podStatus = map[podName]podStatus{}
	}
	c.podStatus[podName{name, key.Name}] = podStatus{key.Namespace, status}
}

// setStatus fills in what a target's labels do not hold, so that a saved list has it too.
func (c *cluster) setStatus(t *Target) {
	status := c.podStatus[podName{t.Component, t.Pod}]
	t.Namespace, t.PodStatus, t.NodeStatus = status.namespace, status.PodStatus, kube.NodeStatus{}
	if n := c.nodes.AnyNamed(t.Node); n != nil {
		t.NodeStatus = n.Status
	}
	if t.Route == component.RouteRelay {
		t.RelayTLS = c.relayTLS(t.Address)
	}
}

// trustsPod reports whether a pod counts. Only a mirror pod is a kubelet's word.
func (c *cluster) trustsPod(p *pod) bool { return !p.mirror || c.nodes.Trusts(p.nodeName) }

func (c *cluster) anyPod(match func(*pod) bool) bool {
	return slices.ContainsFunc(c.pods, func(p *pod) bool { return match(p) && c.trustsPod(p) })
}

// distribution goes by the Nodes' marks, and by other evidence.
func (c *cluster) distribution() distribution.Distribution {
	evidence := map[string]bool{
		distribution.EKS:       len(c.eksServes) > 0,
		distribution.K0s:       len(c.k0sMembers) > 0,
		distribution.KOps:      c.anyPod(func(p *pod) bool { return p.etcdManager }),
		distribution.Kubespray: len(c.etcdMetrics) > 0 || (c.kubeadm != nil && c.kubeadm.kubespray) || c.anyPod((*pod).fromKubespray),
		distribution.Kubeadm:   c.kubeadm != nil || c.anyPod(func(p *pod) bool { return p.mirror && p.kubeadmTier }),
	}
	for _, n := range c.nodes.Trusted {
		evidence[n.Distribution] = true
	}
	return distribution.Pick(evidence, c.nodes.HasRoles && len(c.eksServes) == 0)
}
