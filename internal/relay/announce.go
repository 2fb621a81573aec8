package relay

import (
	"net/http"

	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
)

// announce lists the table. Each target is the address at which the caller reached the relay.
func (r *Relay) announce(w http.ResponseWriter, request *http.Request, t *table) {
	var entries []protocol.Entry
	for _, row := range t.rows {
		answered, failing := row.upstream.health()
		if row.scrapeOnly || !row.upstream.client.usable() || (row.guessed && answered.IsZero()) {
			continue
		}
		e := protocol.Entry{
			Component: row.component, Job: row.job, Instance: row.instance, Path: protocol.MetricsPrefix + row.name,
			Auth: r.opts.Auth.needed(), Source: row.source, Local: row.local, Failing: failing,
		}
		if row.local {
			e.Node = r.opts.Node
		}
		entries = append(entries, e)
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(protocol.Marshal(request.Host, entries)) // it fails only if the caller has left
}
