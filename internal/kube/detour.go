package kube

import (
	"cmp"
	"context"
	"net"
	"slices"
	"time"
)

// detours steers the shared connection away from a sick API server. The connection's mutex guards it.
type detours struct {
	ready          []string
	peer           string // the detour that the connection took, or ""
	fruitlessDials int    // since the last good answer
	lastFailure    time.Time
	lastDetour     time.Time
}

// detour tries each ready server in turn, and then the configured address, in case their certificates lack its name. For that it returns "".
func (c *connection) detour(address string, fruitlessDials int) string {
	if turn := fruitlessDials % (len(c.ready) + 1); address == c.verified && turn < len(c.ready) {
		return c.ready[turn]
	}
	return ""
}

func (c *connection) dial(ctx context.Context, network, address string) (net.Conn, error) {
	c.mu.Lock()
	c.peer = c.detour(address, c.fruitlessDials)
	c.fruitlessDials++
	address = cmp.Or(c.peer, address)
	c.mu.Unlock()
	return c.dialTCP(ctx, network, address)
}

// dialBatched makes the connection of one batched stream.
func (c *connection) dialBatched(ctx context.Context, network, address string) (net.Conn, error) {
	b, ok := ctx.Value(batcherKey{}).(*batcher)
	if !ok {
		return c.dialTCP(ctx, network, address)
	}
	c.mu.Lock()
	address = cmp.Or(c.detour(address, b.fruitlessDials), address)
	c.mu.Unlock()
	conn, err := c.dialTCP(ctx, network, address)
	if tcp, ok := conn.(*net.TCPConn); ok {
		return &batchedConn{TCPConn: tcp, batcher: b}, err
	}
	return conn, err
}

func (c *connection) setDetours(ready []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.verified != "" {
		c.ready = ready
		c.detourIfFailing()
	}
}

// failed notes that a read has failed for a reason that another API server might not share.
func (c *connection) failed() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastFailure = time.Now()
	c.detourIfFailing()
}

// detourIfFailing leaves a connection alone while it works, or leads to a server that is known to be ready.
func (c *connection) detourIfFailing() {
	failing := time.Since(c.lastFailure) < fastValidity && c.lastFailure.After(c.lastDetour)
	if failing && len(c.ready) > 0 && !slices.Contains(c.ready, c.peer) && time.Since(c.lastDetour) > minReconnectPause {
		c.lastDetour, c.fruitlessDials = time.Now(), 0
		c.open.CloseAll()
	}
}
