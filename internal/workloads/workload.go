package workloads

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// Workload is a Deployment, StatefulSet, DaemonSet or Job.
type Workload struct {
	Kind string
	kube.Key
	// Gone says that it no longer exists. Its namespace is then empty if only a pod's name told of it.
	Gone            bool
	Replicas, Ready int

	resource kube.Resource
	selector string
}

// String names it, as in "Deployment shop/operator".
func (w Workload) String() string {
	if w.Namespace == "" {
		return w.Kind + " " + w.Name
	}
	return w.Kind + " " + w.Key.String()
}

// IsJob reports whether its pods are meant to finish.
func (w Workload) IsJob() bool { return w.Kind == "Job" }

func reduceWorkload(resource kube.Resource, object kube.Object) (Workload, bool) {
	o, ok := object.(*kube.Workload)
	if !ok {
		return Workload{}, false
	}
	w := Workload{Kind: kube.WorkloadKinds[resource], Key: kube.Key{Namespace: o.Namespace, Name: o.Name}, Gone: o.DeletionTimestamp != nil, resource: resource}
	replicas, ready := ptr.Deref(o.Spec.Replicas, 1), o.Status.ReadyReplicas
	switch resource {
	case kube.DaemonSets:
		replicas, ready = o.Status.DesiredNumberScheduled, o.Status.NumberReady
	case kube.Jobs:
		replicas, ready = ptr.Deref(o.Spec.Parallelism, 1), o.Status.Ready
	}
	w.Replicas, w.Ready = int(replicas), int(ready)
	if parsed, err := metav1.LabelSelectorAsSelector(o.Spec.Selector); err == nil {
		w.selector = parsed.String()
	}
	return w, true
}

// owns also takes a pod with no controller, which a workload whose selector matches it would adopt.
func (w Workload) owns(p Pod) bool {
	return p.owner == owner{w.resource, w.Name} || p.owner == owner{}
}
