package view

import (
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
)

// Health is the state of the control plane in a word.
type Health string

// The answers.
const (
	Healthy       Health = "healthy"
	Unhealthy     Health = "unhealthy"
	HealthUnknown Health = "unknown"
)

// judgeHealth lets a known fault outweigh a doubt.
func (v View) judgeHealth() Health {
	someCoreIs := func(state election.State) bool {
		return slices.ContainsFunc(v.Elections, func(e Election) bool { return component.IsCore(e.Component) && e.State == state })
	}
	failing := func(i Instance) bool { return i.OfControlPlane() && i.State == Failing }
	// Within seconds its Node will be known to beat or to be silent.
	inDoubt := func(i Instance) bool {
		return i.OfControlPlane() && i.State == Unchecked && v.Heartbeats[i.Node].Pulse == Overdue
	}
	switch {
	case someCoreIs(election.Vacant) || slices.ContainsFunc(v.Etcd, degraded) || slices.ContainsFunc(v.Instances, failing):
		return Unhealthy
	case v.blind() || someCoreIs(election.Unknown) || slices.ContainsFunc(v.Instances, inDoubt):
		return HealthUnknown
	case someCoreIs(election.Live) || someCoreIs(election.Unelected) || len(v.Unelected()) > 0:
		return Healthy
	default:
		return HealthUnknown
	}
}

// degraded also covers a voter that has no target, such as one whose Node was deleted.
func degraded(c etcd.Cluster) bool {
	failedVoter := func(m etcd.Member) bool { return m.Votes && m.Failed() }
	return (c.HasLeader != nil && !*c.HasLeader) || len(c.Alarms) > 0 || c.Split() || slices.ContainsFunc(c.Members, failedVoter)
}

// blind reports whether what the cluster says of its pods and Nodes may be out of date.
func (v View) blind() bool { return !v.Discovery.Synced || v.Sources.Blind() != "" }
