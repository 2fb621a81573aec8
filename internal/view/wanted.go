package view

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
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
	// Presumed marks a yes that rests only on the lock's past. Its election may have been turned off.
	Presumed bool
}

const (
	// shortTerm is the longest term of a lock that is taken once, for a task.
	shortTerm = 5 * time.Minute
	essential = "The cluster cannot work without it."
)

// lockContext is what is known around a lock.
type lockContext struct {
	workloads.Match
	// otherLock is a live lock that the last holder's workload holds, or "".
	otherLock string
	past      history.Term
	now       time.Time
}

// judgeWanted returns the answer of the first rule that fits.
func judgeWanted(e *election.Election, c lockContext) Wanted {
	leaderless := e.Lock != nil && (e.State == election.Vacant || e.Overdue)
	switch {
	case e.State == election.Live:
		return Wanted{Answer: Yes, Reason: "It has a leader."}
	case component.IsCore(e.Component):
		return Wanted{Answer: Yes, Reason: essential}
	case e.Expected:
		return Wanted{Answer: Yes, Reason: "It is listed under elections.expect."}
	case !leaderless || c.State == workloads.Pending:
		return Wanted{Answer: Unknown, Reason: "The lock, or the pod behind it, has not been read."}
	default:
		return judgeLeaderless(e, c)
	}
}

// judgeLeaderless goes by the last holder's workload, and by how its term ended.
func judgeLeaderless(e *election.Election, c lockContext) Wanted {
	var pod kube.PodStatus
	if c.Pod != nil {
		pod = c.Pod.Status
	}
	w, wellKnown := c.Workload, component.IsWellKnown(e.Component)
	expires := e.Lock.Kind != election.KindLeaderForLife
	released, ranOut := expires && e.Term.Released, expires && !e.Term.Released
	wasShort := !e.Term.Acquired.IsZero() && e.Term.Renewed.Sub(e.Term.Acquired) < shortTerm
	noMutex := c.past.Election || c.past.Interrupted
	switch {
	case wellKnown && (w == nil || w.Gone):
		return Wanted{Answer: Unknown, Reason: "No workload of its holder was found, but it may run outside the cluster."}
	case w != nil && w.Gone:
		return Wanted{Answer: No, Reason: "Its last holder belonged to " + w.String() + ", which no longer exists."}
	case w != nil && w.IsJob():
		return Wanted{Answer: No, Reason: "Its last holder belonged to " + w.String() + ", which is not meant to keep running."}
	case w != nil && w.Replicas == 0 && slices.ContainsFunc(c.Candidates, workloads.Pod.Stays):
		return Wanted{Answer: Unknown, Reason: w.String() + " is scaled to zero, but something else runs its pods."}
	case w != nil && w.Replicas == 0:
		return Wanted{Answer: No, Reason: w.String() + " is scaled to zero."}
	case w != nil && w.Ready == 0:
		return Wanted{Answer: Yes, Reason: fmt.Sprintf("%s has 0 of %d replicas ready.", w, w.Replicas)}
	case released && !wellKnown && !noMutex:
		return Wanted{Answer: No, Reason: "It was released, as a mutex is when its work is done."}
	case ranOut && wasShort && pod.State == kube.Ready && !noMutex:
		return Wanted{Answer: No, Reason: "It was held for under 5 minutes by a pod that is still ready, as a lock for start-up is."}
	case ranOut && ranSince(pod, e.Term.Renewed):
		return Wanted{Answer: Yes, Reason: "The container that last renewed it still runs, so that controller has hung."}
	case w != nil && c.otherLock != "":
		return Wanted{Answer: No, Reason: w.String() + " is ready and holds " + c.otherLock + ", so this lock is a leftover."}
	case noMutex && expires && (w != nil || (c.Pod != nil && c.Pod.Stays())):
		return presume(e, c)
	case w == nil && pod.UID == "":
		return Wanted{Answer: Unknown, Reason: "Its last holder is no known pod."}
	default:
		return Wanted{Answer: Unknown, Reason: "Its pods do not show whether they still use this lock."}
	}
}

// presume is for a lock that is known to be an election, and whose pods show nothing against that.
func presume(e *election.Election, c lockContext) Wanted {
	ended := cmp.Or(e.Term.ReleasedAt, e.Lock.Renewed)
	switch {
	case !ended.IsZero() && c.now.Sub(ended) > election.AbandonedAfter:
		return Wanted{Answer: Unknown, Reason: "It was an election, but has had no leader for over a day, so that may have been turned off."}
	case c.past.Election:
		return Wanted{Answer: Yes, Presumed: true, Reason: "It has been held for over an hour at a time, so it is an election, and no pod has taken it up."}
	default:
		return Wanted{Answer: Yes, Presumed: true, Reason: "Its holder let go as it failed or ended, which is not how a mutex is released, and no pod has taken it up."}
	}
}

// ranSince reports whether all of a pod's containers have run since a time. Nothing tells which of them held the lock.
func ranSince(pod kube.PodStatus, since time.Time) bool {
	containers := slices.DeleteFunc(slices.Clone(pod.Containers), func(c kube.Container) bool { return c.Init })
	return len(containers) > 0 && !slices.ContainsFunc(containers, func(c kube.Container) bool {
		return c.RunningSince.IsZero() || c.RunningSince.After(since)
	})
}
