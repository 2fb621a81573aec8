package kube

import (
	"context"
	"net"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// batchInterval is the longest that an event waits to be read.
	batchInterval = 500 * time.Millisecond
	// batchBytes ends the wait, so that a burst is read as fast as it comes.
	batchBytes = 32 << 10
	// A stream is quiet while it keeps to this rate and burst of events. Batches would save it little.
	quietRate, quietBurst = 4, 8
	// writeTime allows for the way of a record from its writer, through etcd, to this process.
	writeTime = 250 * time.Millisecond
)

// Batch is a time in which a stream was left unread. The zero value is none.
type Batch Span

// Arrival returns when a record that is read now would have come without batches. That is its own time if
// that falls within the batch. A record of any other time may have a wrong clock, so it counts as coming now.
func (b Batch) Arrival(now, written time.Time) time.Time {
	age := now.Sub(written)
	arrival := now.Add(-age) // on the monotonic clock
	if now.Sub(b.To) > batchInterval || arrival.Before(b.From.Add(-writeTime)) || arrival.After(b.To) {
		return now
	}
	return arrival
}

// batcher leaves one stream unread for a while whenever it is busy. To wake up for an event costs far more than to handle it.
type batcher struct {
	quiet          *rate.Limiter
	fruitlessDials int // how many streams in a row have failed before this one

	mu        sync.Mutex // guards the rest
	busyUntil time.Time
	waiting   net.Conn // nil unless a batch is gathering
	last      Batch
}

func newBatcher(fruitlessDials int) *batcher {
	return &batcher{quiet: rate.NewLimiter(quietRate, quietBurst), fruitlessDials: fruitlessDials}
}

// noteEvent returns the last batch, which the event may have come in.
func (b *batcher) noteEvent() Batch {
	b.mu.Lock()
	defer b.mu.Unlock()
	if now := time.Now(); !b.quiet.AllowN(now, 1) {
		b.busyUntil = now.Add(batchInterval)
	}
	return b.last
}

// flush ends the present wait.
func (b *batcher) flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiting != nil {
		_ = b.waiting.SetReadDeadline(time.Now()) // it fails only once the connection is closed, which ends the wait too
	}
}

// gather waits for the next batch, unless the stream is quiet.
func (b *batcher) gather(conn *net.TCPConn) error {
	b.mu.Lock()
	began := time.Now()
	if began.After(b.busyUntil) || conn.SetReadDeadline(began.Add(batchInterval)) != nil {
		b.mu.Unlock()
		return nil
	}
	b.waiting = conn
	b.mu.Unlock()

	err := awaitBytes(conn, batchBytes)

	b.mu.Lock()
	defer b.mu.Unlock()
	b.waiting, b.last = nil, Batch{began, time.Now()}
	if err != nil {
		return err
	}
	return conn.SetReadDeadline(time.Time{})
}

type batcherKey struct{}

// withBatcher makes a request's new connection a batchedConn.
func withBatcher(ctx context.Context, b *batcher) context.Context {
	return context.WithValue(ctx, batcherKey{}, b)
}

// batchedConn carries one stream and nothing else, so that no check or list waits for a batch.
type batchedConn struct {
	*net.TCPConn
	batcher *batcher
	drained bool // the last read took all that there was
}

func (c *batchedConn) Read(p []byte) (int, error) {
	if c.drained {
		if err := c.batcher.gather(c.TCPConn); err != nil {
			return 0, err
		}
	}
	n, err := c.TCPConn.Read(p)
	c.drained = n < len(p)
	return n, err
}
