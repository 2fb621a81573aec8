package command

import (
	"fmt"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// maxLag is more entries than a busy cluster commits between the answers of two members.
const maxLag = 10_000

// checkEtcd counts the voters that would be left. Stopping a member does not lower the quorum.
func (f Facts) checkEtcd(c etcd.Cluster) Check {
	var others tally
	for _, m := range c.Members {
		if m.Votes && !f.Node.runs(m.Node, m.Instance) {
			others.add(f.judgeMember(c, m))
		}
	}
	left, quorum := len(others.working), c.Quorum
	count := fmt.Sprintf("%d of %d voters are known to stay healthy, and the quorum is %d.%s", left, c.Voters, quorum, others.faults())
	switch {
	case c.Voters > 0 && left+others.unchecked < quorum:
		return Check{c.Component, Unsafe, "Too few voters can be relied on: " + count}
	case left < quorum:
		return Check{c.Component, Unknown, "Its quorum could not be checked: " + count}
	case c.VotersConfirmed:
		return Check{c.Component, Safe, "It keeps its quorum: " + count}
	case slices.ContainsFunc(c.Members, func(m etcd.Member) bool { return m.Answered }):
		return Check{c.Component, Unknown, "Its members do not agree on who votes. Compare them with `etcdctl member list`."}
	default:
		return Check{c.Component, Safe, "It keeps its quorum: " + count + " No member could be asked, so the voters are counted from their pods."}
	}
}

func (f Facts) judgeMember(c etcd.Cluster, m etcd.Member) judgement {
	t := status.Target{Node: m.Node, Instance: m.Instance}
	if i := slices.IndexFunc(f.Report.Targets, func(t status.Target) bool { return t.Job == c.Job && t.Instance == m.Instance }); i >= 0 {
		t = f.Report.Targets[i]
	}
	t.Answered = m.Answered || m.Connected // an open port says nothing of a member's place in its cluster
	switch {
	case t.State == view.Failing && m.Answered && m.Healthy():
		t.StateReason = "it still answers and votes, but " + t.StateReason
	case t.State == view.Failing:
	case m.Failed():
		t.State, t.StateReason = view.Failing, "it still votes, but is "+string(m.Role)
	case m.Role != etcd.Leader && m.Role != etcd.Follower:
		t.State, t.StateReason = view.Unchecked, "no relay or plain metrics port answers for it"
	case m.Lag != nil && *m.Lag > maxLag:
		t.State, t.StateReason = view.Failing, fmt.Sprintf("it is %d entries behind the leader", *m.Lag)
	}
	return f.judge(t)
}
