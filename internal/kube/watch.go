package kube

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/watch"
)

// Change is the new state of one object.
type Change[T any] struct {
	Key   Key
	Value T
	Gone  bool // deleted, or of no interest
}

// Update is what a watch has learned. Either part may be as before.
type Update[T any] struct {
	Changes []Change[T]
	Health  Health
}

// CheckPolicy is how closely a sink wants its watch checked.
type CheckPolicy struct {
	// Fast asks for a check every few seconds, not every minute.
	Fast bool
	// ConfirmAt, unless zero, asks for a read of every object that starts no earlier.
	ConfirmAt time.Time
	// Interval, unless zero, replaces the minute between the checks of a watch that is not Fast.
	Interval time.Duration
}

// Sink takes the updates of one watch, one at a time.
type Sink[T any] interface {
	Apply(Update[T])
	CheckPolicy() CheckPolicy
}

// Watch keeps the sink told of the selected objects until the context ends.
// Only what reduce returns is kept in memory.
//
// It stands in for client-go's reflector, which hides most failures, backs off
// for up to a minute, starts from a cached list, and trusts a silent stream.
func Watch[O Object, T any](ctx context.Context, c *Client, q Query, reduce func(O) (T, bool), sink Sink[T]) {
	w := &watcher[O, T]{client: c, query: q, reduce: reduce, sink: sink}
	var pause time.Duration
	for {
		began, recovery := time.Now(), c.recovery()
		err := w.session(ctx)
		if ctx.Err() != nil {
			return
		}
		w.failed(err)
		if w.health.LastCheck.After(began) && time.Since(began) > fastInterval {
			pause = 0
		}
		pause = backOff(pause, w.policy.Fast)
		if !sleep(ctx, pause, recovery) {
			return
		}
	}
}

type watcher[O Object, T any] struct {
	client *Client
	query  Query
	reduce func(O) (T, bool)
	sink   Sink[T]

	policy    CheckPolicy
	health    Health
	versions  map[Key]uint64
	version   uint64 // how far the stream has come
	newest    Key    // the object written last
	heard     bool   // an event came since the last check began
	listsOnly bool   // RBAC allows no GET, so every check is a list
	failing   bool   // the last read failed
	slow      bool   // the last read was slow
	logged    bool   // the present trouble has been logged
}

var errStreamEnded = errors.New("the watch ended")

// session lists, then follows and checks one stream until anything goes wrong.
func (w *watcher[O, T]) session(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	w.policy = w.sink.CheckPolicy()
	if err := w.relist(ctx); err != nil {
		w.failing = true
		return err
	}
	opened := make(chan opening)
	go w.open(ctx, w.version, opened)

	var (
		events  <-chan watch.Event
		results = make(chan check, 1)
		running bool   // a check is being read, or waits for the stream
		waiting *check // it has been read, and the stream is behind it
		timer   = time.NewTimer(w.untilCheck())
	)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case o := <-opened:
			if o.err != nil {
				return o.err
			}
			events = o.events
		case e := <-events:
			if err := w.receive(e); err != nil {
				return err
			}
			if !w.policy.Fast && !running {
				timer.Reset(w.untilCheck()) // the event may have brought the first lock
			}
		case <-timer.C:
			if waiting != nil {
				return errDisagrees
			}
			if wait := w.untilCheck(); wait > 0 {
				timer.Reset(wait)
				continue
			}
			running = true
			go func(c check) { results <- w.read(ctx, c) }(w.planCheck())
		case result := <-results:
			if result.err != nil {
				w.failing = w.failing || !errors.Is(result.err, errDisagrees)
				return result.err
			}
			waiting = &result
			timer.Reset(catchUp)
		}
		if waiting != nil && w.agrees(waiting) {
			w.succeeded(waiting.started, waiting.whole, nil)
			running, waiting = false, nil
			timer.Reset(w.untilCheck())
		}
	}
}

type opening struct {
	events <-chan watch.Event
	err    error
}

// open runs beside the session, since opening can hang. It keeps the stream until the context ends.
func (w *watcher[O, T]) open(ctx context.Context, after uint64, opened chan<- opening) {
	stream, err := w.client.collection(w.query).
		Param("watch", "true").Param("resourceVersion", strconv.FormatUint(after, 10)).Watch(ctx)
	result := opening{err: withRule(err, w.query.rule("list", "watch"))}
	if err == nil {
		context.AfterFunc(ctx, stream.Stop)
		result.events = stream.ResultChan()
	}
	select {
	case opened <- result:
	case <-ctx.Done():
	}
}

func (w *watcher[O, T]) receive(e watch.Event) error {
	if e.Object == nil || e.Type == watch.Error { // the stream has closed, or says that it will, as with a 410
		return errStreamEnded
	}
	object, err := as[O](e.Object)
	if err != nil || e.Type == watch.Bookmark {
		return err
	}
	key, version := keyOf(object), Version(object)
	if version <= w.version {
		return nil // a replay
	}
	w.version, w.heard = version, true
	change := Change[T]{Key: key, Gone: true}
	if e.Type == watch.Deleted {
		delete(w.versions, key)
		if key == w.newest {
			w.newest = newest(w.versions)
		}
	} else {
		w.versions[key], w.newest = version, key
		change = w.change(object)
	}
	w.sink.Apply(Update[T]{Changes: []Change[T]{change}, Health: w.health})
	return nil
}

func (w *watcher[O, T]) change(object O) Change[T] {
	value, ok := w.reduce(object)
	return Change[T]{Key: keyOf(object), Value: value, Gone: !ok}
}

func (w *watcher[O, T]) succeeded(started time.Time, whole bool, changes []Change[T]) {
	now := time.Now()
	// Only the first slow read counts as trouble, or a slow server would suspend expiry for good.
	slow := now.Sub(started) > slowRead
	if w.failing || (w.health.Synced() && !w.health.Up(now)) || (slow && !w.slow) {
		w.health.Recovered = now
	}
	if w.failing && w.policy.Fast {
		w.client.announceRecovery()
	}
	if w.logged && w.health.Err == nil { // a list and then a check have passed
		w.client.logger.Info("Watching again", "objects", w.query.String())
		w.logged = false
	}
	w.failing, w.slow = false, slow
	w.health = w.health.Succeeded(started, w.interval())
	if whole {
		w.health.LastFullList = started
	}
	w.sink.Apply(Update[T]{Changes: changes, Health: w.health})
}

func (w *watcher[O, T]) failed(err error) {
	switch {
	case errors.Is(err, errStreamEnded):
		return // ordinary; if it means trouble, the next list will say so
	case errors.Is(err, errDisagrees):
		w.client.reconnect(slowTimeout)
	case timedOut(err):
		w.client.reconnect(0)
	}
	if _, refused := MissingRule(err); !w.logged && (refused || w.client.firstToComplain()) {
		w.client.logger.Warn("Cannot watch; trying again", "objects", w.query.String(), "err", err)
		w.logged = true
	}
	w.health = w.health.Failed(time.Now(), err)
	w.sink.Apply(Update[T]{Health: w.health})
}

func (w *watcher[O, T]) interval() time.Duration {
	if w.policy.Fast {
		return fastInterval
	}
	return cmp.Or(w.policy.Interval, slowInterval)
}
