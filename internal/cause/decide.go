// Package cause decides why a leader changed. It does no I/O and reads no clock.
package cause

import (
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

const (
	// MaxWait is how long after a handover its cause is final. A Node is marked about a minute after it dies.
	MaxWait = 80 * time.Second
	// longestWait is for a kubelet that cannot report.
	longestWait = 4 * time.Minute
	// settleTime lets a kubelet that is known to be alive finish its reports, and a check be made twice.
	settleTime = 10 * time.Second
	// slack allows for times in whole seconds.
	slack = 2 * time.Second
	// stopTime is the longest that a process is taken to go on after its last renewal.
	stopTime = time.Minute
	// heartbeatInterval is the kubelet's. A Node is silent once it has missed two.
	heartbeatInterval = 10 * time.Second
)

// Decision is a cause, and a sentence that gives its evidence.
type Decision struct {
	Cause    history.Cause
	Evidence string
	// Final says that no evidence is still awaited.
	Final bool
}

// rules are tried in order. Each returns its evidence, or "" if it does not fit.
var rules = []struct {
	cause    history.Cause
	evidence func(Facts) string
	// settled reports whether no evidence that comes later can outweigh it.
	settled func(Facts) bool
}{
	{history.Released, Facts.released, Facts.cannotBeRestart},
	{history.OOMKilled, Facts.oomKilled, atOnce},
	{history.Evicted, Facts.evicted, atOnce},
	{history.Stopped, Facts.gaveWay, atOnce},
	{history.Stopped, Facts.podRemoved, atOnce},
	{history.Stopped, Facts.pathReplaced, atOnce},
	{history.Stopped, Facts.nodeStopped, Facts.allReported},
	{history.Stopped, Facts.exitedCleanly, Facts.cannotBeRestart},
	{history.SlowDisk, Facts.slowDisk, Facts.allReported},
	{history.NodeLost, Facts.nodeLost, Facts.allReported},
	{history.QuorumLost, Facts.quorumLost, Facts.allReported},
	{history.APIOutage, Facts.apiOutage, Facts.allReported},
	{history.APIOutage, Facts.pathFailed, Facts.allReported},
	{history.Restarted, Facts.restarted, Facts.allReported},
	{history.Hung, Facts.hung, Facts.allReported},
	{history.Crashed, Facts.crashed, Facts.allReported},
	{history.Unknown, Facts.unexplained, Facts.allReported},
}

// Decide returns the first cause that the facts bear out.
func Decide(f Facts) (d Decision) {
	for _, rule := range rules {
		if evidence := rule.evidence(f); evidence != "" {
			return Decision{rule.cause, evidence, f.waited() >= f.maxWait() || rule.settled(f)}
		}
	}
	return d
}

func atOnce(Facts) bool { return true }

func (f Facts) waited() time.Duration { return f.Now.Sub(f.Handover) }

// maxWait is longer while a kubelet is silent for want of its own etcd member. One that replaces that member first waits out
// its own requests, for half a minute each, and can tell of the new pod only once that runs.
func (f Facts) maxWait() time.Duration {
	gone, found := f.Journal.during(memberGone, f.Node.Name, f.lapseAsChecked())
	if !found || f.Node.silence(f.lapse()).Length() == 0 {
		return MaxWait
	}
	return min(longestWait, max(MaxWait, gone.To.Sub(f.Handover)+stopTime))
}

// allReported reports whether waiting would bring no more evidence.
func (f Facts) allReported() bool {
	exit, exited := f.exit()
	switch {
	case f.waited() < settleTime:
		return false
	case f.Pod.Name == "" && f.Node.Name == "" && !f.isTarget():
		return !f.Searching
	case !exited || f.cordoned(): // its Node may yet turn out to have stopped
		return false
	case f.isTarget(): // a static pod, or one on its path, may have been replaced, which its kubelet reports late
		return exit.Restarted && (f.Etcd != "" || !f.neededAPI())
	default:
		return true
	}
}

// cannotBeRestart reports whether the kubelet has had the time to show that it started the container again.
func (f Facts) cannotBeRestart() bool {
	_, exited := f.exit()
	switch {
	case f.Released && f.ReleasedAt.IsZero() && !f.LastRenewal.IsZero() && f.waited() < settleTime: // it was read late, maybe for an outage
		return false
	case f.NeverRenewed || f.LastRenewal.IsZero() || (f.Pod.Name == "" && !f.Searching) || f.Pod.Status.Finished || f.wasPlanned():
		return true
	case exited:
		return f.waited() >= 2*settleTime
	default:
		return f.waited() >= settleTime
	}
}

// end is the latest time at which something can have ended the term.
func (f Facts) end() time.Time {
	end := f.Handover.Add(slack)
	if f.Etcd != "" || f.Released { // such a holder hands over first, and stops afterwards
		end = end.Add(settleTime)
	}
	if limit := f.LastRenewal.Add(f.Duration + stopTime); !f.Late && limit.Before(end) {
		return limit
	}
	return end
}

// lapse is the time in which the holder should have renewed.
func (f Facts) lapse() kube.Span {
	return kube.Span{From: f.LastRenewal, To: f.LastRenewal.Add(f.Duration)}
}

// lapseAsChecked allows for a check, which shows a fault only the second time.
func (f Facts) lapseAsChecked() kube.Span {
	return kube.Span{From: f.LastRenewal, To: f.lapse().To.Add(settleTime / 2)}
}

// renewDeadline is a little under the two thirds of the duration after which most clients give up. They renew far more often.
func (f Facts) renewDeadline() time.Duration { return f.Duration * 6 / 10 }

// releasedOnTime leaves out a holder that lets go only because it has failed to renew, as a scheduler does.
func (f Facts) releasedOnTime() bool {
	limit := f.renewDeadline()
	if f.NeverRenewed {
		limit = f.Duration
	}
	if f.ReleasedAt.IsZero() { // it was read late, so only the signs of an outage can tell
		apiWorked := f.othersDuringLapse().oneKeptQuickPace || overlap(f.FailedReads, f.lapse()) < f.renewDeadline()
		return f.Released && apiWorked && f.outage() == ""
	}
	return f.Released && f.ReleasedAt.Sub(f.LastRenewal) <= limit
}

func (f Facts) released() string {
	switch {
	case f.Released && f.LastRenewal.IsZero():
		return "The lock had been released when it was first read."
	case f.releasedOnTime() && f.restarted() == "":
		return "The holder was renewing on time, and gave the lock up."
	default:
		return ""
	}
}

func (f Facts) gaveWay() string {
	if f.Preferred == "" {
		return ""
	}
	return "The holder was asked to give way to " + f.Preferred + ", its Lease's preferred holder."
}

func (f Facts) unexplained() string {
	switch {
	case f.Released:
		return "The holder failed to renew and then gave the lock up, and nothing says why."
	case f.Pod.Name == "":
		return "Nothing says why the term ended, and its holder is no known pod."
	case f.Node.Status == kube.NodeStatus{}:
		return "Nothing in the status of pod " + f.Pod.Name + " says why the term ended, and its Node was not read."
	default:
		return "Nothing in the status of pod " + f.Pod.Name + " or its Node says why the term ended."
	}
}

func clock(t time.Time) string { return t.UTC().Format("15:04:05 UTC") }

func about(d time.Duration) string { return "about " + d.Round(time.Second).String() }
