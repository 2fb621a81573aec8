// Demo starts a real control plane on loopback addresses, with the exporter and
// Prometheus, and shows two handovers and their causes. Run it with `make demo`.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func main() {
	duration := flag.Duration("duration", 0, "end after this long, but not before the handovers; 0 waits for Ctrl-C")
	flag.Parse()
	os.Exit(run(*duration))
}

func run(duration time.Duration) int {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	ctx, cancel := context.WithCancelCause(context.Background())
	go func() {
		<-signals
		cancel(lab.ErrInterrupted)
	}()
	var end <-chan time.Time
	if duration > 0 {
		end = time.After(duration)
	}

	s := &session{ctx: ctx}
	defer s.close()
	if !s.do(func() { show(s) }) {
		if ctx.Err() != nil && duration == 0 {
			return 0
		}
		return 1
	}
	fmt.Println("\nEverything keeps running. Ctrl-C ends it.")
	select {
	case <-ctx.Done():
	case <-end:
	}
	return 0
}
