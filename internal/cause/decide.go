// Package cause decides why a leader changed. It does no I/O and reads no clock.
package cause

import (
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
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
	// conclusive evidence cannot be outweighed by any that comes later.
	conclusive bool
}{
	{history.Released, Facts.released, true},
	{history.OOMKilled, Facts.oomKilled, true},
	{history.Stopped, Facts.podStopped, true},
	{history.Stopped, Facts.nodeStopped, false},
	{history.Stopped, Facts.apiServerReplaced, false},
	{history.APIOutage, Facts.etcdAlarm, false}, // it silences every Node too
	{history.NodeLost, Facts.nodeLost, false},
	{history.APIOutage, Facts.apiServerDown, false},
	{history.APIOutage, Facts.apiOutage, false},
	{history.Crashed, Facts.crashed, false},
	{history.Unknown, Facts.unexplained, false},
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

func clock(t time.Time) string { return t.UTC().Format("15:04:05 UTC") }
