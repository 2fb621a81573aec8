package cause

import (
	"cmp"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
	"github.com/control-plane-exporter/control-plane-exporter/internal/workloads"
)

// tenure gathers the evidence on one term while it lasts, since a pod's status is overwritten or gone soon after.
type tenure struct {
	component string
	claimant  order.Claimant
	term      string
	holder    workloads.Holder
	// target is set if the holder is one.
	target targets.Key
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
	// A later watch knows nothing of the pauses that an earlier one saw.
	heartbeat, watched := r.Nodes.Heartbeats[t.Node.Name]
	if known := t.Node.Heartbeat.Since; watched && (known.IsZero() || known.Equal(heartbeat.Writer.Since)) {
		t.Node.Heartbeat = heartbeat.Writer
	}
}

func (t *tenure) observeOperator(r view.Readings) {
	match := r.MatchOf(t.component, t.holder)
	t.searching = match.State == workloads.Pending
	t.Node.Name = cmp.Or(match.Node, t.Node.Name)
	switch pod := match.Pod; {
	case pod != nil:
		t.Pod.Name = pod.String()
		t.Pod.Observe(r.Now(), pod.Status)
	case match.State == workloads.Read:
		t.Pod.Observe(r.Now(), kube.PodStatus{})
	}
	if status, watched := r.Nodes.Statuses[t.Node.Name]; watched {
		t.Node.Observe(r.Now(), status)
	}
}

func (t *tenure) observeTarget(r view.Readings) {
	now := r.Now()
	own := r.Target(func(other *targets.Target) bool { return other.Key() == t.target })
	t.Pod.observeTarget(now, own)
	t.Node.Name = cmp.Or(own.Node, t.Node.Name)
	if t.Node.Name == "" {
		return
	}
	// Any target tells of the Node, since the holder's own may have gone with its pod.
	if beside := r.Target(func(other *targets.Target) bool { return other.Node == t.Node.Name }); beside.Node != "" {
		t.Node.Observe(now, beside.NodeStatus)
	}
	if component.IsCore(t.component) {
		t.APIServer.observeTarget(now, r.Target(func(other *targets.Target) bool {
			return other.Component == component.APIServer && other.Node == t.Node.Name
		}))
		t.Member.observeTarget(now, r.Target(func(other *targets.Target) bool { return isStackedMember(other) && other.Node == t.Node.Name }))
	}
}

func (p *Pod) observeTarget(now time.Time, t targets.Target) {
	if p.Name == "" && t.PodStatus.UID != "" {
		p.Name = t.Namespace + "/" + t.Pod
	}
	p.Observe(now, t.PodStatus)
}
