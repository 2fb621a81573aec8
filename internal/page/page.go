package page

import (
	"net/url"

	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
)

// tone is how good a thing is. It is also a class in the style sheet.
type tone string

const (
	good  tone = "good"
	warn  tone = "warn"
	bad   tone = "bad"
	quiet tone = "quiet"
)

// page is what the templates draw for one request.
type page struct {
	status.Report
	Query query
	// Update is set for the script's requests, which need no style or script.
	Update bool

	Verdict  verdict
	Counts   []count
	Grid     grid
	Timeline timeline
	Fixes    fixes
	Locks    locks
	Scraped  paged[targetRow]
	// Doubted has the sources that count as up only because their next check is not yet due.
	Doubted map[string]bool
}

func newPage(s *snapshot, values url.Values) *page {
	p := &page{Report: s.Report, Query: newQuery(values), Update: values.Has("update")}
	p.Doubted = s.doubted
	p.Fixes = newFixes(s.advice, p.Query)
	p.Verdict, p.Counts = newVerdict(p.Report, p.Fixes), newCounts(p.Report, p.Query)
	p.Grid = newGrid(p.Report, p.Fixes)
	p.Timeline = newTimeline(s, p.Query, p.Grid.Nodes)
	p.Locks, p.Scraped = newLocks(p.Report, p.Query, p.Fixes), newTargets(p.Report, p.Query, p.Fixes)
	return p
}

// SourcesDown counts the sources that cannot be read.
func (p *page) SourcesDown() int {
	return countOf(p.Sources, func(s status.Source) bool { return !s.Up })
}

func countOf[T any](list []T, matches func(T) bool) (n int) {
	for _, item := range list {
		if matches(item) {
			n++
		}
	}
	return n
}
