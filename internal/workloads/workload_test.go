package workloads

import (
	"encoding/json"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

func TestEachKindIsReadFromItsOwnJSON(t *testing.T) {
	meta := metav1.ObjectMeta{Namespace: "shop", Name: "operator"}
	selector, three := &metav1.LabelSelector{MatchLabels: map[string]string{"app": "operator"}}, new(int32(3))
	for kind, test := range map[string]struct {
		resource kube.Resource
		object   kube.Object
	}{
		"Deployment": {kube.Deployments, &appsv1.Deployment{
			ObjectMeta: meta, Spec: appsv1.DeploymentSpec{Selector: selector, Replicas: three}, Status: appsv1.DeploymentStatus{ReadyReplicas: 2},
		}},
		"StatefulSet": {kube.StatefulSets, &appsv1.StatefulSet{
			ObjectMeta: meta, Spec: appsv1.StatefulSetSpec{Selector: selector, Replicas: three}, Status: appsv1.StatefulSetStatus{ReadyReplicas: 2},
		}},
		"DaemonSet": {kube.DaemonSets, &appsv1.DaemonSet{
			ObjectMeta: meta, Spec: appsv1.DaemonSetSpec{Selector: selector}, Status: appsv1.DaemonSetStatus{DesiredNumberScheduled: 3, NumberReady: 2},
		}},
		"Job": {kube.Jobs, &batchv1.Job{
			ObjectMeta: meta, Spec: batchv1.JobSpec{Selector: selector, Parallelism: three}, Status: batchv1.JobStatus{Ready: new(int32(2))},
		}},
	} {
		var read kube.Workload
		encoded, err := json.Marshal(test.object)
		if err == nil {
			err = json.Unmarshal(encoded, &read)
		}
		want := Workload{Kind: kind, Key: kube.Key{Namespace: "shop", Name: "operator"}, Replicas: 3, Ready: 2, resource: test.resource, selector: "app=operator"}
		if got, _ := reduceWorkload(test.resource, &read); err != nil || got != want {
			t.Errorf("got %#v and %v, want %#v", got, err, want)
		}
	}
}
