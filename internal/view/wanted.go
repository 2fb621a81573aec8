package view

import (
	"fmt"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/workloads"
)

// Answer is a yes, a no, or neither.
type Answer int

// The answers.
const (
	Unknown Answer = iota
	Yes
	No
)

// Wanted is whether a lock should have a leader, and a sentence that says why.
type Wanted struct {
	Answer Answer
	Reason string
}

const (
	// shortTerm is the longest term of a lock that is taken once, for a task.
	shortTerm = 5 * time.Minute
	essential = "The cluster cannot work without it."
)

// judgeWanted returns the answer of the first rule that fits. otherLock is a live lock that the last holder's workload holds, or "".
func judgeWanted(e *election.Election, match workloads.Match, otherLock string) Wanted {
	leaderless := e.Lock != nil && (e.State == election.Vacant || e.Overdue)
	switch {
	case e.State == election.Live:
		return Wanted{Yes, "It has a leader."}
	case component.IsCore(e.Component):
		return Wanted{Yes, essential}
	case e.Expected:
		return Wanted{Yes, "It is listed under elections.expect."}
	case !leaderless || match.State == workloads.Pending:
		return Wanted{Unknown, "The lock, or the pod behind it, has not been read."}
	case match.State == workloads.Unavailable:
		return judgeLeaderless(e, workloads.Match{}, "")
	default:
		return judgeLeaderless(e, match, otherLock)
	}
}

// judgeLeaderless goes by the last holder's workload, and by how its term ended.
func judgeLeaderless(e *election.Election, match workloads.Match, otherLock string) Wanted {
	var pod kube.PodStatus
	if match.Pod != nil {
		pod = match.Pod.Status
	}
	w, wellKnown := match.Workload, component.IsWellKnown(e.Component)
	expires := e.Lock.Kind != election.KindLeaderForLife
	released, ranOut := expires && e.Term.Released, expires && !e.Term.Released
	wasShort := !e.Term.Acquired.IsZero() && e.Term.Renewed.Sub(e.Term.Acquired) < shortTerm
	switch {
	case wellKnown && (w == nil || w.Gone):
		return Wanted{Unknown, "No workload of its holder was found, but it may run outside the cluster."}
	case w != nil && w.Gone:
		return Wanted{No, "Its last holder belonged to " + w.String() + ", which no longer exists."}
	case w != nil && w.IsJob():
		return Wanted{No, "Its last holder belonged to " + w.String() + ", which is not meant to keep running."}
	case w != nil && w.Replicas == 0:
		return Wanted{No, w.String() + " is scaled to zero."}
	case w != nil && w.Ready == 0:
		return Wanted{Yes, fmt.Sprintf("%s has 0 of %d replicas ready.", w, w.Replicas)}
	case released && !wellKnown:
		return Wanted{No, "It was released, as a mutex is when its work is done."}
	case ranOut && wasShort && pod.State == kube.Ready:
		return Wanted{No, "It was held for under 5 minutes by a pod that is still ready, as a lock for start-up is."}
	case ranOut && ranSince(pod, e.Term.Renewed):
		return Wanted{Yes, "The container that last renewed it still runs, so that controller has hung."}
	case w != nil && otherLock != "":
		return Wanted{No, w.String() + " is ready and holds " + otherLock + ", so this lock is a leftover."}
	case w == nil && pod.UID == "":
		return Wanted{Unknown, "Its last holder is no known pod."}
	default:
		return Wanted{Unknown, "Its pods do not show whether they still use this lock."}
	}
}

// ranSince reports whether all of a pod's containers have run since a time. Nothing tells which of them held the lock.
func ranSince(pod kube.PodStatus, since time.Time) bool {
	containers := slices.DeleteFunc(slices.Clone(pod.Containers), func(c kube.Container) bool { return c.Init })
	return len(containers) > 0 && !slices.ContainsFunc(containers, func(c kube.Container) bool {
		return c.RunningSince.IsZero() || c.RunningSince.After(since)
	})
}
