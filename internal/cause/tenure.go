package cause

import (
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
	"github.com/control-plane-exporter/control-plane-exporter/internal/workloads"
)

// tenure gathers the evidence on one term while it lasts, since a pod's status is overwritten or gone soon after.
type tenure struct {
	component string
	term      string
	holder    workloads.Holder
	// target is set if the holder is one.
	target   targets.Key
	refusing bool // the API server on its Node is refusing connections
	// searching says that the holder's pod is still being looked for.
	searching bool
	Evidence
}

func (t *tenure) isTarget() bool { return t.target != targets.Key{} }

// observe takes what the readers now show of the holder's pod and Node.
func (t *tenure) observe(r view.Readings) {
	if !t.isTarget() {
		found, _ := r.Targets.Holder(t.component, t.holder.Name)
		t.target = found.Key()
	}
	if t.isTarget() {
		t.observeTarget(r)
	} else {
		t.observeOperator(r)
	}
}

func (t *tenure) observeOperator(r view.Readings) {
	match := r.MatchOf(t.component, t.holder)
	t.searching = match.State == workloads.Pending
	switch pod := match.Pod; {
	case pod != nil:
		t.Pod.Name, t.Node.Name = pod.String(), pod.Node
		t.Pod.Observe(r.Now(), pod.Status)
	case match.State == workloads.Read:
		t.Pod.Observe(r.Now(), kube.PodStatus{})
	}
}

func (t *tenure) observeTarget(r view.Readings) {
	now := r.Now()
	own := r.Target(func(other *targets.Target) bool { return other.Key() == t.target })
	t.Pod.observeTarget(now, own)
	if own.Node != "" {
		t.Node.Name = own.Node
		t.Node.Observe(now, own.NodeStatus)
	}
	if !component.IsCore(t.component) || t.Node.Name == "" {
		return
	}
	api := r.Target(func(other *targets.Target) bool {
		return other.Component == component.APIServer && other.Node == t.Node.Name
	})
	t.APIServer.observeTarget(now, api)
	if api.Refused {
		if !t.refusing {
			t.APIServerRefused.From = now
		}
		t.APIServerRefused.To = now
	}
	t.refusing = api.Refused
}

func (p *Pod) observeTarget(now time.Time, t targets.Target) {
	if p.Name == "" && t.PodStatus.UID != "" {
		p.Name = t.Namespace + "/" + t.Pod
	}
	p.Observe(now, t.PodStatus)
}

// observeNode takes what is read of a Node only around a handover.
func (t *tenure) observeNode(r view.Readings) {
	if heartbeat, ok := r.Nodes.Heartbeats[t.Node.Name]; ok {
		t.Node.ObserveHeartbeat(heartbeat.Renewed, heartbeat.Checked)
	}
	if status, ok := r.Nodes.Statuses[t.Node.Name]; ok && !t.isTarget() {
		t.Node.Observe(r.Now(), status)
	}
}
