// Package view joins what the readers know into one picture of the cluster, and makes each verdict on it.
// It does no I/O and reads no clock. The metrics, the JSON, the page and the commands only show what it has decided.
package view

import (
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/autoscaler"
	"github.com/control-plane-exporter/control-plane-exporter/internal/checks"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/guard"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

// View is all that the exporter knows at one instant. Nothing in it changes.
type View struct {
	Now     time.Time
	Cluster string // the API server's URL
	Probing bool   // more than the API is dialled
	// Elections has the core components first, then the rest by name. An etcd cluster is one too, once a member has answered.
	Elections  []Election
	Locks      election.Summary
	Etcd       []etcd.Cluster
	Discovery  *targets.Snapshot
	Checks     checks.Snapshot
	Heartbeats map[string]Heartbeat // by Node
	// Asking says that some instance has yet to give its first answer.
	Asking     bool
	Operators  []targets.Operator
	Autoscaler autoscaler.Status
	GuardPods  guard.Snapshot
	Sources    Sources
	// WorkloadsOverLimit counts the holders whose pods are not looked for.
	WorkloadsOverLimit int
	// HistoryDamaged counts the saved lines that could not be read.
	HistoryDamaged int
	// OperatorsRefused is why operators' pods cannot be read, if RBAC is the reason. That is no fault.
	OperatorsRefused error
	ConfigErr        error // why the last reload failed

	// Judge derives these from the above.
	Instances []Instance // one for each of Discovery's targets
	Health    Health
	// Nodes has each control-plane Node and etcd host, by name. OtherNodes is the answer for any other.
	Nodes      []Node
	OtherNodes Stop
	// Guard is nil unless the guard is on.
	Guard *Guard

	// budgeted are the Nodes whose cordon does not count against them. Only judgeGuard sets it, on its own copy.
	budgeted map[string]guard.Pod
}

// Join makes the view of one set of readings.
func Join(r Readings) View {
	v := View{
		Now:     r.Now(),
		Cluster: r.Cluster, Probing: r.Options.Probe,
		Locks: r.Locks.Summary, Discovery: r.Targets, Operators: r.operators(), Autoscaler: r.Autoscaler.Status,
		Checks: r.Checks, GuardPods: r.Guards, Heartbeats: r.heartbeats(), Asking: !r.Etcd.Settled || !r.Checks.Settled(),
		HistoryDamaged: r.History.Damaged, WorkloadsOverLimit: r.Pods.OverLimit, OperatorsRefused: r.Pods.Refused(),
	}
	v.Sources = sourcesOf(v.Now, slices.Concat(
		r.Autoscaler.Sources, r.Locks.Sources, r.Targets.Sources(), r.Pods.Sources(), r.Nodes.Sources, r.History.Sources, r.Guards.Sources))
	for _, observed := range r.Etcd.Clusters {
		v.Etcd = append(v.Etcd, observed.Evaluate(v.readinessOf(observed.Job)))
	}
	v.Elections = r.elections(v.Etcd)
	return Judge(v)
}

// Judge returns the view with the state of each instance, the health of the whole, which Nodes may stop, and which guards should be ready.
func Judge(v View) View {
	v.Instances = make([]Instance, len(v.Discovery.Targets))
	for i := range v.Discovery.Targets {
		v.Instances[i] = v.judgeInstance(&v.Discovery.Targets[i])
	}
	v.Health = v.judgeHealth()
	v.Nodes = v.nodes()
	for i := range v.Nodes {
		v.Nodes[i].Stop = v.judgeStop(v.Nodes[i])
	}
	v.OtherNodes = v.judgeStop(Node{})
	if v.GuardPods.Enabled {
		v.Guard = v.judgeGuard()
	}
	return v
}

// Unelected returns the instances that act without an election.
func (v View) Unelected() (instances []targets.Target) {
	for _, t := range v.Discovery.Targets {
		if t.Unelected() && t.Problem != component.ProblemMissing {
			instances = append(instances, t)
		}
	}
	return instances
}
