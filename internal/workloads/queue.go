package workloads

import (
	"cmp"
	"context"
	"time"

	"golang.org/x/time/rate"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

const (
	lookupTimeout = 30 * time.Second
	// A burst covers the start. After it, locks that come and go all the time cost about a request a second.
	lookupBurst, lookupSpacing = 500, 3 * time.Second
	// A lookup that found no workload is repeated, at ever longer intervals and never two within retrySpacing.
	firstRetry, lastRetry, retrySpacing = 10 * time.Second, 10 * time.Minute, 10 * time.Second
	// After a failure or a refusal all lookups pause, since the next would fare no better.
	failurePause, refusalPause = 5 * time.Second, 30 * time.Second
)

// lookup is the search for one holder's pod.
type lookup struct {
	found
	claimant order.Claimant
	rank     int       // lower goes first
	done     bool      // found is an answer
	due      time.Time // when to look again; zero for never
	retry    time.Duration
	err      error // of the last attempt
}

// Run looks up holders, one at a time, until the context ends.
func (r *Reader) Run(ctx context.Context) {
	limiter := rate.NewLimiter(rate.Every(lookupSpacing), lookupBurst)
	var nextRetry time.Time
	for limiter.Wait(ctx) == nil {
		holder, isRetry, ok := r.next(ctx, nextRetry)
		if !ok {
			return
		}
		lookupCtx, cancel := context.WithTimeout(ctx, lookupTimeout)
		result, err := lookUp(lookupCtx, r.client, holder)
		cancel()
		if isRetry {
			nextRetry = time.Now().Add(retrySpacing)
		}
		select {
		case <-ctx.Done():
		case <-time.After(r.finish(holder, result, err)):
		}
	}
}

// next waits until a lookup is due: a first one at once, a repeated one no sooner than nextRetry.
func (r *Reader) next(ctx context.Context, nextRetry time.Time) (holder Holder, isRetry, ok bool) {
	for {
		var first *lookup
		var due time.Time
		r.mu.Lock()
		for h, l := range r.lookups {
			if (!l.done || !l.due.IsZero()) && (first == nil || r.comesFirst(l, first)) {
				holder, first, due, isRetry = h, l, l.due, l.done
			}
		}
		r.mu.Unlock()
		var timer <-chan time.Time
		if first != nil {
			wait := max(time.Until(due), time.Until(nextRetry))
			if !isRetry || wait <= 0 {
				return holder, isRetry, true
			}
			timer = time.After(wait)
		}
		select {
		case <-ctx.Done():
			return Holder{}, false, false
		case <-r.wake:
		case <-timer:
		}
	}
}

// comesFirst lets the claimants take turns, so that a lock with ever new holders cannot starve the others.
func (r *Reader) comesFirst(a, b *lookup) bool {
	return cmp.Or(
		order.TrueFirst(!a.done, !b.done),
		a.due.Compare(b.due),
		cmp.Compare(r.served[a.claimant], r.served[b.claimant]),
		cmp.Compare(a.rank, b.rank),
	) < 0
}

// finish keeps a lookup's result, and returns how long to pause.
func (r *Reader) finish(holder Holder, result found, err error) (pause time.Duration) {
	defer r.news.Notify()
	r.mu.Lock()
	defer r.mu.Unlock()
	refused := kube.IsRefusal(err)
	if refused && !r.refused {
		r.logger.Info("Operators' pods cannot be read, so their locks get no pod or candidates; the chart grants that with operators.enabled", "err", err)
	}
	r.refused = refused
	if l := r.lookups[holder]; l != nil {
		l.finish(time.Now(), result, err)
		r.finished++
		r.served[l.claimant] = r.finished
	}
	switch {
	case refused:
		return refusalPause
	case err != nil:
		return failurePause
	default:
		return 0
	}
}

func (l *lookup) finish(now time.Time, result found, err error) {
	l.err = err
	if err != nil {
		l.due = now // behind the others
		return
	}
	l.found, l.done, l.due = result, true, time.Time{}
	if result.node == "" && (result.workload == nil || result.workload.Gone) {
		l.retry = min(max(firstRetry, 4*l.retry), lastRetry)
		l.due = now.Add(l.retry)
	}
}
