package collector

import "github.com/control-plane-exporter/control-plane-exporter/internal/view"

func newExporter(c *collector) subject {
	var (
		up          = c.gauge("exporter_source_up", "Whether a watch or other source is up to date.", "source_name")
		lastSuccess = c.gauge("exporter_source_last_success_timestamp_seconds", "When a source was last known to be current.", "source_name")
		blind       = c.counter("exporter_blind_seconds_total", "Time in which the Leases could not be read.")
		ignored     = c.gauge("exporter_locks_ignored", "Locks that have no series, by reason.", "reason")
		skipped     = c.gauge("exporter_workloads_ignored", "Locks whose pod or standbys are not read because of a limit.")
		reloaded    = c.gauge("exporter_config_last_reload_successful", "Whether the config file in force is the one on disk.")
	)
	return func(v view.View, out samples) {
		for _, source := range v.Sources {
			out.flag(up, source.Up(), source.Name)
			out.time(lastSuccess, source.LastSuccess, source.Name)
		}
		out.value(blind, v.Locks.Blind.Seconds())
		out.value(ignored, float64(len(v.Locks.Unreadable)), "unreadable")
		out.value(ignored, float64(v.Locks.OverLimit), "limit")
		out.value(skipped, float64(v.WorkloadsOverLimit))
		out.flag(reloaded, v.ConfigErr == nil)
	}
}
