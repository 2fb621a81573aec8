package fakeapi

import (
	"context"
	"fmt"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Node returns the control-plane Node cpN, at 192.0.2.N.
func Node(n int, ready corev1.ConditionStatus) *corev1.Node {
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("cp", n), Labels: map[string]string{"node-role.kubernetes.io/control-plane": ""}},
		Status: corev1.NodeStatus{
			Addresses:  []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: fmt.Sprint("192.0.2.", n)}},
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready}},
		},
	}
}

// MirrorPod returns a component's ready static pod on cpN.
func MirrorPod(n int, name string) *corev1.Pod {
	podName := fmt.Sprint(name, "-cp", n)
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: metav1.NamespaceSystem, Name: podName, UID: types.UID(podName),
			Labels: map[string]string{"component": name}, Annotations: map[string]string{corev1.MirrorPodAnnotationKey: "x"},
		},
		Spec: corev1.PodSpec{NodeName: fmt.Sprint("cp", n), HostNetwork: true, Containers: []corev1.Container{{Name: name}}},
		Status: corev1.PodStatus{
			PodIP: fmt.Sprint("192.0.2.", n), Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
		},
	}
}

// Deployment returns that of an operator with two replicas.
func Deployment(namespace string) *appsv1.Deployment {
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "operator"},
		Spec:       appsv1.DeploymentSpec{Replicas: new(int32(2)), Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "operator"}}},
	}
}

// OperatorPod returns a ready pod of that Deployment, whose name ends in suffix.
func OperatorPod(namespace, suffix string) *corev1.Pod {
	const replicaSet = "operator-6d5f7c9b8"
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace, Name: replicaSet + "-" + suffix, UID: types.UID(suffix), Labels: map[string]string{"app": "operator"},
			OwnerReferences: []metav1.OwnerReference{{Kind: "ReplicaSet", Name: replicaSet, Controller: new(true)}},
		},
		Status: corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}},
	}
}

// Lock returns a Lease of 15 s that its holder has just renewed.
func Lock(namespace, name, holder string) *coordinationv1.Lease {
	return &coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec: coordinationv1.LeaseSpec{
			HolderIdentity: &holder, LeaseDurationSeconds: new(int32(15)), LeaseTransitions: new(int32(0)), RenewTime: new(metav1.NowMicro()),
		},
	}
}

// Heartbeat returns a Node's Lease as its kubelet writes it.
func Heartbeat(node string, renewed time.Time) *coordinationv1.Lease {
	return &coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{Namespace: corev1.NamespaceNodeLease, Name: node},
		Spec:       coordinationv1.LeaseSpec{HolderIdentity: &node, LeaseDurationSeconds: new(int32(40)), RenewTime: new(metav1.NewMicroTime(renewed))},
	}
}

// Renew writes a Lease now, and again at each interval, until the test ends or stop is called. It cannot while every path fails.
func (a *API) Renew(t *testing.T, interval time.Duration, lease func() *coordinationv1.Lease) (stop func()) {
	ctx, stop := context.WithCancel(t.Context())
	a.Put(lease())
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(interval):
			}
			a.mu.Lock()
			down := a.faults[""] != 0
			a.mu.Unlock()
			if !down {
				a.Put(lease())
			}
		}
	}()
	return stop
}
