package lab

import (
	"encoding/json"
	"errors"
	"fmt"
)

// Target is one group of an HTTP SD answer.
type Target struct {
	Address string
	Labels  map[string]string
}

// Meta returns the label __meta_control_plane_NAME.
func (t Target) Meta(name string) string { return t.Labels["__meta_control_plane_"+name] }

// URL returns what Prometheus would scrape.
func (t Target) URL() string {
	return t.Labels["__scheme__"] + "://" + t.Address + t.Labels["__metrics_path__"]
}

// Targets reads the HTTP SD answer at url.
func (c Client) Targets(url string) ([]Target, error) {
	body, err := c.Get(url)
	if err != nil {
		return nil, err
	}
	return ParseTargets(body)
}

// ParseTargets reads a list in HTTP SD or file_sd form that has one group for each target.
func ParseTargets(body []byte) ([]Target, error) {
	var groups []struct {
		Targets []string          `json:"targets"`
		Labels  map[string]string `json:"labels"`
	}
	if err := json.Unmarshal(body, &groups); err != nil {
		return nil, err
	}
	if groups == nil {
		return nil, errors.New("the list is null")
	}
	targets := make([]Target, len(groups))
	for i, group := range groups {
		if len(group.Targets) != 1 {
			return nil, fmt.Errorf("group %d has %d targets, want 1", i, len(group.Targets))
		}
		targets[i] = Target{Address: group.Targets[0], Labels: group.Labels}
	}
	return targets, nil
}
