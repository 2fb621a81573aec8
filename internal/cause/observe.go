package cause

import (
	"cmp"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// keptExits outlasts a crash loop, in which the pod's own status keeps only the last exit.
const keptExits = 16

// Observe takes a pod's present status, which is zero if there is no such pod.
func (p *Pod) Observe(now time.Time, status kube.PodStatus) {
	old := p.Status
	if old.UID != "" && old.UID != status.UID {
		p.Removed, p.RemovalAsked = now, cmp.Or(old.Deleted, now)
	}
	if status.Eviction != "" && old.Eviction == "" {
		p.Eviction, p.Evicted = status.Eviction, now
	}
	follow(&p.Unready, now, runsUnready(old), runsUnready(status))
	p.Status = status
	for _, c := range status.Containers {
		for i, exit := range c.Exits {
			restarted := !c.RunningSince.IsZero() || c.Waiting != "" || i < len(c.Exits)-1
			p.addExit(Exit{Container: c.Name, Init: c.Init, Exit: exit, Restarted: restarted})
		}
	}
}

func (p *Pod) addExit(exit Exit) {
	if i := slices.IndexFunc(p.Exits, func(e Exit) bool { return e.Container == exit.Container && e.Exit == exit.Exit }); i >= 0 {
		p.Exits[i].Restarted = p.Exits[i].Restarted || exit.Restarted
		return
	}
	p.Exits = append(p.Exits, exit)
	slices.SortStableFunc(p.Exits, func(a, b Exit) int { return a.Finished.Compare(b.Finished) })
	p.Exits = p.Exits[max(0, len(p.Exits)-keptExits):]
}

func runsUnready(pod kube.PodStatus) bool {
	ended := func(c kube.Container) bool { return !c.Init && c.RunningSince.IsZero() }
	return pod.State == kube.NotReady && len(pod.Containers) > 0 && !slices.ContainsFunc(pod.Containers, ended)
}

// Observe takes a Node's present status. A cordon or a shutdown is remembered, since a Node that is back shows neither.
func (n *Node) Observe(now time.Time, status kube.NodeStatus) {
	old := n.Status
	follow(&n.Shutdown, now, old.ShuttingDown, status.ShuttingDown)
	follow(&n.Cordon, now, old.Cordoned, status.Cordoned)
	if status.Cordoned && old == (kube.NodeStatus{}) { // its start was not seen
		n.Cordon.From = cmp.Or(status.CordonedAt, status.CordonedBy)
	}
	n.Status = status
}

// follow keeps the last span in which something was so.
func follow(last *kube.Span, now time.Time, was, is bool) {
	if is && !was {
		last.From = now
	}
	if is || was {
		last.To = now
	}
}
