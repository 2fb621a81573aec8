package kube

import corev1 "k8s.io/api/core/v1"

// Readiness is an object's Ready condition.
type Readiness int

// The states. A Ready condition of Unknown, as on a Node that has stopped reporting, is NotReady.
const (
	Unreported Readiness = iota // there is no such object, or it has no Ready condition
	Ready
	NotReady
)

func readinessOf(status corev1.ConditionStatus) Readiness {
	if status == corev1.ConditionTrue {
		return Ready
	}
	return NotReady
}
