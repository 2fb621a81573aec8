// Package page serves the status page, and the same report as JSON.
//
// The server draws the whole page, so it works without scripts. Its one script asks
// for it again each second. Every list is paged, so its size does not grow with the cluster.
package page

import (
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// shareFor is how long one report serves all open pages. With the script's pace, it must stay under 2 s.
const shareFor = 500 * time.Millisecond

// linked is the routes that the page links to, as ?open=NAME. A link to a path would
// leave a proxy's prefix if the reader's address has no final slash.
var linked = map[string]string{"metrics": "/metrics", "sd": "/sd", "status": "/api/v1/status", "history": "/api/v1/history"}

type server struct {
	mux       *http.ServeMux
	current   func() view.View
	history   func(component string, since time.Time) history.Record
	namespace string

	mu     sync.Mutex // guards shared
	shared *snapshot
}

// Register adds the routes / and /api/v1/status. The namespace is that of the exporter's pod, or empty.
func Register(mux *http.ServeMux, current func() view.View, record func(component string, since time.Time) history.Record, namespace string) {
	s := &server{mux: mux, current: current, history: record, namespace: namespace}
	mux.HandleFunc("GET /{$}", s.servePage)
	mux.HandleFunc("GET /api/v1/status", s.serveJSON)
}

func (s *server) servePage(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if path, ok := linked[query.Get("open")]; ok {
		r = r.Clone(r.Context())
		r.URL = &url.URL{Path: path}
		s.mux.ServeHTTP(w, r)
		return
	}
	shared := s.snapshot()
	p := newPage(shared, query)
	p.ScrapeConfig = status.ScrapeConfig(shared.discovery, status.LocationOf(asForwarded(r, query.Get("update")), s.namespace))
	p.write(w)
}

// asForwarded adds the header that a proxy with a path prefix may have left out. Only the script knows the reader's path.
func asForwarded(r *http.Request, readersPath string) *http.Request {
	const header = "X-Forwarded-Uri"
	if readersPath != "/" && strings.HasPrefix(readersPath, "/") && r.Header.Get(header) == "" {
		r = r.Clone(r.Context())
		r.Header.Set(header, readersPath)
	}
	return r
}

func (s *server) serveJSON(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_ = status.NewReport(s.current(), status.LocationOf(r, s.namespace)).WriteJSON(w) // it fails only if the client has gone
}

func (s *server) snapshot() *snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shared == nil {
		s.shared = newSnapshot(s.current(), s.history)
		time.AfterFunc(shareFor, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.shared = nil
		})
	}
	return s.shared
}
