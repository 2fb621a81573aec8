package kube

import (
	"context"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/connrotation"
)

const (
	// The pause between reconnections doubles while they do not help, and is forgotten after a calm.
	minReconnectPause = 5 * time.Second
	maxReconnectPause = 2 * time.Minute
	reconnectCalm     = 20 * time.Second
)

// connection is the HTTP/2 connection that all requests share.
type connection struct {
	open     *connrotation.ConnectionTracker // this one, and those of batched streams
	dialTCP  func(ctx context.Context, network, address string) (net.Conn, error)
	verified string // the one address that may be detoured

	mu          sync.Mutex // guards the rest
	lastAnswer  time.Time
	lastTrouble time.Time
	reconnected time.Time
	pause       time.Duration
	detours
}

// sharedConfig returns a config whose requests take this connection.
func (c *connection) sharedConfig(cfg *rest.Config) *rest.Config {
	cfg = rest.CopyConfig(cfg)
	cfg.Dial = connrotation.NewDialerWithTracker(c.dial, c.open).DialContext
	if cfg.Transport == nil { // another transport might not say when it has a connection
		cfg.Wrap(func(next http.RoundTripper) http.RoundTripper { return oneDialAtATime{next, make(chan struct{}, 1)} })
	}
	return cfg
}

// batchedConfig returns a config whose streams each have a connection of their own, which ends when this one is closed.
func (c *connection) batchedConfig(cfg *rest.Config) *rest.Config {
	cfg = rest.CopyConfig(cfg)
	cfg.NextProtos = []string{"http/1.1"}
	cfg.Dial = connrotation.NewDialerWithTracker(c.dialBatched, c.open).DialContext
	return cfg
}

// answered notes that the API server has just sent an event or a good answer on this connection.
func (c *connection) answered() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastAnswer, c.fruitlessDials = time.Now(), 0
}

// silentFor reports whether the API server has sent nothing of use for so long.
func (c *connection) silentFor(d time.Duration) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Since(c.lastAnswer) >= d
}

// reconnect closes the connection, which may be dead or lead to a sick API server.
// Every watch must then resume, so a server that is only slow gets ever longer pauses.
func (c *connection) reconnect() {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if now.Sub(c.lastTrouble) > reconnectCalm {
		c.pause = 0
	}
	c.lastTrouble = now
	if now.Sub(c.reconnected) >= c.pause {
		c.reconnected, c.pause = now, min(max(2*c.pause, minReconnectPause), maxReconnectPause)
		c.open.CloseAll()
	}
}

// oneDialAtATime makes requests take turns to get a connection.
// While there is none, net/http would dial one for each of them.
type oneDialAtATime struct {
	next    http.RoundTripper
	dialing chan struct{} // holds a token while a request waits for a connection
}

func (t oneDialAtATime) RoundTrip(r *http.Request) (*http.Response, error) {
	select {
	case t.dialing <- struct{}{}:
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
	done := sync.OnceFunc(func() { <-t.dialing })
	defer done()
	defer time.AfterFunc(fastTimeout, done).Stop() // a handshake that hangs must not keep the others from trying
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { done() }}
	return t.next.RoundTrip(r.WithContext(httptrace.WithClientTrace(r.Context(), trace)))
}

// WrappedRoundTripper lets client-go reach the transport beneath.
func (t oneDialAtATime) WrappedRoundTripper() http.RoundTripper { return t.next }
