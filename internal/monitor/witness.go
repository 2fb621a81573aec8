package monitor

import (
	"context"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cause"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/workloads"
)

// witness gathers the evidence on one term while it lasts, since a pod's status is overwritten or gone soon after.
type witness struct {
	component string
	term      string
	holder    workloads.Holder
	// job and instance are set if the holder is a target.
	job, instance string
	refusing      bool // the API server on its Node is refusing connections
	facts         cause.Facts
}

// observe takes what the readers now show of the holder's pod and Node.
func (w *witness) observe(r readings) {
	now, f := r.locks.Time, &w.facts
	if w.instance == "" {
		t, _ := r.found.Holder(w.component, w.holder.Name)
		w.job, w.instance = t.Job, t.Instance
	}
	if w.instance != "" {
		w.observeTarget(r)
		return
	}
	match := r.matchOf(w.component, w.holder)
	f.Searching = match.State == workloads.Pending
	switch pod := match.Pod; {
	case pod != nil:
		f.Pod.Name, f.Node.Name = pod.String(), pod.Node
		f.Pod.Observe(now, pod.Status)
	case match.State == workloads.Read:
		f.Pod.Observe(now, kube.PodStatus{})
	}
}

func (w *witness) observeTarget(r readings) {
	now, f := r.locks.Time, &w.facts
	t := r.target(func(t *targets.Target) bool { return t.Job == w.job && t.Instance == w.instance })
	observeTargetPod(&f.Pod, now, t)
	if t.Node != "" {
		f.Node.Name = t.Node
		f.Node.Observe(now, t.NodeStatus)
	}
	if !component.IsCore(w.component) || f.Node.Name == "" {
		return
	}
	api := r.target(func(t *targets.Target) bool { return t.Component == component.APIServer && t.Node == f.Node.Name })
	observeTargetPod(&f.APIServer, now, api)
	if api.Refused && !w.refusing {
		f.APIServerRefused.From = now
	}
	if w.refusing = api.Refused; api.Refused {
		f.APIServerRefused.To = now
	}
}

func observeTargetPod(pod *cause.Pod, now time.Time, t targets.Target) {
	if pod.Name == "" && t.PodStatus.UID != "" {
		pod.Name = t.Namespace + "/" + t.Pod
	}
	pod.Observe(now, t.PodStatus)
}

const (
	// heartbeatCheck is short because only a check proves that a quiet Lease is not a quiet watch.
	heartbeatCheck = 5 * time.Second
	// maxWatchedNodes bounds the Nodes that are watched for operators at once.
	maxWatchedNodes = 20
)

// nodeWatches follows single Nodes and their heartbeats, for the minute or two around a handover.
type nodeWatches struct {
	nodes      *kube.WatchSet[*corev1.Node, kube.NodeStatus]
	heartbeats *kube.WatchSet[*coordinationv1.Lease, time.Time]
	watched    map[string]bool
}

func newNodeWatches(client *kube.Client, changed func()) *nodeWatches {
	return &nodeWatches{
		nodes: kube.NewWatchSet(client, func(n *corev1.Node) (kube.NodeStatus, bool) { return kube.NodeStatusOf(n), true }, 0, changed),
		heartbeats: kube.NewWatchSet(client, func(l *coordinationv1.Lease) (time.Time, bool) {
			if l.Spec.RenewTime == nil {
				return time.Time{}, false
			}
			return l.Spec.RenewTime.Time, true
		}, heartbeatCheck, changed),
		watched: map[string]bool{},
	}
}

// observe keeps a witness's Node watched until the next prune.
func (n *nodeWatches) observe(ctx context.Context, now time.Time, w *witness) {
	node, isTarget := &w.facts.Node, w.instance != ""
	if node.Name == "" || !isTarget && !n.watched[node.Name] && len(n.watched) >= maxWatchedNodes {
		return
	}
	n.watched[node.Name] = true
	beats, health := n.heartbeats.Cache(ctx, kube.Query{Resource: kube.Leases, Namespace: corev1.NamespaceNodeLease, Name: node.Name}).Read()
	for _, beat := range beats {
		node.ObserveHeartbeat(beat, health.LastCheck)
	}
	if isTarget { // discovery watches that Node already
		return
	}
	statuses, _ := n.nodes.Cache(ctx, kube.Query{Resource: kube.Nodes, Name: node.Name}).Read()
	for _, status := range statuses {
		node.Observe(now, status)
	}
}

// prune reports whether any Node is still watched.
func (n *nodeWatches) prune() bool {
	n.nodes.Prune()
	n.heartbeats.Prune()
	defer clear(n.watched)
	return len(n.watched) > 0
}
