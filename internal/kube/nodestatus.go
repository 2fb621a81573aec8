package kube

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// NodeStatus is what is kept of a Node's status.
type NodeStatus struct {
	State Readiness
	Since time.Time // when State last changed
	// Silent says that the node controller has marked it for not reporting. That takes about a minute.
	Silent       bool
	Cordoned     bool
	CordonedAt   time.Time // zero if the API does not say
	ShuttingDown bool
}

// NodeStatusOf reads a Node's status.
func NodeStatusOf(n *corev1.Node) NodeStatus {
	status := NodeStatus{Cordoned: n.Spec.Unschedulable}
	if i := slices.IndexFunc(n.Spec.Taints, func(t corev1.Taint) bool { return t.Key == corev1.TaintNodeUnschedulable }); i >= 0 && n.Spec.Taints[i].TimeAdded != nil {
		status.CordonedAt = n.Spec.Taints[i].TimeAdded.Time
	}
	for _, c := range n.Status.Conditions {
		if c.Type == corev1.NodeReady {
			status.State, status.Since = readinessOf(c.Status), c.LastTransitionTime.Time
			status.Silent = c.Status == corev1.ConditionUnknown
			status.ShuttingDown = strings.Contains(c.Message, "node is shutting down") // the kubelet gives no reason of its own for that
		}
	}
	return status
}
