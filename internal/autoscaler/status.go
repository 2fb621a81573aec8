// Package autoscaler reads the cluster-autoscaler's status ConfigMap.
package autoscaler

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

const (
	updatedAnnotation = "cluster-autoscaler.kubernetes.io/last-updated"
	textHeader        = "Cluster-autoscaler status at "
)

// Status is one report of the autoscaler.
type Status struct {
	Time   time.Time // zero if unknown
	Groups []Group   // by name; none while the autoscaler starts
	Err    error     // the format is unknown
}

// Group is one node group.
type Group struct {
	Name               string
	Nodes              map[string]int // by state; a state that the format lacks is left out
	Target, Registered int
	Backoff            *bool
}

// FromConfigMap reads a status in the text format of autoscalers up to 1.29, or in the YAML of later ones.
func FromConfigMap(configMap *corev1.ConfigMap) (Status, bool) {
	body := strings.TrimSpace(configMap.Data["status"])
	parse := parseYAML
	if strings.HasPrefix(body, textHeader) {
		parse = parseText
	}
	written, groups, err := parse(body)
	for i := range groups {
		groups[i].Name = text.Label(groups[i].Name)
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(a.Name, b.Name) })
	if err == nil && len(groups) > 0 && groups[0].Name == "" {
		err = errors.New("a node group has no name")
	}
	if err != nil {
		return Status{Err: fmt.Errorf("ConfigMap %s/%s holds no known autoscaler status: %s", configMap.Namespace, configMap.Name, text.Label(err.Error()))}, true
	}
	return Status{
		Time:   cmp.Or(parseTime(configMap.Annotations[updatedAnnotation]), parseTime(written)),
		Groups: slices.CompactFunc(groups, func(a, b Group) bool { return a.Name == b.Name }),
	}, true
}

// parseTime reads Go's default spelling. The offset decides, so the zone's name and all after it can go.
func parseTime(written string) time.Time {
	fields := strings.Fields(written)
	parsed, _ := time.Parse("2006-01-02 15:04:05 -0700", strings.Join(fields[:min(3, len(fields))], " ")) // zero on failure
	return parsed.UTC()
}
