package targets

import (
	"context"
	"fmt"
	"slices"

	"github.com/prometheus/prometheus/discovery/targetgroup"
	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// maxNamedNodes bounds the watches on Nodes that have no role but run a component.
const maxNamedNodes = 50

// gather reads every cache into one picture of the cluster. What it finds decides what else it reads.
func (d *Discoverer) gather(r *readers, cfg config.Exporter) *cluster {
	c := &cluster{family: d.options.IPFamily, config: cfg, probing: d.options.Probe, kubelets: d.options.Kubelets, preferRelay: d.options.PreferRelay, relayTLS: d.options.RelayTLS}
	nodes := gatherNodes(r, c)
	for _, q := range podQueries(c.distribution().name == openShift) {
		for _, p := range watch(r, "pods", q, reducePod) {
			if !slices.ContainsFunc(c.pods, func(other *pod) bool { return other.key == p.key }) {
				c.pods = append(c.pods, p)
			}
		}
	}
	c.relayPods = watch(r, "relay-pods", kube.Query{Resource: kube.Pods, Namespace: d.options.RelayNamespace, Labels: relayLabels}, reduceRelayPod)
	if !c.kubelets && !r.starting() {
		c.setNodes(append(gatherNamedNodes(r, c, nodes), slices.Concat(c.nodes, c.others)...))
	}

	for _, kubeadm := range watch(r, "kubeadm-config", kubeadmQuery, reduceKubeadmConfig) {
		c.kubeadm = kubeadm
	}
	c.etcdMetrics = slices.Concat(watch(r, "etcd-metrics", etcdMetricsQuery, reduceEndpoints)...)
	c.apiEndpoints = slices.Concat(watch(r, "api-endpoints", apiEndpointsQuery, reduceEndpoints)...)
	marked := c.distribution().name
	c.k0sMembers = poll(r, "etcd-members", marked == "k0s", fetchK0sMembers)
	c.eksServes = poll(r, "eks-metrics", marked == "eks", fetchEKS)
	if own := parseURLs([]string{d.client.Host}); len(c.apiEndpoints) == 0 && len(c.eksServes) > 0 && len(own) > 0 {
		c.apiEndpoints = []endpoint{own[0].endpoint}
	}
	// A cloud's /flagz would name an etcd that nobody else can reach.
	if !r.starting() && c.distribution().hidden == "" && !slices.ContainsFunc(c.pods, func(p *pod) bool { return p.component == apiServer && c.trusts(p.nodeName) }) {
		c.flagz = poll(r, "flagz", marked == "unknown", fetchFlagz)
	}
	d.gatherConfigured(r, c)
	return c
}

// gatherNodes sets the cluster's Nodes, and returns those that are watched.
func gatherNodes(r *readers, c *cluster) (nodes []*node) {
	selectors := []string{""}
	if !c.kubelets {
		selectors = []string{microK8sControl}
		for _, role := range allRoles {
			selectors = append(selectors, rolePrefix+role)
		}
	}
	for _, selector := range selectors {
		nodes = append(nodes, watch(r, "nodes", kube.Query{Resource: kube.Nodes, Labels: selector}, reduceNode)...)
	}
	known := slices.Clone(nodes)
	if len(nodes) == 0 && !r.starting() { // any worker shows the distribution
		if sample := poll(r, "nodes", false, fetchAnyNode); sample != nil {
			known = append(known, sample)
		}
	}
	c.setNodes(known)
	return nodes
}

func fetchAnyNode(ctx context.Context, client *kube.Client) (*node, bool, error) {
	first, found, err := kube.First[*corev1.Node](ctx, client, kube.Query{Resource: kube.Nodes})
	if !found {
		return nil, false, err
	}
	reduced, _ := reduceNode(first)
	return reduced, true, err
}

// gatherNamedNodes reads the Nodes that no role selects, but whose address a pod shares.
func gatherNamedNodes(r *readers, c *cluster, watched []*node) (named []*node) {
	var names []string
	for _, p := range c.pods {
		if p.nodeName != "" && c.trustsPod(p) && !slices.ContainsFunc(watched, func(n *node) bool { return n.name == p.nodeName }) {
			names = append(names, p.nodeName)
		}
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	for _, name := range names[:min(len(names), maxNamedNodes)] {
		named = append(named, watch(r, "nodes", kube.Query{Resource: kube.Nodes, Name: name}, reduceNode)...)
	}
	return named
}

func (d *Discoverer) gatherConfigured(r *readers, c *cluster) {
	for _, entry := range c.config.Targets {
		groups := staticGroups(entry)
		for _, mechanism := range mechanisms(entry) {
			// Keyed by its settings, so that a reload keeps what has not changed.
			cache := cacheOf(r, readerKey{name: fmt.Sprintf("%#v", mechanism)}, func(ctx context.Context, cache *kube.Cache[*targetgroup.Group]) {
				runMechanism(ctx, mechanism, d.logger, cache)
			})
			found, health := cache.Read()
			groups = append(groups, found...)
			r.sources = append(r.sources, source{"config-targets", cache})
			r.waiting = r.waiting || (!health.Synced() && health.Err == nil)
		}
		for _, group := range groups {
			for _, labels := range group.Targets {
				c.configured = append(c.configured, configuredTarget{entry, group.Labels.Merge(labels)})
			}
		}
	}
}
