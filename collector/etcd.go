package collector

import "github.com/control-plane-exporter/control-plane-exporter/internal/view"

func newEtcd(c *collector) subject {
	tolerated := c.gauge("etcd_failures_tolerated",
		"Healthy voters of an etcd cluster less its quorum. Below 0, quorum is lost. Absent while a member is unchecked.", "component")
	member := c.gauge("etcd_member_info", "A member of an etcd cluster, and its role.", "component", "target_instance", "target_node", "role")
	alarm := c.gauge("etcd_alarm", "1 while an etcd cluster has raised the alarm, and refuses writes.", "component", "alarm")
	clusters := c.gauge("etcd_clusters", "How many clusters the members belong to. More than one is a split. Absent while none answers.", "component")
	return func(v view.View, out samples) {
		for _, cluster := range v.Etcd {
			if cluster.FailuresTolerated != nil {
				out.value(tolerated, float64(*cluster.FailuresTolerated), cluster.Component)
			}
			for _, name := range cluster.Alarms {
				out.value(alarm, 1, cluster.Component, string(name))
			}
			if cluster.Clusters > 0 {
				out.value(clusters, float64(cluster.Clusters), cluster.Component)
			}
			for _, m := range cluster.Members {
				out.value(member, 1, cluster.Component, m.Instance, m.Node, string(m.Role))
			}
		}
	}
}
