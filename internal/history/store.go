package history

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
)

// countsLast is how long a lock's counts outlive it, so that they go on if it comes back.
const countsLast = 10 * time.Minute

// Options say where the history is kept. Each place may be left out.
type Options struct {
	File      string
	ConfigMap kube.Key
}

// Inputs are what a Store is told.
type Inputs struct {
	Now time.Time
	// Handovers are new, or replace their provisional versions. A final one is counted and logged, once.
	Handovers []Handover
	// Missed are those that a restored term has shown. Each counts only if it is not on record.
	Missed []Handover
	// Terms are the present ones. Compared names the components whose restored term has been compared with that.
	Terms    []Term
	Compared []string
	// Seen are the latest times in which this process could read the API, and Outages those of etcd.
	Seen    []kube.Span
	Outages []Outage
	// Existing, unless nil, has every component that there is. The terms of the others are forgotten, and in time their counts.
	Existing map[string]bool
}

// Store is the history of one cluster. Only Run does I/O, so a disk or an API server that hangs holds up nothing else.
type Store struct {
	news      reader.Signal
	logger    *slog.Logger
	file      *file      // nil if there is none
	configMap *configMap // likewise

	mu        sync.Mutex // guards the rest
	handovers handovers
	coverage  coverage
	counts    map[string]*counts
	terms     map[string]Term
	restored  map[string]Term // as an earlier run saved them, until they are compared with their locks
	existing  map[string]bool // nil until it is known
	damaged   int             // lines that could not be read

	recent  map[string]Recent // of the last snapshot, which shares it
	changed map[string]bool   // the components whose Recent is out of date
}

type counts struct {
	byCause map[Cause]int64
	kept    time.Time
}

// NewStore returns an empty history. Run fills it from the places in the options, and signals news as it does.
func NewStore(client *kube.Client, options Options, news reader.Signal, logger *slog.Logger) *Store {
	s := &Store{
		news: news, logger: logger, handovers: newHandovers(), coverage: newCoverage(),
		counts: map[string]*counts{}, terms: map[string]Term{}, restored: map[string]Term{},
		recent: map[string]Recent{}, changed: map[string]bool{},
	}
	if options.File != "" {
		s.file = newFile(s, options.File)
	}
	if options.ConfigMap.Name != "" {
		s.configMap = newConfigMap(s, client, options.ConfigMap)
	}
	return s
}

// Run reads what is saved, and then keeps that up to date. When the context ends, it first writes what is unsaved.
func (s *Store) Run(ctx context.Context) {
	var running sync.WaitGroup
	if s.file != nil {
		running.Go(func() { s.file.run(ctx) })
	}
	if s.configMap != nil {
		running.Go(func() { s.configMap.run(ctx) })
	}
	running.Wait()
}

// Set takes what has happened.
func (s *Store) Set(in Inputs) {
	var final []Handover
	s.mu.Lock()
	missed := slices.DeleteFunc(slices.Clone(in.Missed), func(h Handover) bool {
		same := func(other Handover) bool { return other.key() == h.key() }
		return s.handovers.find(h.key()) >= 0 || slices.ContainsFunc(in.Handovers, same)
	})
	for _, h := range slices.Concat(in.Handovers, missed) {
		changed, counts := s.handovers.putOwn(h)
		if changed {
			s.noteHandover(h)
		}
		if counts {
			s.count(h)
			final = append(final, h)
		}
	}
	for _, h := range s.handovers.closeOrphans(in.Now) {
		s.noteHandover(h)
	}
	s.trimIfOver(maxHandovers + trimSlack)
	for _, t := range in.Terms {
		s.setTerm(t)
	}
	for _, name := range in.Compared {
		delete(s.restored, name)
		s.changed[name] = true
	}
	if in.Existing != nil {
		s.retain(in.Now, in.Existing)
	}
	if !in.Now.IsZero() {
		s.noteCoverage(s.coverage.observe(in.Now, in.Seen, in.Outages))
	}
	s.mu.Unlock()
	for _, h := range final {
		h.log(s.logger)
	}
}

func (s *Store) count(h Handover) {
	if s.counts[h.Component] == nil {
		s.counts[h.Component] = &counts{byCause: map[Cause]int64{}}
	}
	s.counts[h.Component].byCause[h.Cause]++
	s.counts[h.Component].kept, s.changed[h.Component] = h.Recorded, true
}

func (s *Store) noteHandover(h Handover) {
	s.changed[h.Component] = true
	s.save(entry{Handover: &h})
}

// noteCoverage always tells the file, to which a line costs little.
func (s *Store) noteCoverage(changed bool) {
	if s.file != nil {
		s.file.noteTime(s.coverage.now, changed)
	}
	if s.configMap != nil && changed {
		s.configMap.noteChange()
	}
}

// save has an entry written to each place.
func (s *Store) save(e entry) {
	if s.file != nil {
		s.file.add(e)
	}
	if s.configMap != nil {
		s.configMap.noteChange()
	}
}

func (s *Store) setTerm(t Term) {
	old := s.terms[t.Component]
	if t = t.remembering(old); !t.equal(old) {
		s.terms[t.Component], s.changed[t.Component] = t, true
		s.save(entry{Term: &t})
	}
}

// retain keeps the handovers of a component that is gone.
func (s *Store) retain(now time.Time, existing map[string]bool) {
	s.existing = existing
	for name := range s.terms {
		if !existing[name] {
			delete(s.terms, name)
			delete(s.restored, name)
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
