package view

import (
	"fmt"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
)

// checkEtcd counts the voters that would be left. Stopping a member does not lower the quorum.
func (v View) checkEtcd(n Node, c etcd.Cluster) StopCheck {
	var others peers
	for _, m := range c.Members {
		if m.Votes && !n.Runs(m.Node, m.Instance) {
			others = append(others, v.voterOf(c, m))
		}
	}
	staying, unchecked := others.that(OK), others.that(Unchecked)
	count := fmt.Sprintf("%d of %d voters are known to stay healthy, and the quorum is %d.%s", len(staying), c.Voters, c.Quorum, others.faults())
	check := StopCheck{Component: c.Component, Verdict: Unsafe}
	switch {
	case c.Split():
		check.Reason = fmt.Sprintf("It has split: its members belong to %d clusters. The status command says what to do.", c.Clusters)
	case len(c.Alarms) > 0:
		check.Reason = "It has raised an alarm, and refuses writes. The status command says what to do."
	case c.HasLeader != nil && !*c.HasLeader:
		check.Reason = "It has no quorum now: " + count
	case c.Voters > 0 && len(staying)+len(unchecked) < c.QuorumAtBest():
		check.Reason = "Too few voters can be relied on: " + count
	case len(staying) < c.Quorum:
		check.Verdict, check.Reason = StopUnknown, "Its quorum could not be checked: "+count
	case c.VotersConfirmed:
		check.Verdict, check.Reason, check.proven = Safe, "It keeps its quorum: "+count, staying.proven(c.Quorum)
	case slices.ContainsFunc(c.Members, func(m etcd.Member) bool { return m.Answered }):
		check.Verdict, check.Reason = StopUnknown, "Its members do not agree on who votes. Compare them with `etcdctl member list`."
	default:
		check.Verdict, check.proven = Safe, staying.proven(c.Quorum)
		check.Reason = "It keeps its quorum: " + count + " No member could be asked, so the voters are counted from their pods."
	}
	return check
}

// voterOf adds what only etcd knows of a member: that it has no target, and whether it really votes.
func (v View) voterOf(c etcd.Cluster, m etcd.Member) peer {
	doubt := func(why string) peer {
		return peer{name: m.Name(), state: Unchecked, fault: m.Name() + " is not checked: " + why + "."}
	}
	i := slices.IndexFunc(v.Instances, func(i Instance) bool { return i.Job == c.Job && i.Instance == m.Instance })
	switch {
	case i < 0 && m.Failed():
		return peer{name: m.Name(), state: Failing, fault: m.Name() + " is " + string(m.Role) + ", but is still a member."}
	case i < 0:
		return doubt("no target is known to be this member")
	}
	p := v.peerOf(v.Instances[i])
	switch {
	case p.state != OK:
		return p
	case !m.Healthy():
		return doubt("no relay or plain metrics port answers for it")
	case m.VoteUnknown:
		return doubt("it may be a learner, which etcd before 3.5.19 tells only a relay that has its key")
	default:
		return p
	}
}
