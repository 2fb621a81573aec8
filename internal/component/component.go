// Package component defines the names that the exporter, the relay and the config share. Users select on all of them.
package component

import (
	"slices"
	"strings"
)

// The components that have a name of their own. Any other lock's component is namespace/name.
const (
	Scheduler              = "kube-scheduler"
	ControllerManager      = "kube-controller-manager"
	Etcd                   = "etcd"
	APIServer              = "kube-apiserver"
	CloudControllerManager = "cloud-controller-manager"
	ClusterAutoscaler      = "cluster-autoscaler"
	Relay                  = "relay"
	Kubelet                = "kubelet"
)

// EtcdJob is the job of the main etcd cluster. Other clusters add a suffix, as in kube-etcd-events.
const EtcdJob = "kube-etcd"

// How Prometheus reaches a target.
const (
	RouteDirect    = "direct"
	RouteRelay     = "relay"
	RouteAPIServer = "apiserver"
	RouteNone      = "none"
)

// What Prometheus must show to a target.
const (
	AuthToken      = "token"
	AuthNone       = "none"
	AuthClientCert = "client-cert"
)

// Why a target cannot be scraped.
const (
	ProblemLoopback    = "loopback"
	ProblemUnreachable = "unreachable"
	ProblemMissing     = "missing"
)

// MetaPrefix starts the name of every meta label in a list of targets.
const MetaPrefix = "__meta_control_plane_"

// The valid values of each kind of name.
var (
	// All is in the order in which targets are listed.
	All = []string{Scheduler, ControllerManager, Etcd, APIServer, CloudControllerManager, ClusterAutoscaler, Relay, Kubelet}
	// Default is what /sd lists when no component is asked for.
	Default = []string{Scheduler, ControllerManager, Etcd}
	// Core is the components without whose leader a cluster cannot work.
	Core = []string{Scheduler, ControllerManager}
	// WellKnown is the components whose locks are known by name.
	WellKnown = []string{Scheduler, ControllerManager, CloudControllerManager, ClusterAutoscaler}
	Auths     = []string{AuthToken, AuthNone, AuthClientCert}
	Routes    = []string{RouteDirect, RouteRelay, RouteAPIServer, RouteNone}
)

// IsKnown reports whether the name is one of All.
func IsKnown(name string) bool { return slices.Contains(All, name) }

// IsCore reports whether a cluster cannot work without the component's leader.
func IsCore(name string) bool { return slices.Contains(Core, name) }

// IsControlPlane reports whether the verdicts on the control plane rest on the component's instances.
func IsControlPlane(name string) bool { return name == APIServer || slices.Contains(Default, name) }

// IsWellKnown reports whether the component's lock is known by name.
func IsWellKnown(name string) bool { return slices.Contains(WellKnown, name) }

// OfEtcdJob names an etcd cluster by its job: kube-etcd-events is etcd-events. A job from the config may have any name.
func OfEtcdJob(job string) string {
	name := strings.TrimPrefix(job, "kube-")
	if !strings.HasPrefix(name, Etcd) {
		return Etcd + "-" + name
	}
	return name
}

// IsEtcd reports whether the name is one that OfEtcdJob gives, and not that of a lock in a namespace such as etcd-operator.
func IsEtcd(name string) bool { return strings.HasPrefix(name, Etcd) && !strings.Contains(name, "/") }

// Job returns the job by which existing dashboards select a component.
func Job(name string) string {
	switch name {
	case Etcd:
		return EtcdJob
	case APIServer:
		return "apiserver"
	case Relay:
		return "control-plane-relay"
	default:
		return name
	}
}
