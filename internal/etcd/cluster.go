// Package etcd learns each etcd cluster's leader and quorum, with no credential.
package etcd

import (
	"cmp"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
)

// Role is what a member is to its cluster.
type Role string

// The roles.
const (
	Leader    Role = "leader"
	Follower  Role = "follower"
	Learner   Role = "learner"
	Isolated  Role = "isolated" // it answers, but has no leader
	Stalled   Role = "stalled"  // it claims a leader, but cannot finish a read
	Down      Role = "down"
	Unasked   Role = "member" // nobody asked it, and its pod looks ready; it may be the leader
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
	// Term names the leader's term, as in a Handover.
	Term string `json:"-"`
	// HasLeader is nil if that is unknown.
	HasLeader *bool `json:"-"`
	// Voters counts as etcd does, so it includes members that nothing lists any more.
	Voters int `json:"voters"`
	// Quorum is how many healthy voters the cluster needs.
	Quorum int `json:"quorum"`
	// VotersConfirmed says that Voters is etcd's own word, and not only the count of listed members.
	VotersConfirmed bool `json:"voters_confirmed"`
	// FailuresTolerated is the healthy voters less the quorum. It is nil while a member
	// is unchecked, while the cluster is split, and where it depends on whether a member is a learner.
	FailuresTolerated *int     `json:"failures_tolerated,omitempty"`
	Members           []Member `json:"members"`
	Alarms            []Alarm  `json:"alarms"`
	// Clusters is how many the members that answer belong to. More than one is a split, and it is 0 while none answers.
	Clusters int `json:"clusters"`
}

// Member is the state of one member. Its JSON keys are a promise.
type Member struct {
	Instance string `json:"instance"` // as in its target; else the last that was known, else its ID in etcd
	Node     string `json:"node"`
	Role     Role   `json:"role"`
	// Votes is false for a learner, even one that is down.
	Votes bool `json:"votes"`
	// VoteUnknown says that it is counted as a voter, but may be a learner.
	VoteUnknown bool `json:"vote_unknown"`
	// Answered says that Role is the member's own word, and not inferred from its pod and Node.
	Answered bool `json:"answered"`
	// Connected says that a member that answered has heard from it in the last few seconds,
	// and that Votes is no guess. It is set only where Answered is not.
	Connected bool `json:"connected"`
	// Unlisted says that etcd counts it, but that no target is known to be it.
	Unlisted bool    `json:"unlisted"`
	Lag      *uint64 `json:"lag,omitempty"` // entries behind the leader
	// Check is its read through the quorum.
	Check protocol.Record `json:"-"`
	// SlowSync is the last time in which a sync of its log took over a second.
	SlowSync kube.Span `json:"-"`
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
func (m Member) Healthy() bool {
	return m.Role == Leader || m.Role == Follower || m.Role == Learner || m.Role == Unasked
}

// Failed reports whether the member is known to be of no use to its cluster.
func (m Member) Failed() bool { return m.Role == Down || m.Role == Isolated || m.Role == Stalled }

// Split reports whether the members belong to more than one cluster.
func (c Cluster) Split() bool { return c.Clusters > 1 }
