package collector

import "github.com/control-plane-exporter/control-plane-exporter/internal/view"

func newTarget(c *collector) subject {
	info := c.gauge("target_info", "A target that /sd lists, to compare with up.",
		"component", "target_job", "target_instance", "target_node", "route", "auth", "problem")
	return func(v view.View, out samples) {
		for _, t := range v.Discovery.Targets {
			if t.Default() {
				out.value(info, 1, t.Component, t.Job, t.Instance, t.Node, t.Route, t.Auth, t.Problem)
			}
		}
	}
}
