package targets

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/prometheus/discovery/targetgroup"
	yamlv2 "go.yaml.in/yaml/v2"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

const fileInterval = time.Second

// followFiles reads the files of a pattern in Prometheus' file_sd format. A file that cannot be read keeps its last targets.
// Prometheus' own reader will not do: it tells only its log of a failure, and nobody when a scan has ended.
func followFiles(ctx context.Context, pattern string, interval time.Duration, cache *groupCache, logger *slog.Logger) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	parsed := map[string][]byte{}
	for {
		changes, err := scanFiles(pattern, parsed)
		if err != nil && cache.Freshness().Err == nil {
			logger.Warn("Cannot read a file of targets; its last ones stay listed", "err", err)
		}
		cache.Apply(kube.Update[[]*targetgroup.Group]{Changes: changes, Freshness: freshnessAfter(cache, interval, err)})
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// scanFiles returns how the files differ from their content when last parsed, which it updates.
func scanFiles(pattern string, parsed map[string][]byte) (changes []kube.Change[[]*targetgroup.Group], failures error) {
	paths, err := filepath.Glob(pattern)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pattern, err)
	}
	for path := range parsed {
		if !slices.Contains(paths, path) {
			delete(parsed, path)
			changes = append(changes, kube.Change[[]*targetgroup.Group]{Key: kube.Key{Name: path}, Gone: true})
		}
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			failures = errors.Join(failures, err)
			continue
		}
		if last, known := parsed[path]; known && bytes.Equal(content, last) {
			continue
		}
		groups, err := parseGroups(path, content)
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", path, err))
			continue
		}
		parsed[path] = content
		changes = append(changes, kube.Change[[]*targetgroup.Group]{Key: kube.Key{Name: path}, Value: groups})
	}
	return changes, failures
}

func parseGroups(path string, content []byte) (groups []*targetgroup.Group, err error) {
	if strings.EqualFold(filepath.Ext(path), ".json") {
		err = json.Unmarshal(content, &groups)
	} else {
		err = yamlv2.UnmarshalStrict(content, &groups)
	}
	if err == nil && slices.Contains(groups, nil) {
		err = errors.New("a target group is empty")
	}
	return groups, err
}
