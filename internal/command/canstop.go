package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

type canStopResult struct {
	Decision
	ReadFrom *status.Origin `json:"read_from"`
}

// CanStop says whether the control plane survives the loss of a Node. A no can come at once; a yes takes Window.
func CanStop(ctx context.Context, options Options, name string) (Result, error) {
	options.Discovery.Probe = true
	r, err := newReader(ctx, options)
	if err != nil {
		return nil, err
	}
	r.matters = func(e view.Election) bool { return component.IsCore(e.Component) }
	r.usable = func(report status.Report) error {
		if report.Probing || options.named() {
			return nil
		}
		return errors.New("the exporter " + report.ReadFrom.Exporter + " runs with --no-probe")
	}
	first, err := r.report(ctx)
	if err != nil {
		return nil, err
	}
	nodes := r.nodes(ctx, first)
	facts := Facts{Report: first, Heartbeats: map[string]bool{}}
	facts.Node, err = nodes.find(ctx, name, first)
	if err != nil {
		return nil, err
	}
	before := nodes.heartbeats(ctx, first)
	for node := range before {
		facts.Heartbeats[node] = true // if the answer is no even so, waiting for them changes nothing
	}
	if decision := Decide(facts); decision.Verdict == Unsafe || !first.Probing {
		return canStopResult{decision, first.ReadFrom}, nil
	}

	if err := sleep(ctx, Window+100*time.Millisecond); err != nil { // the exporter's clock may run a little slow
		return nil, err
	}
	clear(facts.Heartbeats)
	for node, renewed := range nodes.heartbeats(ctx, first) {
		if earlier, read := before[node]; read {
			facts.Heartbeats[node] = !renewed.Equal(earlier)
		}
	}
	facts.Report, err = r.report(ctx)
	if err != nil {
		return nil, err
	}
	facts.Watched = facts.Report.Time.Sub(first.Time)
	if facts.Report.ReadFrom.Kind != first.ReadFrom.Kind {
		facts.Watched = Window // the exporter went, and the cluster was read just now
	}
	return canStopResult{Decide(facts), facts.Report.ReadFrom}, nil
}

func (r canStopResult) WriteText(w io.Writer) error {
	t := status.NewTerminal(w)
	t.Row(fmt.Sprintf(map[Verdict]string{
		Safe:    "Yes: the control plane survives if %s stops.",
		Unsafe:  "No: it is not safe to stop %s.",
		Unknown: "Could not check whether it is safe to stop %s.",
	}[r.Verdict], r.Node))
	t.Row(r.ReadFrom.String())
	t.Heading("COMPONENT", "VERDICT", "REASON")
	for _, c := range r.Checks {
		t.Row(c.Component, string(c.Verdict), c.Reason)
	}
	if len(r.Leaders) > 0 {
		t.Heading("These leaders would move: " + strings.Join(r.Leaders, ", ") + ".")
	} else if r.Verdict == Safe {
		t.Heading("No leader is known to run on " + r.Node + ".")
	}
	return t.Flush()
}

func (r canStopResult) ExitCode() int {
	switch r.Verdict {
	case Safe:
		return ExitYes
	case Unsafe:
		return ExitNo
	default:
		return ExitUnknown
	}
}
