package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// judgement is whether one instance can be relied on.
type judgement struct {
	name   string
	state  view.State
	reason string
}

// judge is stricter than the report: readiness counts only on a Node whose heartbeat was seen.
func (f Facts) judge(t status.Target) judgement {
	name := cmp.Or(t.Node, t.Instance)
	switch beats, read := f.Heartbeats[t.Node]; {
	case read && !beats && t.State != view.Failing:
		return judgement{name, view.Failing, "its Node has stopped sending heartbeats"}
	case t.StateCode == view.NoAnswer && !f.anyAnswers(t.Component):
		return judgement{name, view.Unchecked, "no instance of it answers a probe, so a firewall may be in the way"}
	case t.State == view.OK && !t.Answered && !read:
		return judgement{name, view.Unchecked, "it cannot be asked, and its Node's heartbeat Lease in kube-node-lease cannot be read"}
	default:
		return judgement{name, t.State, t.StateReason}
	}
}

func (f Facts) anyAnswers(name string) bool {
	return slices.ContainsFunc(f.Report.Targets, func(t status.Target) bool { return t.Component == name && t.Answered })
}

// tally counts the instances that would be left.
type tally struct {
	working   []string
	unchecked int
	reasons   []string // of those that are failing or unchecked
}

func (t *tally) add(j judgement) {
	switch j.state {
	case view.OK:
		t.working = append(t.working, j.name)
	case view.Failing:
		t.reasons = append(t.reasons, " "+j.name+" is failing: "+j.reason+".")
	default:
		t.unchecked++
		t.reasons = append(t.reasons, " "+j.name+" is not checked: "+j.reason+".")
	}
}

func (t *tally) faults() string { return strings.Join(t.reasons, "") }
