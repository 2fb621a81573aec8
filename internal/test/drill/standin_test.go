package drill

import (
	"crypto/tls"
	"io"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// standIn answers health checks in place of a component, at a fraction of its cost.
type standIn struct {
	t      lab.TB
	addr   string
	tls    *tls.Config
	server *http.Server
	paused atomic.Bool
}

func startStandIn(t lab.TB, l *lab.Lab, host lab.Host, port int) *standIn {
	s := &standIn{t: t, addr: host.Addr(port), tls: l.CA.TLSConfig(l.CA.Issue(lab.Subject{Name: "stand-in", Hosts: []string{host.IP}}))}
	s.start()
	t.Cleanup(s.kill)
	return s
}

// start also ends a pause.
func (s *standIn) start() {
	s.paused.Store(false)
	if s.server != nil {
		return
	}
	listener, err := tls.Listen("tcp", s.addr, s.tls)
	lab.Must(s.t, err)
	server := &http.Server{Handler: s, ReadHeaderTimeout: time.Minute, ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug)}
	go func() { _ = server.Serve(listener) }()
	s.server = server
}

func (s *standIn) kill() {
	if s.server != nil {
		_ = s.server.Close()
		s.server = nil
	}
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case s.paused.Load():
		<-r.Context().Done()
	case r.URL.Path == "/healthz", r.URL.Path == "/readyz", r.URL.Path == "/livez":
		_, _ = io.WriteString(w, "ok")
	default:
		w.WriteHeader(http.StatusForbidden)
	}
}
