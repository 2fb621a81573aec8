package targets

import (
	"cmp"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

// Operator is an expected lock, and the pods that could hold it.
type Operator struct {
	Component string
	Pods      []OperatorPod
	// Unread says that its pods are not known yet. /sd then answers 503, since an empty list would remove Prometheus' targets.
	Unread bool
}

// OperatorPod is a candidate, and where it declares its metrics.
type OperatorPod struct {
	Namespace, Name, Node string
	IPs                   []string
	Port                  int    // 0 if it declares none
	Scheme, Path          string // empty for http and /metrics
	Status                kube.PodStatus
}

// SetOperators replaces the operators that /sd lists when asked for by name. The caller must not change them afterwards.
// They are in no snapshot and no saved list, and are never probed.
func (d *Discoverer) SetOperators(operators []Operator) { d.operators.Store(&operators) }

// operatorTargets leaves out the pods that have no address, and those that the snapshot lists already.
func (d *Discoverer) operatorTargets(operator Operator, snapshot *Snapshot) (list []Target) {
	// Whoever can make a pod must not get into the jobs that scrape the control plane.
	if component.IsKnown(operator.Component) && (component.IsCore(operator.Component) || !component.IsWellKnown(operator.Component)) {
		return nil
	}
	listed, excluded := map[string]bool{}, d.config.Load().ExcludeTargets
	for _, t := range snapshot.Targets {
		if t.Component == operator.Component {
			listed[t.Pod], listed[t.Instance] = true, true
		}
	}
	for _, p := range operator.Pods {
		instance := netaddr.Endpoint{Host: netaddr.PickIP(p.IPs, d.options.IPFamily), Port: p.Port}
		address := instance.String()
		t := Target{
			Component: operator.Component, Job: operator.Component, Instance: address, Node: p.Node, Pod: p.Name, Namespace: p.Namespace,
			Scheme: cmp.Or(p.Scheme, netaddr.HTTP), Address: address, Path: cmp.Or(p.Path, MetricsPath),
			// Never a token, which the pod's owner could use against the control plane.
			Route: component.RouteDirect, Auth: component.AuthNone,
			Source: SourceCandidate, Distribution: snapshot.Distribution,
		}
		if t.ValidateURL() == nil && !listed[t.Pod] && !listed[t.Instance] && !p.Status.Finished && !excluded.Match(t.Component, t.Job, instance, t.Node) {
			listed[t.Instance] = true
			list = append(list, t)
		}
	}
	slices.SortFunc(list, Compare)
	return list
}
