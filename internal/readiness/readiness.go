// Package readiness keeps what kubelets and the node controller say of pods and Nodes, and nothing else of them.
package readiness

import corev1 "k8s.io/api/core/v1"

// State is an object's Ready condition.
type State int

// The states. A Ready condition of Unknown, as on a Node that has stopped reporting, is NotReady.
const (
	Unreported State = iota // there is no such object, or it has no Ready condition
	Ready
	NotReady
)

func stateOf(status corev1.ConditionStatus) State {
	if status == corev1.ConditionTrue {
		return Ready
	}
	return NotReady
}
