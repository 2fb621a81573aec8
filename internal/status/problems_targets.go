package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

const turnProbesOn = "Give a command --probe, or run the exporter without --no-probe."

func (p *problems) ofEtcd(v view.View) {
	for _, c := range v.Etcd {
		about, cause := Subject{Component: c.Component}, Margin(c)
		failed := keep(c.Members, etcd.Member.Failed)
		if len(failed) > 0 {
			cause += " " + strings.Join(convert(failed, func(m etcd.Member) string { return m.Name() + " is " + string(m.Role) }), ", ") + "."
		}
		const restore = "Bring the failed members back, and stop no other member until then. If most of them are lost for good, restore etcd from a snapshot."
		switch spare := c.FailuresTolerated; {
		case spare != nil && *spare < 0:
			p.add(Critical, about, cause+" The API server cannot write.", restore)
		case c.HasLeader != nil && !*c.HasLeader:
			p.add(Critical, about, c.Component+" has no leader, so it has no quorum and the API server cannot write.", restore)
		case slices.ContainsFunc(failed, func(m etcd.Member) bool { return m.Unlisted }):
			p.add(Critical, about, cause+" A member that no Node or pod accounts for still counts toward the quorum.",
				"Find it with `etcdctl member list`. Bring it back, or remove it with `etcdctl member remove ID`.")
		case spare != nil && *spare == 0 && len(failed) > 0:
			p.add(Critical, about, cause+" One more failure loses the quorum.", "Bring the failed member back before you stop, drain or upgrade another control-plane Node.")
		case spare == nil && !v.Probing:
			p.add(Info, about, cause+" Its members were not asked.", turnProbesOn)
		case spare == nil && !v.Discovery.Managed:
			p.add(Info, about, cause+" Its members must be asked through a relay or a plain metrics port.",
				"Check that the chart has `relay.enabled=true`, and also `relay.etcdCerts.enabled=true` where etcd is not a pod.")
		}
	}
}

func (p *problems) ofTargets(v view.View) {
	for _, t := range v.Instances {
		about := Subject{Component: t.Component, Job: t.Job, Instance: t.Instance, Node: t.Node}
		severity := Warning
		if t.Default() {
			severity = Critical
		}
		switch {
		case t.Reason == view.PodMissing || (t.Reason == view.NoAnswer && t.Problem == component.ProblemUnreachable): // discovery knows more of these
			p.add(severity, about, t.Cause, t.Fix)
		case t.State == view.Failing:
			p.add(severity, about, fmt.Sprintf("%s on %s is failing: %s.", t.Job, cmp.Or(t.Node, t.Instance), t.Why), fixFor(t))
		case t.Component == component.Relay && t.RelayOutdated != nil:
			p.add(Warning, about, "The health of what a relay serves is not known: "+t.RelayOutdated.Error()+".", "Run the same image in the relays as in the exporter.")
		case t.Cause == "":
		case t.Problem == "" && !v.Probing && hasRelay(v, t.Node): // never advise turning on a relay that is on
			p.add(Info, about, t.Cause, "A relay runs on that Node, and may serve it. "+turnProbesOn)
		case t.Problem != "" && t.Default():
			p.add(Warning, about, t.Cause, t.Fix)
		default:
			p.add(Info, about, t.Cause, t.Fix)
		}
	}
	for _, note := range v.Discovery.Notes {
		p.add(Info, Subject{}, note.Cause, note.Fix)
	}
	if v.Discovery.Saved {
		p.add(Warning, Subject{}, "The targets are those that an earlier run saved.", "They are replaced once the API server has been read.")
	}
}

func hasRelay(v view.View, node string) bool {
	return slices.ContainsFunc(v.Discovery.Targets, func(t targets.Target) bool { return t.Component == component.Relay && t.Node == node })
}

func fixFor(t view.Instance) string {
	switch t.Reason {
	case view.NodeDown, view.NodeNotReady:
		return "Check that the machine runs and that its kubelet reaches the API server. `kubectl describe node " + t.Node + "` shows what it last reported."
	case view.PodNotReady:
		logs := fmt.Sprintf("kubectl -n %s logs %s", t.Namespace, t.Pod)
		if i := slices.IndexFunc(t.PodStatus.Containers, kube.Container.Crashed); i >= 0 {
			logs += " -c " + t.PodStatus.Containers[i].Name + " --previous"
		}
		return fmt.Sprintf("Read the pod's events with `kubectl -n %s describe pod %s`, and its log with `%s`.", t.Namespace, t.Pod, logs)
	default:
		return "Check that the member runs and reaches its peers, usually on port 2380, and read its log."
	}
}
