package relay

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

// ServeHTTP matches paths exactly. It does without a ServeMux, which would clean them and redirect.
func (r *Relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	for name, value := range r.web.responseHeaders() {
		w.Header().Set(name, value)
	}
	if request.Method != http.MethodGet {
		w.Header().Set("Allow", http.MethodGet)
		refuse(w, http.StatusMethodNotAllowed, "the relay answers only GET")
		return
	}
	switch path := request.URL.Path; {
	case path == "/-/healthy":
		_, _ = fmt.Fprintln(w, "healthy")
	case path == "/-/ready":
		if r.table.Load().ready(w) {
			_, _ = fmt.Fprintln(w, "ready")
		}
	case path == protocol.ListPath:
		if t := r.table.Load(); t.ready(w) {
			r.announce(w, request, t)
		}
	case path == "/metrics":
		if r.admit(w, request) {
			r.metrics.ServeHTTP(w, request)
		}
	case strings.HasPrefix(path, protocol.MetricsPrefix):
		if r.admit(w, request) {
			if row, ok := r.table.Load().find(w, strings.TrimPrefix(path, protocol.MetricsPrefix)); ok {
				r.serveScrape(w, request, row.upstream)
			}
		}
	case strings.HasPrefix(path, protocol.EtcdPrefix):
		r.serveSummary(w, request, strings.TrimPrefix(path, protocol.EtcdPrefix))
	case strings.HasPrefix(path, protocol.HealthPrefix):
		r.serveHealth(w, request, strings.TrimPrefix(path, protocol.HealthPrefix))
	default:
		refuse(w, http.StatusNotFound, "no such route; /sd lists what this relay serves")
	}
}

// find answers the caller if there is no such row.
func (t *table) find(w http.ResponseWriter, name string) (row, bool) {
	for _, row := range t.rows {
		if row.name == name {
			return row, true
		}
	}
	if t.ready(w) {
		refuse(w, http.StatusNotFound, "no such upstream; /sd lists what this relay serves")
	}
	return row{}, false
}

// ready answers 503 unless the table is complete.
func (t *table) ready(w http.ResponseWriter) bool {
	if t.notReady != nil {
		refuse(w, http.StatusServiceUnavailable, "the relay has no table yet: "+t.notReady.Error())
	}
	return t.notReady == nil
}

func refuse(w http.ResponseWriter, status int, why string) {
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "1")
	}
	http.Error(w, text.Printable(why), status)
}
