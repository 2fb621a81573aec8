package kube

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

const (
	// catchUp is how long the stream may trail a consistent read.
	catchUp = 2 * time.Second
	// rereadSpacing lets one check serve expiries that fall close together.
	rereadSpacing = time.Second
	// maxRereads is how many objects a check reads one by one. For more, a list costs less.
	maxRereads = 4
)

// checker decides when one stream is checked, and by what reads.
//
// Fast checks start on time even while others run, so that neither a slow
// server nor a long list leaves a gap between them.
type checker[O Object] struct {
	*watcher[O]
	results chan *check
	waiting []*check // they have been read, and the stream is behind them

	lastStart time.Time
	early     float64   // the part of the interval by which the first slow check comes early, to spread watches that started together
	retryAt   time.Time // unless zero, it replaces the schedule
	retries   backoff
	recovery  <-chan struct{} // brings retryAt forward
	getting   int             // running checks that make no list
	listing   bool            // a check that makes one is running
	busySince time.Time       // since when one check or another has been running
	sawEvent  bool            // since the last check began
	resumed   bool            // after a failure, and no list has been compared since
}

func newChecker[O Object](w *watcher[O]) *checker[O] {
	c := &checker[O]{watcher: w, results: make(chan *check), resumed: w.failing}
	if w.failing {
		c.retryAt = time.Now().Add(slowTimeout) // sooner once the stream is open
	}
	if !w.checked {
		c.early = rand.Float64() / 2
	}
	return c
}

// advance passes the checks that the stream has caught up with, and starts one that is due.
// It returns when to call it again.
func (c *checker[O]) advance(ctx context.Context) (time.Duration, error) {
	c.waiting = slices.DeleteFunc(c.waiting, func(k *check) bool {
		reached := k.reachedBy(c.position, c.versions)
		if reached {
			c.pass(k)
		}
		return reached
	})
	c.policy = c.sink.CheckPolicy()
	now := time.Now()
	if !c.due().After(now) {
		c.start(ctx, now)
	}
	next := c.due()
	if c.policy.Fast {
		next = order.Earlier(next, now.Add(fastInterval/2)) // a new lock may expire before the next check
	}
	for _, k := range c.waiting {
		if !now.Before(k.deadline) {
			return 0, errDiverged
		}
		next = order.Earlier(next, k.deadline)
	}
	return next.Sub(now), nil
}

// due is when the next check should start.
func (c *checker[O]) due() time.Time {
	last := order.Later(c.lastStart, c.freshness.LastCheck)
	switch {
	case !c.policy.Fast && c.busy():
		return time.Now().Add(slowTimeout) // its result comes first
	case !c.retryAt.IsZero():
		return c.retryAt
	case !c.policy.Fast:
		return c.slowDue(last)
	}
	due := last.Add(fastInterval)
	if at := c.policy.RereadAt; !at.IsZero() && c.getting == 0 && len(c.policy.Reread) <= maxRereads {
		due = order.Earlier(due, order.Later(at, last.Add(rereadSpacing)))
	}
	if at := c.listWantedAt(); !at.IsZero() && !c.listing && c.query.Name == "" {
		due = order.Earlier(due, order.Later(at, c.nextList))
	}
	return due
}

func (c *checker[O]) slowDue(last time.Time) time.Time {
	due := last.Add(time.Duration(float64(c.interval()) * (1 - c.early)))
	// If the last lock has just gone, the last check was a fast one, and lapses sooner.
	due = order.Earlier(due, c.freshness.ValidUntil.Add(-margin))
	if at := c.policy.ListAt; !at.IsZero() {
		due = order.Earlier(due, order.Later(at, last.Add(rereadSpacing)))
	}
	return due
}

func (c *checker[O]) listWantedAt() time.Time {
	if len(c.policy.Reread) > maxRereads {
		return c.policy.RereadAt
	}
	return c.policy.ListAt
}

// start plans a check and runs it in the background.
//
// Events come in order, so the object written last vouches for the whole stream as long as
// events keep coming. Where nothing changes, only a list can tell a quiet stream from a hung one.
func (c *checker[O]) start(ctx context.Context, now time.Time) {
	if c.batcher != nil {
		c.batcher.flush() // a check vouches for all that was written before it began
	}
	k := &check{started: now, timeout: c.timeout(), position: c.position, known: map[Key]uint64{}, list: true}
	if c.policy.Fast && len(c.versions) > 0 {
		listAt := c.listWantedAt()
		wanted := !c.sawEvent || c.resumed || !listAt.IsZero() && !listAt.After(now)
		k.list = wanted && !c.listing && !now.Before(c.nextList) && c.query.Name == ""
		k.get = append(k.get, newest(c.versions))
		k.reread = map[Key]bool{}
		for i, key := range c.policy.Reread {
			k.reread[key] = true
			if i < maxRereads && !slices.Contains(k.get, key) {
				k.get = append(k.get, key)
			}
		}
		for _, key := range k.get {
			k.known[key] = c.versions[key]
		}
	}
	if !c.busy() {
		c.busySince = now
	}
	if k.list {
		maps.Copy(k.known, c.versions)
		c.listing, c.resumed = true, false
	} else {
		c.getting++
	}
	c.lastStart, c.retryAt, c.recovery, c.early, c.sawEvent = now, time.Time{}, nil, 0, false
	go func() {
		k.err = c.read(ctx, k)
		select {
		case c.results <- k:
		case <-ctx.Done():
		}
	}()
}

// take receives a check that has been read. It returns an error only if the stream must end.
func (c *checker[O]) take(ctx context.Context, k *check) error {
	now := time.Now()
	if k.list {
		c.nextList = now.Add(listSpacing(k.pages))
	}
	switch {
	case errors.Is(k.err, errDiverged):
		return k.err
	case k.err != nil:
		c.finish(k)
		c.failed(ctx, k.err)
		if c.getting == 0 || !timedOut(k.err) { // else the next check is on its way
			c.retryAt = now.Add(max(retryAfter(k.err), c.retries.next(k.err, c.policy.Fast)))
		}
		if retryAfter(k.err) == 0 {
			c.recovery = c.client.recovery()
		}
	default:
		k.deadline = now.Add(max(catchUp, k.latency))
		c.waiting = append(c.waiting, k)
	}
	return nil
}

func (c *checker[O]) busy() bool { return c.listing || c.getting > 0 }

// abandon fails a stalled check whose stream has ended. Otherwise a watch that
// loses the connection to another's time-out would never report the stall.
func (c *checker[O]) abandon(ctx context.Context, err error) {
	if c.policy.Fast && c.busy() && time.Since(c.busySince) > slowRead {
		c.failed(ctx, err)
	}
}

func (c *checker[O]) pass(k *check) {
	c.finish(k)
	c.checked, c.retries = true, 0
	if c.logged && c.pollingErr == nil {
		c.client.logger.Info("Watching again", "objects", c.query.String())
		c.logged = false
	}
	if k.list || c.query.Name != "" {
		c.freshness.LastFullList = order.Later(c.freshness.LastFullList, k.started)
	}
	u := Update[reduced]{RereadAt: k.started}
	for _, object := range k.objects {
		if c.versions[object.Key] == object.version { // else the stream has brought a newer one
			u.Reread = append(u.Reread, object.Change)
		}
	}
	c.succeeded(k.started, k.latency, u)
}

func (c *checker[O]) finish(k *check) {
	if k.list {
		c.listing = false
	} else {
		c.getting--
	}
}
