package source

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/merge"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/route"
)

func readEtcdMetrics(r *readers, c *cluster) {
	c.etcdMetrics = slices.Concat(watch(r, kube.Query{Resource: kube.Endpoints, Namespace: metav1.NamespaceSystem, Name: "etcd-metrics"}, reduceEndpoints)...)
}

// addEtcdMetrics takes the metrics listeners that kubespray publishes. They belong to the main cluster.
func addEtcdMetrics(b *builder) {
	membershipKnown := b.MembershipKnown(component.EtcdJob)
	for _, address := range b.etcdMetrics {
		m := b.WithListener(component.EtcdJob, address, route.SourceEtcdMetrics)
		if m == nil && !membershipKnown {
			m = b.Add(&merge.Member{
				Component: component.Etcd, Job: component.EtcdJob, Instance: netaddr.Endpoint{Host: address.Host, Port: merge.EtcdClientPort},
				Node: b.Nodes.At(address.Host), Source: route.SourceEtcdMetrics, Evidence: "Endpoints kube-system/etcd-metrics",
			})
		}
		// kubespray writes them even where etcd is a pod that does not listen there.
		if m != nil && (m.Source != route.SourcePod || m.FlagsUnknown) {
			m.PreferListener(merge.PlainListener(address.Host, address.Port))
		}
	}
}

func (p *pod) fromKubespray() bool {
	return strings.HasPrefix(p.command.Value("etcd-cafile"), "/etc/ssl/etcd/ssl/") ||
		p.command.Value("config") == "/etc/kubernetes/kubescheduler-config.yaml"
}
