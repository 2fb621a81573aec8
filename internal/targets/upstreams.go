package targets

import (
	"cmp"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cmdline"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/distribution"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/probe"
)

// Upstream is something that the relay on a Node can serve.
type Upstream struct {
	Component, Job, Instance string
	// Source is pod or node where the instance is known to run on this host,
	// and etcd-servers where only the API server's flags point to it.
	Source string
	// MetricsURL is as dialled from this host. It is empty for etcd on other hosts.
	MetricsURL string
	Auth       string
	Etcd       *EtcdAccess // nil for other components
	// Guessed says that this is only a default port, where nothing may ever listen.
	Guessed bool
}

// EtcdAccess is how to ask etcd for its members.
type EtcdAccess struct {
	ClientURLs                []string // may be other hosts, or a load balancer
	CAFile, CertFile, KeyFile string   // paths on the host; empty if unknown
	HTTPPort                  int      // unless 0, client ports speak only gRPC, and metrics are on this one
}

// Upstreams returns what runs on a Node, judged from the Node and its mirror pods alone.
func Upstreams(host *corev1.Node, pods []*corev1.Pod) []Upstream {
	n := nodeOf(host)
	c := &cluster{nodes: sortNodes([]*node{n})}
	for _, p := range pods {
		if reduced, ok := reducePod(p); ok && reduced.mirror && reduced.nodeName == n.Name {
			c.addPod(reduced)
		}
	}
	if n.Distribution == distribution.K0s && n.HasRole(controlPlaneRoles...) { // without etcd there are no keys, and the relay leaves it out
		c.k0sMembers = []k0sMember{{n.Name, n.Address("")}}
	}
	b := build(c, newState(), probe.Off, time.Time{})

	var client cmdline.Command
	for _, found := range b.etcdClients() {
		client = found.command
	}
	var upstreams []Upstream
	for _, m := range b.All(func(m *member) bool {
		return m.Node == n && m.Component != component.APIServer && len(m.Listeners) > 0
	}) {
		u := upstreamOf(m)
		if m.Component == component.Etcd {
			u.Etcd = b.etcdAccess(n, m.Job, m.Command, client)
		}
		upstreams = append(upstreams, u)
	}
	clusters := etcdClusters(client)
	for _, job := range slices.Sorted(maps.Keys(clusters)) {
		if len(clusters[job]) > 0 && b.OnNode(job, n) == nil && b.HasJob(job) {
			upstreams = append(upstreams, Upstream{
				Component: component.Etcd, Job: job, Source: SourceEtcdServers,
				Auth: etcdAuth(clusters[job][0].Scheme), Etcd: b.etcdAccess(n, job, cmdline.Command{}, client),
			})
		}
	}
	return append(upstreams, b.guessedUpstreams(n)...)
}

// guessedUpstreams returns the default ports of the core components that a control-plane Node may run under systemd.
func (b *builder) guessedUpstreams(n *node) (upstreams []Upstream) {
	if !n.IsControlPlane() || !b.mayRunHostProcesses() || n.Address("") == "" {
		return nil
	}
	for _, name := range slices.DeleteFunc(slices.Clone(component.Core), b.Has) {
		m := &member{Component: name, Job: component.Job(name), Source: SourceNode}
		m.ReadFlags(b.HostOfNode(n), n.Versions.Kubelet)
		u := upstreamOf(m)
		u.Guessed = true
		upstreams = append(upstreams, u)
	}
	return upstreams
}

// upstreamOf picks the listener that needs the least, since from the member's own host all are in reach.
func upstreamOf(m *member) Upstream {
	l := slices.MinFunc(m.Listeners, func(a, b listener) int {
		return cmp.Or(order.TrueFirst(a.Auth != component.AuthClientCert, b.Auth != component.AuthClientCert),
			order.TrueFirst(!a.ClientPort, !b.ClientPort), order.TrueFirst(a.Loopback, b.Loopback))
	})
	u := Upstream{Component: m.Component, Job: m.Job, Instance: m.Instance.String(), Source: m.Source, MetricsURL: l.LocalURL().String() + metricsPath, Auth: l.Auth}
	if m.Source == SourceEtcdMembers {
		u.Source = SourceNode
	}
	return u
}

// etcdAccess prefers the key that the API server uses, which is known to work, to what the member's own flags allow.
func (b *builder) etcdAccess(n *node, job string, own, client cmdline.Command) *EtcdAccess {
	servers := etcdClusters(client)[job]
	keys := b.Distribution.EtcdKeys
	if moved, ok := n.K3s.EtcdKeys(); ok {
		keys = moved
	}
	if cert := own.Etcd("peer-cert-file"); cert != "" { // unlike a serving certificate, it is sure to be a client's too
		keys = distribution.KeyFiles{CA: own.Etcd("trusted-ca-file"), Cert: cert, Key: own.Etcd("peer-key-file")}
	}
	// A cluster that the API server does not use, as kOps' for Cilium, has a CA of its own.
	if cert := client.Value("etcd-certfile"); cert != "" && len(servers) > 0 {
		keys = distribution.KeyFiles{CA: client.Value("etcd-cafile"), Cert: cert, Key: client.Value("etcd-keyfile")}
	}
	access := &EtcdAccess{CAFile: keys.CA, CertFile: keys.Cert, KeyFile: keys.Key}
	for _, u := range servers {
		access.ClientURLs = append(access.ClientURLs, u.String())
	}
	for _, l := range etcdListeners(b.HostOfNode(n), netaddr.ParseURLs(cmdline.Items(own.Etcd("listen-client-urls"))), true) {
		if local := l.LocalURL().String(); !slices.Contains(access.ClientURLs, local) {
			access.ClientURLs = append(access.ClientURLs, local)
		}
	}
	for _, u := range netaddr.ParseURLs(cmdline.Items(own.Etcd("listen-client-http-urls"))) {
		access.HTTPPort = u.Port
	}
	return access
}
