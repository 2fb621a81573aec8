// Package view is the picture of one cluster that the metrics, the page and the commands are made from.
package view

import (
	"cmp"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/autoscaler"
	"github.com/control-plane-exporter/control-plane-exporter/internal/cause"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/wanted"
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
	Autoscaler autoscaler.Status
	Sources    []Source // by name
	// WorkloadsOverLimit counts the holders whose pods are not looked for.
	WorkloadsOverLimit int
	// OperatorsRefused is why operators' pods cannot be read, if RBAC is the reason. That is no fault.
	OperatorsRefused error
	ConfigErr        error // why the last reload failed
}

// Election is who leads one component, joined with the pods behind it and its history.
type Election struct {
	election.Election
	// Etcd says that this is an etcd cluster, which has no lock.
	Etcd bool
	// Holder leads, or led last. It is remembered through a release.
	Holder Holder
	// Candidates are the pods that could lead, by name.
	Candidates []Candidate
	Wanted     wanted.Decision
	// History is the latest handovers, newest first.
	History []history.Handover
	// Causes counts the final handovers since the start.
	Causes map[cause.Cause]int64
}

// Holder is a lock's holder, and what it is known to be. Any part may be empty.
type Holder struct{ Name, Namespace, Pod, Node, Instance string }

// Candidate is a pod that could lead.
type Candidate struct {
	Namespace, Pod, Node string
	Ready                kube.Readiness
	Leader               bool
}

// Source is the health of all the readers of one name. It is as bad as the worst.
type Source struct {
	Name        string
	Up          bool
	LastSuccess time.Time // zero if never
	Errs        []error
}

// Merge combines readers by name.
func Merge(now time.Time, readers []kube.SourceStatus) (sources []Source) {
	slices.SortFunc(readers, func(a, b kube.SourceStatus) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), a.LastCheck.Compare(b.LastCheck))
	})
	for _, reader := range readers {
		if len(sources) == 0 || sources[len(sources)-1].Name != reader.Name {
			sources = append(sources, Source{Name: reader.Name, Up: true, LastSuccess: reader.LastCheck})
		}
		source := &sources[len(sources)-1]
		source.Up = source.Up && reader.Up(now)
		if reader.Err != nil {
			source.Errs = append(source.Errs, reader.Err)
		}
	}
	return sources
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
