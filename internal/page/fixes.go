package page

import (
	"slices"
	"strconv"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

const (
	fixesPerPage = 10
	causesShown  = 4
)

var severityTones = map[status.Severity]tone{status.Critical: bad, status.Warning: warn, status.Info: quiet}

// fixes is the list of problems, and the way to it from the rows that they are about.
type fixes struct {
	paged[fix]
	all   []fix
	query query
	worst map[status.Subject]int // an index into all
}

// fix is the problems that one action solves.
type fix struct{ status.Advice }

func newFixes(advice []status.Advice, q query) fixes {
	f := fixes{query: q, worst: map[status.Subject]int{}, all: make([]fix, len(advice))}
	for i, a := range slices.Backward(advice) {
		f.all[i] = fix{a}
		for _, about := range a.Subjects {
			about.Node = ""
			if about.Instance != "" {
				about.Component = ""
			}
			f.worst[about] = i
		}
	}
	f.paged = turn(q, "problems", fixesPerPage, f.all)
	return f
}

func (f fixes) ofComponent(name string) string { return f.of(status.Subject{Component: name}) }

func (f fixes) ofTarget(t status.Target) string {
	return f.of(status.Subject{Job: t.Job, Instance: t.Instance})
}

// OfSource returns the link to a source's fix, or "".
func (f fixes) OfSource(name string) string { return f.of(status.Subject{Source: name}) }

func (f fixes) of(subject status.Subject) string {
	if i, found := f.worst[subject]; found {
		return f.link(i)
	}
	return ""
}

// pressing reports whether a component has a problem that is more than a note.
func (f fixes) pressing(name string) bool {
	i, found := f.worst[status.Subject{Component: name}]
	return found && f.all[i].Severity != status.Info
}

// link turns the page of problems if it has to.
func (f fixes) link(i int) string {
	anchor := "#" + f.all[i].ID()
	if f.First <= i+1 && i < f.Last {
		return anchor
	}
	return f.query.With("problems", strconv.Itoa(i/fixesPerPage+1)) + anchor
}

func (f fix) ID() string { return shortID(string(f.Severity), f.Fix, f.Manifest) }

func (f fix) Tone() tone { return severityTones[f.Severity] }

func (f fix) Shown() []string { return f.Causes[:min(len(f.Causes), causesShown)] }

func (f fix) More() int { return len(f.Causes) - len(f.Shown()) }

// span is a run of a fix's text.
type span struct {
	Text    string
	Command bool
}

// Spans sets apart the commands, which stand in backticks. None can hold a line break, which a shell would obey.
func (f fix) Spans() (spans []span) {
	for i, part := range strings.Split(text.Printable(f.Fix), "`") {
		spans = append(spans, span{part, i%2 == 1})
	}
	return spans
}
