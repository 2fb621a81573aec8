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
	failing := func(i Instance) bool { return i.Default() && i.State == Failing }
	switch {
	case someCoreIs(election.Vacant) || slices.ContainsFunc(v.Etcd, degraded) || slices.ContainsFunc(v.Instances, failing):
		return Unhealthy
	case v.blind() || someCoreIs(election.Unknown):
		return HealthUnknown
	case someCoreIs(election.Live) || someCoreIs(election.Unelected) || len(v.Unelected()) > 0:
		return Healthy
	default:
		return HealthUnknown
	}
}

// degraded also covers a voter that has no target, such as one whose Node was deleted.
func degraded(c etcd.Cluster) bool {
	return (c.HasLeader != nil && !*c.HasLeader) || slices.ContainsFunc(c.Members, etcd.Member.Failed)
}

// blind reports whether what the cluster says of its pods and Nodes may be out of date.
func (v View) blind() bool { return !v.Discovery.Synced || v.Sources.Blind() != "" }
