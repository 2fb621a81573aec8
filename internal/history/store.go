package history

import (
	"cmp"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
	"github.com/control-plane-exporter/control-plane-exporter/internal/savedfile"
)

const (
	maxHandovers = 10000
	// countsLast is how long a lock's counts outlive it, so that they go on if it comes back.
	countsLast = 10 * time.Minute
	// maxDisorder is how far apart the times of two versions of one handover can be.
	maxDisorder = 80 * time.Second
)

// Inputs are what a Store is told.
type Inputs struct {
	Now time.Time
	// Handovers are new, or replace their provisional versions. A final one is counted, logged and saved, once.
	Handovers []Handover
	// Terms are the present ones.
	Terms []Term
	// Existing, unless nil, has every component that there is. The terms of the others are forgotten, and in time their counts.
	Existing map[string]bool
}

// Store is the history of one cluster. Only Run does I/O, so a disk that fails or hangs holds up nothing else.
type Store struct {
	path   string
	news   reader.Signal
	logger *slog.Logger
	saver  *savedfile.Saver
	file   file // only the saver touches it

	mu        sync.Mutex            // guards the rest
	handovers map[string][]Handover // by component, oldest first
	size      int
	full      bool // the limit has been reached, and logged
	counts    map[string]*counts
	terms     map[string]Term

	recent  map[string]Recent // of the last snapshot, which shares it
	changed map[string]bool   // the components whose Recent is out of date

	loaded         bool // the file has been tried once
	unsaved        []Handover
	unsavedTerms   map[string]bool
	tooManyUnsaved bool
}

type counts struct {
	byCause map[Cause]int64
	kept    time.Time
}

// NewStore returns an empty history. With a path, Run keeps it in that file, and signals news once that has been read.
func NewStore(path string, news reader.Signal, logger *slog.Logger) *Store {
	s := &Store{
		path: path, news: news, logger: logger, loaded: path == "",
		handovers: map[string][]Handover{}, counts: map[string]*counts{}, terms: map[string]Term{},
		recent: map[string]Recent{}, changed: map[string]bool{}, unsavedTerms: map[string]bool{},
	}
	s.saver = savedfile.NewSaver("--history.file", path, s.sync, logger)
	return s
}

// Set takes what has happened.
func (s *Store) Set(in Inputs) {
	var final []Handover
	s.mu.Lock()
	for _, h := range in.Handovers {
		if s.put(h) && h.Final {
			s.countAndSave(h)
			final = append(final, h)
		}
	}
	for _, t := range in.Terms {
		s.setTerm(t)
	}
	if in.Existing != nil {
		s.retain(in.Now, in.Existing)
	}
	s.mu.Unlock()
	for _, h := range final {
		h.log(s.logger)
	}
}

func (s *Store) countAndSave(h Handover) {
	if s.counts[h.Component] == nil {
		s.counts[h.Component] = &counts{byCause: map[Cause]int64{}}
	}
	s.counts[h.Component].byCause[h.Cause]++
	s.counts[h.Component].kept = h.Recorded
	s.unsaved = append(s.unsaved, h)
	if len(s.unsaved) > maxSpareLines {
		s.unsaved, s.tooManyUnsaved = nil, true
	}
	s.saver.Request()
}

func (s *Store) put(h Handover) (changed bool) {
	list := s.handovers[h.Component]
	s.changed[h.Component] = true
	at := len(list)
	for i, other := range slices.Backward(list) {
		if other.is(h) {
			if !other.Final {
				list[i] = h
			}
			return !other.Final
		}
		if other.Time.After(h.Time) {
			at = i
		} else if h.Time.Sub(other.Time) > maxDisorder {
			break
		}
	}
	s.handovers[h.Component] = slices.Insert(list, at, h)
	s.size++
	if s.size > maxHandovers {
		s.evict()
	}
	return true
}

// evict drops the oldest handover of the lock that has the most. Core components and etcd give way only to each other.
func (s *Store) evict() {
	rank := func(name string) int {
		if component.IsCore(name) || component.IsEtcd(name) {
			return len(s.handovers[name]) - maxHandovers - 1
		}
		return len(s.handovers[name])
	}
	victim := ""
	for name, list := range s.handovers {
		if victim == "" || cmp.Or(cmp.Compare(rank(name), rank(victim)), s.handovers[victim][0].Time.Compare(list[0].Time)) > 0 {
			victim = name
		}
	}
	if list := s.handovers[victim]; len(list) > 1 {
		s.handovers[victim] = list[1:]
	} else {
		delete(s.handovers, victim)
	}
	s.size--
	s.changed[victim] = true
	if !s.full {
		s.full = true
		s.logger.Warn("The history is full, so the busiest locks lose their oldest handovers; elections.exclude leaves a lock out", "limit", maxHandovers, "component", victim)
	}
}

// Since returns a component's handovers from a time on, newest first. An empty name means all components.
func (s *Store) Since(name string, since time.Time) []Handover {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := s.matching(func(h Handover) bool { return (name == "" || h.Component == name) && !h.Time.Before(since) })
	slices.Reverse(found)
	return found
}

// matching returns handovers oldest first.
func (s *Store) matching(match func(Handover) bool) (found []Handover) {
	for _, list := range s.handovers {
		for _, h := range list {
			if match(h) {
				found = append(found, h)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Handover) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Component, b.Component)) })
	return found
}

func (s *Store) setTerm(t Term) {
	old := s.terms[t.Component]
	sameTerm := old.Identity == t.Identity && old.Acquired.Equal(t.Acquired)
	t.Election, t.Interrupted = t.Election || old.Election, t.Interrupted || (sameTerm && old.Interrupted)
	isNew := !sameTerm || t.Election != old.Election || t.Interrupted != old.Interrupted
	if isNew || old.Restored {
		s.terms[t.Component], s.changed[t.Component] = t, true
	}
	if isNew {
		s.unsavedTerms[t.Component] = true
		s.saver.Request()
	}
}

// retain keeps the handovers of a component that is gone.
func (s *Store) retain(now time.Time, existing map[string]bool) {
	for name := range s.terms {
		if !existing[name] {
			delete(s.terms, name)
			delete(s.unsavedTerms, name)
			s.changed[name] = true
		}
	}
	for name, c := range s.counts {
		if existing[name] {
			c.kept = now
		} else if now.Sub(c.kept) > countsLast {
			delete(s.counts, name)
			s.changed[name] = true
		}
	}
}
