// Package etcd learns each etcd cluster's leader and quorum, with no credential.
package etcd

import "time"

// Role is what a member is to its cluster.
type Role string

// The roles.
const (
	Leader    Role = "leader"
	Follower  Role = "follower"
	Learner   Role = "learner"
	Isolated  Role = "isolated" // it answers, but has no leader
	Down      Role = "down"
	Unchecked Role = "unchecked"
)

// Cluster is the state of one etcd cluster.
type Cluster struct {
	Component string // etcd, etcd-events
	Job       string
	Members   []Member
	// Leader is the leading member's Node, else its host. It is empty if none is known to lead.
	Leader string
	// LeaderInstance is that member's target, and Term names its term as Handover.Term does.
	LeaderInstance, Term string
	// HasLeader is nil if that is unknown.
	HasLeader *bool
	// Voters counts as etcd does, so it includes members that nothing lists any more.
	Voters int
	// VotersConfirmed says that Voters is etcd's own word, and not only the count of listed members.
	VotersConfirmed bool
	// FailuresTolerated is the healthy voters less the quorum. It is nil while a member is unchecked.
	FailuresTolerated *int
}

// Member is the state of one member.
type Member struct {
	Instance string // as in its target; else the last that was known, else its ID in etcd
	Node     string
	Role     Role
	// Votes is false for a learner, even one that is down.
	Votes bool
	// Answered says that Role is the member's own word, and not inferred from its pod and Node.
	Answered bool
	// Connected says that a member that answered has heard from it in the last few seconds,
	// and that Votes is no guess. It is set only where Answered is not.
	Connected bool
	// Unlisted says that etcd counts it, but that no target is known to be it.
	Unlisted bool
	Lag      *uint64 // entries behind the leader
}

// Handover is a change of a cluster's leader.
type Handover struct {
	Component string
	From, To  string // as Cluster.Leader names them
	// FromInstance is the old leader's target.
	FromInstance string
	// LastSeen is when the old leader was last seen to lead.
	LastSeen time.Time
	At       time.Time
	// Term names the new term, and is the same in every replica.
	Term string
}

// Quorum returns how many healthy voters the cluster needs.
func (c Cluster) Quorum() int { return c.Voters/2 + 1 }

// Healthy reports whether the member is known or inferred to follow a leader, or to lead.
func (m Member) Healthy() bool { return m.Role == Leader || m.Role == Follower || m.Role == Learner }
