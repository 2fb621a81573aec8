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
)

const pollEvery = 500 * time.Millisecond

// The outcomes of a wait.
const (
	outcomeLeads   = "leads"
	outcomeTimeout = "timeout"
	outcomeUnknown = "unknown"
)

// waitResult's JSON keys are a promise.
type waitResult struct {
	Component  string         `json:"component"`
	Outcome    string         `json:"outcome"`
	Holder     string         `json:"holder,omitempty"`
	HolderNode string         `json:"holder_node,omitempty"`
	Reason     string         `json:"reason"`
	ReadFrom   *status.Origin `json:"read_from,omitempty"`
}

// Wait waits until a component has a live leader that is not on a Node. It outlasts failures of the API server and the exporter.
func Wait(ctx context.Context, options Options, name, notOn string, timeout time.Duration) (Result, error) {
	if timeout <= 0 {
		return nil, errors.New("--timeout must be more than zero")
	}
	isEtcd := component.IsEtcd(name)
	options.Discovery.Probe = options.Discovery.Probe || isEtcd // only its members know who leads
	r, err := newReader(ctx, options)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var result waitResult
	seen := false
	for {
		report, err := r.report(ctx)
		switch {
		case err != nil && !errors.As(err, new(unavailableError)):
			return nil, err
		case ctx.Err() != nil && result.Outcome != "": // the deadline cut this look short, so the last one stands
		case err != nil:
			result = waitResult{Component: name, Outcome: outcomeUnknown, Reason: "Could not tell: " + err.Error() + "."}
		case report.Lacks(name) && seen: // a leader-for-life lock is deleted at each handover
			result = waitResult{Component: name, Outcome: outcomeTimeout, Reason: "Timed out: " + name + " has no leader. Its lock is gone.", ReadFrom: report.ReadFrom}
		case report.Lacks(name):
			return nil, noSuchComponent(name)
		case name == component.APIServer || name == component.Kubelet || name == component.Relay || isUnelected(report, name):
			return nil, fmt.Errorf("%s holds no election here, so it has no leader to wait for", name)
		default:
			seen = seen || report.Has(name)
			result = judgeLeader(report, name, notOn)
		}
		if result.Outcome == outcomeUnknown {
			r.direct = false // the exporter may have failed only while etcd elected, and it reaches more than this machine does
		}
		if result.Outcome == outcomeLeads || sleep(ctx, pollEvery) != nil {
			return result, nil
		}
	}
}

func isUnelected(report status.Report, name string) bool {
	e, found := report.Election(name)
	return e.State == string(election.Unelected) || (!found && slices.ContainsFunc(report.Unelected, func(u status.Unelected) bool { return u.Component == name }))
}

// judgeLeader returns what the wait would end with if its time were up.
func judgeLeader(report status.Report, name, notOn string) waitResult {
	e, found := report.Election(name)
	result := waitResult{Component: name, Outcome: outcomeUnknown, ReadFrom: report.ReadFrom}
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
	case notOn != "" && where == "":
		result.Reason = fmt.Sprintf("Could not tell whether the leader of %s is on %s: its holder %q is tied to no Node.", name, notOn, e.Holder)
	case notOn != "" && status.SameHost(where, notOn):
		result.Outcome, result.Reason = outcomeTimeout, "Timed out: "+name+" is still led from "+notOn+"."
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
	case outcomeLeads:
		return ExitYes
	case outcomeTimeout:
		return ExitNo
	default:
		return ExitUnknown
	}
}
