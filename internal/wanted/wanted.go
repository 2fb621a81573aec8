// Package wanted decides whether a lock should have a leader. It does no I/O and reads no clock.
package wanted

import (
	"fmt"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// Answer is whether a lock should have a leader.
type Answer int

// The answers.
const (
	Unknown Answer = iota
	Yes
	No
)

// Decision is an answer, and a sentence that says why.
type Decision struct {
	Answer Answer
	Reason string
}

// shortTerm is the longest term of a lock that is taken once, for a task.
const shortTerm = 5 * time.Minute

// Lock is what is known of a lock and the pods behind it.
type Lock struct {
	Component string
	Expected  bool
	State     State
	// Acquired and Renewed are from the last holder's record, or zero.
	Acquired, Renewed time.Time
	// Pod is the last holder's. It is zero if there is none.
	Pod      kube.PodStatus
	Workload *Workload // nil if none is known
}

// State is what became of a lock's last term.
type State int

// The states.
const (
	Unread State = iota // the lock, or the pod behind it, has not been read
	Live
	Released
	RanOut
	Stuck // it has no leader, and no expiry
)

// Workload is what runs the last holder.
type Workload struct {
	Name            string // as in "Deployment shop/operator"
	Gone, Job       bool
	Replicas, Ready int
	OtherLock       string // a live lock that one of its pods holds
}

// Decide returns the answer of the first rule that fits.
func Decide(l Lock) Decision {
	w, wellKnown := l.Workload, component.IsWellKnown(l.Component)
	switch {
	case l.State == Live:
		return Decision{Yes, "It has a leader."}
	case component.IsCore(l.Component):
		return Decision{Yes, "The cluster cannot work without it."}
	case l.Expected:
		return Decision{Yes, "It is listed under elections.expect."}
	case l.State == Unread:
		return Decision{Unknown, "The lock, or the pod behind it, has not been read."}
	case wellKnown && (w == nil || w.Gone):
		return Decision{Unknown, "No workload of its holder was found, but it may run outside the cluster."}
	case w != nil && w.Gone:
		return Decision{No, "Its last holder belonged to " + w.Name + ", which no longer exists."}
	case w != nil && w.Job:
		return Decision{No, "Its last holder belonged to " + w.Name + ", which is not meant to keep running."}
	case w != nil && w.Replicas == 0:
		return Decision{No, w.Name + " is scaled to zero."}
	case w != nil && w.Ready == 0:
		return Decision{Yes, fmt.Sprintf("%s has 0 of %d replicas ready.", w.Name, w.Replicas)}
	case l.State == Released && !wellKnown:
		return Decision{No, "It was released, as a mutex is when its work is done."}
	case l.State == RanOut && !l.Acquired.IsZero() && l.Renewed.Sub(l.Acquired) < shortTerm && l.Pod.State == kube.Ready:
		return Decision{No, "It was held for under 5 minutes by a pod that is still ready, as a lock for start-up is."}
	case l.State == RanOut && ranSince(l.Pod, l.Renewed):
		return Decision{Yes, "The container that last renewed it still runs, so that controller has hung."}
	case w != nil && w.OtherLock != "":
		return Decision{No, w.Name + " is ready and holds " + w.OtherLock + ", so this lock is a leftover."}
	case w == nil && l.Pod.UID == "":
		return Decision{Unknown, "Its last holder is no known pod."}
	default:
		return Decision{Unknown, "Its pods do not show whether they still use this lock."}
	}
}

// ranSince reports whether all of a pod's containers have run since a time. Nothing tells which of them held the lock.
func ranSince(pod kube.PodStatus, since time.Time) bool {
	containers := slices.DeleteFunc(slices.Clone(pod.Containers), func(c kube.Container) bool { return c.Init })
	return len(containers) > 0 && !slices.ContainsFunc(containers, func(c kube.Container) bool {
		return c.RunningSince.IsZero() || c.RunningSince.After(since)
	})
}
