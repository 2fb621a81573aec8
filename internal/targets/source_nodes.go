package targets

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cmdline"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/distribution"
)

// maxNamedNodes bounds the watches on Nodes that have no role but run a component.
const maxNamedNodes = 50

// readNodes watches the Nodes that have a role, or all of them if their kubelets are wanted. A selector has no "or".
func readNodes(r *readers, c *cluster) {
	selectors := []string{""}
	if !c.options.Kubelets {
		selectors = []string{distribution.MicroK8sControlPlane}
		for _, role := range nodeRoles {
			selectors = append(selectors, rolePrefix+role)
		}
	}
	for _, selector := range selectors {
		c.watchedNodes = append(c.watchedNodes, watch(r, kube.Query{Resource: kube.Nodes, Labels: selector}, reduceNode)...)
	}
	known := c.watchedNodes
	if len(known) == 0 && !r.starting() { // any worker shows the distribution
		if sample := poll(r, false, fetchAnyNode); sample != nil {
			known = []*node{sample}
		}
	}
	c.nodes = sortNodes(known)
}

// readFurtherNodes watches the Nodes that run a pod but have no role, and, where no pod shows the control plane, those with a rarer label.
func readFurtherNodes(r *readers, c *cluster) {
	if c.options.Kubelets || r.starting() {
		return
	}
	var names []string
	for _, p := range c.pods {
		if p.nodeName != "" && c.trustsPod(p) && !slices.ContainsFunc(c.watchedNodes, func(n *node) bool { return n.Name == p.nodeName }) {
			names = append(names, p.nodeName)
		}
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	var queries []kube.Query
	for _, name := range names[:min(len(names), maxNamedNodes)] {
		queries = append(queries, kube.Query{Resource: kube.Nodes, Name: name})
	}
	if c.mayRunHostProcesses() {
		for _, selector := range roleAliases {
			queries = append(queries, kube.Query{Resource: kube.Nodes, Labels: selector})
		}
	}
	var further []*node
	for _, q := range queries {
		further = append(further, watch(r, q, reduceNode)...)
	}
	c.nodes = sortNodes(slices.Concat(further, c.nodes.Trusted, c.nodes.Others))
}

func reduceNode(n *corev1.Node) (*node, bool) { return nodeOf(n), true }

func fetchAnyNode(ctx context.Context, client *kube.Client) (*node, bool, error) {
	first, found, err := kube.First[*corev1.Node](ctx, client, kube.Query{Resource: kube.Nodes})
	if !found {
		return nil, false, err
	}
	return nodeOf(first), true, err
}

// addByRole lists what the distribution runs on its control-plane Nodes outside any pod.
func addByRole(b *builder) {
	for _, name := range component.Default {
		roles := b.Nodes.RolesOf(name)
		for _, n := range b.Nodes.Trusted {
			runsIt := n.IsControlPlane()
			if name == component.Etcd { // RKE1 with no etcd Node uses an external cluster
				runsIt = n.HasRole(roleEtcd) || n.HasRole(roles...) && !n.HasRole(roleRKE1)
			}
			if !runsIt {
				continue
			}
			if flags, ok := b.Distribution.HostProcess(name, n.Versions); ok {
				b.addWithDefaults(&member{Component: name, Source: SourceNode, Evidence: "the role of Node " + n.Name}, flags, b.HostOfNode(n))
			}
		}
	}
}

// addWithDefaults adds a host process whose flags cannot be seen, and are taken to be the given ones.
func (b *builder) addWithDefaults(m *member, flags string, at machine) {
	m.Command, m.PortsAssumed = cmdline.Command{Args: strings.Fields(flags)}, true
	b.addProcess(m, at)
	m.Election = mayElect
	for i := range m.Listeners {
		m.Listeners[i].LoopbackAssumed = b.Distribution.DefaultFlagsOnly
	}
}

// addProcess adds a member that is no pod, unless a pod describes it better.
func (b *builder) addProcess(m *member, at machine) {
	if at.Address == "" {
		return
	}
	minor := 0
	if at.Node != nil {
		minor = at.Node.Versions.Kubelet
	}
	m.Job, m.Node, m.MembershipKnown = component.Job(m.Component), at.Node, true
	if m.ReadFlags(at, minor); m.NoListener {
		b.note(m.Job+" on "+at.Address+" has no listener, so it is not listed.", "Remove secure-port=0 from its arguments.")
	}
	switch known := b.OnNode(m.Job, at.Node); {
	case known == nil:
		b.Add(m)
	case known.FlagsUnknown:
		known.Instance, known.Listeners, known.Command, known.FlagsUnknown = m.Instance, m.Listeners, m.Command, false
		b.Index(known)
	}
}

// addKubelets lists every Node's kubelet. There can be thousands, so they come last, and are not merged.
func (b *builder) addKubelets() {
	if !b.options.Kubelets {
		return
	}
	for _, n := range slices.Concat(b.Nodes.Trusted, b.Nodes.Others) {
		l := b.HostOfNode(n).Listen(netaddr.HTTPS, component.AuthToken, "", n.KubeletPort)
		m := &member{
			Component: component.Kubelet, Job: component.Job(component.Kubelet), Instance: l.Endpoint, Node: n,
			Listeners: []listener{l}, Source: SourceNode, Evidence: "its Node",
		}
		if l.Host != "" && !b.excludes(m) {
			b.Members = append(b.Members, m)
		}
	}
}
