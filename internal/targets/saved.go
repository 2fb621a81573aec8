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
	"path/filepath"
	"slices"
	"time"

	"github.com/prometheus/prometheus/discovery/targetgroup"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// savedList keeps the targets on disk, in file_sd form. Its failures cost only the file.
type savedList struct {
	path    string
	logger  *slog.Logger
	written [sha256.Size]byte
	health  savedHealth
}

type savedHealth kube.Health

func (h savedHealth) Health() kube.Health { return kube.Health(h) }

func (f *savedList) load() []Target {
	if f.path == "" {
		return nil
	}
	data, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		f.logger.Warn("Ignoring the saved targets; check --sd.file", "err", err)
		return nil
	}
	targets, err := parseSaved(data)
	if err != nil {
		// It is about to be replaced, and may be somebody's own.
		kept := f.path + ".ignored"
		f.logger.Warn("Ignoring the saved targets: the file is torn or foreign", "file", f.path, "copy", kept, "err", errors.Join(err, writeAtomically(kept, data)))
	}
	return targets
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
		t := fromGroup(group)
		if err := t.validate(); err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
		t.Evidence = "the saved list"
		targets = append(targets, t)
	}
	slices.SortFunc(targets, compareTargets)
	return slices.CompactFunc(targets, func(a, b Target) bool { return a.series() == b.series() }), nil
}

func (f *savedList) save(targets []Target) {
	if f.path == "" {
		return
	}
	var content bytes.Buffer
	err := writeGroups(&content, targets, func(Target) bool { return true })
	sum := sha256.Sum256(content.Bytes())
	if _, gone := os.Stat(f.path); err == nil && (sum != f.written || gone != nil) {
		err = writeAtomically(f.path, content.Bytes())
	}
	if err == nil {
		f.written, f.health = sum, savedHealth(kube.Health{}.Succeeded(time.Now(), time.Minute))
		return
	}
	if f.health.Err == nil {
		f.logger.Warn("Cannot save the targets; a restart in an outage would find none, or old ones", "file", f.path, "err", err)
	}
	f.health = savedHealth{LastCheck: f.health.LastCheck, Err: fmt.Errorf("cannot write --sd.file: %w", err)}
}

func (f *savedList) sources() []source {
	if f.health.LastCheck.IsZero() && f.health.Err == nil {
		return nil
	}
	return []source{{"sd-file", f.health}}
}

// writeAtomically leaves the old file as it was unless the new one is whole.
func writeAtomically(path string, data []byte) error {
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	_, err = temp.Write(data)
	// Prometheus may read it as another user.
	if err = errors.Join(err, temp.Chmod(0o644), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
