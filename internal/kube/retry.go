package kube

import (
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// The pauses between attempts. The longest bound how far recovery trails the server.
const (
	firstPause    = 250 * time.Millisecond
	maxFastPause  = fastInterval
	maxSlowPause  = 30 * time.Second
	maxRetryAfter = time.Minute
	// wakeSpread keeps the readers that one recovery wakes from asking all at once.
	wakeSpread = time.Second
)

// backoff is the last pause before jitter, or zero after a success.
type backoff time.Duration

// next returns the pause after a failure.
func (b *backoff) next(err error, fast bool) time.Duration {
	limit := maxSlowPause
	if fast {
		limit = maxFastPause
	}
	if fast && timedOut(err) { // it has waited already
		limit = firstPause
	}
	pause := min(max(2*time.Duration(*b), firstPause), limit)
	*b = backoff(pause)
	return pause/2 + rand.N(pause/2)
}

// retryAfter returns how long the server has asked to be left alone, with jitter.
func retryAfter(err error) time.Duration {
	seconds, _ := apierrors.SuggestsClientDelay(err)
	if seconds <= 0 {
		return 0
	}
	pause := min(time.Duration(seconds)*time.Second, maxRetryAfter)
	return pause + rand.N(pause/4)
}

// sleep waits for atLeast, and then for the rest of pause unless it is woken.
// It reports false if the context ended first.
func sleep(ctx context.Context, atLeast, pause time.Duration, wake <-chan struct{}) bool {
	began := time.Now()
	timer := time.NewTimer(max(atLeast, pause))
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return false
		case <-timer.C:
			return true
		case <-wake:
			wake = nil
			timer.Reset(max(atLeast-time.Since(began), min(pause-time.Since(began), rand.N(wakeSpread))))
		}
	}
}

func timedOut(err error) bool {
	netErr, ok := errors.AsType[net.Error](err)
	return ok && netErr.Timeout()
}
