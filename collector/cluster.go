package collector

import (
	"strconv"

	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

func newCluster(c *collector) subject {
	info := c.gauge("cluster_info", "The cluster's distribution, and whether a cloud runs its control plane.", "distribution", "managed")
	return func(v view.View, out samples) {
		if v.Discovery.Synced {
			out.value(info, 1, v.Discovery.Distribution, strconv.FormatBool(v.Discovery.Managed))
		}
	}
}
