package targets

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

func readAPIEndpoints(r *readers, c *cluster) {
	c.apiEndpoints = slices.Concat(watch(r, kube.Query{Resource: kube.Endpoints, Namespace: metav1.NamespaceDefault, Name: "kubernetes"}, reduceEndpoints)...)
}

// reduceEndpoints keeps addresses that are not ready too: dead members stay listed.
func reduceEndpoints(object *kube.EndpointsObject) (endpoints []netaddr.Endpoint, ok bool) {
	for _, subset := range object.Subsets {
		if len(subset.Ports) == 0 {
			continue
		}
		named := slices.IndexFunc(subset.Ports, func(p corev1.EndpointPort) bool { return p.Name == "http-metrics" || p.Name == "https" })
		for _, address := range slices.Concat(subset.Addresses, subset.NotReadyAddresses) {
			endpoints = append(endpoints, netaddr.Endpoint{Host: netaddr.Canonical(address.IP), Port: int(subset.Ports[max(named, 0)].Port)})
		}
	}
	return endpoints, true
}

// addAPIEndpoints lists API servers that are no pods.
func addAPIEndpoints(b *builder) {
	if b.Has(component.APIServer) {
		return
	}
	for _, address := range b.apiEndpoints {
		b.Add(&member{
			Component: component.APIServer, Job: component.Job(component.APIServer), Instance: address, Node: b.Nodes.At(address.Host),
			Listeners: []listener{{Endpoint: address, Scheme: netaddr.HTTPS, Auth: component.AuthToken}},
			Source:    SourceAPIEndpoints, Evidence: "the address of Service default/kubernetes",
		})
	}
}
