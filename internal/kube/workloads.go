package kube

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// The resources that run pods.
var (
	Deployments  = Resource{"apps", "deployments"}
	ReplicaSets  = Resource{"apps", "replicasets"}
	StatefulSets = Resource{"apps", "statefulsets"}
	DaemonSets   = Resource{"apps", "daemonsets"}
	Jobs         = Resource{"batch", "jobs"}
)

func addWorkloads(scheme *runtime.Scheme) {
	scheme.AddKnownTypes(appsv1.SchemeGroupVersion,
		&appsv1.Deployment{}, &appsv1.DeploymentList{}, &appsv1.ReplicaSet{}, &appsv1.ReplicaSetList{},
		&appsv1.StatefulSet{}, &appsv1.StatefulSetList{}, &appsv1.DaemonSet{}, &appsv1.DaemonSetList{})
	scheme.AddKnownTypes(batchv1.SchemeGroupVersion, &batchv1.Job{}, &batchv1.JobList{})
	metav1.AddToGroupVersion(scheme, appsv1.SchemeGroupVersion)
	metav1.AddToGroupVersion(scheme, batchv1.SchemeGroupVersion)
}

// Named returns the objects of one name, in every namespace. It reads the API server's cache,
// which may trail a little, because etcd would have to send every object of the resource.
func Named(ctx context.Context, c *Client, resource Resource, name string) (found []Object, err error) {
	q := Query{Resource: resource, Name: name}
	answer, err := c.collection(q).Param("resourceVersion", "0").Do(ctx).Get()
	if err != nil {
		return nil, withRule(err, Query{Resource: resource}.rule("list"))
	}
	err = meta.EachListItem(answer, func(item runtime.Object) error {
		object, err := as[Object](item)
		found = append(found, object)
		return err
	})
	return found, err
}
