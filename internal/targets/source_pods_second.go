package targets

import (
	"cmp"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

// A second scheduler is often made by copying the first one's manifest, label and all.
// Taken for the real one, it would hide that one's death.

// hasUsualName reports whether a static pod's manifest is named as installers name it. The kubelet adds the Node's name.
func hasUsualName(m *member) bool {
	return m.Pod == m.Component+"-"+m.NodeName() || m.Pod == "openshift-"+m.Component+"-"+m.NodeName()
}

// mostUsualFirst puts first the pod that is most likely the component itself.
func mostUsualFirst(a, b *member) int {
	return cmp.Or(
		order.TrueFirst(hasUsualName(a), hasUsualName(b)),
		order.TrueFirst(a.Election == elects, b.Election == elects),
		order.TrueFirst(a.HasUsualPort(), b.HasUsualPort()),
	)
}

// isCopy reports whether a static pod of a core component is a second one, even on a Node where the real one is gone.
func (b *builder) isCopy(m *member) bool {
	if !component.IsCore(m.Component) || hasUsualName(m) {
		return false
	}
	if !hasUsualLock(m.Component, m.Command) || (m.Election == unelected || m.NoListener) && !m.HasUsualPort() {
		return true
	}
	// One that has taken the real one's place and port was only renamed.
	displaces := func(had member) bool {
		return had.Job == m.Job && had.NodeName() == m.NodeName() && had.Pod != m.Pod && had.Instance != m.Instance
	}
	differsFromPeer := func(o *member) bool {
		return o.Job == m.Job && hasUsualName(o) && o.Instance.Port != m.Instance.Port
	}
	return slices.ContainsFunc(b.previous.static, displaces) || b.First(differsFromPeer) != nil
}
