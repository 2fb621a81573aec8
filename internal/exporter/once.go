package exporter

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/scrapeconfig"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

const (
	// doubtWait lets one lease duration of a core component pass.
	doubtWait = 20 * time.Second
	// failureWait is how long an API server that fails is tried.
	failureWait = 2 * time.Second
	lookEvery   = 50 * time.Millisecond
)

// Once reads the cluster until its answer is sure, or will not become so.
func Once(ctx context.Context, options Options, logger *slog.Logger) (status.Report, error) {
	e, err := newExporter(options, logger)
	if err != nil {
		return status.Report{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, doubtWait)
	defer cancel()
	began := time.Now()
	e.start(ctx)
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	for {
		ready, v := e.Ready(), e.view()
		if ctx.Err() != nil || (ready && !inDoubt(v)) || (apiFails(v) && time.Since(began) > failureWait) {
			return status.NewReport(v, scrapeconfig.ServiceIn("control-plane-exporter")), nil
		}
		<-ticker.C
	}
}

func inDoubt(v view.View) bool {
	sees := slices.ContainsFunc(v.Sources, func(s view.Source) bool { return s.Name == "leases" && s.Up })
	return sees && slices.ContainsFunc(v.Elections, func(e view.Election) bool {
		return election.IsCore(e.Component) && e.State == election.Unknown
	})
}

func apiFails(v view.View) bool {
	return slices.ContainsFunc(v.Sources, func(s view.Source) bool {
		_, refused := kube.MissingRule(cmp.Or(s.Errs...))
		return s.Name == election.LeasesSource && len(s.Errs) > 0 && s.LastSuccess.IsZero() && !refused
	})
}
