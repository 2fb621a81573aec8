package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// Severity is how much a problem matters.
type Severity string

// The severities.
const (
	Critical Severity = "critical"
	Warning  Severity = "warning"
	Info     Severity = "info"
)

// Problem is something to know, and what to do about it.
type Problem struct {
	Severity Severity `json:"severity"`
	Cause    string   `json:"cause"`
	Fix      string   `json:"fix"`
}

type problems struct {
	list []Problem
	seen map[Problem]bool
}

func (p *problems) add(severity Severity, cause, fix string) {
	if problem := (Problem{severity, cause, fix}); !p.seen[problem] {
		p.list, p.seen[problem] = append(p.list, problem), true
	}
}

// problemsOf returns the worst first.
func problemsOf(v view.View) []Problem {
	p := &problems{list: []Problem{}, seen: map[Problem]bool{}}
	p.ofSources(v)
	p.ofElections(v)
	p.ofLocks(v.Locks)
	p.ofTargets(v)
	for _, group := range v.Autoscaler.Groups {
		if stuck := group.Nodes["long_unregistered"]; stuck > 0 {
			p.add(Warning, fmt.Sprintf("Node group %s wants %d Nodes and has %d; %d machines started long ago and never registered.", group.Name, group.Target, group.Registered, stuck),
				"Read the kubelet's log on one of those machines: look for a bad flag, or no way to the API server.")
		}
	}
	if v.ConfigErr != nil {
		p.add(Warning, "The previous config is still in force: "+v.ConfigErr.Error()+".", "Correct the file. It is read again when it changes.")
	}
	order := []Severity{Critical, Warning, Info}
	slices.SortStableFunc(p.list, func(a, b Problem) int { return slices.Index(order, a.Severity) - slices.Index(order, b.Severity) })
	return p.list
}

func (p *problems) ofSources(v view.View) {
	// When the API is down, every watch fails for the one reason.
	outage := slices.ContainsFunc(v.Sources, func(s view.Source) bool {
		_, refused := kube.MissingRule(cmp.Or(s.Errs...))
		return s.Name == "leases" && !s.Up && !refused
	})
	for _, s := range v.Sources {
		severity := Warning
		if slices.Contains([]string{"leases", "pods", "nodes"}, s.Name) {
			severity = Critical
		}
		explained := false
		slices.SortFunc(s.Errs, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
		for _, err := range s.Errs {
			if rule, refused := kube.MissingRule(err); refused {
				p.add(severity, "The API server refuses source "+s.Name+": "+err.Error()+".", "Add this rule to "+rule.String())
				explained = true
			}
		}
		why := "it has not answered"
		if len(s.Errs) > 0 {
			why = s.Errs[0].Error()
		}
		switch {
		case s.Up || explained || s.Name == "relays": // each relay is a target with a problem of its own
		case s.Name == "leases":
			p.add(Critical, "The API server cannot be read, so leaders are unknown and targets are as last seen: "+why+".",
				"Check the API servers and etcd, then this program's credentials and its way to the API.")
		case !outage || ownFixes[s.Name] != "" && s.Name != "autoscaler-status":
			p.add(severity, "Source "+s.Name+" cannot see: "+why+".", cmp.Or(ownFixes[s.Name], "What it saw last still stands. It keeps trying."))
		}
	}
}

var ownFixes = map[string]string{
	"sd-file":           "Make the folder of --sd.file writable, and free some space in it.",
	"config-targets":    "Check the files and DNS names under targets: in the config file.",
	"autoscaler-status": "Check autoscaler.status_configmap in the config file. If that is right, this autoscaler's format is not supported.",
}

func (p *problems) ofElections(v view.View) {
	for _, e := range v.Elections {
		switch lock := e.Lock; {
		case lock != nil && lock.Kind == election.KindLeaderForLife && e.Why != "" && e.State != election.Unknown:
			cause, fix, _ := strings.Cut(e.Why, ". ")
			p.add(Warning, "The lock of "+e.Component+" is stuck. "+cause+".", fix)
		case e.State != election.Vacant:
		case election.IsCore(e.Component):
			p.add(Critical, e.Component+" has no leader. "+e.Why, "Check that an instance runs, and read its log for errors in reaching the API server.")
		case lock != nil && !lock.Renewed.IsZero() && v.Now.Sub(lock.Renewed) > election.AbandonedAfter:
			p.add(Info, e.Component+" was last renewed over a day ago.", "If its controller was uninstalled, delete the lock, or add it to elections.exclude.")
		default:
			p.add(Warning, e.Component+" has no leader. "+e.Why, "Check that the controller's pods run, and read their logs.")
		}
	}
	unelected, hosts := v.Unelected(), map[string][]string{}
	for _, t := range unelected {
		hosts[t.Component] = append(hosts[t.Component], t.Node)
	}
	for _, t := range unelected {
		on := t.Component + " runs with no election on " + strings.Join(hosts[t.Component], ", ")
		if len(hosts[t.Component]) > 1 {
			p.add(Critical, on+", so they all act at once.", "Start each with --leader-elect=true.")
		} else {
			p.add(Info, on+", so it has no leader to report.", "That is right for a single instance. Before adding another, set --leader-elect=true.")
		}
	}
	if len(hosts) == 0 && v.Discovery.Synced && !slices.ContainsFunc(v.Elections, func(e view.Election) bool { return election.IsCore(e.Component) }) {
		p.add(Warning, "No lock of the scheduler or the controller-manager was found: they hold no election, or use a lock of another name.",
			"If a lock has another name, map it under elections.names in the config file, as in {kube-system/my-lock: kube-scheduler}.")
	}
}

func (p *problems) ofLocks(s election.Summary) {
	for _, lock := range s.Unreadable {
		p.add(Warning, fmt.Sprintf("%s %s is ignored: %s.", lock.Kind, lock.Key, lock.Unreadable), "Delete it if it is a leftover, or add it to elections.exclude.")
	}
	if s.OverLimit > 0 {
		p.add(Warning, fmt.Sprintf("%d locks are ignored, being past the limit. The log names some.", s.OverLimit),
			"Add patterns to elections.exclude, or raise elections.max_locks or elections.max_locks_per_namespace.")
	}
	if len(s.Scanned) == 0 {
		p.add(Info, "ConfigMap and Endpoints locks are not scanned, apart from the control plane's own: ConfigMaps can hold private data.",
			"To see those of older operators or Istio, add their namespaces to elections.legacy_namespaces in the config file.")
	}
}

func (p *problems) ofTargets(v view.View) {
	for _, t := range v.Discovery.Targets {
		switch {
		case t.Cause == "":
		case isDown(t.Problem) && t.Default():
			p.add(Critical, t.Cause, t.Fix)
		case isDown(t.Problem) || (t.Problem != "" && t.Default()):
			p.add(Warning, t.Cause, t.Fix)
		default:
			p.add(Info, t.Cause, t.Fix)
		}
	}
	for _, note := range v.Discovery.Notes {
		p.add(Info, note.Cause, note.Fix)
	}
	if v.Discovery.Saved {
		p.add(Warning, "The targets are those that an earlier run saved.", "They are replaced once the API server has been read.")
	}
}

// advice is the problems that share a fix.
type advice struct {
	Severity Severity
	Causes   []string
	Fix      string
}

func adviceOf(list []Problem) (all []advice) {
	for _, p := range list {
		i := slices.IndexFunc(all, func(a advice) bool { return a.Severity == p.Severity && a.Fix == p.Fix })
		if i < 0 {
			i, all = len(all), append(all, advice{Severity: p.Severity, Fix: p.Fix})
		}
		all[i].Causes = append(all[i].Causes, p.Cause)
	}
	return all
}
