package targets

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// podKind is what a pod's label says that it runs.
type podKind struct{ component, job string }

// podKinds is keyed by the value of the label `component` or `k8s-app`.
var podKinds = map[string]podKind{
	component.Scheduler:              {component: component.Scheduler},
	component.ControllerManager:      {component: component.ControllerManager},
	component.APIServer:              {component: component.APIServer},
	component.ClusterAutoscaler:      {component: component.ClusterAutoscaler},
	component.CloudControllerManager: {component: component.CloudControllerManager},

	"aws-cloud-controller-manager":       {component: component.CloudControllerManager},
	"openstack-cloud-controller-manager": {component: component.CloudControllerManager},
	"vsphere-cloud-controller-manager":   {component: component.CloudControllerManager},

	component.Etcd:        {component: component.Etcd},
	"etcd-events":         {component.Etcd, component.EtcdJob + "-events"},
	"etcd-manager-main":   {component: component.Etcd},
	"etcd-manager-events": {component.Etcd, component.EtcdJob + "-events"},
	"etcd-manager-cilium": {component.Etcd, component.EtcdJob + "-cilium"},
	"etcd-manager-leases": {component.Etcd, component.EtcdJob + "-leases"},
}

const nameLabel = "app.kubernetes.io/name"

// autoscalerProviders are those for which the autoscaler's chart sets nameLabel to PROVIDER-cluster-autoscaler.
var autoscalerProviders = []string{
	"alicloud", "aws", "azure", "civo", "clusterapi", "digitalocean", "equinixmetal", "exoscale", "externalgrpc", "gce", "hetzner",
	"huaweicloud", "ionoscloud", "kwok", "linode", "magnum", "oci", "ovhcloud", "rancher", "scaleway", "tencentcloud", "vultr",
}

// openShiftPods gives each of OpenShift's namespaces its component and the value of its pods' label `app`.
var openShiftPods = map[string]struct{ component, app string }{
	"openshift-kube-scheduler":          {component.Scheduler, "openshift-kube-scheduler"},
	"openshift-kube-controller-manager": {component.ControllerManager, "kube-controller-manager"},
	"openshift-kube-apiserver":          {component.APIServer, "openshift-kube-apiserver"},
	"openshift-etcd":                    {component.Etcd, "etcd"},
}

// podQueries selects by label, since kube-system can hold thousands of other pods. A selector has no "or".
func podQueries(onOpenShift bool) (queries []kube.Query) {
	in := func(label string, values []string) string { return label + " in (" + strings.Join(values, ",") + ")" }
	kinds, autoscalers := slices.Sorted(maps.Keys(podKinds)), []string{component.ClusterAutoscaler}
	for _, provider := range autoscalerProviders {
		autoscalers = append(autoscalers, provider+"-"+component.ClusterAutoscaler)
	}
	for _, selector := range []string{in("component", kinds), in("k8s-app", kinds), "app=" + component.ClusterAutoscaler, in(nameLabel, autoscalers)} {
		queries = append(queries, kube.Query{Resource: kube.Pods, Namespace: metav1.NamespaceSystem, Labels: selector})
	}
	if onOpenShift {
		for _, namespace := range slices.Sorted(maps.Keys(openShiftPods)) {
			queries = append(queries, kube.Query{Resource: kube.Pods, Namespace: namespace, Labels: "app=" + openShiftPods[namespace].app})
		}
	}
	return queries
}

func kindOf(p *corev1.Pod) podKind {
	if known, ok := openShiftPods[p.Namespace]; ok && p.Labels["app"] == known.app {
		return podKind{component: known.component}
	}
	if p.Namespace != metav1.NamespaceSystem {
		return podKind{}
	}
	if p.Labels["app"] == component.ClusterAutoscaler || strings.HasSuffix(p.Labels[nameLabel], component.ClusterAutoscaler) {
		return podKinds[component.ClusterAutoscaler]
	}
	return cmp.Or(podKinds[p.Labels["component"]], podKinds[p.Labels["k8s-app"]])
}
