package view

import (
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/guard"
)

// Guard is the verdict on drains. Its JSON keys are a promise.
//
// The guards' budget lets any guard be evicted while all show ready, and an unready one while all the others do.
// So a guard is ready while its Node works, unless the budget would then allow a drain that is not safe.
type Guard struct {
	// Replicas counts the guards' pods, with those that have no Node.
	Replicas int `json:"replicas"`
	// Complete says that there is a guard for each Node and no more. It is nil while that is not known.
	Complete *bool `json:"complete,omitempty"`
	// Unguarded are the Nodes that work, are not in maintenance, and have no guard.
	Unguarded []string `json:"unguarded"`
	// Drainable are the Nodes whose guard may be evicted now. Only one of them can be.
	Drainable []string `json:"drainable"`
	// Reason says why that is not every Node.
	Reason string `json:"reason,omitempty"`
	// Nodes has each control-plane Node, by name.
	Nodes []NodeGuard `json:"nodes"`
}

// NodeGuard is whether the guard on one Node should be ready.
type NodeGuard struct {
	Node    string `json:"node"`
	Guarded bool   `json:"guarded"`
	guard.Answer

	// own is the answer by the Node's own instances alone.
	own        guard.Answer
	showsReady bool
	stop       Stop
}

// AnswerFor returns what the guard on a Node is told.
func (g *Guard) AnswerFor(node string) guard.Answer {
	i := slices.IndexFunc(g.Nodes, func(n NodeGuard) bool { return n.Node == node })
	switch {
	case i < 0:
		return guard.Answer{State: guard.Unknown, Reason: node + " is not known to be a control-plane Node."}
	case !g.Nodes[i].Guarded && g.Nodes[i].State == guard.Ready: // the budget was judged without this guard
		return guard.Answer{State: guard.Unknown, Reason: "The exporter has not seen the guard on " + node + " yet."}
	default:
		return g.Nodes[i].Answer
	}
}

func (v View) judgeGuard() *Guard {
	// A drain cordons first. If that counted against a Node that the budget still holds, two drains would wait for each other.
	v.budgeted = map[string]guard.Pod{}
	for _, pod := range v.GuardPods.Pods {
		if pod.Node != "" {
			v.budgeted[pod.Node] = pod
		}
	}
	g := &Guard{Replicas: len(v.GuardPods.Pods), Unguarded: []string{}, Drainable: []string{}, Nodes: []NodeGuard{}}
	for _, n := range v.Nodes {
		if !n.Registered {
			continue
		}
		n.onlyEndpoint = false // a budget cannot refuse one Node alone, and would have to refuse them all
		pod, guarded := v.budgeted[n.Name]
		own, inMaintenance := v.judgeShare(n)
		g.Nodes = append(g.Nodes, NodeGuard{Node: n.Name, Guarded: guarded, Answer: own, own: own, showsReady: pod.ShowsReady, stop: v.judgeStop(n)})
		if !guarded && own.State == guard.Ready && !inMaintenance {
			g.Unguarded = append(g.Unguarded, n.Name)
		}
	}

	hold := guard.Answer{State: guard.Unknown, Reason: "Drains are held until the exporter can read the guards' pods."}
	if v.Sources.Named(guard.Source).Up() {
		hold = g.hold()
		if !v.blind() {
			g.Complete = new(g.Replicas == len(g.Nodes) && len(g.Unguarded) == 0)
		}
	}
	for i := range g.Nodes {
		g.Nodes[i].Answer = worse(g.Nodes[i].own, hold)
	}
	g.findDrainable(hold)
	return g
}

// judgeShare says whether a Node's share of the control plane works.
func (v View) judgeShare(n Node) (share guard.Answer, inMaintenance bool) {
	share, found := guard.Answer{State: guard.Ready, Reason: "The control plane works on " + n.Name + "."}, false
	for _, i := range v.Instances {
		if !i.OfControlPlane() || !n.Runs(i.Node, i.Instance) {
			continue
		}
		found, inMaintenance = true, inMaintenance || i.NodeStatus.InMaintenance(v.Now)
		switch {
		case i.NodeStatus.ShuttingDown:
			return guard.Answer{State: guard.Unready, Reason: n.Name + " is shutting down."}, inMaintenance
		case i.State == Failing && (share.State != guard.Unready || i.Component == component.Etcd): // the others fail with etcd
			share = guard.Answer{State: guard.Unready, Reason: i.Component + " on " + n.Name + " is failing: " + i.Why + "."}
		case i.State == Unchecked:
			share = worse(share, guard.Answer{State: guard.Unknown, Reason: i.Component + " on " + n.Name + " is not checked: " + i.Why + "."})
		}
	}
	if !found {
		share = guard.Answer{State: guard.Unknown, Reason: "No instance of the control plane was found on " + n.Name + "."}
	}
	return share, inMaintenance
}

// hold says whether the guards of Nodes that work must be unready too. It looks at what they would show
// if they were not held, and not at what they do show, so that holding them does not end the reason for it.
func (g *Guard) hold() guard.Answer {
	wouldShowReady := func(n NodeGuard) bool { return n.own.State == guard.Ready || n.showsReady }
	hold := guard.Answer{State: guard.Ready}
	for _, n := range g.Nodes {
		if n.showsReady && n.own.State != guard.Ready {
			hold = worse(hold, guard.Answer{State: n.own.State, Reason: "Drains are held until Kubernetes shows the guard on " + n.Node + " unready. " + n.own.Reason})
		}
	}
	for _, n := range g.Nodes {
		if !g.evictable(n, wouldShowReady) {
			continue
		}
		for _, check := range n.stop.Checks {
			if check.Verdict == Safe {
				continue
			}
			answer := guard.Answer{State: guard.Unknown, Reason: "Drains are held, since " + n.Node + " is not known to be safe to stop. " + check.named()}
			if check.Verdict == Unsafe {
				answer = guard.Answer{State: guard.Unready, Reason: "Drains are held, since " + n.Node + " is not safe to stop. " + check.named()}
			}
			hold = worse(hold, answer)
		}
	}
	return hold
}

// evictable is the budget's rule: a guard may be evicted while all the others are ready.
func (g *Guard) evictable(n NodeGuard, ready func(NodeGuard) bool) bool {
	others := 0
	for _, other := range g.Nodes {
		if other.Node != n.Node && other.Guarded && ready(other) {
			others++
		}
	}
	return n.Guarded && others >= g.Replicas-1
}

// findDrainable goes by guards that both are and should be ready, since each learns of a change some seconds late.
func (g *Guard) findDrainable(hold guard.Answer) {
	ready := func(n NodeGuard) bool { return n.State == guard.Ready && n.showsReady }
	for _, n := range g.Nodes {
		if hold.State == guard.Ready && g.evictable(n, ready) {
			g.Drainable = append(g.Drainable, n.Node)
		}
	}
	i := slices.IndexFunc(g.Nodes, func(n NodeGuard) bool { return !n.Guarded || !ready(n) })
	switch {
	case hold.State != guard.Ready:
		g.Reason = hold.Reason
	case i < 0 && g.Replicas > len(g.Nodes):
		g.Reason = "There are more guards than control-plane Nodes."
	case i < 0:
	case g.Nodes[i].own.State != guard.Ready:
		g.Reason = g.Nodes[i].own.Reason
	case !g.Nodes[i].Guarded:
		g.Reason = g.Nodes[i].Node + " has no guard. A Node that was drained gets one once it is uncordoned."
	default:
		g.Reason = "The guard on " + g.Nodes[i].Node + " does not show ready yet. If that lasts, its pod's events say why."
	}
}

// worse lets a known fault outweigh a doubt, and keeps the first of two that weigh the same.
func worse(a, b guard.Answer) guard.Answer {
	weights := []guard.State{guard.Ready, guard.Unknown, guard.Unready}
	if slices.Index(weights, b.State) > slices.Index(weights, a.State) {
		return b
	}
	return a
}
