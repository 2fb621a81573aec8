package kube

import (
	"context"
	"errors"
	"net"
	"time"
)

// The longest pauses between attempts. They bound how far recovery trails the server.
const (
	firstPause    = 100 * time.Millisecond
	maxClosePause = 2 * time.Second
	maxLoosePause = 10 * time.Second
)

func backOff(last time.Duration, closely bool) time.Duration {
	if closely {
		return min(max(2*last, firstPause), maxClosePause)
	}
	return min(max(4*last, firstPause), maxLoosePause)
}

// sleep waits for the duration or until woken, and reports false if the context ended first.
func sleep(ctx context.Context, d time.Duration, wake <-chan struct{}) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-ctx.Done():
		return false
	case <-timer.C:
	case <-wake:
	}
	return true
}

func timedOut(err error) bool {
	var netErr net.Error
	return errors.As(err, &netErr) && netErr.Timeout()
}
