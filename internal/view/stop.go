package view

import (
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

// Verdict is whether a Node may stop, in a word.
type Verdict string

// The verdicts.
const (
	Safe        Verdict = "safe"
	Unsafe      Verdict = "unsafe"
	StopUnknown Verdict = "unknown"
)

// Stop is whether the control plane survives the loss of one Node, and why. Its JSON keys are a promise.
type Stop struct {
	Verdict Verdict     `json:"verdict"`
	Checks  []StopCheck `json:"checks"`
	// Proven is set for a yes. Enough peers have shown since then that they work.
	Proven time.Time `json:"proven,omitzero"`
}

// StopCheck is the verdict on one component, or on the facts as a whole.
type StopCheck struct {
	Component string  `json:"component,omitempty"`
	Verdict   Verdict `json:"verdict"`
	Reason    string  `json:"reason"`

	proven time.Time
}

// named is the reason, after the component that it speaks of.
func (c StopCheck) named() string {
	if c.Component == "" {
		return c.Reason
	}
	return c.Component + ": " + c.Reason
}

// judgeStop says yes only if every check does. A known danger outweighs a doubt. The zero Node stands for any that is no part of the control plane.
func (v View) judgeStop(n Node) Stop {
	stop := Stop{Verdict: Safe, Checks: v.checkComponents(n), Proven: v.Now}
	if n.onlyEndpoint {
		stop.Checks = append(stop.Checks, StopCheck{Verdict: Unsafe, Reason: "The cluster's only endpoint, controlPlaneEndpoint in kubeadm-config, " +
			"is the address of " + n.Name + " itself, so no kubelet would reach the other API servers. Put a load balancer or a virtual address there."})
	}
	if doubt := v.doubt(); doubt != "" {
		stop.Checks = append(stop.Checks, StopCheck{Verdict: StopUnknown, Reason: doubt})
	}
	for _, check := range stop.Checks {
		stop.Proven = order.Earlier(stop.Proven, check.proven)
		if check.Verdict != Safe && stop.Verdict != Unsafe {
			stop.Verdict = check.Verdict
		}
	}
	stop.Proven = stop.Proven.UTC()
	return stop
}

// doubt says why the view cannot carry a yes, whatever it shows.
func (v View) doubt() string {
	switch blind := v.Sources.Blind(); {
	case blind != "":
		return "The cluster's " + blind + " cannot be read, so what is known may be out of date. The status command says why."
	case !v.Discovery.Synced:
		return "The cluster has not been read completely yet."
	case !v.Probing:
		return "The exporter runs with --no-probe, so it cannot see a process that has just died. Leave out --exporter.url and add --probe to check from here."
	default:
		return ""
	}
}

func (v View) checkComponents(n Node) (checks []StopCheck) {
	if v.Discovery.Managed && n.Name == "" {
		checks = []StopCheck{{Verdict: Safe, Reason: "The provider runs the control plane, and none of it is on this Node.", proven: v.Now}}
		for _, name := range component.Core {
			if check, leaderless := v.checkLock(name); leaderless {
				checks = append(checks, check)
			}
		}
		return checks
	}
	for _, c := range v.Etcd {
		checks = append(checks, v.checkEtcd(n, c))
	}
	if len(v.Etcd) == 0 && v.Discovery.Distribution != "k3s" { // k3s marks its etcd members, so it has none
		checks = append(checks, v.checkUnlisted(n, component.Etcd))
	}
	for _, name := range slices.Concat([]string{component.APIServer}, component.Core) {
		check := v.checkInstances(n, name)
		if lock, leaderless := v.checkLock(name); leaderless && check.Verdict != Unsafe {
			check = lock
		}
		checks = append(checks, check)
	}
	return checks
}

// checkUnlisted judges a component of which no instance is known.
func (v View) checkUnlisted(n Node, name string) StopCheck {
	if n.Name != "" {
		return StopCheck{Component: name, Verdict: StopUnknown,
			Reason: "No instance was found, and " + n.Name + " belongs to the control plane. List them under targets: in the config file."}
	}
	return StopCheck{name, Safe, "No instance shows in this cluster, and this Node is no part of the control plane.", v.Now}
}

// checkLock finds a lock that has no known leader. Its candidates cannot be working, however ready they look.
func (v View) checkLock(name string) (check StopCheck, leaderless bool) {
	switch e := v.election(name); e.State {
	case election.Vacant:
		return StopCheck{Component: name, Verdict: Unsafe, Reason: "It has no leader now. " + e.Why}, true
	case election.Unknown:
		return StopCheck{Component: name, Verdict: StopUnknown, Reason: "It is not known to have a leader. " + e.Why}, true
	default:
		return StopCheck{}, false
	}
}

func (v View) election(name string) Election {
	if i := slices.IndexFunc(v.Elections, func(e Election) bool { return e.Component == name }); i >= 0 {
		return v.Elections[i]
	}
	return Election{}
}

// checkInstances looks for one instance that will go on working on another machine.
func (v View) checkInstances(n Node, name string) StopCheck {
	var others peers
	found := false
	for _, instance := range v.Instances {
		if instance.Component != name {
			continue
		}
		found = true
		if !n.Runs(instance.Node, instance.Instance) {
			others = append(others, v.peerOf(instance))
		}
	}
	check := StopCheck{Component: name}
	switch staying := others.that(OK); {
	case !found:
		return v.checkUnlisted(n, name)
	case len(staying) > 0:
		check.Verdict, check.Reason, check.proven = Safe, "It stays healthy on "+staying.names()+"."+others.faults(), staying.proven(1)
	case len(others.that(Unchecked)) > 0:
		check.Verdict, check.Reason = StopUnknown, "No other instance is known to be healthy."+others.faults()
	case len(others) > 0:
		check.Verdict, check.Reason = Unsafe, "No other instance can be relied on."+others.faults()
	default:
		check.Verdict, check.Reason = Unsafe, "Its only instance is on "+n.Name+"."
	}
	return check
}
