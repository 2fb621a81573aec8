package cause

import (
	"fmt"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

func (f Facts) nodeStopped() string {
	switch n := f.Node.Status; {
	case n.ShuttingDown && !n.Since.After(f.end()):
		return "Node " + f.Node.Name + " was shutting down."
	case n.Cordoned && f.atThatTime(n.CordonedAt, kube.MaintenanceTime): // one that bears no time may be years old
		return "Node " + f.Node.Name + " was cordoned."
	default:
		return ""
	}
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
	case f.heartbeatStopped():
		return fmt.Sprintf("Node %s sent no heartbeat after %s, though the API answered others.", n.Name, clock(n.Silence.From))
	default:
		return ""
	}
}

// rebooted reports whether the kubelet found the holder's container gone, with no word of its end.
func (f Facts) rebooted() bool {
	return slices.ContainsFunc(f.Pod.Exits, func(e Exit) bool { return e.Reason == "Unknown" && e.Finished.After(f.LastRenewal) })
}

func (f Facts) heartbeatStopped() bool {
	return f.atThatTime(f.Node.Silence.From, 2*heartbeatInterval) && f.longestWithAPI(f.Node.Silence) >= 2*heartbeatInterval
}

// longestWithAPI returns the longest part of a span in which no outage could have cost a heartbeat.
func (f Facts) longestWithAPI(s kube.Span) (longest time.Duration) {
	for _, outage := range f.Outages {
		if outage.To.Sub(outage.From) > heartbeatInterval+slack && outage.To.After(s.From) && outage.From.Before(s.To) {
			longest, s.From = max(longest, outage.From.Sub(s.From)), outage.To
		}
	}
	return max(longest, s.To.Sub(s.From))
}
