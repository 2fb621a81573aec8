// Package connlimit bounds the connections that an HTTP server keeps open.
package connlimit

import (
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
)

// New returns an http.Server's ConnState. Past the limit, it closes the connection that has been quiet for longest.
// To refuse the newest would let idle callers lock out Prometheus and the kubelet's probes.
func New(limit int, logger *slog.Logger) func(net.Conn, http.ConnState) {
	var (
		mu    sync.Mutex // guards conns
		conns []net.Conn // in the order of their last change of state
		warn  sync.Once
	)
	return func(conn net.Conn, state http.ConnState) {
		mu.Lock()
		defer mu.Unlock()
		i := slices.Index(conns, conn)
		if i >= 0 {
			conns = slices.Delete(conns, i, i+1)
		}
		if state == http.StateNew || (i >= 0 && state != http.StateClosed && state != http.StateHijacked) {
			conns = append(conns, conn)
		}
		if len(conns) > limit {
			go conns[0].Close() // closing TLS writes, and so can block
			conns = slices.Delete(conns, 0, 1)
			warn.Do(func() { logger.Warn("Too many connections; closing the quietest to make room", "limit", limit) })
		}
	}
}
