package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

// Change is the new state of one object.
type Change[T any] struct {
	Key   Key
	Value T
	Gone  bool // deleted, or of no interest
}

// Update is what a watch has learned. Any part may be as before.
type Update[T any] struct {
	Changes []Change[T]
	// Batch tells how long the changes may have waited to be read.
	Batch Batch
	// Reread holds objects that CheckPolicy.Reread asked for, as a read that began at RereadAt found them.
	Reread    []Change[T]
	RereadAt  time.Time
	Freshness Freshness
}

// CheckPolicy says how a sink wants its watch checked. Only a Fast watch rereads.
type CheckPolicy struct {
	// Fast asks for a check every few seconds, not every minute.
	Fast bool
	// Batched lets a busy stream be read up to half a second late. It takes effect with the next stream.
	Batched bool
	// Interval, unless zero, replaces the minute between the checks of a watch that is not Fast.
	Interval time.Duration
	// Reread names the objects that should be read again now, the most important first.
	Reread []Key
	// RereadAt, unless zero, is when Reread will next name an object.
	RereadAt time.Time
	// ListAt, unless zero, asks for a list that starts no earlier. Only a list shows that an object is missing.
	ListAt time.Time
	// Changed, unless nil, signals that the policy has changed for some other reason than an update.
	Changed <-chan struct{}
}

// Sink takes the updates of one watch, one at a time.
type Sink[T any] interface {
	Apply(Update[T])
	CheckPolicy() CheckPolicy
}

// Watch sends the selected objects and their changes to the sink until the context ends.
// Only what reduce returns is kept in memory. Rereads call reduce from a second goroutine.
//
// It stands in for client-go's reflector, which trusts a silent stream. To catch a stream
// that has hung or fallen behind, a check must compare a read with the stream's position.
func Watch[O Object, T any](ctx context.Context, c *Client, q Query, reduce func(O) (T, bool), sink Sink[T]) {
	w := &watcher[O]{client: c, query: q, sink: typedSink[T]{sink}, mustList: true}
	w.reduce = func(object O) (reduced, bool) { return reduce(object) }
	w.run(ctx)
}

// reduced hides a sink's type from the watcher, which would otherwise be compiled anew for each: a megabyte in all.
type reduced any

// typedSink gives the values their type back.
type typedSink[T any] struct{ Sink[T] }

func (s typedSink[T]) Apply(u Update[reduced]) {
	s.Sink.Apply(Update[T]{Changes: typed[T](u.Changes), Batch: u.Batch, Reread: typed[T](u.Reread), RereadAt: u.RereadAt, Freshness: u.Freshness})
}

func typed[T any](changes []Change[reduced]) []Change[T] {
	all := make([]Change[T], len(changes))
	for i, change := range changes {
		value, _ := change.Value.(T) // one that is gone may have none
		all[i] = Change[T]{Key: change.Key, Value: value, Gone: change.Gone}
	}
	return all
}

func (w *watcher[O]) run(ctx context.Context) {
	for {
		recovery := w.client.recovery()
		err := w.attempt(ctx)
		if ctx.Err() != nil {
			return
		}
		atLeast := retryAfter(err)
		if w.mustList && !w.checked { // the last list did not help, so the next must not crowd the server
			atLeast = max(atLeast, time.Until(w.nextList))
		}
		if !sleep(ctx, atLeast, w.backoff.next(err, w.policy.Fast), recovery) {
			return
		}
	}
}

// maxBrokenStreams is how many streams in a row may fail at once before lists take their place.
const maxBrokenStreams = 3

// ErrPolling is in the Freshness of a watch that is kept up to date by lists, because its streams fail at once.
var ErrPolling = errors.New("watches fail at once, so the objects are listed again and again; check any proxy before the API server")

// watcher is the state of one watch that outlives its streams.
type watcher[O Object] struct {
	client *Client
	query  Query
	reduce func(O) (reduced, bool)
	sink   Sink[reduced]

	policy    CheckPolicy
	freshness Freshness
	versions  map[Key]uint64
	position  uint64   // the resource version that the stream has reached
	batcher   *batcher // nil unless the stream is batched

	mustList     bool        // the stream cannot resume from its position
	nextList     time.Time   // see listSpacing
	checked      bool        // a check has passed since the last relist
	getForbidden atomic.Bool // RBAC allows no GET, so single objects are listed by name

	backoff       backoff
	brokenStreams int   // in a row
	pollingErr    error // wraps ErrPolling

	failing  bool      // the last read failed
	lastRead time.Time // the end of the last good read
	lastSlow time.Time // the end of the last read that was slow, or timed out
	logged   bool      // the present failure has been logged
}

// attempt lists if it must, and then follows one stream. It returns why that ended.
func (w *watcher[O]) attempt(ctx context.Context) error {
	w.policy = w.sink.CheckPolicy()
	listed := w.mustList
	if listed {
		if err := w.relist(ctx); err != nil {
			w.failed(ctx, err)
			return err
		}
	}
	w.brokenStreams++ // until it has lasted
	err := w.follow(ctx)
	broken := w.brokenStreams >= maxBrokenStreams
	w.mustList = broken || errors.Is(err, errDiverged) || isExpired(err)
	switch {
	case errors.Is(err, errDiverged):
		w.failed(ctx, err)
	case listed && broken && ctx.Err() == nil:
		w.pollingErr = fmt.Errorf("%w: %w", ErrPolling, err)
		w.warn(w.pollingErr)
	case !listed && !errors.Is(err, errStreamEnded):
		w.failed(ctx, err)
	}
	return err
}

func (w *watcher[O]) change(object O) Change[reduced] {
	value, ok := w.reduce(object)
	return Change[reduced]{Key: keyOf(object), Value: value, Gone: !ok}
}

// succeeded records a good read that began at started, in which one request took about latency.
func (w *watcher[O]) succeeded(started time.Time, latency time.Duration, u Update[reduced]) {
	w.client.connection.answered()
	now := time.Now()
	slow := latency > slowRead
	if slow {
		w.lastSlow = now
	}
	lapsed := w.freshness.Synced() && !w.freshness.Current(now)
	outage := lapsed && now.Sub(w.lastRead) > fastValidity
	// Recovered postpones the expiry of locks. Short of an outage it moves at most every 30 s, or under steady trouble no lock would expire.
	if outage || (w.failing || lapsed || slow) && now.Sub(w.freshness.Recovered) > recoverySpacing {
		w.freshness.Recovered = now
		if w.failing && w.policy.Fast {
			w.client.announceRecovery()
		}
	}
	w.failing, w.lastRead = false, now
	w.freshness = w.freshness.Succeeded(order.Later(started, w.freshness.LastCheck), w.interval())
	w.freshness.Err = w.pollingErr
	u.Freshness = w.freshness
	w.sink.Apply(u)
}

func (w *watcher[O]) failed(ctx context.Context, err error) {
	if ctx.Err() != nil {
		return
	}
	diverged := errors.Is(err, errDiverged)
	// A server that has answered others meanwhile is only slow, and a new connection would lose their work.
	// A batched stream that has diverged takes its own connection with it.
	if diverged && w.batcher == nil || timedOut(err) && w.client.connection.silentFor(w.timeout()) {
		w.client.connection.reconnect()
	}
	if isOutage(err) {
		w.client.connection.failed()
	}
	if timedOut(err) {
		w.lastSlow = time.Now()
	}
	w.failing = w.failing || !diverged // the server did answer
	w.warn(err)
	w.freshness = w.freshness.Failed(time.Now(), err)
	w.sink.Apply(Update[reduced]{Freshness: w.freshness})
}

func (w *watcher[O]) warn(err error) {
	topic := ""
	if IsRefusal(err) {
		topic = w.query.Resource.Name
	}
	if !w.logged && w.client.firstToWarn(topic) {
		w.client.logger.Warn("Cannot watch; trying again", "objects", w.query.String(), "err", err)
		w.logged = true
	}
}

func (w *watcher[O]) interval() time.Duration {
	if w.policy.Fast {
		return fastInterval
	}
	return cmp.Or(w.policy.Interval, slowInterval)
}

// timeout is for one request. It is short, to find a dead connection early, unless the server is known to be slow.
func (w *watcher[O]) timeout() time.Duration {
	switch {
	case !w.policy.Fast:
		return slowTimeout
	case time.Since(w.lastSlow) < slowInterval:
		return fastValidity
	default:
		return fastTimeout
	}
}
