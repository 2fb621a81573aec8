package cause

import (
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

// Facts is all that is known of the end of one term. Its times are on this process's clock, unless they say otherwise.
type Facts struct {
	Now      time.Time
	Handover time.Time
	// Late says that the lock could not be read then, so the holder may have renewed again unseen.
	Late bool
	// Etcd is the cluster that the holder led, or "" if it held a lock.
	Etcd string
	// Target is set if the holder is one.
	Target targets.Key

	LastRenewal time.Time
	Duration    time.Duration
	// NeverRenewed says that the holder only took the lock, as some do with a mutex.
	NeverRenewed bool
	// JustBegun says that the term ended within its first lease duration.
	JustBegun  bool
	Released   bool
	ReleasedAt time.Time // zero if that is unknown
	// Preferred is the candidate that the holder was asked to give way to, or "".
	Preferred string
	// Offset is this process's clock less that of the holder's Node.
	Offset time.Duration

	// Others are the holders of other Leases, heartbeats included.
	Others []kube.Writer
	// Journal is what the checks have shown of the control plane.
	Journal Journal
	// FailedReads are the times in which this process could not read the API, oldest first.
	FailedReads []kube.Span
	// Searching says that the holder's pod is still being looked for.
	Searching bool
	Evidence
}

// Evidence is what has been seen of a holder's pod and Node, during its term and after.
type Evidence struct {
	Pod  Pod
	Node Node
	// APIServer and Member are a core component's own path: it talks only to the API server on its Node, and that to the etcd member there.
	APIServer, Member Pod
}

// Pod is what has been seen of the pods of one name. The zero value means that none is known.
type Pod struct {
	Name   string
	Status kube.PodStatus // zero while there is no such pod
	// Removed is when a pod of this name last went, and RemovalAsked when its deletion had begun.
	Removed, RemovalAsked time.Time
	// Eviction is the kubelet's message, and Evicted when that was first seen.
	Eviction string
	Evicted  time.Time
	// Unready is the last time in which it was not ready while all its containers ran.
	Unready kube.Span
	Exits   []Exit
}

// Exit is the end of a run of a container. Its times are on the Node's clock.
type Exit struct {
	Container string
	Init      bool
	kube.Exit
	// Restarted says that the kubelet has started the container again in the same pod, or waits to.
	Restarted bool
}

// Node is what has been seen of a Node. The zero value means that none is known.
type Node struct {
	Name   string
	Status kube.NodeStatus
	// Cordon and Shutdown are the last of each that was seen. Cordon.From is zero if nothing tells when it began.
	Cordon, Shutdown kube.Span
	Heartbeat        kube.Writer
}
