package status

import (
	"fmt"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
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

// Problem is something to know, and what to do about it. Commands in Fix stand in backticks.
type Problem struct {
	Severity Severity `json:"severity"`
	Cause    string   `json:"cause"`
	Fix      string   `json:"fix"`
	// Manifest is YAML that the fix says to apply.
	Manifest string `json:"manifest,omitempty"`
	Subject
}

// Subject is what a problem is about: an election or etcd cluster, a target, or a source. It is zero for the whole cluster.
type Subject struct {
	Component string `json:"component,omitempty"`
	Job       string `json:"job,omitempty"`
	Instance  string `json:"instance,omitempty"`
	Node      string `json:"node,omitempty"`
	Source    string `json:"source,omitempty"`
}

type problems []Problem

func (p *problems) add(severity Severity, about Subject, cause, fix string) {
	*p = append(*p, Problem{Severity: severity, Cause: cause, Fix: fix, Subject: about})
}

// problemsOf returns the worst first.
func problemsOf(v view.View) []Problem {
	p := problems{}
	p.ofEtcd(v)
	p.ofRights(v)
	p.ofSources(v)
	p.ofElections(v)
	p.ofUnelected(v)
	p.ofLocks(v)
	p.ofTargets(v)
	p.ofGuard(v.Guard)
	for _, group := range v.Autoscaler.Groups {
		if stuck := group.Nodes["long_unregistered"]; stuck > 0 {
			p.add(Warning, Subject{Component: component.ClusterAutoscaler},
				fmt.Sprintf("Node group %s wants %d Nodes and has %d; %d machines started long ago and never registered.", group.Name, group.Target, group.Registered, stuck),
				"Read the kubelet's log on one of those machines: look for a bad flag, or no way to the API server.")
		}
	}
	if v.ConfigErr != nil {
		p.add(Warning, Subject{}, "The previous config is still in force: "+v.ConfigErr.Error()+".", "Correct the file. It is read again when it changes.")
	}
	order := []Severity{Critical, Warning, Info}
	slices.SortStableFunc(p, func(a, b Problem) int { return slices.Index(order, a.Severity) - slices.Index(order, b.Severity) })
	return p
}

// Advice is the problems that share a fix.
type Advice struct {
	Severity      Severity
	Causes        []string
	Subjects      []Subject
	Fix, Manifest string
}

// AdviceOf groups problems by their fix, and keeps their order.
func AdviceOf(list []Problem) (all []Advice) {
	places := map[Problem]int{}
	for _, p := range list {
		shared := Problem{Severity: p.Severity, Fix: p.Fix, Manifest: p.Manifest}
		i, seen := places[shared]
		if !seen {
			i, all = len(all), append(all, Advice{Severity: p.Severity, Fix: p.Fix, Manifest: p.Manifest})
			places[shared] = i
		}
		all[i].Causes, all[i].Subjects = append(all[i].Causes, p.Cause), append(all[i].Subjects, p.Subject)
	}
	return all
}
