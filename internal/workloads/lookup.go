package workloads

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// found is what a lookup has learnt of a holder. Either part may be missing.
type found struct {
	pod      kube.Key
	workload *Workload
}

// lookUp ties a holder to its pod and workload by name, in a handful of requests.
func lookUp(ctx context.Context, client *kube.Client, holder Holder) (found, error) {
	names := podNames(holder.Name)
	for _, name := range names {
		pods, err := nearest(ctx, client, kube.Pods, kube.Key{Namespace: holder.Namespace, Name: name})
		if err != nil || len(pods) > 1 {
			return found{}, err
		}
		for _, object := range pods {
			if p, ok := object.(*corev1.Pod); ok {
				pod, _ := reducePod(p)
				workload, err := workloadOf(ctx, client, pod)
				return found{pod.Key, workload}, err
			}
		}
	}
	for _, name := range slices.Backward(names) { // the shortest has no suffix
		if workload, ambiguous, err := workloadByName(ctx, client, kube.Key{Namespace: holder.Namespace, Name: name}); err != nil || ambiguous || workload != nil {
			return found{workload: workload}, err
		}
	}
	return found{}, nil
}

// nearest returns the object of that name in the lock's own namespace, or else all that there are elsewhere.
func nearest(ctx context.Context, client *kube.Client, resource kube.Resource, key kube.Key) ([]kube.Object, error) {
	own, err := get(ctx, client, resource, key)
	switch {
	case err != nil:
		return nil, err
	case own != nil:
		return []kube.Object{own}, nil
	}
	all, err := kube.Named(ctx, client, resource, key.Name)
	return slices.DeleteFunc(all, func(o kube.Object) bool { return o.GetNamespace() == key.Namespace }), err
}

// get returns nil for an object that does not exist.
func get(ctx context.Context, client *kube.Client, resource kube.Resource, key kube.Key) (kube.Object, error) {
	object, err := kube.Get[kube.Object](ctx, client, kube.Query{Resource: resource, Namespace: key.Namespace, Name: key.Name})
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return object, err
}

// workloadOf returns nil for a pod that none of the four kinds of workload runs.
func workloadOf(ctx context.Context, client *kube.Client, pod Pod) (*Workload, error) {
	if pod.owner.resource == (kube.Resource{}) || pod.owner.name == "" {
		return nil, nil
	}
	object, err := get(ctx, client, pod.owner.resource, kube.Key{Namespace: pod.Namespace, Name: pod.owner.name})
	switch {
	case err != nil:
		return nil, err
	case object != nil:
		workload, _ := reduceWorkload(object)
		return &workload, nil
	case pod.replicaSet != "":
		return goneDeployment(ctx, client, pod.replicaSet)
	default:
		return nil, nil
	}
}

// workloadByName finds the workload of a pod that is gone.
func workloadByName(ctx context.Context, client *kube.Client, pod kube.Key) (workload *Workload, ambiguous bool, err error) {
	owners := ownersByName(pod.Name)
	if len(owners) == 0 {
		return nil, false, nil
	}
	// A pod on the host's network holds its lock under the Node's name, and Cluster API names Nodes like pods.
	if nodes, err := kube.Named(ctx, client, kube.Nodes, pod.Name); err != nil || len(nodes) > 0 {
		return nil, true, err
	}
	for _, owner := range owners {
		objects, err := nearest(ctx, client, owner.resource, kube.Key{Namespace: pod.Namespace, Name: owner.name})
		if err != nil || len(objects) > 1 {
			return nil, true, err
		}
		if len(objects) == 1 {
			reduced, _ := reduceWorkload(objects[0])
			return &reduced, false, nil
		}
	}
	if replicaSet, ok := replicaSetOf(pod.Name); ok {
		workload, err = goneDeployment(ctx, client, replicaSet)
	}
	return workload, false, err
}

// goneDeployment returns the Deployment that a ReplicaSet has lost, or nil if something else runs it, as an Argo Rollout does.
func goneDeployment(ctx context.Context, client *kube.Client, replicaSet string) (*Workload, error) {
	sets, err := kube.Named(ctx, client, kube.ReplicaSets, replicaSet)
	if err != nil || slices.ContainsFunc(sets, func(set kube.Object) bool {
		controller := metav1.GetControllerOfNoCopy(set)
		return controller == nil || controller.Kind != "Deployment"
	}) {
		return nil, err
	}
	return &Workload{Kind: "Deployment", Key: kube.Key{Name: withoutLastPart(replicaSet)}, Gone: true}, nil
}
