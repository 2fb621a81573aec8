package lab

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	documentedMetric = regexp.MustCompile("(?m)^\\| `(control_plane_\\w+)` \\| (\\w+) \\|([^|]*)\\|")
	scrapedType      = regexp.MustCompile(`(?m)^# TYPE (control_plane_\w+) (\w+)$`)
	word             = regexp.MustCompile(`\w+`)
)

// Family is a metric's type and label names.
type Family struct {
	Type   string
	Labels []string // sorted
}

var documentedFamilies = sync.OnceValues(func() (map[string]Family, error) {
	root, err := findRoot()
	if err != nil {
		return nil, err
	}
	page, err := os.ReadFile(filepath.Join(root, "docs", "metrics.md"))
	families := map[string]Family{}
	for _, row := range documentedMetric.FindAllStringSubmatch(string(page), -1) {
		families[row[1]] = Family{row[2], slices.Sorted(slices.Values(word.FindAllString(row[3], -1)))}
	}
	return families, err
})

// Families returns this project's metrics in a scrape, by name.
func Families(t TB, scrape string) map[string]Family {
	t.Helper()
	samples, err := ParseMetrics(scrape)
	Must(t, err)
	families := map[string]Family{}
	for _, line := range scrapedType.FindAllStringSubmatch(scrape, -1) {
		families[line[1]] = Family{line[2], slices.Sorted(maps.Keys(samples.Select(line[1])[0].Labels))}
	}
	return families
}

// CompareWithDocs fails unless a scrape and docs/metrics.md have the same
// metrics, among those that belong, with the same types and labels.
func CompareWithDocs(t TB, scrape string, belongs func(name string) bool) {
	t.Helper()
	list := func(families map[string]Family) (lines string) {
		for _, name := range slices.Sorted(maps.Keys(families)) {
			if belongs(name) {
				lines += fmt.Sprintln(name, families[name])
			}
		}
		return lines
	}
	families, err := documentedFamilies()
	Must(t, err)
	if documented, scraped := list(families), list(Families(t, scrape)); scraped == "" || documented != scraped {
		t.Fatalf("docs/metrics.md has\n%s\nbut the scrape has\n%s", documented, scraped)
	}
}

// checkSpelling refuses a metric or label that is neither documented nor among the samples: its absence would prove nothing.
func (s Samples) checkSpelling(selector Sample) error {
	families, err := documentedFamilies()
	if err != nil {
		return err
	}
	family, documented := families[selector.Name]
	present := s.matching(Sample{Name: selector.Name})
	if !documented && len(present) == 0 {
		return fmt.Errorf("%s is neither in docs/metrics.md nor among these samples; correct it, or document it", selector.Name)
	}
	for label := range selector.Labels {
		has := func(sample Sample) bool { _, ok := sample.Labels[label]; return ok }
		if !slices.Contains(family.Labels, label) && !slices.ContainsFunc(present, has) {
			return fmt.Errorf("%s has no label %s; docs/metrics.md gives it %s", selector.Name, label, strings.Join(family.Labels, ", "))
		}
	}
	return nil
}
