package command

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// Window is how long the cluster must be watched before a yes. In that time a
// live kubelet renews its heartbeat, and every probe is repeated or times out.
const Window = 15 * time.Second

// Facts are what a decision rests on.
type Facts struct {
	Node   Node
	Report status.Report
	// Watched is the time between the first report and this one, on the clock of who made them.
	Watched time.Duration
	// Heartbeats says of each Node whether it renewed its Lease in that time. A Node whose Lease was not read is absent.
	Heartbeats map[string]bool
}

// Node is the one to stop.
type Node struct {
	Name         string
	Addresses    []string
	ControlPlane bool // by its labels
}

// Verdict is the answer in a word.
type Verdict string

// The verdicts.
const (
	Safe    Verdict = "safe"
	Unsafe  Verdict = "unsafe"
	Unknown Verdict = "unknown"
)

// Decision is a verdict, and the checks behind it. Its JSON keys are a promise.
type Decision struct {
	Node    string  `json:"node"`
	Verdict Verdict `json:"verdict"`
	Checks  []Check `json:"checks"`
	// Leaders are the components whose leader runs on the Node, and will move.
	Leaders []string `json:"leaders"`
}

// Check is the verdict on one component, or on the facts as a whole.
type Check struct {
	Component string  `json:"component,omitempty"`
	Verdict   Verdict `json:"verdict"`
	Reason    string  `json:"reason"`
}

// Decide says yes only if every check does. A known danger outweighs a doubt.
func Decide(f Facts) Decision {
	d := Decision{Node: f.Node.Name, Verdict: Safe, Checks: f.checkComponents(), Leaders: []string{}}
	unsafe := slices.ContainsFunc(d.Checks, func(c Check) bool { return c.Verdict == Unsafe })
	if doubt := f.doubt(unsafe); doubt != "" {
		d.Checks = append(d.Checks, Check{Verdict: Unknown, Reason: doubt})
	}
	for _, check := range d.Checks {
		if check.Verdict != Safe && d.Verdict != Unsafe {
			d.Verdict = check.Verdict
		}
	}
	for _, e := range f.Report.Elections {
		if e.State == string(election.Live) && f.Node.leads(e) {
			d.Leaders = append(d.Leaders, e.Component)
		}
	}
	return d
}

// doubt says why the report cannot carry a yes, whatever it shows.
func (f Facts) doubt(unsafe bool) string {
	switch {
	case f.Report.Blind != "":
		return "The cluster's " + f.Report.Blind + " cannot be read, so what is known may be out of date. The status command says why."
	case f.Report.Distribution == "":
		return "The cluster has not been read completely yet."
	case !f.Report.Probing:
		return "The exporter runs with --no-probe, so it cannot see a process that has just died. Leave out --exporter.url and add --probe to check from here."
	case f.Watched < Window && !unsafe: // a no needs no wait
		return fmt.Sprintf("The report has not been seen to advance by %s, so it may be out of date.", Window)
	default:
		return ""
	}
}

func (f Facts) checkComponents() (checks []Check) {
	inControlPlane := f.inControlPlane()
	if f.Report.Managed && !inControlPlane {
		checks = []Check{{Verdict: Safe, Reason: "The provider runs the control plane, and none of it is on " + f.Node.Name + "."}}
		for _, name := range component.Core {
			if check, found := f.checkLock(name); found {
				checks = append(checks, check)
			}
		}
		return checks
	}
	for _, c := range f.Report.Etcd {
		checks = append(checks, f.checkEtcd(c))
	}
	if len(f.Report.Etcd) == 0 && f.Report.Distribution != "k3s" { // k3s marks its etcd members, so it has none
		checks = append(checks, f.checkUnlisted(component.Etcd, inControlPlane))
	}
	for _, name := range slices.Concat([]string{component.APIServer}, component.Core) {
		check, found := f.checkInstances(name)
		if !found {
			check = f.checkUnlisted(name, inControlPlane)
		}
		if lock, found := f.checkLock(name); found && check.Verdict != Unsafe {
			check = lock
		}
		checks = append(checks, check)
	}
	return checks
}

func (f Facts) inControlPlane() bool {
	return f.Node.ControlPlane ||
		slices.ContainsFunc(f.Report.Elections, func(e status.Election) bool { return component.IsCore(e.Component) && f.Node.leads(e) }) ||
		slices.ContainsFunc(f.Report.Targets, func(t status.Target) bool {
			return (t.Component == component.APIServer || slices.Contains(component.Default, t.Component)) && f.Node.runs(t.Node, t.Instance)
		})
}

// checkUnlisted judges a component of which no instance is known.
func (f Facts) checkUnlisted(name string, inControlPlane bool) Check {
	if inControlPlane {
		return Check{name, Unknown, "No instance was found, and " + f.Node.Name + " belongs to the control plane. List them under targets: in the config file."}
	}
	return Check{name, Safe, "No instance shows in this cluster, and " + f.Node.Name + " is no part of the control plane."}
}

// checkLock finds a lock that has no known leader. Its candidates cannot be working, however ready they look.
func (f Facts) checkLock(name string) (Check, bool) {
	switch e := f.election(name); election.State(e.State) {
	case election.Vacant:
		return Check{name, Unsafe, "It has no leader now. " + e.Reason}, true
	case election.Unknown:
		return Check{name, Unknown, "It is not known to have a leader. " + e.Reason}, true
	default:
		return Check{}, false
	}
}

func (f Facts) election(name string) status.Election {
	e, _ := f.Report.Election(name)
	return e
}

// checkInstances looks for one instance that works on another machine.
func (f Facts) checkInstances(name string) (check Check, found bool) {
	var others tally
	e := f.election(name)
	renews := e.State == string(election.Live) && f.Report.Time.Sub(e.Renewed).Abs() < Window
	for _, t := range f.Report.Targets {
		if t.Component != name {
			continue
		}
		found = true
		if f.Node.runs(t.Node, t.Instance) {
			continue
		}
		if renews && t.Instance == e.HolderInstance && t.State != view.Failing { // a renewal is a sign of life too
			t.State, t.Answered = view.OK, true
		}
		others.add(f.judge(t))
	}
	switch {
	case len(others.working) > 0:
		return Check{name, Safe, "It stays healthy on " + strings.Join(others.working, ", ") + "." + others.faults()}, found
	case others.unchecked > 0:
		return Check{name, Unknown, "No other instance is known to be healthy." + others.faults()}, found
	case len(others.reasons) > 0:
		return Check{name, Unsafe, "No other instance is healthy." + others.faults()}, found
	default:
		return Check{name, Unsafe, "Its only instance is on " + f.Node.Name + "."}, found
	}
}

// runs reports whether an instance is on the Node. Discovery ties instances only to Nodes of the control plane, so addresses count too.
func (n Node) runs(node, instance string) bool {
	if node != "" {
		return node == n.Name
	}
	host := status.Host(instance)
	return slices.Contains(n.Addresses, host) || status.SameHost(host, n.Name)
}

func (n Node) leads(e status.Election) bool { return n.runs(e.HolderNode, e.Holder) }
