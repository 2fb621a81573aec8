package health

import (
	"fmt"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// State is whether one instance works.
type State string

// The states.
const (
	OK        State = "ok"
	Failing   State = "failing"
	Unchecked State = "unchecked"
)

// Witness is whose word a state rests on.
type Witness int

// The witnesses.
const (
	Nobody Witness = iota
	Node
	Pod
	Etcd
	Probe
)

// NoAnswer is the reason of an instance against which nothing is known but its silence.
const NoAnswer = "it does not answer"

// Check is an instance's state, and a clause that says why, such as "its Node is not ready".
type Check struct {
	State   State
	Witness Witness
	Reason  string
}

// OfTarget judges one instance. Of several faults it names the one nearest to the root: a dead Node explains a failed probe.
func OfTarget(v view.View, t targets.Target) Check {
	member, isMember := MemberOf(v, t)
	switch {
	case t.NodeStatus.Silent:
		return Check{Failing, Node, "its Node is down, or cut off from the API server"}
	case t.NodeStatus.State == kube.NotReady:
		return Check{Failing, Node, "its Node is not ready"}
	case t.Problem == component.ProblemMissing:
		return Check{Failing, Probe, "its pod is missing"}
	case member.Role == etcd.Isolated:
		return Check{Failing, Etcd, "it answers, but has no leader"}
	case t.PodStatus.State == kube.NotReady:
		return Check{Failing, Pod, whyNotReady(t.PodStatus)}
	case t.Problem == component.ProblemUnreachable:
		return Check{Failing, Probe, NoAnswer}
	case member.Role == etcd.Down:
		return Check{Failing, Etcd, NoAnswer}
	case member.Answered:
		return Check{OK, Etcd, "it answers, and has a leader"}
	case member.Connected && member.Healthy():
		return Check{OK, Etcd, "another member is connected to it"}
	case t.Answers && !isMember: // an open port says nothing of a member's place in its cluster
		return Check{OK, Probe, "it answers"}
	case !v.Discovery.Synced || blind(v):
		return Check{Unchecked, Nobody, "the API server cannot be read"}
	case t.PodStatus.State == kube.Ready && t.NodeStatus.State == kube.Ready:
		return Check{OK, Pod, "its pod and its Node are ready"}
	case t.Component == component.Kubelet && t.NodeStatus.State == kube.Ready:
		return Check{OK, Node, "its Node is ready"}
	default:
		return Check{Unchecked, Nobody, "it has not been asked, and no ready pod on a ready Node speaks for it"}
	}
}

// MemberOf returns the etcd member that a target is.
func MemberOf(v view.View, t targets.Target) (etcd.Member, bool) {
	for _, cluster := range v.Etcd {
		if i := slices.IndexFunc(cluster.Members, func(m etcd.Member) bool { return m.Instance == t.Instance }); i >= 0 && cluster.Job == t.Job {
			return cluster.Members[i], true
		}
	}
	return etcd.Member{}, false
}

// whyNotReady takes an exit only from a container that does not run: that of a running one may be days old.
func whyNotReady(pod kube.PodStatus) string {
	const notReady = "its pod is not ready"
	for _, c := range pod.Containers {
		switch {
		case !c.RunningSince.IsZero() || c.Waiting == "PodInitializing":
		case len(c.Exits) > 0:
			exit := c.Exits[len(c.Exits)-1]
			end := fmt.Sprintf("%s, exit code %d", exit.Reason, exit.Code)
			if c.Waiting != "" {
				return fmt.Sprintf("%s (%s after %s)", notReady, c.Waiting, end)
			}
			if !c.Init || exit.Code != 0 {
				return fmt.Sprintf("%s (%s)", notReady, end)
			}
		case c.Waiting != "":
			return fmt.Sprintf("%s (%s)", notReady, c.Waiting)
		}
	}
	return notReady
}
