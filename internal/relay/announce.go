package relay

import (
	"encoding/json"
	"net/http"
	"strconv"
)

const metaPrefix = "__meta_control_plane_"

// group is one item of Prometheus' HTTP SD.
type group struct {
	Targets []string          `json:"targets"`
	Labels  map[string]string `json:"labels"`
}

// announce lists the table. Each target is the address at which the caller reached the relay.
func (r *Relay) announce(w http.ResponseWriter, request *http.Request, t *table) {
	groups := []group{}
	for _, row := range t.rows {
		answered, failing := row.upstream.health()
		if !row.upstream.client.usable() || (row.guessed && answered.IsZero()) {
			continue
		}
		node, problem := "", ""
		if row.local {
			node = r.opts.Node
		}
		if failing {
			problem = "unreachable"
		}
		groups = append(groups, group{Targets: []string{request.Host}, Labels: map[string]string{
			"job":                    row.job,
			"instance":               row.instance,
			"__scheme__":             "https",
			"__metrics_path__":       scrapePrefix + row.name,
			metaPrefix + "component": row.component,
			metaPrefix + "auth":      r.opts.Auth.needed(),
			metaPrefix + "node":      node,
			metaPrefix + "local":     strconv.FormatBool(row.local),
			metaPrefix + "source":    row.source,
			metaPrefix + "problem":   problem,
		}})
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(groups) // it fails only if the caller has left
}
