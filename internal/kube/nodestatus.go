package kube

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

// NodeStatus is what is kept of a Node's status.
type NodeStatus struct {
	State Readiness
	Since time.Time // when State last changed
	// Silent says that the node controller has marked it for not reporting. That takes about a minute.
	Silent     bool
	Cordoned   bool
	CordonedAt time.Time // zero if the API does not say
	// CordonedBy is the latest time at which the cordon can have begun, or zero if the API does not say.
	CordonedBy   time.Time
	ShuttingDown bool
}

// NodeStatusOf reads a Node's status.
func NodeStatusOf(n *corev1.Node) NodeStatus {
	status := NodeStatus{Cordoned: n.Spec.Unschedulable}
	for _, taint := range n.Spec.Taints {
		if taint.Key == corev1.TaintNodeUnschedulable && taint.TimeAdded != nil {
			status.CordonedAt = taint.TimeAdded.Time
		}
	}
	for _, entry := range n.ManagedFields {
		if status.Cordoned && entry.Time != nil && entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:unschedulable"`)) {
			status.CordonedBy = order.Later(status.CordonedBy, entry.Time.Time)
		}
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

// MaintenanceTime is how long a cordon means that somebody is working on a Node. Some Nodes are cordoned for good.
const MaintenanceTime = time.Hour

// InMaintenance reports whether the Node is cordoned, and not known to have been so for longer than MaintenanceTime.
func (n NodeStatus) InMaintenance(now time.Time) bool {
	began := cmp.Or(n.CordonedAt, n.CordonedBy)
	return n.Cordoned && (began.IsZero() || now.Sub(began) < MaintenanceTime)
}
