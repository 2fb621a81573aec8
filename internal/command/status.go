package command

import (
	"context"
	"fmt"
	"io"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// Selection narrows what status shows.
type Selection struct {
	Node, Component string
	Verbose         bool
}

type statusResult struct {
	status.Report
	selection Selection
}

// Status reports on the control plane.
func Status(ctx context.Context, options Options, selection Selection) (Result, error) {
	r, err := newReader(ctx, options)
	if err != nil {
		return nil, err
	}
	r.matters = func(e view.Election) bool {
		return component.IsCore(e.Component) || e.Expected || e.Component == selection.Component
	}
	report, err := r.report(ctx)
	if err != nil {
		return nil, err
	}
	if selection.Component != "" && report.Lacks(selection.Component) {
		return nil, noSuchComponent(report, selection.Component)
	}
	if selection.Node != "" {
		host, err := r.findHost(ctx, report, selection.Node)
		if err != nil {
			return nil, err
		}
		selection.Node = host.Name
	}
	if selection.Node != "" || selection.Component != "" {
		report = report.Select(selection.Node, selection.Component)
	}
	return statusResult{report, selection}, nil
}

func (s statusResult) WriteText(w io.Writer) error {
	detail := status.Brief
	if s.selection.Verbose {
		detail = status.Verbose
	} else if s.selection != (Selection{}) {
		detail = status.Full
	}
	if err := s.Report.WriteText(w, detail); err != nil || s.selection.Node == "" || len(s.Elections)+len(s.Targets) > 0 {
		return err
	}
	_, err := fmt.Fprintf(w, "\nNo matching leader, candidate or target is known on %q.\n", s.selection.Node)
	return err
}

func (s statusResult) ExitCode() int {
	switch s.Health {
	case view.Healthy:
		return ExitYes
	case view.Unhealthy:
		return ExitNo
	default:
		return ExitUnknown
	}
}
