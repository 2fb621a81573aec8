package monitor

import (
	"cmp"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
	"github.com/control-plane-exporter/control-plane-exporter/internal/wanted"
	"github.com/control-plane-exporter/control-plane-exporter/internal/workloads"
)

// shownHandovers is how many of a component's handovers a view has. The history has the rest.
const shownHandovers = 10

// workloadKey tells workloads apart.
type workloadKey struct {
	kind string
	kube.Key
}

// join gives each election its pods, its history, and whether it should have a leader.
func (r readings) join() []view.Election {
	joined := make([]view.Election, len(r.locks.Elections), len(r.locks.Elections)+len(r.etcd))
	matches := make([]workloads.Match, len(joined))
	liveLocks := map[workloadKey]string{}
	for i := range joined {
		e := &r.locks.Elections[i]
		holder := r.holderOf(e)
		matches[i] = r.matchOf(e.Component, holder)
		joined[i] = r.joinPods(e, holder.Name, matches[i])
		joined[i].History, joined[i].Causes = r.history.Latest(e.Component, shownHandovers)
		if w := matches[i].Workload; w != nil && e.State == election.Live {
			liveLocks[workloadKey{w.Kind, w.Key}] = e.Component
		}
	}
	for i := range joined {
		joined[i].Wanted = wanted.Decide(lockOf(&joined[i].Election, matches[i], liveLocks))
	}
	afterCore := 0
	for afterCore < len(joined) && component.IsCore(joined[afterCore].Component) {
		afterCore++
	}
	for _, cluster := range slices.Backward(r.etcd) {
		taken := slices.ContainsFunc(joined, func(e view.Election) bool { return e.Component == cluster.Component }) // by elections.names
		if e, known := r.joinEtcd(cluster); known && !taken {
			joined = slices.Insert(joined, afterCore, e)
		}
	}
	return joined
}

func (r readings) joinPods(e *election.Election, holder string, match workloads.Match) view.Election {
	t, isTarget := r.found.Holder(e.Component, holder)
	joined := view.Election{Election: *e, Holder: view.Holder{Name: holder, Namespace: t.Namespace, Pod: t.Pod, Node: t.Node, Instance: t.Instance}}
	if pod := match.Pod; pod != nil {
		joined.Holder.Namespace, joined.Holder.Pod, joined.Holder.Node = pod.Namespace, pod.Name, pod.Node
	}
	for _, pod := range match.Candidates {
		joined.Candidates = append(joined.Candidates, view.Candidate{Namespace: pod.Namespace, Pod: pod.Name, Node: pod.Node, Ready: pod.Status.State})
	}
	// If a live holder is none of the targets, there is no telling that they only stand by.
	if joined.Candidates == nil && component.IsWellKnown(e.Component) && (isTarget || e.State != election.Live) {
		for _, t := range r.found.Targets {
			if t.Component == e.Component && t.PodStatus.UID != "" && !t.Unelected() {
				joined.Candidates = append(joined.Candidates, view.Candidate{Namespace: t.Namespace, Pod: t.Pod, Node: t.Node, Ready: t.PodStatus.State})
			}
		}
		slices.SortFunc(joined.Candidates, func(a, b view.Candidate) int { return cmp.Compare(a.Pod, b.Pod) })
		joined.Candidates = slices.Compact(joined.Candidates)
	}
	for i, c := range joined.Candidates {
		joined.Candidates[i].Leader = e.State == election.Live && c.Pod == joined.Holder.Pod
	}
	return joined
}

// lockOf gathers what decides whether a lock is wanted. liveLocks has a live lock of each workload.
func lockOf(e *election.Election, match workloads.Match, liveLocks map[workloadKey]string) wanted.Lock {
	l := wanted.Lock{Component: e.Component, Expected: e.Expected, Acquired: e.Term.Acquired, Renewed: e.Term.Renewed}
	switch {
	case e.State == election.Live:
		l.State = wanted.Live
	case e.State != election.Vacant && !e.Overdue, e.Lock == nil, match.State == workloads.Pending:
		l.State = wanted.Unread
	case e.Lock.Kind == election.KindLeaderForLife:
		l.State = wanted.Stuck
	case e.Term.Released:
		l.State = wanted.Released
	default:
		l.State = wanted.RanOut
	}
	if l.State == wanted.Live || match.State != workloads.Read {
		return l
	}
	if match.Pod != nil {
		l.Pod = match.Pod.Status
	}
	if w := match.Workload; w != nil {
		l.Workload = &wanted.Workload{
			Name: w.String(), Gone: w.Gone, Job: w.IsJob(), Replicas: w.Replicas, Ready: w.Ready, OtherLock: liveLocks[workloadKey{w.Kind, w.Key}],
		}
	}
	return l
}

// joinEtcd makes an election of an etcd cluster, and reports whether any member has ever answered.
func (r readings) joinEtcd(c etcd.Cluster) (view.Election, bool) {
	e := view.Election{Etcd: true, Wanted: wanted.Decision{Answer: wanted.Yes, Reason: "The cluster cannot work without it."}}
	e.Component, e.Holder.Name = c.Component, c.Leader
	switch {
	case c.HasLeader == nil:
		e.State, e.Why = election.Unknown, "No member answers."
	case *c.HasLeader:
		e.State = election.Live
	default:
		e.State, e.Why = election.Vacant, "A member says that it has no leader, and none claims to lead."
	}
	if e.State != election.Live {
		e.Holder.Name = r.history.LastHolder(c.Component)
	}
	t := r.target(func(t *targets.Target) bool {
		return t.Job == c.Job && (t.Instance == c.LeaderInstance || t.Node != "" && t.Node == e.Holder.Name)
	})
	e.Holder.Namespace, e.Holder.Pod, e.Holder.Node, e.Holder.Instance = t.Namespace, t.Pod, t.Node, t.Instance
	e.History, e.Causes = r.history.Latest(c.Component, shownHandovers)
	return e, c.HasLeader != nil || e.Holder.Name != ""
}
