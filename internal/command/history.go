package command

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
)

type historyResult struct{ status.History }

func (historyResult) ExitCode() int { return ExitYes }

// History lists the handovers that a running exporter has recorded.
func History(ctx context.Context, options Options, component, since string) (Result, error) {
	asked, err := status.ParseSince(since, time.Now())
	if err != nil {
		return nil, fmt.Errorf("--%w", err)
	}
	r, err := newReader(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := r.connect(ctx); err != nil {
		return nil, fmt.Errorf("only a running exporter has the history, but %w; name one with --exporter.service or --exporter.url", err)
	}
	report, err := r.fetchReport(ctx)
	if err != nil {
		return nil, err
	}
	var history status.History
	if err := r.remote.get(ctx, "api/v1/history", url.Values{"component": {component}, "since": {since}}, &history); err != nil {
		return nil, r.unavailable(err)
	}
	if component != "" && len(history.Handovers) == 0 && report.Lacks(component) {
		var ever status.History // a lock that is gone keeps its handovers
		if err := r.remote.get(ctx, "api/v1/history", url.Values{"component": {component}}, &ever); err != nil {
			return nil, r.unavailable(err)
		}
		if len(ever.Handovers) == 0 {
			return nil, noSuchComponent(report, component)
		}
	}
	history.Asked, history.ReadFrom = asked, r.origin()
	history.ReadFrom.Cluster = cmp.Or(r.cluster, report.Cluster)
	return historyResult{history}, nil
}
