package targets

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/prometheus/prometheus/discovery/targetgroup"

	"github.com/control-plane-exporter/control-plane-exporter/internal/savedfile"
)

const (
	savedListSource = "sd-file"
	// savedMode lets Prometheus read the file as another user.
	savedMode = 0o644
)

// savedList keeps the targets on disk, in file_sd form. Its failures cost only the file.
type savedList struct {
	*savedfile.Whole
	path   string
	logger *slog.Logger
}

func newSavedList(path string, logger *slog.Logger) *savedList {
	return &savedList{savedfile.NewWhole("--sd.file", path, savedMode, logger), path, logger}
}

func (f *savedList) load() []Target {
	targets, err := f.read()
	if err != nil {
		f.logger.Warn("Ignoring the saved targets; check --sd.file", "file", f.path, "err", err)
	}
	return targets
}

func (f *savedList) read() ([]Target, error) {
	data, err := f.Load()
	if err != nil || data == nil {
		return nil, err
	}
	targets, err := parseSaved(data)
	if err != nil {
		// It is about to be replaced, and may be somebody's own.
		kept := f.path + ".ignored"
		err = fmt.Errorf("it is corrupt or not this program's, and is copied to %s: %w", kept, err)
		return nil, errors.Join(err, savedfile.Replace(kept, data, savedMode))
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
		t := fromGroup(group)
		if err := t.Validate(); err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
		t.Evidence = "the saved list"
		targets = append(targets, t)
	}
	slices.SortFunc(targets, compareTargets)
	return slices.CompactFunc(targets, func(a, b Target) bool { return a.Key() == b.Key() }), nil
}

func (f *savedList) save(targets []Target) {
	if f.path == "" {
		return
	}
	var content bytes.Buffer
	_ = writeGroups(&content, targets, func(Target) bool { return true }) // labels always encode, and a Buffer cannot fail
	f.Save(content.Bytes())
}
