package lab

import (
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
)

// Recording is what a real cluster showed of a leader around a fault, and the cause that this should be given.
type Recording struct {
	Cause        string        `json:"cause"`
	Observations []Observation `json:"observations"`
}

// Observation has only the parts that had changed. A pod that is gone is an empty one.
type Observation struct {
	At        time.Time                 `json:"at"`
	Failed    bool                      `json:"failed,omitempty"` // the API did not answer
	Lock      *coordinationv1.LeaseSpec `json:"lock,omitempty"`
	Pod       *corev1.Pod               `json:"pod,omitempty"`
	APIServer *corev1.Pod               `json:"apiServer,omitempty"`
	Member    *corev1.Pod               `json:"member,omitempty"`
	// Checks has the outcome of each component's health check on that Node.
	Checks    *map[string]protocol.Outcome `json:"checks,omitempty"`
	Node      *corev1.Node                 `json:"node,omitempty"`
	Heartbeat *time.Time                   `json:"heartbeat,omitempty"`
}
