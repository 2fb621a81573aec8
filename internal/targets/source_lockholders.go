package targets

import (
	"slices"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/distribution"
)

// mayRunHostProcesses reports whether neither pods nor the distribution account for some core component.
func (c *cluster) mayRunHostProcesses() bool {
	d := c.distribution()
	_, known := d.HostProcess(component.Scheduler, distribution.Versions{})
	if known || d.Managed() || slices.ContainsFunc(c.nodes.Trusted, func(n *node) bool { return n.K3s != nil }) {
		return false
	}
	return slices.ContainsFunc(component.Core, func(name string) bool {
		return !c.anyPod(func(p *pod) bool { return p.component == name })
	})
}

// readLockHolders watches who holds the core locks, which is the only trace of a control plane under systemd.
func readLockHolders(r *readers, c *cluster) {
	if r.starting() || !c.mayRunHostProcesses() || !slices.ContainsFunc(c.nodes.Trusted, (*node).IsControlPlane) {
		return
	}
	c.lockHolders = map[string]string{}
	for _, name := range component.Core {
		for _, holder := range watch(r, kube.Query{Resource: kube.Leases, Namespace: metav1.NamespaceSystem, Name: name}, reduceHolder) {
			c.lockHolders[name] = holder
		}
	}
}

// reduceHolder keeps the host of an identity, which is HOST_UUID.
func reduceHolder(lease *coordinationv1.Lease) (string, bool) {
	host, _, _ := strings.Cut(ptr.Deref(lease.Spec.HolderIdentity, ""), "_")
	return netaddr.Canonical(host), host != ""
}

// addByLockHolder lists the default ports on every control-plane Node, if one of them holds the lock of a core component that has no pod.
func addByLockHolder(b *builder) {
	if b.lockHolders == nil {
		return
	}
	nodes := slices.DeleteFunc(slices.Clone(b.Nodes.Trusted), func(n *node) bool { return !n.IsControlPlane() })
	heldByNode := func(name string) bool {
		isHolder := func(host string) bool { return netaddr.ShortName(host) == netaddr.ShortName(b.lockHolders[name]) }
		return b.lockHolders[name] != "" && slices.ContainsFunc(nodes, func(n *node) bool { return slices.ContainsFunc(n.Hosts(), isHolder) })
	}
	absent := slices.DeleteFunc(slices.Clone(component.Core), b.Has)
	for _, name := range absent {
		// Once listed, they stay: a lock with no holder is when their `up` matters most.
		if !heldByNode(name) && !b.wasHostProcess(name) && (b.lockHolders[name] != "" || !slices.ContainsFunc(absent, heldByNode)) {
			continue
		}
		for _, n := range nodes {
			m := &member{Component: name, Source: SourceNode, Evidence: "the role of Node " + n.Name + ", and the holder of a core lock"}
			b.addWithDefaults(m, "", b.HostOfNode(n))
		}
	}
}

func (b *builder) wasHostProcess(name string) bool {
	for _, t := range b.Previous {
		if t.Component == name && t.Source == SourceNode {
			return true
		}
	}
	return false
}
