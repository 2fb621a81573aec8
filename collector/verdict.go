package collector

import (
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

func newVerdict(c *collector) subject {
	labels := []string{"component", "target_instance", "target_node"}
	var (
		healthy  = c.gauge("healthy", "The verdict of the status command. Absent if unknown.")
		canStop  = c.gauge("can_stop", "Whether the control plane survives if this Node or etcd host stops. Absent if unknown.", "target_node")
		guarded  = c.gauge("guard_complete", "Whether there is one guard for each control-plane Node, and no more. Absent if unknown, or if the guard is off.")
		works    = c.gauge("target_healthy", "Whether an instance of the control plane works. Absent while it is unchecked.", labels...)
		expiry   = c.gauge("target_cert_expiry_timestamp_seconds", "When the certificate that an API server or etcd presents expires.", labels...)
		lifetime = c.gauge("target_cert_lifetime_seconds", "How long that certificate is valid in all.", labels...)
	)
	return func(v view.View, out samples) {
		if v.Health != view.HealthUnknown {
			out.flag(healthy, v.Health == view.Healthy)
		}
		for _, n := range v.Nodes {
			if n.Verdict != view.StopUnknown {
				out.flag(canStop, n.Verdict == view.Safe, n.Name)
			}
		}
		if v.Guard != nil && v.Guard.Complete != nil {
			out.flag(guarded, *v.Guard.Complete)
		}
		seen := map[[3]string]bool{} // the config can list one instance under two jobs
		for _, i := range v.Instances {
			values := [3]string{i.Component, i.Instance, i.Node}
			if i.Component == component.Etcd {
				values[0] = component.OfEtcdJob(i.Job)
			}
			if !i.OfControlPlane() || seen[values] {
				continue
			}
			seen[values] = true
			if i.State != view.Unchecked {
				out.flag(works, i.State == view.OK, values[:]...)
			}
			if cert := i.Certificate; !cert.NotAfter.IsZero() {
				out.time(expiry, cert.NotAfter, values[:]...)
				out.value(lifetime, float64(cert.NotAfter.Unix()-cert.NotBefore.Unix()), values[:]...)
			}
		}
	}
}
