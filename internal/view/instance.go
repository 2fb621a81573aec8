package view

import (
	"fmt"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

// State is whether one instance works.
type State string

// The states.
const (
	OK        State = "ok"
	Failing   State = "failing"
	Unchecked State = "unchecked"
)

// Reason is the evidence that decided an instance's state. Its values are a promise.
type Reason string

// The reasons for Failing.
const (
	NodeDown     Reason = "node_down"
	NodeNotReady Reason = "node_not_ready"
	PodMissing   Reason = "pod_missing"
	PodNotReady  Reason = "pod_not_ready"
	NoAnswer     Reason = "no_answer"
	NoLeader     Reason = "no_leader"
)

// The reasons for OK.
const (
	Answers     Reason = "answers"
	PeerHearsIt Reason = "peer_hears_it"
	LooksReady  Reason = "ready"
)

// The reasons for Unchecked.
const (
	SourceStale Reason = "source_stale"
	NotAsked    Reason = "not_asked"
)

// Instance is a target and its state.
type Instance struct {
	*targets.Target
	State  State
	Reason Reason
	// Why is the reason as a clause, such as "its Node is not ready".
	Why string
}

// judgeInstance names, of several faults, the one nearest to the root: a dead Node explains a failed probe.
func (v View) judgeInstance(t *targets.Target) Instance {
	member, isMember := v.MemberOf(t)
	byCluster := v.judgeByCluster(t)
	switch {
	case byCluster.State == Failing:
		return byCluster
	case member.Role == etcd.Isolated:
		return Instance{t, Failing, NoLeader, "it answers, but has no leader"}
	case t.Problem == component.ProblemUnreachable || member.Role == etcd.Down:
		return Instance{t, Failing, NoAnswer, "it does not answer"}
	case member.Answered:
		return Instance{t, OK, Answers, "it answers, and has a leader"}
	case member.Connected && member.Healthy():
		return Instance{t, OK, PeerHearsIt, "another member is connected to it"}
	case t.Answers && !isMember: // an open port says nothing of a member's place in its cluster
		return Instance{t, OK, Answers, "it answers"}
	default:
		return byCluster
	}
}

// judgeByCluster goes by what Kubernetes says of an instance's pod and Node. Bad news stands even when it is old.
func (v View) judgeByCluster(t *targets.Target) Instance {
	switch {
	case t.NodeStatus.Silent:
		return Instance{t, Failing, NodeDown, "its Node is down, or cut off from the API server"}
	case t.NodeStatus.State == kube.NotReady:
		return Instance{t, Failing, NodeNotReady, "its Node is not ready"}
	case t.Problem == component.ProblemMissing:
		return Instance{t, Failing, PodMissing, "its pod is missing"}
	case t.PodStatus.State == kube.NotReady:
		return Instance{t, Failing, PodNotReady, whyNotReady(t.PodStatus)}
	case v.blind():
		return Instance{t, Unchecked, SourceStale, "the API server cannot be read"}
	case t.NodeStatus.State == kube.Ready && t.Component == component.Kubelet:
		return Instance{t, OK, LooksReady, "its Node is ready"}
	case t.NodeStatus.State == kube.Ready && t.PodStatus.State == kube.Ready: // the pod of a deleted Node keeps its last status
		return Instance{t, OK, LooksReady, "its pod and its Node are ready"}
	default:
		return Instance{t, Unchecked, NotAsked, "it has not been asked, and no ready pod on a ready Node speaks for it"}
	}
}

// readinessOf is judgeByCluster for each of a job's instances, in the terms that etcd takes.
func (v View) readinessOf(job string) map[string]kube.Readiness {
	readiness := map[string]kube.Readiness{}
	for i := range v.Discovery.Targets {
		if t := &v.Discovery.Targets[i]; t.Job == job {
			readiness[t.Instance] = map[State]kube.Readiness{OK: kube.Ready, Failing: kube.NotReady}[v.judgeByCluster(t).State]
		}
	}
	return readiness
}

// MemberOf returns the etcd member that a target is.
func (v View) MemberOf(t *targets.Target) (etcd.Member, bool) {
	for _, cluster := range v.Etcd {
		for _, member := range cluster.Members {
			if cluster.Job == t.Job && member.Instance == t.Instance {
				return member, true
			}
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
