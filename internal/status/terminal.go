package status

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// fewOperators is how many operators' locks are listed although nothing is wrong with them.
const fewOperators = 5

// Detail is how much a terminal gets.
type Detail int

// The levels of detail.
const (
	Brief   Detail = iota // the verdict, the problems and the control plane
	Full                  // also every lock and target, and the notes
	Verbose               // also the candidates, the handovers and the sources
)

// WriteText writes the report for a terminal, the verdict and the problems first.
func (r Report) WriteText(w io.Writer, detail Detail) error {
	t := NewTerminal(w)
	t.Row("Control plane: " + string(r.Health) + " (distribution: " + cmp.Or(r.Distribution, "unknown") + ")")
	for _, line := range r.Summary {
		t.Row(line)
	}
	if r.ReadFrom != nil {
		t.Row(r.ReadFrom.String())
	}
	hidden := slices.Concat(r.writeProblems(t, detail), r.writeElections(t, detail))
	r.writeHandovers(t, detail)
	hidden = append(hidden, r.writeTargets(t, detail)...)
	if detail > Brief && len(r.Nodes) > 0 {
		t.Heading("NODE", "CAN STOP")
		for _, n := range r.Nodes {
			t.Row(n.Name, CanStop(n.Verdict))
		}
	}
	if sources := keep(r.Sources, func(s Source) bool { return !s.Up || detail == Verbose }); len(sources) > 0 {
		t.Heading("SOURCE", "STATE", "LAST READ")
		for _, s := range sources {
			t.Row(s.Name, s.State(), cmp.Or(r.ago(s.LastSuccess), "never"))
		}
	}
	if len(hidden) > 0 {
		t.Heading("Not shown: " + strings.Join(hidden, ", ") + ". Add --verbose to see everything.")
	}
	return t.Flush()
}

func (r Report) ago(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return r.Since(t) + " ago"
}

// omitted names what a section left out, if anything.
func omitted(n int, one, many string) []string {
	if n == 0 {
		return nil
	}
	return []string{Plural(n, one, many)}
}

func (r Report) writeProblems(t Terminal, detail Detail) (hidden []string) {
	// With no target to show, the notes are what says why.
	shown := keep(r.Problems, func(p Problem) bool {
		return p.Severity != Info || detail > Brief || (len(r.Targets) == 0 && r.Distribution != "" && p.Component == "")
	})
	for _, a := range AdviceOf(shown) {
		t.Heading(strings.ToUpper(string(a.Severity)))
		for _, cause := range a.Causes {
			t.Row("  " + cause)
		}
		t.Row("  Fix: " + a.Fix)
		if a.Manifest != "" {
			t.Row()
		}
		for line := range strings.Lines(a.Manifest) { // not indented, so that it can be pasted
			t.Row(strings.TrimSuffix(line, "\n"))
		}
	}
	return omitted(len(AdviceOf(r.Problems))-len(AdviceOf(shown)), "note", "notes")
}

func (r Report) writeElections(t Terminal, detail Detail) (hidden []string) {
	isOperator := func(e Election) bool { return strings.Contains(e.Component, "/") }
	shown := r.Elections
	if detail == Brief && len(keep(shown, isOperator)) > fewOperators {
		shown = keep(shown, func(e Election) bool {
			return !isOperator(e) || (e.State != string(election.Live) && !e.Idle() && !r.onlyNoted(e))
		})
	}
	if len(shown)+len(r.Unelected) > 0 {
		t.Heading("COMPONENT", "STATE", "HOLDER", "NODE", "LED FOR", "NOTE")
	}
	for _, e := range shown {
		state, ledFor, note := e.State, "", e.Reason
		switch {
		case e.State == string(election.Live):
			ledFor = r.Since(e.Acquired)
			if len(e.Handovers) > 0 {
				note = cmp.Or(note, r.describe(e.Handovers[0]))
			}
		case e.Idle():
			state, note = state+", not wanted", e.WantedReason
		case e.State == string(election.Vacant):
			note = cmp.Or(e.WantedReason, note)
		}
		t.Row(e.Component, state, e.Holder, e.HolderNode, ledFor, note)
	}
	for _, u := range r.Unelected {
		t.Row(u.Component, "no election", u.Holder, u.Holder, "", "")
	}
	if detail == Verbose && slices.ContainsFunc(shown, func(e Election) bool { return len(e.Candidates) > 0 }) {
		t.Heading("COMPONENT", "CANDIDATE", "NODE", "ROLE", "READY")
		for _, e := range shown {
			for _, c := range e.Candidates {
				role, ready := "standby", "unknown"
				if c.Leader {
					role = "leader"
				}
				if c.Ready != nil {
					ready = strconv.FormatBool(*c.Ready)
				}
				t.Row(e.Component, c.Namespace+"/"+c.Pod, c.Node, role, ready)
			}
		}
	}
	return omitted(len(r.Elections)-len(shown), "operator's lock that is live or idle", "operators' locks that are live or idle")
}

// onlyNoted reports whether a lock is taken for a leftover.
func (r Report) onlyNoted(e Election) bool {
	return slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Component == e.Component && p.Severity == Info })
}

func (r Report) describe(h Handover) string {
	return fmt.Sprintf("%s %s, %s, %s", h.Change(), r.ago(h.Time), h.Gap(), h.why())
}

func (r Report) writeHandovers(t Terminal, detail Detail) {
	if detail < Verbose || !slices.ContainsFunc(r.Elections, func(e Election) bool { return len(e.Handovers) > 0 }) {
		return
	}
	t.Heading("COMPONENT", "HANDOVER", "EVIDENCE")
	for _, e := range r.Elections {
		for _, h := range e.Handovers {
			t.Row(e.Component, r.describe(h), h.Evidence)
		}
	}
}

func (r Report) writeTargets(t Terminal, detail Detail) (hidden []string) {
	shown := keep(r.Targets, func(target Target) bool {
		return detail > Brief || target.State == view.Failing || slices.Contains(component.Default, target.Component)
	})
	row := func(write func(...string), cells ...string) {
		if detail < Verbose {
			cells = cells[:6]
		}
		write(cells...)
	}
	if len(shown) > 0 {
		row(t.Heading, "JOB", "INSTANCE", "NODE", "STATE", "ROUTE", "PROBLEM", "AUTH", "FOUND FROM")
	}
	for _, target := range shown {
		row(t.Row, target.Job, target.Instance, target.Node, r.stateOf(target), target.Route, target.Problem, target.Auth, target.Evidence)
	}
	return omitted(len(r.Targets)-len(shown), "other target", "other targets")
}

// stateOf adds an etcd member's role and lag to its state.
func (r Report) stateOf(t Target) string {
	state := string(t.State)
	if t.State == view.Unchecked {
		state = "not checked"
	}
	if t.StateCode == view.LooksReady && t.OfControlPlane() {
		state += ", not asked"
	}
	for _, c := range r.Etcd {
		for _, m := range c.Members {
			switch {
			case c.Job != t.Job || m.Instance != t.Instance || m.Role == etcd.Unchecked || m.Role == etcd.Unasked:
			case m.Lag != nil && m.Role != etcd.Leader:
				state += fmt.Sprintf(", %s, lag %d", m.Role, *m.Lag)
			default:
				state += ", " + string(m.Role)
			}
		}
	}
	return state
}
