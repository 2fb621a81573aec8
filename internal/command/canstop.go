package command

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

const (
	// settleTime is how long after the question the proof must be. By then a hung disk has held up a write, and a kubelet has reported a crash.
	settleTime = 5 * time.Second
	// doubtWait lets a doubt pass, as that of a check which was slow once.
	doubtWait = 15 * time.Second
	// proofWait outlasts the time in which a Node that sends no heartbeat is found silent.
	proofWait = 45 * time.Second
)

// canStopResult's JSON keys are a promise.
type canStopResult struct {
	Node string `json:"node"`
	view.Stop
	// Leaders are the components whose leader runs on the Node, and will move.
	Leaders  []string       `json:"leaders"`
	ReadFrom *status.Origin `json:"read_from"`
}

// CanStop says whether the control plane survives the loss of a Node or an etcd host.
// A no comes at once. A yes waits until the peers have shown since the question that they work.
func CanStop(ctx context.Context, options Options, name string) (Result, error) {
	r, err := newProbingReader(ctx, options)
	if err != nil {
		return nil, err
	}
	r.matters = func(e view.Election) bool { return component.IsCore(e.Component) }
	began := time.Now()
	report, err := r.report(ctx)
	if err != nil {
		return nil, err
	}
	host, err := r.findHost(ctx, report, name)
	if err != nil {
		return nil, err
	}
	deadline, asked := time.Now().Add(proofWait), began
	for {
		result := canStopResult{Node: name, Stop: host.stopIn(report), Leaders: host.leadersIn(report), ReadFrom: report.ReadFrom}
		// The report may be on another clock, so only its ages are compared with this one.
		proven := !result.Proven.IsZero() && report.Time.Sub(result.Proven) <= asked.Sub(began)-settleTime
		switch {
		case result.Verdict == view.Unsafe, result.Verdict == view.Safe && proven:
			return result, nil
		case result.Verdict == view.StopUnknown && (!report.Probing || time.Since(began) > doubtWait):
			return result, nil
		case time.Now().After(deadline):
			return result.doubted(fmt.Sprintf("The other Nodes have not shown within %s that they still work.", proofWait)), nil
		}
		if err := sleep(ctx, pollEvery); err != nil {
			return nil, err
		}
		asked = time.Now()
		report, err = r.report(ctx)
		if err != nil {
			return nil, err
		}
	}
}

func (r canStopResult) doubted(reason string) canStopResult {
	r.Verdict, r.Proven = view.StopUnknown, time.Time{}
	r.Checks = append(r.Checks, view.StopCheck{Verdict: view.StopUnknown, Reason: reason})
	return r
}

func (r canStopResult) WriteText(w io.Writer) error {
	t := status.NewTerminal(w)
	t.Row(fmt.Sprintf(map[view.Verdict]string{
		view.Safe:        "Yes: the control plane survives if %s stops.",
		view.Unsafe:      "No: it is not safe to stop %s.",
		view.StopUnknown: "Could not check whether it is safe to stop %s.",
	}[r.Verdict], r.Node))
	t.Row(r.ReadFrom.String())
	t.Heading("COMPONENT", "VERDICT", "REASON")
	for _, c := range r.Checks {
		t.Row(c.Component, string(c.Verdict), c.Reason)
	}
	if len(r.Leaders) > 0 {
		t.Heading("These leaders would move: " + strings.Join(r.Leaders, ", ") + ".")
	} else if r.Verdict == view.Safe {
		t.Heading("No leader is known to run on " + r.Node + ".")
	}
	return t.Flush()
}

func (r canStopResult) ExitCode() int {
	switch r.Verdict {
	case view.Safe:
		return ExitYes
	case view.Unsafe:
		return ExitNo
	default:
		return ExitUnknown
	}
}
