// Package health judges a control plane and each of its instances. It does no I/O and reads no clock.
package health

import (
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// Health is the state of the control plane in a word.
type Health string

// The answers.
const (
	Healthy   Health = "healthy"
	Unhealthy Health = "unhealthy"
	Unknown   Health = "unknown"
)

// Of judges the control plane. A known fault outweighs a doubt.
func Of(v view.View) Health {
	core := func(state election.State) bool {
		return slices.ContainsFunc(v.Elections, func(e view.Election) bool { return component.IsCore(e.Component) && e.State == state })
	}
	failing := func(t targets.Target) bool { return t.Default() && OfTarget(v, t).State == Failing }
	switch {
	case core(election.Vacant) || slices.ContainsFunc(v.Etcd, degraded) || slices.ContainsFunc(v.Discovery.Targets, failing):
		return Unhealthy
	case blind(v) || !v.Discovery.Synced || core(election.Unknown):
		return Unknown
	case core(election.Live) || core(election.Unelected) || len(v.Unelected()) > 0:
		return Healthy
	default:
		return Unknown
	}
}

// degraded also covers a voter that has no target, such as one whose Node was deleted.
func degraded(c etcd.Cluster) bool {
	return (c.HasLeader != nil && !*c.HasLeader) || slices.ContainsFunc(c.Members, func(m etcd.Member) bool { return m.Role == etcd.Down || m.Role == etcd.Isolated })
}

func blind(v view.View) bool {
	return slices.ContainsFunc(v.Sources, func(s view.Source) bool { return s.Name == election.LeasesSource && !s.Up })
}
