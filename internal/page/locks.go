package page

import (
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

// The states of a lock, as the page spells them.
const (
	hasLeader  = "has a leader"
	noLeader   = "no leader"
	notKnown   = "unknown"
	idle       = "idle"
	noElection = "no election"
)

var lockStates = []string{hasLeader, noLeader, notKnown, idle, noElection}

// locks is the table of locks, split into those to look at and the rest.
type locks struct {
	Main, Rest paged[lockRow]
	States     []choice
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
	var core, leaderless, vacant, doubtful, expected, held, unused []lockRow
	links, inState := &lockLinks{r, q, f}, map[string]int{}
	for i := range r.Elections {
		e := &r.Elections[i]
		row := lockRow{Election: e, page: links}
		row.Word, row.Tone = stateOf(*e)
		if isEtcd(r, e.Component) || !row.matches(q) {
			continue
		}
		inState[row.Word]++
		switch {
		case q.Has("state") && q.Get("state") != row.Word:
		case component.IsWellKnown(e.Component):
			core = append(core, row)
		case e.LacksLeader():
			leaderless = append(leaderless, row)
		case row.Word == noLeader:
			vacant = append(vacant, row)
		case f.pressing(e.Component):
			doubtful = append(doubtful, row)
		case e.Expected:
			expected = append(expected, row)
		case e.State == string(election.Vacant):
			unused = append(unused, row)
		default:
			held = append(held, row)
		}
	}
	rest := slices.Concat(held, unused)
	l.Main, l.Rest = turn(q, "locks", rowsPerPage, slices.Concat(leaderless, vacant, doubtful, expected)), turn(q, "more", rowsPerPage, rest)
	l.Main.Rows = slices.Concat(core, l.Main.Rows) // on every page, so that no crowd of dead locks hides them
	l.Unfolded = len(rest) <= foldAbove || len(q.words) > 0 || q.Has("state") || q.Has("more")
	l.States, l.Summary = stateChoices(q, inState), summaryOf(rest)
	return l
}

// matches takes a filter that spells a state as a whole. Word by word, "no leader" would also find Kyverno, which has one.
func (l lockRow) matches(q query) bool {
	phrase := strings.Trim(strings.Join(q.words, " "), `"'`)
	if phrase == "leaderless" {
		phrase = noLeader
	}
	if slices.Contains(lockStates, phrase) {
		return l.Word == phrase
	}
	return q.matches(l.Component, l.Holder, l.HolderNode, l.LockNamespace, l.LockName, l.State, l.Word)
}

func stateChoices(q query, inState map[string]int) []choice {
	choices := []choice{{"All", q.With("state", "") + "#locks", !q.Has("state")}}
	for _, state := range lockStates {
		if chosen := q.Get("state") == state; chosen || inState[state] > 0 {
			choices = append(choices, choice{fmt.Sprintf("%s (%d)", state, inState[state]), q.With("state", state) + "#locks", chosen})
		}
	}
	return choices
}

func summaryOf(rows []lockRow) string {
	var parts []string
	for _, state := range lockStates {
		if n := countOf(rows, func(row lockRow) bool { return row.Word == state }); n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", strings.NewReplacer("has", "with", "no ", "with no ").Replace(state)))
		}
	}
	return strings.Join(parts, ", ")
}

func isEtcd(r status.Report, name string) bool {
	return slices.ContainsFunc(r.Etcd, func(c etcd.Cluster) bool { return c.Component == name })
}

// stateOf spells an election's state.
func stateOf(e status.Election) (string, tone) {
	switch state := election.State(e.State); {
	case state == election.Live:
		return hasLeader, good
	case state == election.Unelected:
		return noElection, quiet
	case e.LacksLeader():
		return noLeader, bad
	case e.Idle():
		return idle, quiet
	case state == election.Vacant:
		return noLeader, warn
	default:
		return notKnown, warn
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
	standbys, inState := 0, map[view.State]int{}
	for _, c := range l.Candidates {
		if !c.Leader {
			standbys++
			inState[l.stateOf(c)]++
		}
	}
	ready := fmt.Sprintf("%d of %d ready", inState[view.OK], standbys)
	switch unchecked := inState[view.Unchecked]; {
	case standbys == 0:
		return "none"
	case unchecked == standbys:
		return fmt.Sprint(unchecked, " not checked")
	case unchecked > 0:
		return fmt.Sprint(ready, ", ", unchecked, " not checked")
	default:
		return ready
	}
}

// stateOf prefers the verdict on a candidate's instance, as the grid does. A pod on a dead Node says Ready for a minute.
func (l lockRow) stateOf(c view.Candidate) view.State {
	r := l.page.report
	if i := slices.IndexFunc(r.Targets, func(t status.Target) bool { return t.Component == l.Component && t.Pod == c.Pod }); i >= 0 {
		return r.Targets[i].State
	}
	switch {
	case c.Ready == nil || r.Blind != "":
		return view.Unchecked
	case *c.Ready:
		return view.OK
	default:
		return view.Failing
	}
}

func (l lockRow) Since(h status.Handover) string { return l.page.report.Since(h.Time) }
