package exporter

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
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
	// timeoutWait gives one that is only slow a second chance.
	timeoutWait = 12 * time.Second
	pollEvery   = 50 * time.Millisecond
)

// InstallNamespace is where the README installs the exporter and the relays.
const InstallNamespace = "control-plane-exporter"

// Local is an exporter inside a command. It serves nothing, and logs nothing, since its report says it all.
type Local struct {
	exporter *exporter
	began    time.Time
}

// StartLocal reads the cluster until the context ends.
func StartLocal(ctx context.Context, options Options) (*Local, error) {
	e, err := newExporter(options, slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, err
	}
	e.start(ctx)
	return &Local{e, time.Now()}, nil
}

// Report waits until the cluster has been read and the locks that matter have been judged, or until that will not happen.
func (l *Local) Report(ctx context.Context, matters func(view.Election) bool) status.Report {
	for {
		settled, v := l.exporter.Settled(), l.exporter.view()
		if ctx.Err() != nil || time.Since(l.began) >= waitFor(v, settled, matters) {
			return status.NewReport(v, status.ServiceIn(InstallNamespace))
		}
		time.Sleep(pollEvery)
	}
}

// waitFor returns how long after the start a better answer can still come.
func waitFor(v view.View, settled bool, matters func(view.Election) bool) (wait time.Duration) {
	if leases, failed := status.APIFailure(v); failed && len(leases.Errs) > 0 && leases.LastSuccess.IsZero() {
		if errors.Is(errors.Join(leases.Errs...), context.DeadlineExceeded) {
			return timeoutWait
		}
		return failureWait
	}
	if !settled {
		return settleWait
	}
	if !slices.ContainsFunc(v.Sources, func(s view.Source) bool { return s.Name == election.LeasesSource && s.Up }) {
		return 0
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
