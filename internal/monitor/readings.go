package monitor

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/workloads"
)

// readings is what each reader knows at one moment, before it is joined.
type readings struct {
	config  config.Elections
	locks   election.Snapshot
	found   *targets.Snapshot
	pods    *workloads.Snapshot
	etcd    []etcd.Cluster
	history *history.Store
}

// holderOf returns who holds a lock or held it last, even if a release or a restart has erased that.
func (r readings) holderOf(e *election.Election) workloads.Holder {
	holder := workloads.Holder{Namespace: r.namespaceOf(e.Component), Name: e.Term.Holder}
	if e.Lock != nil {
		holder = workloads.Holder{Namespace: e.Lock.Key.Namespace, Name: cmp.Or(e.Lock.Holder, holder.Name)}
	}
	if holder.Name == "" {
		holder.Name = r.history.LastHolder(e.Component)
	}
	return holder
}

// namespaceOf returns where a component's lock is, whether or not it exists.
func (r readings) namespaceOf(name string) string {
	if namespace, _, ok := strings.Cut(name, "/"); ok {
		return namespace
	}
	for lock, alias := range r.config.Names {
		if alias == name {
			namespace, _ := config.ObjectName(lock).Split()
			return namespace
		}
	}
	return metav1.NamespaceSystem
}

// matchOf leaves the core components to discovery, which knows whose pods may be trusted.
func (r readings) matchOf(name string, holder workloads.Holder) workloads.Match {
	if holder.Name == "" || component.IsCore(name) {
		return workloads.Match{}
	}
	return r.pods.Match(holder)
}

// holders returns the holders whose pods are needed: those of named locks, then of the oldest, so that replicas agree.
func (r readings) holders() []workloads.Lock {
	var elections []*election.Election
	for i := range r.locks.Elections {
		if e := &r.locks.Elections[i]; !component.IsCore(e.Component) {
			elections = append(elections, e)
		}
	}
	rank := func(e *election.Election) int64 {
		if isNamed(e) || e.Lock == nil {
			return 0
		}
		return e.Lock.Created.Unix()
	}
	slices.SortStableFunc(elections, func(a, b *election.Election) int { return cmp.Compare(rank(a), rank(b)) })
	var locks []workloads.Lock
	for _, e := range elections {
		if holder := r.holderOf(e); holder.Name != "" {
			locks = append(locks, workloads.Lock{Holder: holder, Leaderless: e.State == election.Vacant || e.Overdue})
		}
	}
	return locks
}

// isNamed reports whether a lock is well-known or expected, which spares it from limits.
func isNamed(e *election.Election) bool { return e.Expected || component.IsWellKnown(e.Component) }

// expectedOperators returns what /sd lists for each expected lock.
func (r readings) expectedOperators(synced bool) (operators []targets.Operator) {
	for i := range r.locks.Elections {
		e := &r.locks.Elections[i]
		if !e.Expected || component.IsCore(e.Component) {
			continue
		}
		holder := r.holderOf(e)
		match := r.matchOf(e.Component, holder)
		neverHeld := synced && holder.Name == "" && e.Lock == nil
		operator := targets.Operator{Component: e.Component, Unread: match.State != workloads.Read && !neverHeld}
		for _, pod := range match.Candidates {
			operator.Pods = append(operator.Pods, targets.OperatorPod{
				Namespace: pod.Namespace, Name: pod.Name, Node: pod.Node, IPs: pod.IPs, Status: pod.Status,
				Port: pod.Metrics.Port, Scheme: pod.Metrics.Scheme, Path: pod.Metrics.Path,
			})
		}
		operators = append(operators, operator)
	}
	return operators
}

// target returns the first target that matches, or the zero Target.
func (r readings) target(match func(*targets.Target) bool) targets.Target {
	for i := range r.found.Targets {
		if t := &r.found.Targets[i]; match(t) {
			return *t
		}
	}
	return targets.Target{}
}
