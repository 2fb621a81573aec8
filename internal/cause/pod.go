package cause

import (
	"fmt"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

func (f Facts) isTarget() bool { return f.Target != targets.Key{} }

// local puts a time of the holder's Node on this process's clock.
func (f Facts) local(t time.Time) time.Time { return t.Add(f.Offset) }

// exits returns the ends of the containers that ran at the last renewal, earliest first.
func (f Facts) exits() []Exit {
	return slices.DeleteFunc(slices.Clone(f.Pod.Exits), func(e Exit) bool {
		finished := f.local(e.Finished)
		return finished.Before(f.LastRenewal.Add(-slack)) || finished.After(f.end()) || f.local(e.Started).After(f.LastRenewal.Add(f.Duration/2))
	})
}

// exit returns the first of them that failed, or else the first.
func (f Facts) exit() (Exit, bool) {
	exits := f.exits()
	if len(exits) == 0 {
		return Exit{}, false
	}
	return exits[max(0, slices.IndexFunc(exits, func(e Exit) bool { return e.Code != 0 }))], true
}

// ranFor is how long a container went on after the last renewal.
func (f Facts) ranFor(e Exit) time.Duration { return f.local(e.Finished).Sub(f.LastRenewal) }

// neededAPI is false for a holder that is known to have ended before the API could fail it.
// A new leader needs the API to start its controllers, and exits at once without it.
func (f Facts) neededAPI() bool {
	const killed = 137
	exit, exited := f.exit()
	return !exited || f.Late || f.ranFor(exit) > f.Duration/3 || (f.JustBegun && exit.Code != killed && exit.Code != 0)
}

func (f Facts) oomKilled() string {
	for _, exit := range f.exits() {
		if exit.Reason == "OOMKilled" {
			return f.describe(exit)
		}
	}
	return ""
}

func (f Facts) evicted() string {
	_, exited := f.exit()
	if f.Pod.Evicted.Before(f.LastRenewal) || (!exited && f.Pod.Evicted.After(f.end().Add(settleTime))) {
		return ""
	}
	return "The kubelet evicted pod " + f.Pod.Name + ": " + f.Pod.Eviction
}

func (f Facts) podRemoved() string {
	span := kube.Span{From: f.LastRenewal.Add(-slack), To: f.end()}
	// A kubelet removes a mirror pod only after it has stopped it, and not before it reaches an API server again.
	if exit, exited := f.exit(); f.isTarget() && !exit.Restarted && f.hung() == "" && f.nodeLost() == "" {
		span.To = f.Handover.Add(f.maxWait())
		if !exited && f.Node.silence(f.lapse()).Length() == 0 {
			span.To = f.end().Add(2 * settleTime)
		}
	}
	if !removed(f.Pod, span) {
		return ""
	}
	return "Pod " + f.Pod.Name + " was deleted or replaced."
}

// removed reports whether a pod that was there at the start of the span was deleted or replaced by its end.
func removed(p Pod, s kube.Span) bool {
	if p.Status.UID != "" && !p.Status.Deleted.IsZero() && !p.Status.Deleted.After(s.To) {
		return true
	}
	return !p.Removed.Before(s.From) && !p.RemovalAsked.After(s.To)
}

// wasPlanned reports whether somebody was at work on the holder's pod or Node.
func (f Facts) wasPlanned() bool {
	return f.cordoned() || f.shutDown() || removed(f.Pod, kube.Span{From: f.LastRenewal.Add(-slack), To: f.end()})
}

// exitedCleanly leaves out a container that the kubelet started again, unless that was part of planned work.
func (f Facts) exitedCleanly() string {
	if exit, exited := f.exit(); exited && exit.Code == 0 && (!exit.Restarted || f.wasPlanned()) {
		return f.describe(exit)
	}
	return ""
}

// restarted is for a holder that worked until it was told to end. A kubelet does that to one that fails its liveness probe.
func (f Facts) restarted() string {
	exit, exited := f.exit()
	onTime := f.Etcd != "" || f.ranFor(exit) <= f.renewDeadline()
	orderly := f.releasedOnTime() || (exit.Code == 0 && onTime)
	if !exited || !exit.Restarted || !orderly || f.NeverRenewed || f.wasPlanned() || exit.Reason == "OOMKilled" {
		return ""
	}
	return f.describe(exit) + " The kubelet started it again in the same pod, as it does after a failed liveness probe."
}

// hung needs a process that outlived its lock. An operator's readiness probe stands for its health check.
func (f Facts) hung() string {
	if exit, exited := f.exit(); exited && f.ranFor(exit) <= f.Duration+slack {
		return ""
	}
	span := kube.Span{From: f.LastRenewal, To: f.end().Add(settleTime)}
	if _, failed := f.Journal.during(unwell, f.Target.Instance, span); failed {
		return "The holder ran on at " + f.Target.Instance + ", but failed its own health check."
	}
	span.To = f.LastRenewal.Add(f.Duration + stopTime) // a kubelet's probe must fail several times
	if unready := f.Pod.Unready; unready.Overlaps(span) && !unready.From.Before(f.LastRenewal.Add(-stopTime)) && !f.Node.Status.Silent {
		return "The containers of pod " + f.Pod.Name + " ran on, but it failed its readiness probe."
	}
	return ""
}

func (f Facts) crashed() string {
	exit, exited := f.exit()
	switch silence := f.ranFor(exit); {
	case !exited:
		return ""
	case silence > f.renewDeadline() && !f.Late && f.Etcd == "":
		return fmt.Sprintf("%s It had not renewed for %.0fs, so it may have given up on an API server that it could not reach.", f.describe(exit), silence.Seconds())
	default:
		return f.describe(exit)
	}
}

// describe gives the time as the pod's status does.
func (f Facts) describe(e Exit) string {
	reason := ""
	if e.Reason != "" {
		reason = " (" + e.Reason + ")"
	}
	return fmt.Sprintf("Container %s of pod %s ended with exit code %d%s at %s.", e.Container, f.Pod.Name, e.Code, reason, clock(e.Finished))
}
