package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

const pollEvery = 500 * time.Millisecond

// The outcomes of a wait.
const (
	outcomeLeads   = "leads"
	outcomeBack    = "back"
	outcomeTimeout = "timeout"
	outcomeUnknown = "unknown"
)

// waitResult's JSON keys are a promise.
type waitResult struct {
	Component  string         `json:"component,omitempty"`
	Node       string         `json:"node,omitempty"`
	Outcome    string         `json:"outcome"`
	Holder     string         `json:"holder,omitempty"`
	HolderNode string         `json:"holder_node,omitempty"`
	Reason     string         `json:"reason"`
	ReadFrom   *status.Origin `json:"read_from,omitempty"`
}

// Wait waits until a component has a live leader that is not on a Node.
func Wait(ctx context.Context, options Options, name, notOn string, timeout time.Duration) (Result, error) {
	options.Discovery.Probe = options.Discovery.Probe || component.IsEtcd(name) // only its members know who leads
	r, err := newReader(ctx, options)
	if err != nil {
		return nil, err
	}
	var avoided host
	seen := false
	return r.poll(ctx, timeout, waitResult{Component: name}, func(ctx context.Context, report status.Report, _ time.Time) (waitResult, error) {
		if notOn != "" && avoided.Name == "" {
			avoided, err = r.awaitHost(ctx, report, notOn)
			if err != nil {
				return waitResult{}, err
			}
		}
		switch {
		case report.Lacks(name) && seen: // a leader-for-life lock is deleted at each handover
			return waitResult{Component: name, Outcome: outcomeTimeout, Reason: "Timed out: " + name + " has no leader. Its lock is gone."}, nil
		case report.Lacks(name):
			return waitResult{}, noSuchComponent(report, name)
		case name == component.APIServer || name == component.Kubelet || name == component.Relay || isUnelected(report, name):
			return waitResult{}, fmt.Errorf("%s holds no election here, so it has no leader to wait for", name)
		}
		seen = seen || report.Has(name)
		return judgeLeader(report, name, avoided.Node), nil
	})
}

// awaitHost is findHost for a wait, which goes on while the cluster cannot be read.
func (r *reader) awaitHost(ctx context.Context, report status.Report, name string) (host, error) {
	found, err := r.findHost(ctx, report, name)
	if err != nil && (report.Blind != "" || report.Distribution == "") {
		return found, unavailableError{err}
	}
	return found, err
}

// look returns what a wait would end with if its time were up. asked is when the report was asked for.
type look func(ctx context.Context, report status.Report, asked time.Time) (waitResult, error)

// poll looks until the wait is over or the time is up. It outlasts failures of the API server and the exporter.
func (r *reader) poll(interrupted context.Context, timeout time.Duration, subject waitResult, look look) (Result, error) {
	if timeout <= 0 {
		return nil, errors.New("--timeout must be more than zero")
	}
	ctx, cancel := context.WithTimeout(interrupted, timeout)
	defer cancel()
	var last waitResult
	for {
		asked := time.Now()
		var result waitResult
		report, err := r.report(ctx)
		if err == nil {
			result, err = look(ctx, report, asked)
			result.ReadFrom = report.ReadFrom
		}
		switch {
		case interrupted.Err() != nil:
		case err != nil && !errors.As(err, new(unavailableError)):
			return nil, err
		case ctx.Err() != nil && last.Outcome != "": // the deadline cut this look short, so the last one stands
		case err != nil:
			last = subject.unknown("Could not tell: " + err.Error() + ".")
		default:
			last = result
		}
		if last.ExitCode() == ExitYes {
			return last, nil
		}
		if last.Outcome == outcomeUnknown || last.Node != "" {
			r.direct = false // the exporter may have been away only briefly, and it reaches more than this machine does
		}
		if sleep(ctx, pollEvery) == nil {
			continue
		}
		if interrupted.Err() != nil {
			return subject.unknown("Could not tell: the wait was interrupted."), nil
		}
		return last, nil
	}
}

func (r waitResult) unknown(reason string) waitResult {
	r.Outcome, r.Reason = outcomeUnknown, reason
	return r
}

func isUnelected(report status.Report, name string) bool {
	e, found := report.Election(name)
	return e.State == string(election.Unelected) || (!found && slices.ContainsFunc(report.Unelected, func(u status.Unelected) bool { return u.Component == name }))
}

// judgeLeader takes the zero Node if the leader may be anywhere.
func judgeLeader(report status.Report, name string, notOn view.Node) waitResult {
	e, found := report.Election(name)
	result := waitResult{Component: name, Outcome: outcomeUnknown}
	if e.State == string(election.Live) {
		result.Holder, result.HolderNode = e.Holder, e.HolderNode
	}
	where := whereLeaderRuns(report, e)
	switch {
	case !found:
		result.Reason = "Could not tell who leads " + name + ": its lock or its members cannot be read. The status command says why."
	case e.State == string(election.Vacant):
		result.Outcome, result.Reason = outcomeTimeout, "Timed out: "+name+" has no leader. "+e.Reason
	case e.State != string(election.Live):
		result.Reason = "Could not tell who leads " + name + ". " + e.Reason
	case notOn.Name != "" && where == "":
		result.Reason = fmt.Sprintf("Could not tell whether the leader of %s is on %s: its holder %q is tied to no Node.", name, notOn.Name, e.Holder)
	case notOn.IsCalled(where):
		result.Outcome, result.Reason = outcomeTimeout, "Timed out: "+name+" is still led from "+notOn.Name+"."
	case e.HolderNode != "" && e.HolderNode != e.Holder:
		result.Outcome, result.Reason = outcomeLeads, name+" is led by "+e.Holder+" on "+e.HolderNode+"."
	default:
		result.Outcome, result.Reason = outcomeLeads, name+" is led by "+cmp.Or(e.Holder, "a member that was not asked")+"."
	}
	return result
}

// whereLeaderRuns names the leader's machine, or returns "" if that could be any Node.
func whereLeaderRuns(report status.Report, e status.Election) string {
	isEtcd := slices.ContainsFunc(report.Etcd, func(c etcd.Cluster) bool { return c.Component == e.Component })
	switch {
	case e.HolderNode != "":
		return e.HolderNode
	case isEtcd: // a member outside the Nodes
		return e.Holder
	case component.IsCore(e.Component) && !slices.ContainsFunc(report.Targets, func(t status.Target) bool { return t.Component == e.Component && t.Node != "" }):
		return e.Holder // the host's name, where no Node is known to run the component
	default:
		return ""
	}
}

func (r waitResult) WriteText(w io.Writer) error {
	t := status.NewTerminal(w)
	t.Row(r.Reason)
	if r.ReadFrom != nil {
		t.Row(r.ReadFrom.String())
	}
	return t.Flush()
}

func (r waitResult) ExitCode() int {
	switch r.Outcome {
	case outcomeLeads, outcomeBack:
		return ExitYes
	case outcomeTimeout:
		return ExitNo
	default:
		return ExitUnknown
	}
}
