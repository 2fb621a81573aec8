package autoscaler

import (
	"errors"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// yamlStatus requires the target, which is always written, so that a changed format is noticed.
// A whole block may be left out, though, if all its counts are zero.
type yamlStatus struct {
	Time             string `yaml:"time"`
	AutoscalerStatus string `yaml:"autoscalerStatus"`
	NodeGroups       []struct {
		Name   string `yaml:"name"`
		Health struct {
			CloudProviderTarget *uint32     `yaml:"cloudProviderTarget"`
			NodeCounts          *yamlCounts `yaml:"nodeCounts"`
		} `yaml:"health"`
		ScaleUp struct {
			Status string `yaml:"status"`
		} `yaml:"scaleUp"`
	} `yaml:"nodeGroups"`
}

type yamlCounts struct {
	Registered struct {
		Total      uint32 `yaml:"total"`
		Ready      uint32 `yaml:"ready"`
		NotStarted uint32 `yaml:"notStarted"`
		Unready    struct {
			Total uint32 `yaml:"total"`
		} `yaml:"unready"`
	} `yaml:"registered"`
	Unregistered     uint32               `yaml:"unregistered"`
	LongUnregistered uint32               `yaml:"longUnregistered"`
	Other            map[string]yaml.Node `yaml:",inline"`
}

func parseYAML(body string) (written string, groups []Group, err error) {
	var status yamlStatus
	if err := yaml.Unmarshal([]byte(body), &status); err != nil {
		return "", nil, err
	}
	switch status.AutoscalerStatus {
	case "Running":
	case "Initializing":
		return status.Time, nil, nil
	default:
		return "", nil, errors.New("its autoscalerStatus is neither Running nor Initializing")
	}
	for _, g := range status.NodeGroups {
		counts := g.Health.NodeCounts
		if counts == nil {
			counts = &yamlCounts{}
		}
		renamed := len(counts.Other) > 0 && counts.Registered.Total+counts.Unregistered+counts.LongUnregistered == 0
		if g.Health.CloudProviderTarget == nil || renamed {
			return "", nil, fmt.Errorf("node group %q has no counts", g.Name)
		}
		group := Group{
			Name:       g.Name,
			Target:     int(*g.Health.CloudProviderTarget),
			Registered: int(counts.Registered.Total),
			Nodes: map[string]int{
				"ready":             int(counts.Registered.Ready),
				"unready":           int(counts.Registered.Unready.Total),
				"not_started":       int(counts.Registered.NotStarted),
				"unregistered":      int(counts.Unregistered),
				"long_unregistered": int(counts.LongUnregistered),
			},
		}
		if g.ScaleUp.Status != "" {
			group.Backoff = new(g.ScaleUp.Status == "Backoff")
		}
		groups = append(groups, group)
	}
	return status.Time, groups, nil
}
