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

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

// nodeSource learns what runs on this host from its Node and its mirror pods.
type nodeSource struct {
	name  string
	nodes *kube.Cache[*corev1.Node]
	pods  *kube.Cache[*corev1.Pod]

	node        *corev1.Node     // the last that was seen
	description *hostDescription // from the state file until the API server answers; else nil until then
}

// hostDescription is what the Node and its pods say of this host.
type hostDescription struct {
	Addresses []string                      `json:"addresses"`
	Upstreams map[string][]targets.Upstream `json:"upstreams"` // by job
}

func newNodeSource(name string, changed reader.Signal) *nodeSource {
	return &nodeSource{name: name, nodes: kube.NewCache[*corev1.Node](changed), pods: kube.NewCache[*corev1.Pod](changed)}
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
	if err := n.update(); err != nil && n.description == nil {
		return nil, nil, err
	}
	for _, job := range slices.Sorted(maps.Keys(n.description.Upstreams)) {
		for _, u := range n.description.Upstreams[job] {
			services = append(services, serviceOf(u))
		}
	}
	return services, n.description.Addresses, nil
}

func (n *nodeSource) update() error {
	nodes, nodeFreshness := n.nodes.Read()
	pods, podFreshness := n.pods.Read()
	if !nodeFreshness.Synced() || !podFreshness.Synced() {
		return notSynced(cmp.Or(nodeFreshness.Err, podFreshness.Err))
	}
	next := &hostDescription{Upstreams: map[string][]targets.Upstream{}}
	restored := n.node == nil
	if len(nodes) > 0 {
		n.node = nodes[0]
	}
	if n.node == nil {
		return fmt.Errorf("there is no Node named %q; set --relay.node to this host's", n.name)
	}
	for _, address := range n.node.Status.Addresses {
		next.Addresses = append(next.Addresses, address.Address)
	}
	for _, u := range targets.Upstreams(n.node, pods) {
		next.Upstreams[u.Job] = append(next.Upstreams[u.Job], u)
	}
	if !restored { // what an earlier run saved gives way to the API server
		next.keepVanished(n.description)
	}
	n.description = next
	return nil
}

// keepVanished carries over the components whose pods have gone. They must still be scraped, to be seen as down.
func (h *hostDescription) keepVanished(previous *hostDescription) {
	for job, was := range previous.Upstreams {
		switch now := h.Upstreams[job]; {
		case len(now) == 0 || (now[0].Guessed && !was[0].Guessed):
			h.Upstreams[job] = was
		case runsHere(was[0]) && !runsHere(now[0]):
			// When etcd's pod goes, the API server's still names the cluster, but no longer the member.
			access := now[0].Etcd
			now[0] = was[0]
			now[0].Etcd = cmp.Or(access, was[0].Etcd)
		}
	}
}

// runsHere is false for an address in --etcd-servers. That may be a load balancer's, so only a member list can vouch for it.
func runsHere(u targets.Upstream) bool {
	return (u.Source == protocol.SourcePod || u.Source == protocol.SourceNode) && u.MetricsURL != ""
}

// notSynced is shown to anybody, so it leaves the API server's own words to the log.
func notSynced(err error) error {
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
		if u.Auth == component.AuthClientCert {
			keys = s.memberKeys
		}
	}
	if runsHere(u) && (u.Auth != component.AuthClientCert || keys.Cert != "") {
		s.own.instance, s.own.url, s.own.source, s.own.local = u.Instance, u.MetricsURL, u.Source, true
		s.own.access, s.own.guessed = ownAccess(u.MetricsURL, u.Auth, keys), u.Guessed
	}
	return s
}
