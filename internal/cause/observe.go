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
	if old := p.Status; old.UID != "" && old.UID != status.UID {
		p.Removed, p.RemovalAsked = now, cmp.Or(old.Deleted, now)
	}
	p.Status = status
	for _, c := range status.Containers {
		for _, exit := range c.Exits {
			if !slices.Contains(p.Exits, Exit{c.Name, exit}) {
				p.Exits = append(p.Exits, Exit{c.Name, exit})
			}
		}
	}
	slices.SortStableFunc(p.Exits, func(a, b Exit) int { return a.Finished.Compare(b.Finished) })
	p.Exits = p.Exits[max(0, len(p.Exits)-keptExits):]
}

// Observe takes a Node's present status. A cordon that bears no time gets the one at which it was seen to begin.
func (n *Node) Observe(now time.Time, status kube.NodeStatus) {
	if status.Cordoned && status.CordonedAt.IsZero() {
		status.CordonedAt = n.Status.CordonedAt
		if !n.Status.Cordoned && n.Status != (kube.NodeStatus{}) {
			status.CordonedAt = now
		}
	}
	n.Status = status
}

// ObserveHeartbeat takes the time on a Node's heartbeat Lease, as it was known to stand at checked.
func (n *Node) ObserveHeartbeat(heartbeat, checked time.Time) {
	switch {
	case n.Silence.From.IsZero() || heartbeat.Equal(n.Silence.From):
		n.Silence = kube.Span{From: heartbeat, To: checked}
	default:
		n.Resumed = true
	}
}
