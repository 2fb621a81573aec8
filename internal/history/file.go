package history

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/savedfile"
)

// maxSpareLines is how many outdated lines the file may gather before it is written anew.
const maxSpareLines = 1000

// file is the state of the history's file.
type file struct {
	read  bool // nothing is written until the file has been read, or is known not to exist
	lines int
	// appendable says that the file exists, ends in a complete line, and lacks only the unsaved entries.
	appendable bool
}

// Run reads the file, and then keeps it up to date. When the context ends, it first writes what is unsaved.
func (s *Store) Run(ctx context.Context) {
	if s.path != "" {
		s.saver.Request()
		s.saver.Run(ctx)
	}
}

// sync brings the file up to date.
func (s *Store) sync() error {
	if !s.file.read {
		err := s.read(&s.file)
		s.mu.Lock()
		s.loaded = true
		s.mu.Unlock()
		s.news.Notify()
		if err != nil {
			return err
		}
	}
	return s.write(&s.file)
}

func (s *Store) read(f *file) error {
	if exists, err := savedfile.Exists(s.path); !exists {
		f.read = err == nil
		return err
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
			term.Restored = true
			s.terms[name], s.changed[name] = term, true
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
		f.lines, err = 0, savedfile.Replace(s.path, encode(headerLine, entries), 0o644)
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
