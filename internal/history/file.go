package history

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/savedfile"
)

const (
	// maxSpareLines is how many outdated lines the file may gather before it is written anew.
	maxSpareLines = 1000
	// fileTick is how often the file is told that the exporter still runs.
	fileTick = 25 * time.Second
)

// file keeps the history across restarts of a process. It is appended to, and written anew once it has grown.
type file struct {
	store *Store
	path  string
	saver *savedfile.Saver

	// Only the saver touches these.
	read  bool // nothing is written until the file has been read, or is known not to exist
	lines int
	size  int64 // as it was left, or 0 if it must be written anew

	// The store's mutex guards these.
	unsaved []entry
	ticked  time.Time
}

func newFile(store *Store, path string) *file {
	f := &file{store: store, path: path}
	f.saver = savedfile.NewSaver("--history.file", path, f.sync, store.logger)
	return f
}

func (f *file) run(ctx context.Context) {
	f.saver.Request()
	saving, stop := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() {
		f.saver.Request() // for the time at which this run ended
		stop()
	})
	f.saver.Run(saving)
}

// add keeps no more than would be appended.
func (f *file) add(e entry) {
	if len(f.unsaved) <= maxSpareLines {
		f.unsaved = append(f.unsaved, e)
	}
	f.saver.Request()
}

func (f *file) noteTime(now time.Time, changed bool) {
	if changed || now.Sub(f.ticked) >= fileTick {
		f.ticked = now
		f.saver.Request()
	}
}

// sync brings the file up to date.
func (f *file) sync() error {
	if !f.read {
		if err := f.load(); err != nil {
			return err
		}
		f.read = true
	}
	return f.write()
}

func (f *file) load() error {
	defer f.store.news.Notify()
	if exists, err := savedfile.Exists(f.path); !exists {
		return err
	}
	opened, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer func() { _ = opened.Close() }()
	err = f.store.merge(opened, true, func(entry) {
		if f.store.configMap != nil {
			f.store.configMap.noteChange()
		}
	})
	switch {
	case errors.Is(err, errNoHistory):
		return fmt.Errorf("%w; give the flag another path", err)
	case errors.Is(err, errLaterRelease):
		return fmt.Errorf("%w; run that release, or give the flag another path", err)
	default:
		return err
	}
}

// write appends what is new. It writes the file anew at the start, after a failure, when it has grown, and when somebody else has changed it.
func (f *file) write() (err error) {
	info, err := os.Stat(f.path)
	asLeft := err == nil && f.size > 0 && info.Size() == f.size

	s := f.store
	s.mu.Lock()
	entries := slices.Concat(f.unsaved, s.coverage.entries(2))
	anew := !asLeft || len(f.unsaved) > maxSpareLines || f.lines+len(entries) > len(s.handovers.places)+2*len(s.terms)+maxSpareLines
	if anew {
		s.trimIfOver(maxHandovers)
		entries = slices.Concat(entriesOf(s.handovers.since("", time.Time{})), s.termEntries(s.handovers.dropped), s.coverage.entries(maxSpans))
	}
	f.unsaved = nil
	s.mu.Unlock()

	lines, _ := encode(entries, math.MaxInt)
	if anew {
		lines = slices.Concat(headerLine, lines)
		f.lines, f.size, err = 0, 0, savedfile.Replace(f.path, lines, 0o644)
	} else {
		err = appendTo(f.path, lines)
	}
	f.lines, f.size = f.lines+len(entries), f.size+int64(len(lines))
	if err != nil {
		f.size = 0
	}
	return err
}

func appendTo(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Sync(), f.Close())
}
