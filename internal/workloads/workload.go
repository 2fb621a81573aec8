package workloads

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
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

func reduceWorkload(object kube.Object) (Workload, bool) {
	w := Workload{Key: kube.Key{Namespace: object.GetNamespace(), Name: object.GetName()}, Gone: object.GetDeletionTimestamp() != nil}
	var selector *metav1.LabelSelector
	var replicas, ready int32
	switch o := object.(type) {
	case *appsv1.Deployment:
		w.Kind, w.resource, selector, replicas, ready = "Deployment", kube.Deployments, o.Spec.Selector, ptr.Deref(o.Spec.Replicas, 1), o.Status.ReadyReplicas
	case *appsv1.StatefulSet:
		w.Kind, w.resource, selector, replicas, ready = "StatefulSet", kube.StatefulSets, o.Spec.Selector, ptr.Deref(o.Spec.Replicas, 1), o.Status.ReadyReplicas
	case *appsv1.DaemonSet:
		w.Kind, w.resource, selector, replicas, ready = "DaemonSet", kube.DaemonSets, o.Spec.Selector, o.Status.DesiredNumberScheduled, o.Status.NumberReady
	case *batchv1.Job:
		w.Kind, w.resource, selector, replicas, ready = "Job", kube.Jobs, o.Spec.Selector, ptr.Deref(o.Spec.Parallelism, 1), ptr.Deref(o.Status.Ready, 0)
	default:
		return w, false
	}
	w.Replicas, w.Ready = int(replicas), int(ready)
	if parsed, err := metav1.LabelSelectorAsSelector(selector); err == nil {
		w.selector = parsed.String()
	}
	return w, true
}

// owns also takes a pod with no controller, which a workload whose selector matches it would adopt.
func (w Workload) owns(p Pod) bool {
	return p.owner == owner{w.resource, w.Name} || p.owner == owner{}
}
