package lab

import (
	"context"
	"errors"
	"time"
)

// ErrInterrupted cuts every wait short, if it is the cause with which the TB's context ends.
var ErrInterrupted = errors.New("interrupted")

// Timeout is how long the lab waits for what should happen soon. It allows for a busy machine.
const Timeout = time.Minute

// Wait polls until condition returns nil. After Timeout it fails with the last error.
func Wait(t TB, what string, condition func() error) {
	t.Helper()
	WaitFor(t, Timeout, what, condition)
}

// WaitFor is Wait with a limit of the caller's.
func WaitFor(t TB, limit time.Duration, what string, condition func() error) {
	t.Helper()
	deadline := time.Now().Add(limit)
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, 250*time.Millisecond) {
		// Read the clock first, so that the last try begins after the deadline.
		late := time.Now().After(deadline)
		err := condition()
		if err == nil {
			return
		}
		if late || errors.Is(context.Cause(t.Context()), ErrInterrupted) {
			t.Fatalf("waited %s for %s: %v", limit, what, err)
		}
		time.Sleep(pause)
	}
}
