package compat

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	documentedMetric = regexp.MustCompile("(?m)^\\| `(control_plane_\\w+)` \\| (\\w+) \\|([^|]*)\\|")
	documentedFlag   = regexp.MustCompile(`--(?:no-)?(\w[\w.-]*\w)`)
	quotedName       = regexp.MustCompile("`([a-z_.\\[\\]]+)`")
	listedValues     = regexp.MustCompile(`\([^)]*\)`)
	// inCommand matches the first cell of a row that is about a command's JSON.
	inCommand = regexp.MustCompile("^ `(history|wait|can-stop)` $")
)

// missedOfDocs returns the flags, series or JSON keys that a release documents and its pins lack.
func (c checkout) missedOfDocs(t *testing.T, kind, pins string) (missed []string) {
	var patterns []string
	switch kind {
	case "flags":
		for _, match := range documentedFlag.FindAllStringSubmatch(c.read(t, "docs/configuration.md")+c.read(t, "docs/commands.md"), -1) {
			if match[1] != "listen-client-http-urls" { // that one is etcd's
				patterns = append(patterns, " --"+regexp.QuoteMeta(match[1]))
			}
		}
	case "series":
		for _, row := range documentedMetric.FindAllStringSubmatch(c.read(t, "docs/metrics.md"), -1) {
			patterns = append(patterns, row[1]+" is a "+row[2])
			for _, label := range quotedName.FindAllStringSubmatch(row[3], -1) {
				patterns = append(patterns, row[1]+" has "+label[1]+"\n")
			}
		}
	case "json":
		patterns = documentedKeys(c.read(t, "docs/commands.md"))
	}
	return slices.DeleteFunc(patterns, func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(pins) })
}

// documentedKeys returns a pattern for each key in the tables of the JSON. The first cell of a row
// names keys, or a list or a command whose keys are in the second.
func documentedKeys(page string) (patterns []string) {
	_, section, _ := strings.Cut(page, "\n## JSON\n")
	for row := range strings.Lines(listedValues.ReplaceAllString(section, "")) {
		cells := strings.Split(row, "|")
		if len(cells) != 4 {
			continue
		}
		subject, keys := "status ", quotedName.FindAllStringSubmatch(cells[1], -1)
		if command := inCommand.FindStringSubmatch(cells[1]); command != nil {
			subject, keys = command[1]+" ", quotedName.FindAllStringSubmatch(cells[2], -1)
		} else if len(keys) == 1 && strings.HasSuffix(keys[0][1], "[]") {
			subject, keys = subject+"."+keys[0][1], quotedName.FindAllStringSubmatch(cells[2], -1)
		}
		for _, key := range keys {
			patterns = append(patterns, "(?m)^"+regexp.QuoteMeta(subject+"."+strings.TrimSuffix(key[1], "[]"))+" ")
		}
	}
	return patterns
}
