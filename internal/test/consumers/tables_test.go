package consumers

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/prometheus/common/model"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// row maps a table's headings to the text of its cells. An empty cell is absent.
type row map[string]string

// cells joins those under the given headings, with - for an empty one.
func (r row) cells(headings ...string) string {
	var texts []string
	for _, heading := range headings {
		texts = append(texts, cmp.Or(r[heading], "-"))
	}
	return strings.Join(texts, " ")
}

func cells(rows []row, headings ...string) (lines []string) {
	for _, r := range rows {
		lines = append(lines, r.cells(headings...))
	}
	return lines
}

// tableLayout is the part of a table panel's JSON that shapes its rows.
type tableLayout struct {
	Options struct {
		SortBy []struct {
			DisplayName string
			Desc        bool
		}
	}
	FieldConfig struct {
		Overrides []struct {
			Matcher    struct{ Options string }
			Properties []struct {
				ID    string
				Value json.RawMessage
			}
		}
	}
	Transformations []struct {
		Options struct{ RenameByName map[string]string }
	}
}

// showTable returns the rows of a table panel as Grafana builds them: it merges the results
// on their labels, then names the columns, sorts, and maps values to words.
func showTable(t *testing.T, prometheus *lab.Prometheus, at time.Time, title string) []row {
	t.Helper()
	d, panel := findPanel(t, title)
	var layout tableLayout
	text, err := json.Marshal(panel)
	lab.Must(t, err)
	lab.Must(t, json.Unmarshal(text, &layout))

	var results [][]row
	for _, query := range queries(panel) {
		var result []row
		for _, sample := range queryAt(t, prometheus, at, expand(d, query.Expr)) {
			fields := row{"Value #" + value(query.RefId): sample.Value.String()}
			for name, text := range sample.Metric {
				fields[string(name)] = string(text)
			}
			result = append(result, fields)
		}
		results = append(results, result)
	}

	var rows []row
	for _, fields := range merge(results) {
		named := row{}
		for name, heading := range layout.Transformations[1].Options.RenameByName {
			if text, ok := fields[name]; ok {
				named[heading] = text
			}
		}
		rows = append(rows, named)
	}
	layout.sort(rows)
	layout.mapValues(t, rows)
	return rows
}

func findPanel(t *testing.T, title string) (*board, *dashboard.Panel) {
	t.Helper()
	for _, d := range dashboards(t) {
		for _, entry := range d.Panels {
			if value(entry.Panel.Title) == title {
				return d, entry.Panel
			}
		}
	}
	t.Fatalf("no panel is called %s", title)
	return nil, nil
}

func queryAt(t *testing.T, prometheus *lab.Prometheus, at time.Time, expression string) model.Vector {
	t.Helper()
	var answer struct{ Data struct{ Result model.Vector } }
	lab.Must(t, lab.Client{}.GetJSON(fmt.Sprintf("%s/api/v1/query?time=%s&query=%s", prometheus.URL, at.UTC().Format(time.RFC3339Nano), url.QueryEscape(expression)), &answer))
	return answer.Data.Result
}

// merge joins rows that differ in no field that both have.
func merge(results [][]row) (merged []row) {
	for _, next := range slices.Concat(results...) {
		i := slices.IndexFunc(merged, func(r row) bool {
			for name, text := range next {
				if have, ok := r[name]; ok && have != text {
					return false
				}
			}
			return true
		})
		if i < 0 {
			merged = append(merged, next)
		} else {
			maps.Copy(merged[i], next)
		}
	}
	return merged
}

func (l tableLayout) sort(rows []row) {
	for _, by := range l.Options.SortBy {
		slices.SortStableFunc(rows, func(a, b row) int {
			x, _ := strconv.ParseFloat(a[by.DisplayName], 64)
			y, _ := strconv.ParseFloat(b[by.DisplayName], 64)
			return cmp.Compare(x, y)
		})
		if by.Desc {
			slices.Reverse(rows)
		}
	}
}

func (l tableLayout) mapValues(t *testing.T, rows []row) {
	t.Helper()
	for _, override := range l.FieldConfig.Overrides {
		for _, property := range override.Properties {
			if property.ID != "mappings" {
				continue
			}
			var mappings []dashboard.ValueMap
			lab.Must(t, json.Unmarshal(property.Value, &mappings))
			for _, r := range rows {
				r[override.Matcher.Options] = value(mappings[0].Options[r[override.Matcher.Options]].Text)
			}
		}
	}
}
