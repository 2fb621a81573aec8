package workloads

import (
	"cmp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

// Pod is a pod that holds a lock, or could.
type Pod struct {
	kube.Key
	Node    string
	IPs     []string
	Metrics Metrics
	Status  kube.PodStatus

	owner      owner  // zero if it has no controller
	replicaSet string // through which a Deployment owns it
}

// Stays reports whether the pod has neither finished nor been deleted.
func (p Pod) Stays() bool { return !p.Status.Finished && p.Status.Deleted.IsZero() }

// Metrics is where a pod says that it serves its metrics. Port is 0 if it does not say.
type Metrics struct {
	Port         int
	Scheme, Path string
}

// owner is a workload in its pod's namespace.
type owner struct {
	resource kube.Resource
	name     string
}

var controllers = map[string]kube.Resource{"StatefulSet": kube.StatefulSets, "DaemonSet": kube.DaemonSets, "Job": kube.Jobs}

func reducePod(p *corev1.Pod) (Pod, bool) {
	pod := Pod{Key: kube.Key{Namespace: p.Namespace, Name: p.Name}, Node: p.Spec.NodeName, Metrics: metricsOf(p), Status: kube.PodStatusOf(p)}
	for _, ip := range p.Status.PodIPs {
		pod.IPs = append(pod.IPs, ip.IP)
	}
	switch controller := metav1.GetControllerOfNoCopy(p); {
	case controller == nil || !isName(controller.Name): // the API server takes any text there
	case controller.Kind == "ReplicaSet":
		pod.owner, pod.replicaSet = owner{kube.Deployments, withoutLastPart(controller.Name)}, controller.Name
	default:
		pod.owner = owner{controllers[controller.Kind], controller.Name}
	}
	return pod, true
}

// metricsOf takes Prometheus' usual annotations, else a port named for metrics, else kube-rbac-proxy's, which is named https.
func metricsOf(p *corev1.Pod) Metrics {
	var best corev1.ContainerPort
	bestRank := 0
	for _, container := range p.Spec.Containers {
		for _, port := range container.Ports {
			rank := 0
			switch name := port.Name; {
			case port.Protocol != "" && port.Protocol != corev1.ProtocolTCP:
			case strconv.Itoa(int(port.ContainerPort)) == p.Annotations["prometheus.io/port"]:
				rank = 5
			case name == "metrics":
				rank = 4
			case strings.Contains(name, "metric"):
				rank = 3
			case strings.Contains(name, "prom") || strings.Contains(name, "monitoring"):
				rank = 2
			case name == "https" && container.Name == "kube-rbac-proxy":
				rank = 1
			}
			if rank > bestRank {
				best, bestRank = port, rank
			}
		}
	}
	m := Metrics{int(best.ContainerPort), "http", text.Label(cmp.Or(p.Annotations["prometheus.io/path"], "/metrics"))}
	if port, err := strconv.ParseUint(p.Annotations["prometheus.io/port"], 10, 16); err == nil && int(port) != m.Port {
		m.Port, best.Name = int(port), ""
	}
	if scheme := p.Annotations["prometheus.io/scheme"]; scheme == "https" || scheme == "" && (strings.Contains(best.Name, "https") || m.Port == 8443) {
		m.Scheme = "https"
	}
	return m
}
