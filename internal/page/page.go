// Package page serves the status page, and the JSON that it is drawn from.
package page

import (
	_ "embed"
	"html/template"
	"net"
	"net/http"
	"net/netip"
	"regexp"
	"sync"

	"github.com/control-plane-exporter/control-plane-exporter/internal/scrapeconfig"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

//go:embed page.html.tmpl
var pageTemplate string

// Server answers for the status page and its JSON.
type Server struct {
	current   func() view.View
	namespace string
	page      func() *template.Template
}

// NewServer takes the namespace of the exporter's pod, or "" if it is none.
func NewServer(current func() view.View, namespace string) *Server {
	return &Server{current, namespace, sync.OnceValue(func() *template.Template {
		functions := template.FuncMap{"show": text.Printable}
		return template.Must(template.New("").Funcs(functions).Parse(pageTemplate))
	})}
}

// ServePage writes the page, which has no script and loads nothing.
func (s *Server) ServePage(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:")
	w.Header().Set("Cache-Control", "no-store")
	_ = s.page().Execute(w, s.report(r)) // it fails only if the client has gone
}

// ServeJSON writes the same facts for programs.
func (s *Server) ServeJSON(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_ = s.report(r).WriteJSON(w) // likewise
}

var plainAddress = regexp.MustCompile(`^[\w.:\[\]-]+$`)

// report assumes that Prometheus can come the way that the reader came, unless that was a port-forward.
func (s *Server) report(r *http.Request) status.Report {
	host, _, _ := net.SplitHostPort(r.Host)
	ip, _ := netip.ParseAddr(host)
	location := scrapeconfig.Location{Scheme: "http", Address: r.Host}
	if forwarded := s.namespace != "" && (host == "localhost" || ip.IsLoopback()); forwarded || !plainAddress.MatchString(r.Host) {
		location = scrapeconfig.ServiceIn(s.namespace)
	}
	if r.TLS != nil {
		location.Scheme = "https"
	}
	return status.NewReport(s.current(), location)
}
