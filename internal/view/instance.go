package view

import (
	"fmt"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/checks"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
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
	NoHeartbeat  Reason = "no_heartbeat"
	PodMissing   Reason = "pod_missing"
	PodNotReady  Reason = "pod_not_ready"
	CheckFails   Reason = "check_fails"
	CheckHangs   Reason = "check_hangs"
	NoAnswer     Reason = "no_answer"
	NoLeader     Reason = "no_leader"
	Stalled      Reason = "stalled"
)

// The reasons for OK.
const (
	CheckPasses Reason = "check_passes"
	// Answers is for the targets beside the control plane, which are only probed.
	Answers Reason = "answers"
	// LooksReady is for an instance that was not asked.
	LooksReady Reason = "ready"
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
	// Passed is the start of its last health check that passed, or zero.
	Passed time.Time
	// Certificate is the one that an API server or etcd presented, unless a provider renews it.
	Certificate protocol.Certificate
}

func judged(t *targets.Target, state State, reason Reason, why string) Instance {
	return Instance{Target: t, State: state, Reason: reason, Why: why}
}

// judgeInstance names, of several faults, the one nearest to the root: a dead Node explains a failed check.
func (v View) judgeInstance(t *targets.Target) Instance {
	member, _ := v.MemberOf(t)
	check := v.checkOf(t, member)
	instance, own := v.judgeByCluster(t), v.judgeByCheck(t, member, check)
	switch {
	case instance.State == Failing && own.State == OK && member.Votes:
		instance.Why += ", though it still passes its check and votes"
	case instance.State != Failing && own.State != Unchecked:
		instance = own
	}
	instance.Passed = check.Passed
	if (t.Component == component.APIServer || t.Component == component.Etcd) && !v.Discovery.Managed {
		instance.Certificate = check.Certificate
	}
	return instance
}

// checkOf returns an instance's own health check, whichever reader makes it.
func (v View) checkOf(t *targets.Target, member etcd.Member) protocol.Record {
	return v.Checks.RecordOr(checks.Key(t.Key()), member.Check)
}

// judgeByCheck goes by the instance's own word, and for etcd by its peers'. It is Unchecked where those say nothing.
func (v View) judgeByCheck(t *targets.Target, member etcd.Member, check protocol.Record) Instance {
	switch {
	case !t.OfControlPlane() && t.Problem == component.ProblemUnreachable:
		return judged(t, Failing, NoAnswer, "it does not answer")
	case !t.OfControlPlane() && t.Answers:
		return judged(t, OK, Answers, "it answers")
	case member.Role == etcd.Isolated:
		return judged(t, Failing, NoLeader, "it answers, but has no leader")
	case member.Role == etcd.Stalled:
		return judged(t, Failing, Stalled, "it claims a leader, but cannot finish a read, as with a hung disk")
	case check.Outcome == protocol.Passes:
		return judged(t, OK, CheckPasses, "its health check passes")
	case check.Outcome == protocol.Fails:
		return judged(t, Failing, CheckFails, "its health check fails")
	case check.Outcome == protocol.Hangs:
		return judged(t, Failing, CheckHangs, "its health check hangs")
	case check.Outcome == protocol.Refused, check.Outcome == protocol.Unreachable && v.reachesAny(t.Job), member.Role == etcd.Down:
		return judged(t, Failing, NoAnswer, "it does not answer")
	default:
		return judged(t, Unchecked, NotAsked, "")
	}
}

// reachesAny reports whether any instance of a job has ever taken a connection. If none has, a firewall is likelier than their death.
func (v View) reachesAny(job string) bool {
	for i := range v.Discovery.Targets {
		if t := &v.Discovery.Targets[i]; t.Job == job {
			if member, _ := v.MemberOf(t); v.checkOf(t, member).Reached {
				return true
			}
		}
	}
	return false
}

// certificateWarning is the most that a warning comes before the expiry. A short-lived certificate gets a tenth of its life.
const certificateWarning = 28 * 24 * time.Hour

// CertificateExpiring reports whether the instance's certificate is due for a warning.
func (i Instance) CertificateExpiring(now time.Time) bool {
	c := i.Certificate
	return !c.NotAfter.IsZero() && c.NotAfter.Sub(now) < min(certificateWarning, c.NotAfter.Sub(c.NotBefore)/10)
}

// judgeByCluster goes by what Kubernetes says of an instance's pod and Node. Bad news stands even when it is old.
func (v View) judgeByCluster(t *targets.Target) Instance {
	pulse := v.Heartbeats[t.Node].Pulse
	switch {
	case t.NodeStatus.Silent:
		return judged(t, Failing, NodeDown, "its Node is down, or cut off from the API server")
	case t.NodeStatus.State == kube.NotReady:
		return judged(t, Failing, NodeNotReady, "its Node is not ready")
	case pulse == Silent && t.OfControlPlane():
		return judged(t, Failing, NoHeartbeat, "its Node has stopped sending heartbeats")
	case t.Problem == component.ProblemMissing:
		return judged(t, Failing, PodMissing, "its pod is missing")
	case t.PodStatus.State == kube.NotReady:
		return judged(t, Failing, PodNotReady, whyNotReady(t.PodStatus))
	case v.blind():
		return judged(t, Unchecked, SourceStale, "the API server cannot be read")
	case t.NodeStatus.State == kube.Ready && t.Component == component.Kubelet:
		return judged(t, OK, LooksReady, "its Node is ready")
	case t.NodeStatus.State != kube.Ready || t.PodStatus.State != kube.Ready: // the pod of a deleted Node keeps its last status
		return judged(t, Unchecked, NotAsked, "it cannot be asked, and no ready pod on a ready Node speaks for it")
	case pulse != Beating && t.OfControlPlane():
		return judged(t, Unchecked, NotAsked, "it cannot be asked, and no fresh heartbeat of its Node has been read in kube-node-lease")
	default:
		return judged(t, OK, LooksReady, "it was not asked, but its pod and its Node are ready")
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
