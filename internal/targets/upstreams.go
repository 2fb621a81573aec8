package targets

import (
	"cmp"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cmdline"
)

// RelayLabels selects the relay's pods.
const RelayLabels = relayLabels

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
	n, _ := reduceNode(host)
	c := &cluster{nodes: []*node{n}}
	for _, p := range pods {
		if reduced, ok := reducePod(p); ok && reduced.mirror && reduced.nodeName == n.name {
			c.pods = append(c.pods, reduced)
		}
	}
	if n.distribution == "k0s" && n.hasRole(controlPlaneRoles...) { // without etcd there are no keys, and the relay leaves it out
		c.k0sMembers = []k0sMember{{n.name, n.address("")}}
	}
	s := surveyOf(c, memory{}, func(probe) finding { return finding{} }, time.Time{})

	var upstreams []Upstream
	var client cmdline.Command
	for _, m := range s.all(func(m *member) bool { return m.component == apiServer }) {
		client = m.command
	}
	for _, m := range s.all(func(m *member) bool { return m.node == n && m.component != apiServer && len(m.listeners) > 0 }) {
		// From this host every listener is in reach, so the one that needs the least wins.
		l := slices.MinFunc(m.listeners, func(a, b listener) int {
			return cmp.Or(btoi(a.auth == authClientCert)-btoi(b.auth == authClientCert), btoi(a.client)-btoi(b.client), btoi(b.loopback)-btoi(a.loopback))
		})
		u := Upstream{Component: m.component, Job: m.job, Instance: m.instance.String(), Source: m.source, MetricsURL: l.localURL() + metricsPath, Auth: l.auth}
		if m.component == etcd {
			u.Etcd = s.etcdAccess(m.job, m.command, client)
		}
		if m.source == sourceEtcdMembers {
			u.Source = sourceNode
		}
		upstreams = append(upstreams, u)
	}
	clusters := etcdClusters(client)
	for _, job := range slices.Sorted(maps.Keys(clusters)) {
		if len(clusters[job]) > 0 && s.onNode(job, n) == nil && s.first(func(m *member) bool { return m.job == job }) != nil {
			upstreams = append(upstreams, Upstream{
				Component: etcd, Job: job, Source: sourceEtcdServers, Auth: etcdAuth(clusters[job][0].scheme), Etcd: s.etcdAccess(job, cmdline.Command{}, client),
			})
		}
	}
	return upstreams
}

func (l listener) localURL() string { return webURL{l.scheme, endpoint{l.local, l.port}}.String() }

// etcdAccess prefers what the API server uses, which is known to work, to what the member's own flags allow.
func (s *survey) etcdAccess(job string, own, client cmdline.Command) *EtcdAccess {
	keys := s.distribution.etcdKeys
	if cert := own.Etcd("peer-cert-file"); cert != "" { // unlike a serving certificate, it is sure to be a client's too
		keys = keyFiles{own.Etcd("trusted-ca-file"), cert, own.Etcd("peer-key-file")}
	}
	if cert := client.Value("etcd-certfile"); cert != "" {
		keys = keyFiles{client.Value("etcd-cafile"), cert, client.Value("etcd-keyfile")}
	}
	access := &EtcdAccess{CAFile: keys.ca, CertFile: keys.cert, KeyFile: keys.key}
	for _, u := range etcdClusters(client)[job] {
		access.ClientURLs = append(access.ClientURLs, u.String())
	}
	at := place{s.nodes[0].address(""), s.nodes[0]}
	for _, l := range etcdListeners(at, parseURLs(cmdline.Items(own.Etcd("listen-client-urls"))), true) {
		if !slices.Contains(access.ClientURLs, l.localURL()) {
			access.ClientURLs = append(access.ClientURLs, l.localURL())
		}
	}
	for _, u := range parseURLs(cmdline.Items(own.Etcd("listen-client-http-urls"))) {
		access.HTTPPort = u.port
	}
	return access
}
