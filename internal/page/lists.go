package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

const (
	rowsPerPage = 25
	// foldAbove is how many locks in good order are shown without being asked for.
	foldAbove = 8
)

// locks is the table of locks, split into those to look at and the rest.
type locks struct {
	Main, Rest paged[lockRow]
	Summary    string // of the rest
	Unfolded   bool
}

type lockRow struct {
	*status.Election
	Word string
	Tone tone
	page *lockLinks
}

// lockLinks makes links only for the rows that are drawn.
type lockLinks struct {
	report status.Report
	query  query
	fixes  fixes
}

func newLocks(r status.Report, q query, f fixes) (l locks) {
	var leaderless, doubtful, known, held, unused []lockRow
	links := &lockLinks{r, q, f}
	for i := range r.Elections {
		e := &r.Elections[i]
		row := lockRow{Election: e, page: links}
		row.Word, row.Tone = stateOf(*e)
		switch {
		case isEtcd(r, e.Component) || !q.matches(e.Component, e.Holder, e.HolderNode, e.LockNamespace, e.LockName, e.State, row.Word):
		case e.LacksLeader():
			leaderless = append(leaderless, row)
		case f.pressing(e.Component):
			doubtful = append(doubtful, row)
		case e.Expected || component.IsWellKnown(e.Component):
			known = append(known, row)
		case e.State == string(election.Vacant):
			unused = append(unused, row)
		default:
			held = append(held, row)
		}
	}
	rest := slices.Concat(held, unused)
	l.Main, l.Rest = turn(q, "locks", rowsPerPage, slices.Concat(leaderless, doubtful, known)), turn(q, "more", rowsPerPage, rest)
	l.Unfolded = len(rest) <= foldAbove || len(q.words) > 0 || q.Has("more")
	var parts []string
	for _, word := range []string{"has a leader", "unknown", "no leader", "idle", "no election"} {
		if n := countOf(rest, func(row lockRow) bool { return row.Word == word }); n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", strings.NewReplacer("has", "with", "no ", "with no ").Replace(word)))
		}
	}
	l.Summary = strings.Join(parts, ", ")
	return l
}

func isEtcd(r status.Report, name string) bool {
	return slices.ContainsFunc(r.Etcd, func(c etcd.Cluster) bool { return c.Component == name })
}

// stateOf spells an election's state.
func stateOf(e status.Election) (string, tone) {
	switch state := election.State(e.State); {
	case state == election.Live:
		return "has a leader", good
	case state == election.Unelected:
		return "no election", quiet
	case e.LacksLeader():
		return "no leader", bad
	case e.Idle():
		return "idle", quiet
	case state == election.Vacant:
		return "no leader", warn
	default:
		return "unknown", warn
	}
}

func (l lockRow) Fix() string { return l.page.fixes.ofComponent(l.Component) }

func (l lockRow) History() string { return l.page.query.With("component", l.Component) + "#timeline" }

// Term says how long the holder has led, or when it last did.
func (l lockRow) Term() string {
	switch {
	case l.Tone == good && !l.Acquired.IsZero():
		return "for " + l.page.report.Since(l.Acquired)
	case l.Tone != good && !l.Renewed.IsZero():
		return "last renewed " + l.page.report.Since(l.Renewed) + " ago"
	default:
		return ""
	}
}

// Standbys counts the ready ones, unless no candidate is known.
func (l lockRow) Standbys() string {
	if len(l.Candidates) == 0 {
		return ""
	}
	standbys := countOf(l.Candidates, func(c view.Candidate) bool { return !c.Leader })
	if standbys == 0 {
		return "none"
	}
	return fmt.Sprintf("%d of %d ready", countOf(l.Candidates, func(c view.Candidate) bool { return !c.Leader && c.Ready != nil && *c.Ready }), standbys)
}

func (l lockRow) Since(h status.Handover) string { return l.page.report.Since(h.Time) }

type targetRow struct {
	*status.Target
	Tone tone
	Fix  string
}

// newTargets puts the failing first, then those that cannot be scraped.
func newTargets(r status.Report, q query, f fixes) paged[targetRow] {
	var failing, blocked, rest []targetRow
	for i := range r.Targets {
		t := &r.Targets[i]
		switch row := (targetRow{Target: t, Tone: cmp.Or(map[view.State]tone{view.OK: good, view.Failing: bad}[t.State], quiet)}); {
		case !q.matches(t.Component, t.Job, t.Instance, t.Node, t.Pod, t.Route, t.Problem, string(t.State)):
		case t.State == view.Failing:
			failing = append(failing, row)
		case t.Problem != "":
			blocked = append(blocked, row)
		default:
			rest = append(rest, row)
		}
	}
	shown := turn(q, "targets", rowsPerPage, slices.Concat(failing, blocked, rest))
	for i, row := range shown.Rows {
		shown.Rows[i].Fix = f.ofTarget(*row.Target)
	}
	return shown
}
