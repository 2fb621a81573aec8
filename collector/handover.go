package collector

import (
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

const (
	// handoverLifetime lets a Prometheus that was itself down for a while still record a handover.
	handoverLifetime = 15 * time.Minute
	// namedHandovers is how many have series at once for a well-known or expected lock. Any other lock has one.
	namedHandovers = 10
)

func newHandover(c *collector) subject {
	labels := []string{"component", "from", "to", "cause", "term"}
	var (
		total     = c.counter("leader_handovers_total", "Handovers since this process started, by their final cause.", "component", "cause")
		timestamp = c.gauge("leader_handover_timestamp_seconds", "When a handover happened. Each has a series for 15 minutes.", labels...)
		gap       = c.gauge("leader_handover_gap_seconds", "How long a handover left no leader. Absent if unknown.", labels...)
	)
	return func(v view.View, out samples) {
		for _, e := range v.Elections {
			limit, named := 1, e.Expected || e.Etcd || component.IsWellKnown(e.Component)
			if named {
				limit = namedHandovers
			} else if len(e.History) == 0 && len(e.Causes) == 0 {
				continue
			}
			for _, why := range history.Causes {
				if count := e.Causes[why]; count > 0 || named {
					out.value(total, float64(count), e.Component, string(why))
				}
			}
			var terms []string
			for _, h := range e.History {
				if !h.Final || v.Now.Sub(h.Recorded) > handoverLifetime || len(terms) == limit || slices.Contains(terms, h.Term) {
					continue
				}
				terms = append(terms, h.Term)
				out.time(timestamp, h.Time, e.Component, h.From, h.To, string(h.Cause), h.Term)
				if h.GapSeconds != nil {
					out.value(gap, *h.GapSeconds, e.Component, h.From, h.To, string(h.Cause), h.Term)
				}
			}
		}
	}
}
