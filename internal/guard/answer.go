// Package guard holds back a drain that the control plane would not survive. A guard is a pod on each
// control-plane Node, under a PodDisruptionBudget, that is ready while the exporter says so. It judges nothing itself.
package guard

// Path is the exporter's route for guards. It takes the parameter node.
const Path = "/api/v1/guard"

// State is whether a guard should be ready.
type State string

// The states.
const (
	Ready   State = "ready"
	Unready State = "unready"
	// Unknown makes a guard unready only if it lasts, since an exporter that has just started knows nothing.
	Unknown State = "unknown"
)

// Answer is what the exporter tells one guard. Guards of the last release read it during an upgrade.
type Answer struct {
	State State `json:"state"`
	// Reason is whole sentences. It holds no time, so that the kubelet folds its events into one.
	Reason string `json:"reason"`
}
