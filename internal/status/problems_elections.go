package status

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

func (p *problems) ofElections(v view.View) {
	underAlarm := slices.ContainsFunc(v.Etcd, alarmHoldsLocks)
	for _, e := range v.Elections {
		about, vacant := Subject{Component: e.Component}, e.Component+" has no leader. "+e.Why
		switch lock := e.Lock; {
		case e.Etcd || e.Wanted.Answer == view.No:
		case e.Stuck.Cause != "" && e.State != election.Unknown:
			p.add(Warning, about, "The lock of "+e.Component+" is stuck. "+e.Stuck.Cause, e.Stuck.Fix)
		case e.State != election.Vacant || underAlarm:
		case component.IsCore(e.Component):
			p.add(Critical, about, vacant, "Check that an instance runs, and read its log for errors in reaching the API server."+leftoverAdvice(v, e))
		case e.Wanted.Presumed:
			p.add(Warning, about, vacant+" "+e.Wanted.Reason, fmt.Sprintf("%s If you have turned its leader election off, run `kubectl -n %s delete %s %s`.",
				checkPods(e.Holder), lock.Key.Namespace, strings.ToLower(string(lock.Kind)), lock.Key.Name))
		case e.Expected || e.Wanted.Answer == view.Yes:
			p.add(Warning, about, strings.TrimSpace(vacant+" "+e.Wanted.Reason), checkPods(e.Holder))
		case lock != nil && !lock.Renewed.IsZero() && v.Now.Sub(lock.Renewed) > election.AbandonedAfter:
			p.add(Info, about, e.Component+" was last renewed over a day ago.", "If its controller was uninstalled, delete the lock, or add it to elections.exclude.")
		default:
			p.add(Warning, about, vacant, checkPods(e.Holder))
		}
	}
}

func checkPods(holder view.Holder) string {
	if holder.Namespace == "" {
		return "Check that the controller's pods run, and read their logs."
	}
	return "Find the controller's pods with `kubectl -n " + holder.Namespace + " get pods`, check that they run, and read their logs."
}

// leftoverAdvice is for the distributions that can switch elections off without a trace in the API.
func leftoverAdvice(v view.View, e view.Election) string {
	elects := slices.ContainsFunc(v.Discovery.Targets, func(t targets.Target) bool { return t.Component == e.Component && t.Elects() })
	if d := v.Discovery.Distribution; (d != "k0s" && d != "k3s") || elects || e.Lock == nil {
		return ""
	}
	return fmt.Sprintf(" A single k0s controller, or k3s on SQLite, holds no election, and the API cannot show that. If that is the case here, the lock is a leftover: run `kubectl -n %s delete %s %s`.",
		e.Lock.Key.Namespace, strings.ToLower(string(e.Lock.Kind)), e.Lock.Key.Name)
}

func (p *problems) ofUnelected(v view.View) {
	hosts := map[string][]string{}
	for _, t := range v.Unelected() {
		hosts[t.Component] = append(hosts[t.Component], cmp.Or(t.Node, t.Instance))
	}
	for _, name := range slices.Sorted(maps.Keys(hosts)) {
		about, on := Subject{Component: name}, name+" runs with no election on "+strings.Join(hosts[name], ", ")
		if len(hosts[name]) > 1 {
			p.add(Critical, about, on+", so they all act at once.", "Start each with --leader-elect=true.")
		} else {
			p.add(Info, about, on+", so it has no leader to report.", "That is right for a single instance. Before adding another, set --leader-elect=true.")
		}
	}
	hasCoreLock := slices.ContainsFunc(v.Elections, func(e view.Election) bool { return component.IsCore(e.Component) })
	if len(hosts) == 0 && !hasCoreLock && v.Discovery.Synced && !v.Sources.APIFails() {
		p.add(Warning, Subject{}, "No lock of the scheduler or the controller-manager was found: they hold no election, or use a lock of another name.",
			"If a lock has another name, map it under elections.names in the config file, as in {kube-system/my-lock: kube-scheduler}.")
	}
}

func (p *problems) ofLocks(v view.View) {
	for _, lock := range v.Locks.Unreadable {
		fix := "Delete it if it is a leftover, or add it to elections.exclude."
		if slices.ContainsFunc(v.Elections, func(e view.Election) bool { return e.Expected && e.Component == lock.Key.String() }) {
			fix = "Check that elections.expect names the right object. If it does, the format of this lock is not supported."
		}
		p.add(Warning, Subject{Component: lock.Key.String()}, fmt.Sprintf("%s %s is ignored: %s.", lock.Kind, lock.Key, lock.Unreadable), fix)
	}
	if n := v.Locks.OverLimit; n > 0 {
		p.add(Warning, Subject{}, Plural(n, "lock is", "locks are")+" ignored, being past the limit. The log names some.",
			"Add patterns to elections.exclude, or raise elections.max_locks or elections.max_locks_per_namespace.")
	}
	if len(v.Locks.Scanned) == 0 {
		p.add(Info, Subject{}, "ConfigMap and Endpoints locks are not scanned, apart from the control plane's own: ConfigMaps can hold private data.",
			"To see those of older operators or Istio, add their namespaces to elections.legacy_namespaces in the config file.")
	}
}
