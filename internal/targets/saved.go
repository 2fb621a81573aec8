package targets

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/prometheus/prometheus/discovery/targetgroup"

	"github.com/control-plane-exporter/control-plane-exporter/internal/atomicfile"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

const (
	// loadTimeout and saveTimeout keep a hung mount from stopping the start, or discovery.
	loadTimeout = 3 * time.Second
	saveTimeout = time.Second
	// savedMode lets Prometheus read the file as another user.
	savedMode = 0o644
)

var errBlocked = errors.New("its file system does not answer")

// savedList keeps the targets on disk, in file_sd form. Its failures cost only the file.
type savedList struct {
	path   string
	logger *slog.Logger
	health kube.Health

	busy    chan struct{}     // full while a read or write runs
	written [sha256.Size]byte // only whoever has filled busy touches it
}

func newSavedList(path string, logger *slog.Logger) *savedList {
	return &savedList{path: path, logger: logger, busy: make(chan struct{}, 1)}
}

// within stops waiting for a read or write after the timeout. No other starts until that one has ended.
func (f *savedList) within(timeout time.Duration, operation func() error) error {
	select {
	case f.busy <- struct{}{}:
	default:
		return errBlocked
	}
	done := make(chan error, 1)
	go func() {
		err := operation()
		<-f.busy
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(timeout):
		return errBlocked
	}
}

// exists fails for a pipe or a device, which would block a read, and which a write would replace.
func (f *savedList) exists() (bool, error) {
	info, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err == nil && !info.Mode().IsRegular():
		return false, fmt.Errorf("%s is not a regular file", f.path)
	default:
		return err == nil, err
	}
}

func (f *savedList) load() []Target {
	if f.path == "" {
		return nil
	}
	var targets []Target
	if err := f.within(loadTimeout, func() (err error) { targets, err = f.read(); return err }); err != nil {
		f.logger.Warn("Ignoring the saved targets; check --sd.file", "file", f.path, "err", err)
		return nil
	}
	return targets
}

func (f *savedList) read() ([]Target, error) {
	if exists, err := f.exists(); !exists {
		return nil, err
	}
	data, err := os.ReadFile(f.path)
	if err != nil {
		return nil, err
	}
	targets, err := parseSaved(data)
	if err != nil {
		// It is about to be replaced, and may be somebody's own.
		kept := f.path + ".ignored"
		return nil, errors.Join(fmt.Errorf("it is corrupt or not this program's, and is copied to %s: %w", kept, err), atomicfile.Write(kept, data, savedMode))
	}
	return targets, nil
}

func parseSaved(data []byte) ([]Target, error) {
	var groups []*targetgroup.Group
	if err := json.Unmarshal(data, &groups); err != nil {
		return nil, err
	}
	var targets []Target
	for i, group := range groups {
		if group == nil {
			return nil, fmt.Errorf("entry %d is null", i+1)
		}
		t := FromGroup(group)
		if err := t.Validate(); err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
		t.Evidence = "the saved list"
		targets = append(targets, t)
	}
	slices.SortFunc(targets, Compare)
	return slices.CompactFunc(targets, func(a, b Target) bool { return a.Key() == b.Key() }), nil
}

func (f *savedList) save(targets []Target) {
	if f.path == "" {
		return
	}
	var content bytes.Buffer
	err := writeGroups(&content, targets, func(Target) bool { return true })
	if err == nil {
		err = f.within(saveTimeout, func() error { return f.write(content.Bytes()) })
	}
	if err == nil {
		f.health = kube.Health{}.Succeeded(time.Now(), time.Minute)
		return
	}
	if f.health.Err == nil {
		f.logger.Warn("Cannot save the targets; a restart in an outage would find none, or old ones", "file", f.path, "err", err)
	}
	f.health = kube.Health{LastCheck: f.health.LastCheck, Err: fmt.Errorf("cannot write --sd.file: %w", err)}
}

func (f *savedList) write(content []byte) error {
	sum := sha256.Sum256(content)
	exists, err := f.exists()
	if err != nil || (exists && sum == f.written) {
		return err
	}
	if err := atomicfile.Write(f.path, content, savedMode); err != nil {
		return err
	}
	f.written = sum
	return nil
}

func (f *savedList) readers() []Reader {
	health := f.health
	if !health.Synced() && health.Err == nil {
		return nil
	}
	return []Reader{{Name: "sd-file", Health: func() kube.Health { return health }}}
}
