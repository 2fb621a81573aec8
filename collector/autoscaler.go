package collector

import "github.com/control-plane-exporter/control-plane-exporter/internal/view"

func newAutoscaler(c *collector) subject {
	const nodeGroup = "node_group"
	var (
		nodes      = c.gauge("autoscaler_nodes", "Machines of a node group, by state.", nodeGroup, "state")
		target     = c.gauge("autoscaler_target_nodes", "Size that the autoscaler has asked of the cloud.", nodeGroup)
		registered = c.gauge("autoscaler_registered_nodes", "Machines of a node group that have become Nodes.", nodeGroup)
		backoff    = c.gauge("autoscaler_backoff", "Whether the autoscaler has paused growing a node group after a failure.", nodeGroup)
		timestamp  = c.gauge("autoscaler_status_timestamp_seconds", "When the autoscaler wrote its status.")
	)
	return func(v view.View, out samples) {
		out.time(timestamp, v.Autoscaler.Time)
		for _, group := range v.Autoscaler.Groups {
			for state, count := range group.Nodes {
				out.value(nodes, float64(count), group.Name, state)
			}
			out.value(target, float64(group.Target), group.Name)
			out.value(registered, float64(group.Registered), group.Name)
			if group.Backoff != nil {
				out.flag(backoff, *group.Backoff, group.Name)
			}
		}
	}
}
