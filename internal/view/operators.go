package view

import (
	"cmp"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/workloads"
)

// operators returns what /sd lists for each expected lock.
func (r Readings) operators() (operators []targets.Operator) {
	for i := range r.Locks.Elections {
		e := &r.Locks.Elections[i]
		if !e.Expected || component.IsCore(e.Component) {
			continue
		}
		holder := r.HolderOf(e)
		match := r.MatchOf(e.Component, holder)
		neverHeld := holder.Name == "" && e.Lock == nil && kube.AllSettled(r.Locks.Sources)
		operators = append(operators, targets.Operator{
			Component: e.Component, Targets: r.candidateTargets(e.Component, match.Candidates),
			Unread: match.State != workloads.Read && !neverHeld,
		})
	}
	return operators
}

// candidateTargets leaves out the pods that have no address, and those that discovery lists already.
func (r Readings) candidateTargets(name string, pods []workloads.Pod) (list []targets.Target) {
	// Whoever can make a pod must not get into the jobs that scrape the control plane.
	if component.IsKnown(name) && (component.IsCore(name) || !component.IsWellKnown(name)) {
		return nil
	}
	listed := map[string]bool{}
	for _, t := range r.Targets.Targets {
		if t.Component == name {
			listed[t.Pod], listed[t.Instance] = true, true
		}
	}
	for _, p := range pods {
		instance := netaddr.Endpoint{Host: netaddr.PickIP(p.IPs, r.Options.IPFamily), Port: p.Metrics.Port}
		t := targets.Target{
			Component: name, Job: name, Instance: instance.String(), Node: p.Node, Pod: p.Name, Namespace: p.Namespace,
			Scheme: p.Metrics.Scheme, Address: instance.String(), Path: p.Metrics.Path,
			// Never a token, which the pod's owner could use against the control plane.
			Route: component.RouteDirect, Auth: component.AuthNone,
			Source: targets.SourceCandidate, Distribution: r.Targets.Distribution,
		}
		if t.ValidateURL() == nil && !listed[t.Pod] && !listed[t.Instance] && !r.Config.ExcludeTargets.Match(name, name, instance, t.Node) {
			listed[t.Instance] = true
			list = append(list, t)
		}
	}
	slices.SortFunc(list, func(a, b targets.Target) int { return cmp.Compare(a.Instance, b.Instance) })
	return list
}
