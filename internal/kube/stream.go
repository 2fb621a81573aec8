package kube

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

var errStreamEnded = errors.New("the watch ended")

// follow resumes the stream and checks it, until it ends or a check refutes it.
// A check that only fails leaves it open, since a new stream would add to the server's load.
func (w *watcher[O]) follow(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	opened := make(chan opening, 1)
	w.batcher = nil
	if w.policy.Batched {
		w.batcher = newBatcher(w.brokenStreams - 1) // that counts this one
	}
	go func(position uint64, b *batcher) { opened <- w.open(ctx, position, b) }(w.position, w.batcher)

	c := newChecker(w)
	var events <-chan watch.Event
	var lasted <-chan time.Time
	unopened := time.After(w.timeout())
	if w.failing {
		unopened = time.After(time.Second)
	}
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		reschedule := true
		select {
		case <-ctx.Done():
			return ctx.Err()
		case o := <-opened:
			if o.err != nil {
				return o.err
			}
			events, unopened, lasted = o.events, nil, time.After(fastInterval)
			if w.failing {
				c.retryAt = time.Now()
			}
		case <-unopened: // the server hangs, or a proxy holds the headers back until the first event
			c.retryAt = time.Now()
		case <-lasted:
			if w.pollingErr != nil {
				c.retryAt = time.Now() // to say that it is over
			}
			w.brokenStreams, w.backoff, w.pollingErr = 0, 0, nil
		case e := <-events:
			if err := w.receive(e); err != nil {
				c.abandon(ctx, err)
				return err
			}
			c.sawEvent = c.sawEvent || e.Type != watch.Bookmark
			reschedule = !w.policy.Fast || len(c.waiting) > 0 // the event may have brought the first lock
		case result := <-c.results:
			if err := c.take(ctx, result); err != nil {
				return err
			}
		case <-c.recovery:
			c.retryAt, c.recovery = order.Earlier(c.retryAt, time.Now().Add(rand.N(wakeSpread))), nil
		case <-w.policy.Changed:
		case <-timer.C:
		}
		if reschedule {
			wait, err := c.advance(ctx)
			if err != nil {
				return err
			}
			timer.Reset(wait)
		}
	}
}

type opening struct {
	events <-chan watch.Event
	err    error
}

// open can hang, so it has a goroutine of its own. The stream is kept until the context ends.
func (w *watcher[O]) open(ctx context.Context, position uint64, b *batcher) opening {
	query := w.query
	if b != nil {
		ctx, query.batched = withBatcher(ctx, b), true
	}
	stream, err := w.client.collection(query).Param("watch", "true").Param("allowWatchBookmarks", "true").
		Param("resourceVersion", strconv.FormatUint(position, 10)).Watch(ctx)
	if err != nil {
		return opening{err: withRule(err, w.query.rule("list", "watch"))}
	}
	context.AfterFunc(ctx, stream.Stop)
	return opening{events: stream.ResultChan()}
}

func (w *watcher[O]) receive(e watch.Event) error {
	if e.Object == nil {
		return errStreamEnded
	}
	if e.Type == watch.Error {
		return fmt.Errorf("%w: %w", errStreamEnded, apierrors.FromObject(e.Object))
	}
	object, err := as[O](e.Object)
	if err != nil {
		return err
	}
	version := Version(object)
	if version <= w.position {
		return nil // a replay
	}
	w.position = version
	var batch Batch
	if w.batcher != nil {
		batch = w.batcher.noteEvent()
	} else {
		w.client.connection.answered()
	}
	change := Change[reduced]{Key: keyOf(object), Gone: true}
	switch e.Type {
	case watch.Bookmark:
		return nil
	case watch.Deleted:
		delete(w.versions, change.Key)
	default:
		w.versions[change.Key] = version
		change = w.change(object)
	}
	w.sink.Apply(Update[reduced]{Changes: []Change[reduced]{change}, Batch: batch, Freshness: w.freshness})
	return nil
}

// isExpired reports whether the server cannot resume a stream from its position.
func isExpired(err error) bool {
	return apierrors.IsResourceExpired(err) || apierrors.IsGone(err) || apierrors.HasStatusCause(err, "ResourceVersionTooLarge")
}
