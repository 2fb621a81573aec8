package command

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/exporter"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

const (
	// settleWait lets every source answer, and one lease duration of a core component pass.
	settleWait = 20 * time.Second
	// maxLockWait covers the longest lease in common use, OpenShift's 137 s.
	maxLockWait = 3 * time.Minute
	// failureWait is how long an API server that fails is tried.
	failureWait = 2 * time.Second
	// timeoutWait gives one that is only slow a second chance, and the configured members time to answer.
	timeoutWait = 12 * time.Second
	localPoll   = 50 * time.Millisecond
)

// installNamespace is where the README installs the exporter and the relays.
const installNamespace = "control-plane-exporter"

// local is an exporter inside a command. It serves nothing, and logs nothing, since its report says it all.
type local struct {
	exporter *exporter.Exporter
	began    time.Time
}

// startLocal reads the cluster until the context ends.
func startLocal(ctx context.Context, options exporter.Options) (*local, error) {
	e, err := exporter.New(options, slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, err
	}
	e.Start(ctx)
	return &local{e, time.Now()}, nil
}

// report waits until the cluster has been read and the locks that matter have been judged, or until that will not happen.
func (l *local) report(ctx context.Context, matters func(view.Election) bool) status.Report {
	for {
		ready, v := l.exporter.Ready(), l.exporter.View()
		if ctx.Err() != nil || time.Since(l.began) >= waitFor(v, ready, matters) {
			return status.NewReport(v, status.ServiceIn(installNamespace))
		}
		time.Sleep(localPoll)
	}
}

// waitFor returns how long after the start a better answer can still come.
func waitFor(v view.View, ready bool, matters func(view.Election) bool) (wait time.Duration) {
	leases := v.Sources.Named(election.LeasesSource)
	if v.Sources.APIFails() && len(leases.Errs) > 0 && leases.LastSuccess.IsZero() {
		if v.Asking || errors.Is(errors.Join(leases.Errs...), context.DeadlineExceeded) {
			return timeoutWait
		}
		return failureWait
	}
	if !ready || v.Asking {
		return settleWait
	}
	if !leases.Up() {
		return 0
	}
	for _, heartbeat := range v.Heartbeats {
		if heartbeat.Pulse == view.Overdue { // the Node is dead, or its clock is wrong
			wait = max(wait, min(heartbeat.Limit+settleWait, maxLockWait))
		}
	}
	for _, e := range v.Elections {
		switch {
		case e.State != election.Unknown || e.Etcd || !matters(e):
		case component.IsCore(e.Component):
			wait = max(wait, settleWait)
		case e.Lock != nil: // only one lease duration without a renewal proves that the holder is dead
			wait = max(wait, min(e.Lock.Duration+settleWait, maxLockWait))
		}
	}
	return wait
}
