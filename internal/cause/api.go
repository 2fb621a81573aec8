package cause

import (
	"fmt"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

func (f Facts) apiServerReplaced() string {
	span := kube.Span{From: f.LastRenewal.Add(-heartbeatInterval), To: f.end()}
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

func (f Facts) apiServerRefused() bool {
	from := f.APIServerRefused.From
	return !from.Before(f.LastRenewal.Add(-heartbeatInterval)) && !from.After(f.end().Add(heartbeatInterval))
}

// apiServerRestarted reports whether the API server on the holder's Node ended at that time, or started anew with no word of its end.
func (f Facts) apiServerRestarted() bool {
	for _, exit := range f.APIServer.Exits { // earliest first
		if exit.Finished.After(f.LastRenewal.Add(-heartbeatInterval)) {
			return !exit.Finished.After(f.end())
		}
	}
	// Blame a later restart only if renewals or heartbeats failed too.
	affected := f.failedToRenew() || f.heartbeatStopped()
	return affected && slices.ContainsFunc(f.APIServer.Status.Containers, func(c kube.Container) bool { return c.RunningSince.After(f.LastRenewal) })
}

func (f Facts) apiServerDown() string {
	if !f.apiServerRestarted() && !f.apiServerRefused() {
		return ""
	}
	return "The holder could not renew: the API server on its own Node " + f.Node.Name + " was down."
}

func running(p Pod) bool {
	return len(p.Status.Containers) > 0 && !p.Status.Containers[len(p.Status.Containers)-1].RunningSince.IsZero()
}

// apiOutage needs an outage that began about when the renewals stopped, and that was long enough to cost a lock.
func (f Facts) apiOutage() string {
	if f.outageWithin(kube.Span{From: f.LastRenewal, To: f.LastRenewal.Add(f.Duration)}) < f.renewDeadline() {
		return ""
	}
	lasted := f.outageWithin(kube.Span{From: f.LastRenewal.Add(-f.Duration), To: f.Handover})
	return fmt.Sprintf("The holder could not renew: the API failed or stalled for about %s.", lasted.Round(time.Second))
}

func (f Facts) outageWithin(s kube.Span) (total time.Duration) {
	for _, outage := range f.Outages {
		before, after := max(0, outage.From.Sub(s.From)), max(0, s.To.Sub(outage.To))
		total += max(0, s.To.Sub(s.From)-before-after)
	}
	return total
}

// etcdAlarm needs an alarm that was raised by the time the lock ran out, and that had not ended before the last renewal.
func (f Facts) etcdAlarm() string {
	if f.Alarm.Name == "" || f.Alarm.From.After(f.LastRenewal.Add(f.Duration)) || f.Alarm.To.Before(f.LastRenewal.Add(f.renewDeadline())) {
		return ""
	}
	return "The holder could not renew: etcd refused writes, with the alarm " + f.Alarm.Name + "."
}
