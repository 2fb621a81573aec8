package view

import (
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/nodes"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

// Pulse is what a Node's heartbeats say of it.
type Pulse int

// The pulses.
const (
	// NoPulse says nothing: the Node has no Lease that can be read, or nobody's writes arrive.
	NoPulse Pulse = iota
	Beating
	// Overdue has no fresh heartbeat, but has not been watched for long enough to be called silent.
	Overdue
	Silent
)

// Heartbeat is a Node's Lease, and what it says.
type Heartbeat struct {
	nodes.Heartbeat
	Pulse Pulse
}

func (r Readings) heartbeats() map[string]Heartbeat {
	var writesSince time.Time // zero while none arrive
	for _, writes := range []kube.Writes{r.Locks.Writes, r.Nodes.Writes} {
		if since, flowing := writes.FlowingSince(r.Now()); flowing && (writesSince.IsZero() || since.Before(writesSince)) {
			writesSince = since
		}
	}
	judged := make(map[string]Heartbeat, len(r.Nodes.Heartbeats))
	for name, heartbeat := range r.Nodes.Heartbeats {
		judged[name] = Heartbeat{heartbeat, judgePulse(heartbeat, r.Now(), writesSince)}
	}
	return judged
}

// judgePulse times silence on this process's clock alone, and only while others' writes show that a heartbeat could have come.
func judgePulse(h nodes.Heartbeat, now, writesSince time.Time) Pulse {
	// A renewal that was not seen to arrive passes for fresh if its own time does. That never counts against a Node.
	looksFresh := h.Earliest.Before(h.Latest) && now.Sub(h.Latest) < h.Limit && now.Sub(h.Renewed).Abs() < h.Limit
	switch {
	case now.Sub(h.Earliest) < h.Limit || looksFresh:
		return Beating
	case writesSince.IsZero():
		return NoPulse
	case h.Checked.Sub(order.Later(h.Latest, writesSince)) >= h.Limit:
		return Silent
	default:
		return Overdue
	}
}
