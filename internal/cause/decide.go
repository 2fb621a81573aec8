package cause

import (
	"fmt"
	"slices"
	"time"
)

const (
	// MaxWait is how long after a handover its cause is final. A Node is marked about a minute after it dies.
	MaxWait = 80 * time.Second
	// settleTime lets a kubelet that is known to be alive finish its reports, and a stalled read end.
	settleTime = 10 * time.Second
	// slack allows for times in whole seconds, and from other clocks.
	slack = 2 * time.Second
	// stopTime is the longest that a process is taken to go on after its last renewal, for the same reason.
	stopTime = time.Minute
	// heartbeatInterval is the kubelet's. A Node is silent once it has missed two.
	heartbeatInterval = 10 * time.Second
	// maintenanceTime is how long a cordon explains a stop. Some Nodes are cordoned for good.
	maintenanceTime = time.Hour
)

// Decision is a cause, and a sentence that gives its evidence.
type Decision struct {
	Cause    Cause
	Evidence string
	// Final says that no evidence is still awaited.
	Final bool
}

// rules are tried in order. Each returns its evidence, or "" if it does not fit.
var rules = []struct {
	cause    Cause
	evidence func(Facts) string
	// conclusive evidence cannot be outweighed by any that comes later.
	conclusive bool
}{
	{Released, Facts.released, true},
	{OOMKilled, Facts.oomKilled, true},
	{Stopped, Facts.podStopped, true},
	{Stopped, Facts.nodeStopped, false},
	{Stopped, Facts.apiServerReplaced, false},
	{NodeLost, Facts.nodeLost, false},
	{APIOutage, Facts.apiServerDown, false},
	{APIOutage, Facts.apiOutage, false},
	{Crashed, Facts.crashed, false},
	{Unknown, Facts.unexplained, false},
}

// Decide returns the first cause that the facts bear out.
func Decide(f Facts) (d Decision) {
	for _, rule := range rules {
		if evidence := rule.evidence(f); evidence != "" {
			return Decision{rule.cause, evidence, rule.conclusive || f.complete()}
		}
	}
	return d
}

// complete reports whether waiting would bring no more evidence.
func (f Facts) complete() bool {
	waited := f.Now.Sub(f.Handover)
	nothingToWatch := f.Pod.Name == "" && f.Node.Name == "" && !f.Searching
	apiServerAway := f.apiServerDown() != "" && !running(f.APIServer) // it may come back as a new pod
	return waited >= MaxWait || waited >= settleTime && (nothingToWatch || len(f.exits()) > 0 && !apiServerAway)
}

// end is the latest time at which something can have ended the term.
func (f Facts) end() time.Time {
	end := f.Handover.Add(slack)
	if f.StopsAfterwards {
		end = end.Add(settleTime)
	}
	if limit := f.LastRenewal.Add(f.Duration + stopTime); !f.Late && limit.Before(end) {
		return limit
	}
	return end
}

// atThatTime reports whether something happened no more than lead before the last renewal, and before the end.
func (f Facts) atThatTime(t time.Time, lead time.Duration) bool {
	return !t.Before(f.LastRenewal.Add(-lead)) && !t.After(f.end())
}

// exits returns the ends of the containers that ran at the last renewal, earliest first.
func (f Facts) exits() []Exit {
	return slices.DeleteFunc(slices.Clone(f.Pod.Exits), func(e Exit) bool {
		return !f.atThatTime(e.Finished, slack) || e.Started.After(f.LastRenewal.Add(f.Duration/2))
	})
}

// renewDeadline is a little under the two thirds of the duration after which most clients give up. They renew far more often.
func (f Facts) renewDeadline() time.Duration { return f.Duration * 6 / 10 }

// released leaves out a holder that lets go only because it has failed to renew, as a scheduler does.
func (f Facts) released() string {
	limit := f.renewDeadline()
	if f.NeverRenewed {
		limit = f.Duration
	}
	silence := f.ReleasedAt.Sub(f.LastRenewal)
	switch {
	case !f.Released:
		return ""
	case f.LastRenewal.IsZero():
		return "The lock had been released when it was first read."
	case silence > limit, f.ReleasedAt.IsZero() && f.apiOutage() != "":
		return ""
	default:
		return "The holder was renewing on time, and gave the lock up."
	}
}

func (f Facts) oomKilled() string {
	for _, exit := range f.exits() {
		if exit.Reason == "OOMKilled" {
			return describe(f.Pod, exit)
		}
	}
	return ""
}

func (f Facts) podStopped() string {
	exits, end := f.exits(), f.end()
	if len(exits) == 0 && f.nodeLost() == "" {
		end = end.Add(settleTime) // a kubelet removes a mirror pod some time after it has stopped it
	}
	if removed(f.Pod, Span{f.LastRenewal.Add(-slack), end}) {
		return "Pod " + f.Pod.Name + " was deleted or replaced."
	}
	if len(exits) > 0 && !slices.ContainsFunc(exits, func(e Exit) bool { return e.Code != 0 }) {
		return describe(f.Pod, exits[0])
	}
	return ""
}

// removed reports whether a pod that was there at the start of the span was deleted or replaced by its end.
func removed(p Pod, s Span) bool {
	if p.Status.UID != "" && !p.Status.Deleted.IsZero() && !p.Status.Deleted.After(s.To) {
		return true
	}
	return !p.Removed.Before(s.From) && !p.RemovalAsked.After(s.To)
}

func (f Facts) nodeStopped() string {
	switch n := f.Node.Status; {
	case n.ShuttingDown && !n.Since.After(f.end()):
		return "Node " + f.Node.Name + " was shutting down."
	case n.Cordoned && (n.CordonedAt.IsZero() || f.atThatTime(n.CordonedAt, maintenanceTime)):
		return "Node " + f.Node.Name + " was cordoned."
	default:
		return ""
	}
}

func (f Facts) apiServerReplaced() string {
	span := Span{f.LastRenewal.Add(-heartbeatInterval), f.end()}
	// A kubelet that talks to that API server can say so only once the new one is up.
	if f.failedToRenew() {
		span.To = f.Handover.Add(MaxWait)
	}
	if !removed(f.APIServer, span) || f.rebooted() {
		return ""
	}
	return "The holder lost the API server on its own Node, whose pod " + f.APIServer.Name + " was deleted or replaced."
}

// failedToRenew reports whether the holder is known to have lived on after its last renewal, and then given up.
func (f Facts) failedToRenew() bool {
	gaveUp := f.LastRenewal.Add(f.Duration / 3)
	return f.ReleasedAt.After(gaveUp) || slices.ContainsFunc(f.exits(), func(e Exit) bool { return e.Finished.After(gaveUp) })
}

// rebooted reports whether the kubelet found the holder's container gone, with no word of its end.
func (f Facts) rebooted() bool {
	return slices.ContainsFunc(f.Pod.Exits, func(e Exit) bool { return e.Reason == "Unknown" && e.Finished.After(f.LastRenewal) })
}

func (f Facts) nodeLost() string {
	n := f.Node
	// A kubelet is silent too while the API server on its own Node is down.
	hostIsUp := f.apiServerRestarted() || f.apiServerRefused() && f.APIServerRefused.To.After(n.Silence.To.Add(-2*heartbeatInterval))
	heardLater := n.Resumed || n.Silence.From.After(f.end())
	switch {
	case hostIsUp && !f.rebooted():
		return ""
	case n.Status.Silent && !heardLater && (n.Status.Since.IsZero() || n.Status.Since.After(f.LastRenewal.Add(-slack))):
		return "Node " + n.Name + " stopped reporting, and its Ready condition is Unknown."
	case f.atThatTime(n.Silence.From, 2*heartbeatInterval) && f.longestWithAPI(n.Silence) >= 2*heartbeatInterval:
		return fmt.Sprintf("Node %s sent no heartbeat after %s, though the API answered others.", n.Name, clock(n.Silence.From))
	default:
		return ""
	}
}

// longestWithAPI returns the longest part of a span in which no outage could have cost a heartbeat.
func (f Facts) longestWithAPI(s Span) (longest time.Duration) {
	for _, outage := range f.Outages {
		if outage.To.Sub(outage.From) > heartbeatInterval+slack && outage.To.After(s.From) && outage.From.Before(s.To) {
			longest, s.From = max(longest, outage.From.Sub(s.From)), outage.To
		}
	}
	return max(longest, s.To.Sub(s.From))
}

func (f Facts) apiServerRefused() bool {
	from := f.APIServerRefused.From
	return !from.Before(f.LastRenewal.Add(-heartbeatInterval)) && !from.After(f.end().Add(heartbeatInterval))
}

// apiServerRestarted reports whether the API server on the holder's Node ended at that time, or started anew with no word of its end.
func (f Facts) apiServerRestarted() bool {
	if slices.ContainsFunc(f.APIServer.Exits, func(e Exit) bool { return f.atThatTime(e.Finished, heartbeatInterval) }) {
		return true
	}
	for _, c := range f.APIServer.Status.Containers {
		if c.RunningSince.After(f.LastRenewal) && f.failedToRenew() {
			return true
		}
	}
	return false
}

func (f Facts) apiServerDown() string {
	if !f.apiServerRestarted() && !f.apiServerRefused() {
		return ""
	}
	return "The holder could not renew: the API server on its own Node " + f.Node.Name + " was down."
}

// apiOutage needs an outage that began about when the renewals stopped, and that was long enough to cost a lock.
func (f Facts) apiOutage() string {
	if f.outageWithin(Span{f.LastRenewal, f.LastRenewal.Add(f.Duration)}) < f.renewDeadline() {
		return ""
	}
	lasted := f.outageWithin(Span{f.LastRenewal.Add(-f.Duration), f.Handover})
	return fmt.Sprintf("The holder could not renew: the API failed or stalled for about %s.", lasted.Round(time.Second))
}

func (f Facts) outageWithin(s Span) (total time.Duration) {
	for _, outage := range f.Outages {
		before, after := max(0, outage.From.Sub(s.From)), max(0, s.To.Sub(outage.To))
		total += max(0, s.To.Sub(s.From)-before-after)
	}
	return total
}

func (f Facts) crashed() string {
	for _, exit := range f.exits() {
		if exit.Code != 0 {
			return describe(f.Pod, exit)
		}
	}
	return ""
}

func (f Facts) unexplained() string {
	switch {
	case f.Released:
		return "The holder failed to renew and then gave the lock up, and nothing says why."
	case f.Pod.Name == "":
		return "Nothing says why the term ended, and its holder is no known pod."
	default:
		return "Nothing in the status of pod " + f.Pod.Name + " or its Node says why the term ended."
	}
}

func running(p Pod) bool {
	return len(p.Status.Containers) > 0 && !p.Status.Containers[len(p.Status.Containers)-1].RunningSince.IsZero()
}

func describe(p Pod, e Exit) string {
	reason := ""
	if e.Reason != "" {
		reason = " (" + e.Reason + ")"
	}
	return fmt.Sprintf("Container %s of pod %s ended with exit code %d%s at %s.", e.Container, p.Name, e.Code, reason, clock(e.Finished))
}

func clock(t time.Time) string { return t.UTC().Format("15:04:05 UTC") }
