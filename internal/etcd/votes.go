package etcd

import "slices"

// countVotes fills in the voters, the quorum and the failures tolerated.
func (c *Cluster) countVotes(m membership) {
	if m.reading && !m.mixed {
		c.inferLearners()
	}
	c.Voters = count(c.Members, func(member Member) bool { return member.Votes })
	c.Quorum = quorumOf(c.Voters)
	unchecked := slices.ContainsFunc(c.Members, func(member Member) bool { return member.Role == Unchecked })
	if unchecked || m.mixed || c.Voters == 0 {
		return
	}
	healthy := c.HealthyVoters()
	margin := func(healthy, voters int) int {
		if m.reading { // which proves a quorum, whatever the count says
			return max(0, healthy-quorumOf(voters))
		}
		return healthy - quorumOf(voters)
	}
	tolerated := margin(healthy, c.Voters)
	// By default etcd allows one learner at a time, so each doubt is tried alone.
	for _, member := range c.Members {
		healthyWithout := healthy
		if member.Healthy() {
			healthyWithout--
		}
		without := margin(healthyWithout, c.Voters-1)
		if member.VoteUnknown && without != tolerated && (without >= 0 || tolerated >= 0) {
			return
		}
	}
	c.FailuresTolerated = &tolerated
}

// inferLearners is for a cluster that finishes reads. If it could not do that with a failed member's vote counted, that has none.
func (c *Cluster) inferLearners() {
	for i := range c.Members {
		if member := &c.Members[i]; member.VoteUnknown && member.Failed() && !c.mayHaveQuorum() {
			member.Votes, member.VoteUnknown = false, false
		}
	}
}

// mayHaveQuorum reports whether a majority of the voters is not known to have failed.
func (c Cluster) mayHaveQuorum() bool {
	voters := count(c.Members, func(m Member) bool { return m.Votes })
	return count(c.Members, func(m Member) bool { return m.Votes && !m.Failed() }) >= quorumOf(voters)
}

// HealthyVoters counts them.
func (c Cluster) HealthyVoters() int {
	return count(c.Members, func(m Member) bool { return m.Votes && m.Healthy() })
}

// QuorumAtBest is the quorum if a member that may be a learner is one.
func (c Cluster) QuorumAtBest() int {
	return quorumOf(c.Voters - min(1, count(c.Members, func(m Member) bool { return m.VoteUnknown })))
}

func quorumOf(voters int) int { return voters/2 + 1 }

func count(members []Member, matches func(Member) bool) int { return len(filter(members, matches)) }
