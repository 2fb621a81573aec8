package targets

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

func readEtcdMetrics(r *readers, c *cluster) {
	c.etcdMetrics = slices.Concat(watch(r, kube.Query{Resource: kube.Endpoints, Namespace: metav1.NamespaceSystem, Name: "etcd-metrics"}, reduceEndpoints)...)
}

// addEtcdMetrics takes the metrics listeners that kubespray publishes. They belong to the main cluster.
func addEtcdMetrics(b *builder) {
	membershipKnown := b.MembershipKnown(component.EtcdJob)
	for _, address := range b.etcdMetrics {
		m := b.WithListener(component.EtcdJob, address, SourceEtcdMetrics)
		if m == nil && !membershipKnown {
			m = b.Add(&member{
				Component: component.Etcd, Job: component.EtcdJob, Instance: netaddr.Endpoint{Host: address.Host, Port: etcdClientPort},
				Node: b.Nodes.At(address.Host), Source: SourceEtcdMetrics, Evidence: "Endpoints kube-system/etcd-metrics",
			})
		}
		// kubespray writes them even where etcd is a pod that does not listen there.
		if m != nil && (m.Source != SourcePod || m.FlagsUnknown) {
			m.PreferListener(plainListener(address.Host, address.Port))
		}
	}
}

func (p *pod) fromKubespray() bool {
	return strings.HasPrefix(p.command.Value("etcd-cafile"), "/etc/ssl/etcd/ssl/") ||
		p.command.Value("config") == "/etc/kubernetes/kubescheduler-config.yaml"
}
