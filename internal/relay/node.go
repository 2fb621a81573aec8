package relay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

// nodeSource learns what runs on this host from its Node and its mirror pods.
type nodeSource struct {
	name  string
	nodes *kube.Cache[*corev1.Node]
	pods  *kube.Cache[*corev1.Pod]

	// Both outlive their objects: a component that vanished must be scraped, to be seen as down.
	node  *corev1.Node
	byJob map[string][]service
}

func newNodeSource(name string, changed func()) *nodeSource {
	return &nodeSource{
		name: name, byJob: map[string][]service{},
		nodes: kube.NewCache[*corev1.Node](changed), pods: kube.NewCache[*corev1.Pod](changed),
	}
}

func (n *nodeSource) watch(ctx context.Context, api *kube.Client) {
	var wg sync.WaitGroup
	wg.Go(func() {
		kube.Watch(ctx, api, kube.Query{Resource: kube.Nodes, Name: n.name}, func(node *corev1.Node) (*corev1.Node, bool) {
			node.ManagedFields, node.Status.Images = nil, nil
			return node, true
		}, n.nodes)
	})
	own := kube.Query{Resource: kube.Pods, Namespace: metav1.NamespaceSystem, Fields: "spec.nodeName=" + n.name}
	kube.Watch(ctx, api, own, func(pod *corev1.Pod) (*corev1.Pod, bool) {
		pod.ManagedFields = nil
		_, mirror := pod.Annotations[corev1.MirrorPodAnnotationKey]
		return pod, mirror
	}, n.pods)
	wg.Wait()
}

// read returns the services, and the Node's names and addresses.
func (n *nodeSource) read() (services []service, ownHosts []string, err error) {
	nodes, nodeSight := n.nodes.Read()
	pods, podSight := n.pods.Read()
	if !nodeSight.Synced() || !podSight.Synced() {
		return nil, nil, unseen(cmp.Or(nodeSight.Err, podSight.Err))
	}
	if len(nodes) > 0 {
		n.node = nodes[0]
	}
	if n.node == nil {
		return nil, nil, fmt.Errorf("there is no Node named %q; set --relay.node to this host's", n.name)
	}
	present := map[string][]service{}
	for _, u := range targets.Upstreams(n.node, pods) {
		present[u.Job] = append(present[u.Job], serviceOf(u))
	}
	for job, now := range present {
		// When etcd's pod goes, the API server's still names the cluster, but no longer the member.
		if was := n.byJob[job]; len(was) > 0 && was[0].own.url != "" && now[0].own.url == "" {
			now[0].own = was[0].own
		}
		n.byJob[job] = now
	}
	for _, job := range slices.Sorted(maps.Keys(n.byJob)) {
		services = append(services, n.byJob[job]...)
	}
	for _, address := range n.node.Status.Addresses {
		ownHosts = append(ownHosts, address.Address)
	}
	return services, ownHosts, nil
}

// unseen is shown to anybody, so it leaves the API server's own words to the log.
func unseen(err error) error {
	if rule, ok := kube.MissingRule(err); ok {
		return fmt.Errorf("the API server refuses its account; add to %s", rule)
	}
	return errors.New("the API server has not yet shown it its Node and pods; if this lasts, the relay's log says why")
}

func serviceOf(u targets.Upstream) service {
	s := service{own: entry{component: u.Component, job: u.Job}}
	var keys keyFiles
	if u.Etcd != nil {
		s.memberURLs, s.httpPort = u.Etcd.ClientURLs, u.Etcd.HTTPPort
		s.memberKeys = keyFiles{CA: u.Etcd.CAFile, Cert: u.Etcd.CertFile, Key: u.Etcd.KeyFile}
		if u.Auth == authClientCert {
			keys = s.memberKeys
		}
	}
	// An address in --etcd-servers may be a load balancer's, so only a member list can vouch for it.
	described := u.Source == sourcePod || u.Source == sourceNode
	if described && u.MetricsURL != "" && (u.Auth != authClientCert || keys.Cert != "") {
		s.own.instance, s.own.url, s.own.source, s.own.local = u.Instance, u.MetricsURL, u.Source, true
		s.own.access = ownAccess(u.MetricsURL, u.Auth, keys)
	}
	return s
}
