package collector

import "github.com/control-plane-exporter/control-plane-exporter/internal/view"

func newUnelected(c *collector) subject {
	info := c.gauge("unelected_info", "An instance that acts with no election.", "component", "holder", "holder_instance")
	return func(v view.View, out samples) {
		for _, t := range v.Unelected() {
			out.value(info, 1, t.Component, t.Node, t.Instance)
		}
	}
}
