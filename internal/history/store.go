package history

import (
	"cmp"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cause"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

const (
	maxHandovers = 10000
	// countsLast is how long a lock's counts outlive it, so that they go on if it comes back.
	countsLast = 10 * time.Minute
)

// Store is the history of one cluster. Only Run does I/O, so a disk that fails or hangs holds up nothing else.
type Store struct {
	path   string
	logger *slog.Logger
	wake   chan struct{}

	mu        sync.Mutex            // guards the rest
	handovers map[string][]Handover // by component, oldest first
	size      int
	full      bool // the limit has been reached, and logged
	counts    map[string]*counts
	terms     map[string]Term
	restored  map[string]bool // the terms that came from the file, and have not been compared with their locks

	loaded         bool // the file has been tried once
	health         kube.Health
	unsaved        []Handover
	unsavedTerms   map[string]bool
	tooManyUnsaved bool
}

type counts struct {
	byCause map[cause.Cause]int64 // never changed in place: views share it
	kept    time.Time
}

// NewStore returns an empty history. With a path, Run keeps it in that file.
func NewStore(path string, logger *slog.Logger) *Store {
	return &Store{
		path: path, logger: logger, wake: make(chan struct{}, 1), loaded: path == "",
		handovers: map[string][]Handover{}, counts: map[string]*counts{},
		terms: map[string]Term{}, restored: map[string]bool{}, unsavedTerms: map[string]bool{},
	}
}

// Put adds a handover, or replaces its provisional version. A final one is counted, logged and saved, once.
func (s *Store) Put(h Handover) {
	s.mu.Lock()
	changed := s.put(h)
	if changed && h.Final {
		byCause := map[cause.Cause]int64{}
		if old := s.counts[h.Component]; old != nil {
			byCause = maps.Clone(old.byCause)
		}
		byCause[h.Cause]++
		s.counts[h.Component] = &counts{byCause, h.Recorded}
		if s.unsaved = append(s.unsaved, h); len(s.unsaved) > maxSpareLines {
			s.unsaved, s.tooManyUnsaved = nil, true
		}
		s.save()
	}
	s.mu.Unlock()
	if changed && h.Final {
		h.log(s.logger)
	}
}

func (s *Store) put(h Handover) (changed bool) {
	list := s.handovers[h.Component]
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
		} else if h.Time.Sub(other.Time) > cause.MaxWait {
			break
		}
	}
	s.handovers[h.Component] = slices.Insert(list, at, h)
	if s.size++; s.size > maxHandovers {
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
	if !s.full {
		s.full = true
		s.logger.Warn("The history is full, so the busiest locks lose their oldest handovers; elections.exclude leaves a lock out", "limit", maxHandovers, "component", victim)
	}
}

// Latest returns a component's last n handovers, newest first, and how many final ones each cause has had since the start.
func (s *Store) Latest(name string, n int) ([]Handover, map[cause.Cause]int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	list := s.handovers[name]
	// Provisional ones must not hide the final ones behind them.
	from := len(list)
	for final := 0; from > 0 && final < n && len(list)-from < 2*n; from-- {
		if list[from-1].Final {
			final++
		}
	}
	latest := slices.Clone(list[from:])
	slices.Reverse(latest)
	if c := s.counts[name]; c != nil {
		return latest, c.byCause
	}
	return latest, nil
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

// SetTerm notes a lock's present term. The first time, it returns the one that an earlier run saved, if any.
func (s *Store) SetTerm(t Term) (saved Term, restored bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	saved, restored = s.terms[t.Component], s.restored[t.Component]
	delete(s.restored, t.Component)
	if saved.Identity != t.Identity || !saved.Acquired.Equal(t.Acquired) {
		s.terms[t.Component], s.unsavedTerms[t.Component] = t, true
		s.save()
	}
	return saved, restored
}

// LastHolder returns who last held a component's lock, or "".
func (s *Store) LastHolder(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.terms[name].Holder
}

// Retain forgets the terms and, in time, the counts of the components that no longer exist. Their handovers stay.
func (s *Store) Retain(now time.Time, exists func(name string) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name := range s.terms {
		if !exists(name) {
			delete(s.terms, name)
			delete(s.restored, name)
			delete(s.unsavedTerms, name)
		}
	}
	for name, c := range s.counts {
		if exists(name) {
			c.kept = now
		} else if now.Sub(c.kept) > countsLast {
			delete(s.counts, name)
		}
	}
}

func (s *Store) save() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}
