package kube

import (
	"context"
	"encoding/json"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The resources that run pods.
var (
	Deployments  = Resource{"apps", "deployments"}
	ReplicaSets  = Resource{"apps", "replicasets"}
	StatefulSets = Resource{"apps", "statefulsets"}
	DaemonSets   = Resource{"apps", "daemonsets"}
	Jobs         = Resource{"batch", "jobs"}
)

// WorkloadKinds has the kind of each of those resources.
var WorkloadKinds = map[Resource]string{
	Deployments: "Deployment", ReplicaSets: "ReplicaSet", StatefulSets: "StatefulSet", DaemonSets: "DaemonSet", Jobs: "Job",
}

// Workload is the few fields that are read of any of them, as JSON. Their own types would take a megabyte of memory.
type Workload struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Selector    *metav1.LabelSelector `json:"selector"`
		Replicas    *int32                `json:"replicas"`
		Parallelism *int32                `json:"parallelism"` // of a Job
	} `json:"spec"`
	Status struct {
		ReadyReplicas          int32 `json:"readyReplicas"`
		DesiredNumberScheduled int32 `json:"desiredNumberScheduled"` // of a DaemonSet
		NumberReady            int32 `json:"numberReady"`            // of a DaemonSet
		Ready                  int32 `json:"ready"`                  // of a Job
	} `json:"status"`
}

// DeepCopyObject implements runtime.Object.
func (w *Workload) DeepCopyObject() runtime.Object { return copyByJSON(w) }

type workloadList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []Workload `json:"items"`
}

func (l *workloadList) DeepCopyObject() runtime.Object { return copyByJSON(l) }

// copyByJSON cannot fail for what was read from JSON.
func copyByJSON[T any](original *T) *T {
	var copied T
	encoded, _ := json.Marshal(original)
	_ = json.Unmarshal(encoded, &copied)
	return &copied
}

func addWorkloads(scheme *runtime.Scheme) {
	for resource, kind := range WorkloadKinds {
		version := schema.GroupVersion{Group: resource.Group, Version: "v1"}
		scheme.AddKnownTypeWithName(version.WithKind(kind), &Workload{})
		scheme.AddKnownTypeWithName(version.WithKind(kind+"List"), &workloadList{})
		metav1.AddToGroupVersion(scheme, version)
	}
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
