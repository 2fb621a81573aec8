package workloads

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// found is what a lookup has learnt of a holder. Any part may be missing.
type found struct {
	pod      kube.Key
	workload *Workload
	node     string // set only if the holder is named after it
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
				return found{pod: pod.Key, workload: workload}, err
			}
		}
	}
	for _, name := range slices.Backward(names) { // the shortest has no suffix
		// A pod on the host's network holds its lock under the Node's name, and Cluster API names Nodes like pods.
		if nodes, err := kube.Named(ctx, client, kube.Nodes, name); err != nil {
			return found{}, err
		} else if len(nodes) > 0 {
			return found{node: name}, nil
		}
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
	if pod.owner.resource == (kube.Resource{}) || !isName(pod.owner.name) {
		return nil, nil
	}
	if foreign, err := isForeign(ctx, client, pod.replicaSet); err != nil || foreign {
		return nil, err
	}
	object, err := get(ctx, client, pod.owner.resource, kube.Key{Namespace: pod.Namespace, Name: pod.owner.name})
	switch {
	case err != nil:
		return nil, err
	case object != nil:
		workload, _ := reduceWorkload(pod.owner.resource, object)
		return &workload, nil
	case pod.replicaSet != "":
		return goneDeployment(pod.owner.name), nil
	default:
		return nil, nil
	}
}

// workloadByName finds the workload of a pod that is gone.
func workloadByName(ctx context.Context, client *kube.Client, pod kube.Key) (workload *Workload, ambiguous bool, err error) {
	if prefix, cut := cutPrefix(pod.Name); cut {
		if workload, ambiguous, err := deploymentByPrefix(ctx, client, pod.Namespace, prefix); err != nil || ambiguous || workload != nil {
			return workload, ambiguous, err
		}
	}
	replicaSet, ofDeployment := replicaSetOf(pod.Name)
	if foreign, err := isForeign(ctx, client, replicaSet); err != nil || foreign {
		return nil, true, err
	}
	for _, owner := range ownersByName(pod.Name) {
		objects, err := nearest(ctx, client, owner.resource, kube.Key{Namespace: pod.Namespace, Name: owner.name})
		if err != nil || len(objects) > 0 {
			return onlyOne(owner.resource, objects), len(objects) > 1, err
		}
	}
	if ofDeployment {
		return goneDeployment(withoutLastPart(replicaSet)), false, nil
	}
	return nil, false, nil
}

// deploymentByPrefix is for a pod whose name has lost the end of its ReplicaSet's, and maybe of its Deployment's too.
func deploymentByPrefix(ctx context.Context, client *kube.Client, namespace, prefix string) (workload *Workload, ambiguous bool, err error) {
	foreign, err := kube.All(ctx, client, kube.Query{Resource: kube.ReplicaSets, Namespace: namespace}, func(set kube.Object) bool {
		return strings.HasPrefix(set.GetName(), prefix) && !runByDeployment(set)
	})
	if err != nil || len(foreign) > 0 {
		return nil, true, err
	}
	objects, err := kube.All(ctx, client, kube.Query{Resource: kube.Deployments, Namespace: namespace}, func(d kube.Object) bool {
		return couldMake(d.GetName(), prefix)
	})
	// Other namespaces are searched only by name, which needs the whole of it.
	name := withoutLastPart(prefix)
	if err != nil || len(objects) > 0 || !isName(name) || !couldMake(name, prefix) {
		return onlyOne(kube.Deployments, objects), len(objects) > 1, err
	}
	objects, err = kube.Named(ctx, client, kube.Deployments, name)
	const surelyHash = 4 // letters with no vowel among them
	if err == nil && len(objects) == 0 && len(prefix)-len(name) > surelyHash {
		return goneDeployment(name), false, nil
	}
	return onlyOne(kube.Deployments, objects), len(objects) > 1, err
}

func onlyOne(resource kube.Resource, objects []kube.Object) *Workload {
	if len(objects) != 1 {
		return nil
	}
	workload, _ := reduceWorkload(resource, objects[0])
	return &workload
}

// isForeign reports whether something other than a Deployment runs a ReplicaSet. An Argo Rollout does, often beside a Deployment of its name.
func isForeign(ctx context.Context, client *kube.Client, replicaSet string) (bool, error) {
	if replicaSet == "" {
		return false, nil
	}
	sets, err := kube.Named(ctx, client, kube.ReplicaSets, replicaSet)
	return slices.ContainsFunc(sets, func(set kube.Object) bool { return !runByDeployment(set) }), err
}

func runByDeployment(set kube.Object) bool {
	controller := metav1.GetControllerOfNoCopy(set)
	return controller != nil && controller.Kind == "Deployment"
}

func goneDeployment(name string) *Workload {
	return &Workload{Kind: "Deployment", Key: kube.Key{Name: name}, Gone: true}
}
