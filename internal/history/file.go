package history

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/atomicfile"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

const (
	// maxSpareLines is how many outdated lines the file may gather before it is written anew.
	maxSpareLines = 1000
	retryInterval = 10 * time.Second
	// writeSpacing makes a burst of handovers one write.
	writeSpacing = 200 * time.Millisecond
)

// file is the state of the history's file. Only Run touches it.
type file struct {
	read  bool // nothing is written until the file has been read, or is known not to exist
	lines int
	// appendable says that the file exists, ends in a complete line, and lacks only the unsaved entries.
	appendable bool
}

// Run reads the file, calls loaded, and then keeps the file up to date. It writes once more when the context ends.
func (s *Store) Run(ctx context.Context, loaded func()) {
	if s.path == "" {
		return
	}
	var f file
	for {
		wasRead := f.read
		wake, retry := s.wake, (<-chan time.Time)(nil)
		if !s.sync(&f) {
			wake, retry = nil, time.After(retryInterval)
		}
		if !wasRead {
			loaded()
		}
		select {
		case <-ctx.Done():
			s.sync(&f)
			return
		case <-retry:
		case <-wake:
			time.Sleep(writeSpacing)
		}
	}
}

// Loaded reports whether the file has been read, or has failed to be.
func (s *Store) Loaded() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.loaded
}

// Sources returns the health of the file, if there is one.
func (s *Store) Sources() []kube.SourceStatus {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.path == "" {
		return nil
	}
	return []kube.SourceStatus{{Name: "history-file", Health: s.health}}
}

// sync reports whether the file is now up to date.
func (s *Store) sync(f *file) bool {
	var err error
	if !f.read {
		err = s.read(f)
	}
	if f.read {
		err = s.write(f)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.loaded = true; err == nil {
		s.health = kube.Health{LastCheck: time.Now(), ValidUntil: time.Now().AddDate(100, 0, 0)} // until a write fails
		return true
	}
	if s.health.Err == nil {
		s.logger.Warn("Cannot use --history.file, so new handovers will not outlast a restart", "file", s.path, "err", err)
	}
	s.health = kube.Health{LastCheck: s.health.LastCheck, Err: fmt.Errorf("cannot use --history.file %s: %w", s.path, err)}
	return false
}

func (s *Store) read(f *file) error {
	info, err := os.Stat(s.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		f.read = true
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file; give the flag another path")
	}
	opened, err := os.Open(s.path)
	if err != nil {
		return err
	}
	defer func() { _ = opened.Close() }()
	terms := map[string]Term{}
	damaged, err := decode(opened, func(e entry) {
		if e.Term != nil {
			terms[e.Term.Component] = *e.Term
		}
		if h := e.Handover; h != nil {
			h.Recorded, h.Final = h.Time, true
			s.mu.Lock()
			s.put(*h)
			s.mu.Unlock()
		}
	})
	if damaged > 0 {
		s.logger.Warn("Skipping damaged lines of the history file", "file", s.path, "count", damaged)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, term := range terms {
		if _, seen := s.terms[name]; !seen {
			s.terms[name], s.restored[name] = term, true
		}
	}
	f.read = err == nil
	return err
}

// write appends what is new, or writes the file anew: at the start, after a failure, and when it has grown.
func (s *Store) write(f *file) (err error) {
	s.mu.Lock()
	anew := !f.appendable || s.tooManyUnsaved || f.lines+len(s.unsaved)+len(s.unsavedTerms) > s.size+len(s.terms)+maxSpareLines
	entries := s.takeEntries(anew)
	s.mu.Unlock()
	switch {
	case anew:
		f.lines, err = 0, atomicfile.Write(s.path, encode(headerLine, entries), 0o644)
	case len(entries) > 0:
		err = appendTo(s.path, encode(nil, entries))
	}
	f.lines, f.appendable = f.lines+len(entries), err == nil
	return err
}

// takeEntries returns the unsaved entries, or all, and takes them to be saved.
func (s *Store) takeEntries(all bool) (entries []entry) {
	handovers, names := s.unsaved, maps.Keys(s.unsavedTerms)
	if all {
		handovers, names = s.matching(func(h Handover) bool { return h.Final }), maps.Keys(s.terms)
	}
	for i := range handovers {
		entries = append(entries, entry{Handover: &handovers[i]})
	}
	for _, name := range slices.Sorted(names) {
		// A term waits for its handover. If this process is killed first, the next one finds that unobserved.
		if list := s.handovers[name]; all || len(list) == 0 || list[len(list)-1].Final {
			entries = append(entries, entry{Term: new(s.terms[name])})
			delete(s.unsavedTerms, name)
		}
	}
	s.unsaved, s.tooManyUnsaved = nil, false
	return entries
}

func appendTo(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Sync(), f.Close())
}
