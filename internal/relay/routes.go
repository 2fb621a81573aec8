package relay

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

const scrapePrefix = "/metrics/"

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
		if r.table.Load().whole(w) {
			_, _ = fmt.Fprintln(w, "ready")
		}
	case path == "/sd":
		if t := r.table.Load(); t.whole(w) {
			r.announce(w, request, t)
		}
	case path == "/metrics":
		if r.admit(w, request) {
			r.metrics.ServeHTTP(w, request)
		}
	case strings.HasPrefix(path, scrapePrefix):
		if r.admit(w, request) {
			r.serveEntry(w, request, strings.TrimPrefix(path, scrapePrefix))
		}
	default:
		refuse(w, http.StatusNotFound, "no such route; /sd lists what this relay serves")
	}
}

func (r *Relay) serveEntry(w http.ResponseWriter, request *http.Request, name string) {
	t := r.table.Load()
	for _, row := range t.rows {
		if row.name == name {
			r.serveScrape(w, request, row.upstream)
			return
		}
	}
	if t.whole(w) {
		refuse(w, http.StatusNotFound, "no such upstream; /sd lists what this relay serves")
	}
}

// whole answers 503 unless the table is whole.
func (t *table) whole(w http.ResponseWriter) bool {
	if t.lacks != nil {
		refuse(w, http.StatusServiceUnavailable, "the relay has no table yet: "+t.lacks.Error())
	}
	return t.lacks == nil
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
