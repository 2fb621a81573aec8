package discovery

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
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
}

// EtcdAccess is how to ask etcd for its members.
type EtcdAccess struct {
	ClientURLs                []string // may be other hosts, or a load balancer
	CAFile, CertFile, KeyFile string   // paths on the host; empty if unknown
	HTTPPort                  int      // unless 0, client ports speak only gRPC, and metrics are on this one
}

// Upstreams returns what runs on a Node, judged from the Node and its mirror pods alone.
//
// Deprecated: It is the relay's own helper. For what can be scraped, use [SDConfig] or [Discoverer.Snapshot].
func Upstreams(host *corev1.Node, pods []*corev1.Pod) []Upstream {
	var upstreams []Upstream
	for _, u := range targets.Upstreams(host, pods) {
		if u.Guessed { // only the relay can tell whether anything runs there
			continue
		}
		upstream := Upstream{Component: u.Component, Job: u.Job, Instance: u.Instance, Source: u.Source, MetricsURL: u.MetricsURL, Auth: u.Auth}
		if e := u.Etcd; e != nil {
			upstream.Etcd = &EtcdAccess{e.ClientURLs, e.CAFile, e.CertFile, e.KeyFile, e.HTTPPort}
		}
		upstreams = append(upstreams, upstream)
	}
	return upstreams
}
