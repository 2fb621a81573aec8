package view

import (
	"cmp"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/workloads"
)

// Election is who leads one component, joined with the pods behind it and its history.
type Election struct {
	election.Election
	// Etcd says that this is an etcd cluster, which has no lock.
	Etcd bool
	// Holder leads, or led last. It is remembered through a release.
	Holder Holder
	// Candidates are the pods that could lead, by name.
	Candidates []Candidate
	Wanted     Wanted
	// History is the latest handovers, newest first.
	History []history.Handover
	// Causes counts the final handovers since the start.
	Causes map[history.Cause]int64
}

// Holder is a lock's holder, and what it is known to be. Any part may be empty.
type Holder struct{ Name, Namespace, Pod, Node, Instance string }

// Candidate is a pod that could lead. Its JSON keys are a promise.
type Candidate struct {
	Namespace string `json:"namespace"`
	Pod       string `json:"pod"`
	Node      string `json:"node"`
	Ready     *bool  `json:"ready,omitempty"`
	Leader    bool   `json:"leader"`
}

// workloadKey tells workloads apart.
type workloadKey struct {
	kind string
	kube.Key
}

// elections gives each lock its pods, its history, and whether it should have a leader. etcd's clusters follow the core components.
func (r Readings) elections(clusters []etcd.Cluster) []Election {
	joined := make([]Election, len(r.Locks.Elections), len(r.Locks.Elections)+len(clusters))
	matches := make([]workloads.Match, len(joined))
	liveLocks := map[workloadKey]string{}
	for i := range joined {
		e := &r.Locks.Elections[i]
		holder := r.HolderOf(e)
		matches[i] = r.MatchOf(e.Component, holder)
		joined[i] = r.joinLock(e, holder.Name, matches[i])
		if w := matches[i].Workload; w != nil && e.State == election.Live {
			liveLocks[workloadKey{w.Kind, w.Key}] = e.Component
		}
	}
	for i, match := range matches {
		otherLock := ""
		if w := match.Workload; w != nil {
			otherLock = liveLocks[workloadKey{w.Kind, w.Key}]
		}
		joined[i].Wanted = judgeWanted(&joined[i].Election, lockContext{match, otherLock, r.History.Recent[joined[i].Component].Term, r.Now()})
	}
	afterCore := 0
	for afterCore < len(joined) && component.IsCore(joined[afterCore].Component) {
		afterCore++
	}
	for _, cluster := range slices.Backward(clusters) {
		taken := slices.ContainsFunc(joined, func(e Election) bool { return e.Component == cluster.Component }) // by elections.names
		if e, known := r.joinEtcd(cluster); known && !taken {
			joined = slices.Insert(joined, afterCore, e)
		}
	}
	return joined
}

func (r Readings) joinLock(e *election.Election, holder string, match workloads.Match) Election {
	t, isTarget := r.Targets.Holder(e.Component, holder)
	recent := r.History.Recent[e.Component]
	joined := Election{Election: *e, Holder: holderAt(holder, t), History: recent.Handovers, Causes: recent.Causes}
	joined.Holder.Node = cmp.Or(match.Node, joined.Holder.Node)
	if pod := match.Pod; pod != nil {
		joined.Holder.Namespace, joined.Holder.Pod = pod.Namespace, pod.Name
	}
	for _, pod := range match.Candidates {
		joined.addCandidate(pod.Key, pod.Node, pod.Status)
	}
	// If a live holder is none of the targets, there is no telling that they only stand by.
	if joined.Candidates == nil && component.IsWellKnown(e.Component) && (isTarget || e.State != election.Live) {
		for _, t := range r.Targets.Targets {
			if t.Component == e.Component && t.PodStatus.UID != "" && !t.Unelected() {
				joined.addCandidate(kube.Key{Namespace: t.Namespace, Name: t.Pod}, t.Node, t.PodStatus)
			}
		}
		slices.SortFunc(joined.Candidates, func(a, b Candidate) int { return cmp.Compare(a.Pod, b.Pod) })
		joined.Candidates = slices.CompactFunc(joined.Candidates, func(a, b Candidate) bool { return a.Pod == b.Pod })
	}
	return joined
}

func holderAt(name string, t targets.Target) Holder {
	return Holder{Name: name, Namespace: t.Namespace, Pod: t.Pod, Node: t.Node, Instance: t.Instance}
}

func (e *Election) addCandidate(pod kube.Key, node string, status kube.PodStatus) {
	c := Candidate{Namespace: pod.Namespace, Pod: pod.Name, Node: node, Leader: e.State == election.Live && pod.Name == e.Holder.Pod}
	if status.State != kube.Unreported {
		c.Ready = new(status.State == kube.Ready)
	}
	e.Candidates = append(e.Candidates, c)
}

// joinEtcd makes an election of an etcd cluster, and reports whether any member has ever answered.
func (r Readings) joinEtcd(c etcd.Cluster) (Election, bool) {
	recent := r.History.Recent[c.Component]
	e := Election{Etcd: true, Wanted: Wanted{Answer: Yes, Reason: essential}, History: recent.Handovers, Causes: recent.Causes}
	e.Component = c.Component
	leader := recent.Term.Holder
	switch {
	case c.HasLeader == nil:
		e.State, e.Why = election.Unknown, "No member answers, or none has finished a read."
	case *c.HasLeader:
		e.State, leader = election.Live, c.Leader
	default:
		e.State, e.Why = election.Vacant, "No member can finish a read through the quorum."
	}
	e.Holder = holderAt(leader, r.Target(func(t *targets.Target) bool {
		return t.Job == c.Job && (t.Instance == c.LeaderInstance || t.Node != "" && t.Node == leader)
	}))
	return e, c.HasLeader != nil || leader != ""
}
