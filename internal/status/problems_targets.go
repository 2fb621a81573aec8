package status

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

const turnProbesOn = "Give a command --probe, or run the exporter without --no-probe."

func (p *problems) ofTargets(v view.View) {
	for _, t := range v.Instances {
		about := Subject{Component: t.Component, Job: t.Job, Instance: t.Instance, Node: t.Node}
		severity := Warning
		if t.OfControlPlane() {
			severity = Critical
		}
		if t.CertificateExpiring(v.Now) {
			p.add(Warning, about, certificateCause(t, v.Now), "Renew the certificate, and restart the component unless it reloads the file. "+
				"With kubeadm, run `kubeadm certs check-expiration` and `kubeadm certs renew all` on each control-plane Node.")
		}
		switch {
		case t.Reason == view.PodMissing: // discovery knows more of this and the next
			p.add(severity, about, t.Cause, t.Fix)
		case t.Reason == view.NoAnswer && t.Problem == component.ProblemUnreachable:
			p.add(severity, about, t.Cause, withPodCommands(t.Fix, t))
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
	case view.NodeDown, view.NodeNotReady, view.NoHeartbeat:
		return "Check that the machine runs and that its kubelet reaches the API server. `kubectl describe node " + t.Node + "` shows what it last reported."
	case view.PodNotReady:
		return podCommands(t)
	case view.Stalled:
		return "Check that member's disk, and its log for slow fdatasync. If every member is stalled, check the network among them."
	case view.CheckFails, view.CheckHangs:
		return "Read its log. On its host, " + protocol.HealthPath(t.Component) + " at its own port says which part of the check fails."
	}
	if t.Component == component.Etcd {
		return "Check that the member runs and reaches its peers, usually on port 2380, and read its log."
	}
	if t.Pod == "" {
		return "Check that it runs, and read its log."
	}
	return withPodCommands("Check that it runs.", t)
}

func withPodCommands(fix string, t view.Instance) string {
	if t.Pod == "" {
		return fix
	}
	return fix + " " + podCommands(t)
}

func podCommands(t view.Instance) string {
	logs := fmt.Sprintf("kubectl -n %s logs %s", t.Namespace, t.Pod)
	if i := slices.IndexFunc(t.PodStatus.Containers, kube.Container.Crashed); i >= 0 {
		logs += " -c " + t.PodStatus.Containers[i].Name + " --previous"
	}
	return fmt.Sprintf("Read the pod's events with `kubectl -n %s describe pod %s`, and its log with `%s`.", t.Namespace, t.Pod, logs)
}

func certificateCause(t view.Instance, now time.Time) string {
	verb := "expires"
	if t.Certificate.NotAfter.Before(now) {
		verb = "expired"
	}
	return fmt.Sprintf("The certificate of %s on %s %s on %s.", t.Job, cmp.Or(t.Node, t.Instance), verb, t.Certificate.NotAfter.Format("2006-01-02 at 15:04 UTC"))
}
