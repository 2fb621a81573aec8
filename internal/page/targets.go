package page

import (
	"cmp"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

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
