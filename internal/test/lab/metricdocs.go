package lab

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	documentedMetric = regexp.MustCompile("(?m)^\\| `(control_plane_\\w+)` \\| (\\w+) \\|([^|]*)\\|")
	scrapedType      = regexp.MustCompile(`(?m)^# TYPE (control_plane_\w+) (\w+)$`)
	word             = regexp.MustCompile(`\w+`)
)

// CompareWithDocs fails unless a scrape and docs/metrics.md have the same
// metrics, among those that belong, with the same types and labels.
func CompareWithDocs(t TB, scrape string, belongs func(name string) bool) {
	t.Helper()
	samples, err := ParseMetrics(scrape)
	Must(t, err)
	var documented, scraped []string
	add := func(list *[]string, name, kind string, labels []string) {
		if belongs(name) {
			*list = append(*list, fmt.Sprint(name, " ", kind, " ", slices.Sorted(slices.Values(labels))))
		}
	}
	for _, row := range documentedMetric.FindAllStringSubmatch(ReadFile(t, "docs/metrics.md"), -1) {
		add(&documented, row[1], row[2], word.FindAllString(row[3], -1))
	}
	for _, line := range scrapedType.FindAllStringSubmatch(scrape, -1) {
		add(&scraped, line[1], line[2], slices.Collect(maps.Keys(samples.Select(line[1])[0].Labels)))
	}
	slices.Sort(documented)
	slices.Sort(scraped)
	if len(scraped) == 0 || !slices.Equal(documented, scraped) {
		t.Fatalf("docs/metrics.md has\n%s\n\nbut the scrape has\n%s", strings.Join(documented, "\n"), strings.Join(scraped, "\n"))
	}
}
