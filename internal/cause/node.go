package cause

import (
	"fmt"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// silence returns the pause in the Node's heartbeats that overlaps a span, or the zero span.
func (n Node) silence(s kube.Span) kube.Span {
	// An operator's Node is watched only once the lock has run out, and may have been silent until then.
	if n.Heartbeat.Since.After(s.To) {
		s.To = n.Heartbeat.Since.Add(slack)
	}
	return n.Heartbeat.PauseDuring(s)
}

// cordoned reports whether somebody had cordoned the Node lately. One that bears no time may be years old.
func (f Facts) cordoned() bool {
	cordon := f.Node.Cordon
	return !cordon.From.Before(f.LastRenewal.Add(-kube.MaintenanceTime)) && cordon.Overlaps(kube.Span{From: f.LastRenewal.Add(-stopTime), To: f.end()})
}

func (f Facts) shutDown() bool {
	return f.Node.Shutdown.Overlaps(kube.Span{From: f.LastRenewal.Add(-slack), To: f.end().Add(settleTime)})
}

// nodeStopped takes a cordon only for a Node that then stopped. A crash on one that stayed up is a crash.
func (f Facts) nodeStopped() string {
	silent := f.Node.silence(f.lapse()).Length() > heartbeatInterval*3/2
	switch {
	case f.shutDown():
		return "Node " + f.Node.Name + " was shutting down."
	case f.cordoned() && (silent || f.markedSilent() || f.rebooted() || f.apiServerEnded()):
		return "Node " + f.Node.Name + " was cordoned, and then stopped."
	default:
		return ""
	}
}

func (f Facts) nodeLost() string {
	silence := f.Node.silence(f.lapse())
	// A kubelet is silent too while the API server on its own Node is down.
	if f.nodeAnswered(silence) || (f.apiServerEnded() && !f.rebooted()) {
		return ""
	}
	switch {
	case f.markedSilent():
		return "Node " + f.Node.Name + " stopped reporting, and its Ready condition is Unknown."
	case f.silentAmidWrites(silence):
		return fmt.Sprintf("Node %s sent no heartbeat after %s, though the API took others' writes.", f.Node.Name, clock(silence.From))
	default:
		return ""
	}
}

// nodeAnswered reports whether the Node answered checks without a break, from before the last renewal to the end of its silence.
func (f Facts) nodeAnswered(silence kube.Span) bool {
	answers, found := f.Journal.during(nodeAnswers, f.Node.Name, kube.Span{From: f.LastRenewal, To: f.LastRenewal})
	return found && (answers.lasts || (silence.Length() > 0 && !answers.To.Before(silence.To)))
}

// markedSilent needs a mark from that time, on a Node that sent no heartbeat after the handover.
func (f Facts) markedSilent() bool {
	status, heartbeat := f.Node.Status, f.Node.Heartbeat
	heardLater := heartbeat.Timed && heartbeat.Last.After(f.end())
	return status.Silent && !heardLater && (status.Since.IsZero() || status.Since.After(f.LastRenewal.Add(-slack)))
}

func (f Facts) silentAmidWrites(silence kube.Span) bool {
	diedBefore := silence.From.Before(f.LastRenewal.Add(-2*heartbeatInterval)) || (f.Node.Status.Silent && f.Node.Status.Since.Before(f.LastRenewal))
	wrote := func(other kube.Writer) bool { return other.SteadyDuring(silence) >= 2*heartbeatInterval }
	// A heartbeat that came after the holder had missed its renewals shows that the Node outlived it.
	return !diedBefore && !f.heardDuringLapse(silence) && slices.ContainsFunc(f.Others, wrote)
}

func (f Facts) heardDuringLapse(silence kube.Span) bool {
	return f.Node.Heartbeat.Timed && f.Etcd == "" && !f.Late && silence.From.Sub(f.LastRenewal) > f.renewDeadline()
}

// rebooted reports whether the kubelet found the holder's container gone, with no word of its end.
func (f Facts) rebooted() bool {
	return slices.ContainsFunc(f.Pod.Exits, func(e Exit) bool { return e.Reason == "Unknown" && f.ranFor(e) > time.Duration(0) })
}
