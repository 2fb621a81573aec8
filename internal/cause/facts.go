package cause

import (
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// Facts is all that is known of the end of one term.
type Facts struct {
	Now      time.Time
	Handover time.Time
	// Late says that the lock could not be read then, so the holder may have renewed again unseen.
	Late bool
	// StopsAfterwards says that the holder hands over first and stops afterwards, as etcd does.
	StopsAfterwards bool

	LastRenewal time.Time
	Duration    time.Duration
	// NeverRenewed says that the holder only took the lock, as some do with a mutex.
	NeverRenewed bool
	Released     bool
	ReleasedAt   time.Time // zero if that is unknown

	// Outages are the times in which the API failed or stalled, oldest first.
	Outages []kube.Span
	// Alarm is the last time in which etcd refused writes for an alarm.
	Alarm Alarm
	// Searching says that the holder's pod is still being looked for.
	Searching bool
	Evidence
}

// Alarm is an alarm of etcd, and when it was seen.
type Alarm struct {
	Name string
	kube.Span
}

// Evidence is what has been seen of a holder's pod and Node, during its term and after.
type Evidence struct {
	Pod  Pod
	Node Node
	// APIServer runs on the holder's own Node, and is the only one that a core component talks to.
	APIServer Pod
	// APIServerRefused is the last time in which that API server's host refused connections to it.
	APIServerRefused kube.Span
}

// Pod is what has been seen of the pods of one name. The zero value means that none is known.
type Pod struct {
	Name   string
	Status kube.PodStatus // zero while there is no such pod
	// Removed is when a pod of this name last went, and RemovalAsked when its deletion had begun.
	Removed, RemovalAsked time.Time
	Exits                 []Exit
}

// Exit is the end of a run of a container.
type Exit struct {
	Container string
	kube.Exit
}

// Node is what has been seen of a Node. The zero value means that none is known.
type Node struct {
	Name   string
	Status kube.NodeStatus
	// Silence runs from the last heartbeat before the handover, for as long as no other is known to have followed.
	Silence kube.Span
	// Resumed says that another has followed.
	Resumed bool
}
