package relay

import (
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"
)

const maxConnections = 256

// connections bounds how many are open. At the limit it closes the one that has waited longest for a request.
// If it made the newest wait instead, anybody could shut Prometheus out by holding connections open.
type connections struct {
	limit  int
	logger *slog.Logger
	warn   sync.Once

	mu           sync.Mutex             // guards waitingSince
	waitingSince map[net.Conn]time.Time // zero while a request is being served
}

func newConnections(limit int, logger *slog.Logger) *connections {
	return &connections{limit: limit, logger: logger, waitingSince: map[net.Conn]time.Time{}}
}

// track is an http.Server's ConnState.
func (c *connections) track(conn net.Conn, state http.ConnState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, open := c.waitingSince[conn]
	switch {
	case state == http.StateNew || (open && state == http.StateIdle):
		c.waitingSince[conn] = time.Now()
	case open && state == http.StateActive:
		c.waitingSince[conn] = time.Time{}
	default:
		delete(c.waitingSince, conn)
	}
	if len(c.waitingSince) <= c.limit {
		return
	}
	oldest := conn
	for other, since := range c.waitingSince {
		if !since.IsZero() && since.Before(c.waitingSince[oldest]) {
			oldest = other
		}
	}
	delete(c.waitingSince, oldest)
	if secure, ok := oldest.(*tls.Conn); ok {
		oldest = secure.NetConn() // closing TLS writes to the peer, which can block
	}
	_ = oldest.Close()
	c.warn.Do(func() { c.logger.Warn("Too many connections; closing idle ones to make room", "limit", c.limit) })
}
