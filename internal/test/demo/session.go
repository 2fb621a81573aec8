package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
)

// session is the lab.TB of a program that is no test.
type session struct {
	ctx      context.Context
	cleanups []func()
	failed   bool
}

// do reports whether f ran to its end.
func (s *session) do(f func()) (finished bool) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
		finished = true
	}()
	<-done
	return finished
}

func (s *session) close() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		s.do(cleanup)
	}
}

func (s *session) Cleanup(f func()) { s.cleanups = append(s.cleanups, f) }

func (s *session) Failed() bool { return s.failed }

func (s *session) Helper() {}

func (s *session) Context() context.Context { return s.ctx }

func (s *session) Logf(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

func (s *session) Fatalf(format string, args ...any) {
	if s.ctx.Err() == nil { // Ctrl-C ends a wait too, and is no failure.
		s.Logf("The demo failed: "+format, args...)
		s.failed = true
	}
	runtime.Goexit()
}

func (s *session) TempDir() string {
	dir, err := os.MkdirTemp("", "control-plane-demo-")
	if err != nil {
		s.Fatalf("%v", err)
	}
	s.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
