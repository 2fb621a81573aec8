// Package etcd learns each etcd cluster's leader and quorum, with no credential.
package etcd

import (
	"cmp"
	"time"
)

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

// Cluster is the state of one etcd cluster. Its JSON keys are a promise.
type Cluster struct {
	Component string `json:"component"` // etcd, etcd-events
	Job       string `json:"job"`
	// Leader is the leading member's Node, else its host. It is empty if none is known to lead.
	Leader string `json:"leader,omitempty"`
	// LeaderInstance is that member's target.
	LeaderInstance string `json:"-"`
	// HasLeader is nil if that is unknown.
	HasLeader *bool `json:"-"`
	// Voters counts as etcd does, so it includes members that nothing lists any more.
	Voters int `json:"voters"`
	// Quorum is how many healthy voters the cluster needs.
	Quorum int `json:"quorum"`
	// VotersConfirmed says that Voters is etcd's own word, and not only the count of listed members.
	VotersConfirmed bool `json:"voters_confirmed"`
	// FailuresTolerated is the healthy voters less the quorum. It is nil while a member is unchecked.
	FailuresTolerated *int     `json:"failures_tolerated,omitempty"`
	Members           []Member `json:"members"`
}

// Member is the state of one member. Its JSON keys are a promise.
type Member struct {
	Instance string `json:"instance"` // as in its target; else the last that was known, else its ID in etcd
	Node     string `json:"node"`
	Role     Role   `json:"role"`
	// Votes is false for a learner, even one that is down.
	Votes bool `json:"votes"`
	// Answered says that Role is the member's own word, and not inferred from its pod and Node.
	Answered bool `json:"answered"`
	// Connected says that a member that answered has heard from it in the last few seconds,
	// and that Votes is no guess. It is set only where Answered is not.
	Connected bool `json:"connected"`
	// Unlisted says that etcd counts it, but that no target is known to be it.
	Unlisted bool    `json:"unlisted"`
	Lag      *uint64 `json:"lag,omitempty"` // entries behind the leader
}

// Handover is a change of a cluster's leader.
type Handover struct {
	Component, Job string
	From, To       string // as Cluster.Leader names them
	// FromInstance is the old leader's target.
	FromInstance string
	// LastSeen is when the old leader was last seen to lead.
	LastSeen time.Time
	At       time.Time
	// Term names the new term, and is the same in every replica.
	Term string
}

// Name is the member's Node, else its address.
func (m Member) Name() string { return cmp.Or(m.Node, m.Instance) }

// Healthy reports whether the member is known or inferred to follow a leader, or to lead.
func (m Member) Healthy() bool { return m.Role == Leader || m.Role == Follower || m.Role == Learner }

// Failed reports whether the member is known to be of no use to its cluster.
func (m Member) Failed() bool { return m.Role == Down || m.Role == Isolated }
