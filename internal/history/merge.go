package history

import (
	"io"
	"maps"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

// clockSlack is how far another exporter's clock may be ahead. A later date is a mistake.
const clockSlack = time.Minute

// merge adds what is saved in one place. first says that this process has not read that place before, so that its terms are an earlier run's.
// Each handover that it improves on is passed to improved, with the mutex held.
func (s *Store) merge(saved io.Reader, first bool, improved func(entry)) error {
	now := time.Now()
	terms, dropped := map[string]Term{}, map[string]time.Time{}
	damaged, err := decode(saved, func(e entry) {
		s.mu.Lock()
		defer s.mu.Unlock()
		switch {
		case e.Term != nil:
			terms[e.Term.Component] = *e.Term
		case e.Dropped != nil:
			dropped[e.Dropped.Component] = e.Dropped.Until
		case e.Spans != nil:
			e.Spans.addTo(&s.coverage, now)
		case s.handovers.putSaved(e.Handover.asSaved(now)):
			s.changed[e.Handover.Component] = true
			improved(e)
			s.trimIfOver(2 * maxHandovers)
		}
	})

	defer s.news.Notify()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trimIfOver(maxHandovers)
	if damaged > 0 {
		s.damaged += damaged
		s.logger.Warn("Skipping damaged lines of the saved history", "count", damaged)
	}
	for name, term := range terms {
		s.restore(name, term, first)
	}
	for name, until := range dropped {
		// Another place may have had room for what this one dropped.
		list := s.handovers.lists[name]
		if i := firstAt(list, until); first && !until.After(now) && (i == len(list) || !list[i].Time.Equal(until)) {
			s.handovers.dropped[name] = order.Later(s.handovers.dropped[name], until)
		}
	}
	return err
}

func (s *Store) restore(name string, saved Term, first bool) {
	present, known := s.terms[name]
	earlier, waiting := s.restored[name]
	if first && (!waiting || saved.Acquired.After(earlier.Acquired)) {
		s.restored[name] = saved
	}
	switch {
	case first && (!known || (waiting && present.equal(earlier))):
		s.terms[name] = s.restored[name].remembering(present).remembering(saved)
	case known:
		s.terms[name] = present.remembering(saved)
	}
	if first || !s.terms[name].equal(present) {
		s.changed[name] = true
	}
}

// asSaved gives a handover no series of its own if its date is in the future.
func (h Handover) asSaved(now time.Time) Handover {
	h.Time, h.LastSeen = h.Time.UTC(), h.LastSeen.UTC()
	if h.Time.Sub(now) < clockSlack {
		h.Recorded = h.Time
	}
	return h
}

// addTo leaves out what is dated in the future, which would hide the outages to come.
func (s savedSpans) addTo(c *coverage, now time.Time) {
	for _, span := range s.Times {
		c.add(s.series, kube.Span{From: span[0], To: order.Earlier(span[1], now)})
	}
}

// entries returns the last spans of each series, up to a number.
func (c coverage) entries(last int) (entries []entry) {
	for of, spans := range c.spans {
		saved := savedSpans{series: of}
		for _, span := range spans[max(0, len(spans)-last):] {
			saved.Times = append(saved.Times, [2]time.Time{span.From, span.To})
		}
		entries = append(entries, entry{Spans: &saved})
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return slices.Compare([]string{a.Spans.Kind, a.Spans.Component}, []string{b.Spans.Kind, b.Spans.Component})
	})
	return entries
}

// termEntries returns the last terms, and up to when handovers were dropped. The core components' come first, and then the known elections'.
func (s *Store) termEntries(dropped map[string]time.Time) (entries []entry) {
	names := slices.Sorted(maps.Keys(s.terms))
	slices.SortStableFunc(names, func(a, b string) int { return order.TrueFirst(s.terms[a].Election, s.terms[b].Election) })
	slices.SortStableFunc(names, func(a, b string) int { return order.TrueFirst(isCore(a), isCore(b)) })
	for _, name := range names {
		// Until it is compared, a restored term is the only sign of a handover that nobody saw.
		term, waiting := s.restored[name]
		if !waiting {
			term = s.terms[name]
		}
		entries = append(entries, entry{Term: &term})
		if until, wasDropped := dropped[name]; wasDropped {
			entries = append(entries, entry{Dropped: &savedDrop{name, until}})
		}
	}
	return entries
}

func entriesOf(handovers []Handover) []entry {
	entries := make([]entry, len(handovers))
	for i := range handovers {
		entries[i].Handover = &handovers[i]
	}
	return entries
}
