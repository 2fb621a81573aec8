package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/autoscaler"
	"github.com/control-plane-exporter/control-plane-exporter/internal/checks"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/guard"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/nodes"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/workloads"
)

// Readings are the snapshots of all readers at one moment, before they are joined.
type Readings struct {
	Cluster string
	Config  *config.Exporter
	Options targets.Options

	Locks      election.Snapshot
	Targets    *targets.Snapshot
	Pods       *workloads.Snapshot
	Nodes      nodes.Snapshot
	Etcd       etcd.Snapshot
	Checks     checks.Snapshot
	Autoscaler autoscaler.Snapshot
	History    history.Snapshot
	Guards     guard.Snapshot
}

// Now is when the locks were evaluated. All else uses that time too, so that a state and its source never disagree.
func (r Readings) Now() time.Time { return r.Locks.Time }

// HolderOf returns who holds a lock or held it last, even if a release or a restart has erased that.
func (r Readings) HolderOf(e *election.Election) workloads.Holder {
	remembered := cmp.Or(e.Term.Holder, r.LastHolder(e.Component))
	if e.Lock == nil {
		return workloads.Holder{Namespace: r.NamespaceOf(e.Component), Name: remembered}
	}
	return workloads.Holder{Namespace: e.Lock.Key.Namespace, Name: cmp.Or(e.Lock.Holder, remembered)}
}

// LastHolder returns who the history last saw lead a component, or "".
func (r Readings) LastHolder(name string) string { return r.History.Recent[name].Term.Holder }

// NamespaceOf returns where a component's lock is, whether or not it exists.
func (r Readings) NamespaceOf(name string) string {
	if namespace, _, ok := strings.Cut(name, "/"); ok {
		return namespace
	}
	for lock, alias := range r.Config.Elections.Names {
		if alias == name {
			namespace, _ := config.ObjectName(lock).Split()
			return namespace
		}
	}
	return metav1.NamespaceSystem
}

// ClaimantOf returns whose share of a limit a component's needs count against.
func (r Readings) ClaimantOf(name string) order.Claimant {
	namespace, _, inNamespace := strings.Cut(name, "/")
	if !inNamespace || slices.Contains(r.Config.Elections.Expect, config.LockName(name)) { // a short name is well-known, or configured
		return order.Claimant{Name: name, Named: true}
	}
	return order.Claimant{Name: namespace}
}

// MatchOf returns the pods behind a holder. It leaves the core components to discovery, which knows whose pods may be trusted.
func (r Readings) MatchOf(name string, holder workloads.Holder) workloads.Match {
	if holder.Name == "" || component.IsCore(name) {
		return workloads.Match{}
	}
	return r.Pods.Match(holder)
}

// Target returns the first target that matches, or the zero Target.
func (r Readings) Target(match func(*targets.Target) bool) targets.Target {
	for i := range r.Targets.Targets {
		if t := &r.Targets.Targets[i]; match(t) {
			return *t
		}
	}
	return targets.Target{}
}
