// Package savedfile keeps a file up to date in the background, so that a disk that fails or hangs costs only that file.
package savedfile

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
)

const (
	// saveSpacing makes a burst of changes one write.
	saveSpacing   = 200 * time.Millisecond
	retryInterval = 10 * time.Second
	// hungAfter is how long a read or write may take before it counts as a failure.
	hungAfter = 3 * time.Second
)

var errHung = errors.New("its file system does not answer")

// Saver runs the writes of one file, one at a time.
type Saver struct {
	flag, path string
	save       func() error
	logger     *slog.Logger
	wanted     reader.Signal

	mu        sync.Mutex // guards freshness
	freshness kube.Freshness
}

// NewSaver takes the flag that names the file, and a function that brings the file up to date.
func NewSaver(flag, path string, save func() error, logger *slog.Logger) *Saver {
	return &Saver{flag: flag, path: path, save: save, logger: logger, wanted: reader.NewSignal()}
}

// Request asks for a save. It never blocks.
func (s *Saver) Request() { s.wanted.Notify() }

// Run saves on request, and again after a failure. When the context ends, it first makes any save that is still due.
func (s *Saver) Run(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-s.wanted:
			s.saveAndPause(ctx)
		}
	}
	if len(s.wanted) > 0 {
		s.attempt()
	}
}

func (s *Saver) saveAndPause(ctx context.Context) {
	pause := saveSpacing
	if !s.attempt() {
		s.Request()
		pause = retryInterval
	}
	select {
	case <-time.After(pause):
	case <-ctx.Done():
	}
}

// attempt reports whether the save worked.
func (s *Saver) attempt() bool {
	watchdog := time.AfterFunc(hungAfter, func() { s.note(errHung) })
	err := s.save()
	watchdog.Stop()
	s.note(err)
	return err == nil
}

func (s *Saver) note(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil {
		if s.freshness.Err != nil {
			s.logger.Info("Writing "+s.flag+" again", "file", s.path)
		}
		s.freshness = kube.Freshness{LastCheck: time.Now(), ValidUntil: time.Now().AddDate(100, 0, 0)} // until a write fails
		return
	}
	if s.freshness.Err == nil {
		s.logger.Warn("Cannot write "+s.flag+", so what it should keep will not outlast a restart", "file", s.path, "err", err)
	}
	s.freshness = kube.Freshness{LastCheck: s.freshness.LastCheck, Err: fmt.Errorf("cannot use %s %s: %w", s.flag, s.path, err)}
}

// Freshness is zero before the first save has ended or hung.
func (s *Saver) Freshness() kube.Freshness {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.freshness
}
