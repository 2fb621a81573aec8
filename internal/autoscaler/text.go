package autoscaler

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var textCount = regexp.MustCompile(`\b(\w+)=(\d+)`)

func parseText(body string) (written string, groups []Group, err error) {
	header, rest, _ := strings.Cut(body, "\n")
	written = strings.TrimPrefix(header, textHeader)
	clusterWide, rest, _ := strings.Cut(rest, "NodeGroups:")
	if !strings.Contains(clusterWide, "Cluster-wide:") && !strings.Contains(clusterWide, "Initializing") && !strings.Contains(clusterWide, "Cluster has no") {
		return "", nil, errors.New("it has no cluster-wide section")
	}
	for line := range strings.Lines(rest) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		value = strings.TrimSpace(value)
		if key == "Name" {
			groups = append(groups, Group{Name: value})
		}
		if len(groups) == 0 {
			continue
		}
		switch group := &groups[len(groups)-1]; key {
		case "Health":
			group.readHealth(value)
		case "ScaleUp":
			group.Backoff = new(strings.HasPrefix(value, "Backoff"))
		}
	}
	for _, group := range groups {
		if group.Nodes == nil {
			return "", nil, fmt.Errorf("node group %q has no counts", group.Name)
		}
	}
	return written, groups, nil
}

// readHealth leaves Nodes nil unless the line has the counts that every version writes.
func (g *Group) readHealth(line string) {
	counts := map[string]int{}
	for _, match := range textCount.FindAllStringSubmatch(line, -1) {
		if count, err := strconv.Atoi(match[2]); err == nil {
			counts[match[1]] = count
		}
	}
	var hasTarget, hasRegistered bool
	g.Target, hasTarget = counts["cloudProviderTarget"]
	g.Registered, hasRegistered = counts["registered"]
	if !hasTarget || !hasRegistered {
		return
	}
	g.Nodes = map[string]int{}
	for key, state := range map[string]string{"ready": "ready", "unready": "unready", "notStarted": "not_started", "longUnregistered": "long_unregistered"} {
		if count, ok := counts[key]; ok {
			g.Nodes[state] = count
		}
	}
}
