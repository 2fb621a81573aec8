package discovery

import (
	"github.com/prometheus/prometheus/discovery/targetgroup"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

// The values of Target.Component.
const (
	ComponentScheduler              = component.Scheduler
	ComponentControllerManager      = component.ControllerManager
	ComponentEtcd                   = component.Etcd
	ComponentAPIServer              = component.APIServer
	ComponentCloudControllerManager = component.CloudControllerManager
	ComponentClusterAutoscaler      = component.ClusterAutoscaler
	ComponentRelay                  = component.Relay
	ComponentKubelet                = component.Kubelet
)

// The values of Target.Route: how Prometheus reaches the target.
const (
	RouteDirect    = component.RouteDirect
	RouteRelay     = component.RouteRelay
	RouteAPIServer = component.RouteAPIServer
	RouteNone      = component.RouteNone
)

// The values of Target.Auth: what Prometheus must show to the target.
const (
	AuthToken      = component.AuthToken
	AuthNone       = component.AuthNone
	AuthClientCert = component.AuthClientCert
)

// The values of Target.Problem, which is empty if none is known.
const (
	ProblemLoopback    = component.ProblemLoopback
	ProblemUnreachable = component.ProblemUnreachable
	ProblemMissing     = component.ProblemMissing
)

// Target is one instance of a component, and the route to its metrics.
type Target struct {
	Component string
	Job       string
	Instance  string // host:port of the component itself, whatever the route
	Node, Pod string

	Scheme, Address, Path string // where to scrape
	Route, Auth, Problem  string

	Source     string // the kind of evidence, as in the source label
	Evidence   string // the evidence itself, in words
	Cause, Fix string // why it is hard to scrape, if it is

	rest targets.Target // what the fields above leave out
}

func targetOf(t targets.Target) Target {
	return Target{
		Component: t.Component, Job: t.Job, Instance: t.Instance, Node: t.Node, Pod: t.Pod,
		Scheme: t.Scheme, Address: t.Address, Path: t.Path, Route: t.Route, Auth: t.Auth, Problem: t.Problem,
		Source: t.Source, Evidence: t.Evidence, Cause: t.Cause, Fix: t.Fix, rest: t,
	}
}

// inner goes by the exported fields, since a caller may have set or changed them.
func (t Target) inner() targets.Target {
	inner := t.rest
	inner.Component, inner.Job, inner.Instance, inner.Node, inner.Pod = t.Component, t.Job, t.Instance, t.Node, t.Pod
	inner.Scheme, inner.Address, inner.Path, inner.Route, inner.Auth, inner.Problem = t.Scheme, t.Address, t.Path, t.Route, t.Auth, t.Problem
	inner.Source, inner.Evidence, inner.Cause, inner.Fix = t.Source, t.Evidence, t.Cause, t.Fix
	return inner
}

// URL returns where Prometheus is told to scrape.
func (t Target) URL() string { return t.inner().URL() }

// Default reports whether /sd lists the target when no component is asked for.
func (t Target) Default() bool { return t.inner().Default() }

// Unelected reports whether the instance acts without holding a lock.
func (t Target) Unelected() bool { return t.inner().Unelected() }

// Elects reports whether the instance is known to contend for its component's usual lock.
func (t Target) Elects() bool { return t.inner().Elects() }

// Group returns the target with the labels that /sd gives it. The group's Source is its job and instance.
func (t Target) Group() *targetgroup.Group { return t.inner().Group() }
