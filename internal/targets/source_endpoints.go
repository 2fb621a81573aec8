package targets

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

const kubesprayEtcdDir = "/etc/ssl/etcd/ssl/"

var (
	apiEndpointsQuery = kube.Query{Resource: kube.Endpoints, Namespace: "default", Name: "kubernetes"}
	etcdMetricsQuery  = kube.Query{Resource: kube.Endpoints, Namespace: kubeSystem, Name: "etcd-metrics"}
)

// reduceEndpoints keeps addresses that are not ready too: dead members stay listed.
func reduceEndpoints(object *kube.EndpointsObject) (endpoints []endpoint, ok bool) {
	for _, subset := range object.Subsets {
		if len(subset.Ports) == 0 {
			continue
		}
		named := slices.IndexFunc(subset.Ports, func(p corev1.EndpointPort) bool { return p.Name == "http-metrics" || p.Name == "https" })
		for _, address := range slices.Concat(subset.Addresses, subset.NotReadyAddresses) {
			endpoints = append(endpoints, endpoint{canonical(address.IP), int(subset.Ports[max(named, 0)].Port)})
		}
	}
	return endpoints, true
}

// fromEtcdMetrics takes the metrics listeners that kubespray publishes. They belong to the main cluster.
func (s *survey) fromEtcdMetrics() {
	described := s.isDescribed(etcdJob)
	for _, address := range s.etcdMetrics {
		m := s.withListener(etcdJob, address)
		if m == nil && !described {
			m = s.add(&member{
				component: etcd, job: etcdJob, instance: endpoint{address.host, 2379}, node: s.nodeAt(address.host),
				source: "etcd-metrics", evidence: "Endpoints kube-system/etcd-metrics",
			})
		}
		// kubespray writes them even where etcd is a pod that does not listen there.
		if m != nil && (m.source != sourcePod || m.opaque) {
			m.listeners = slices.Insert(m.listeners, 0, plainListener(address.host, address.port))
		}
	}
}

// fromAPIEndpoints lists API servers that are no pods.
func (s *survey) fromAPIEndpoints() {
	if s.first(func(m *member) bool { return m.component == apiServer }) != nil {
		return
	}
	for _, address := range s.apiEndpoints {
		s.add(&member{
			component: apiServer, job: config.DefaultJob(apiServer), instance: address, node: s.nodeAt(address.host),
			listeners: []listener{{endpoint: address, scheme: schemeHTTPS, auth: authToken}},
			source:    "api-endpoints", evidence: "the address of Service default/kubernetes",
		})
	}
}
