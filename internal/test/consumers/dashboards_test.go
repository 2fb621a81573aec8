package consumers

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	promquery "github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/statetimeline"
	"github.com/grafana/grafana-foundation-sdk/go/table"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const dashboardDir = "mixin/generated/dashboards"

type board = dashboard.Dashboard //nolint:staticcheck // the schema that every Grafana imports; its successor needs version 12

// The SDK decodes a panel's options strictly only if it knows the panel's type.
var registerPanelTypes = sync.OnceFunc(func() {
	runtime := cog.NewRuntime()
	runtime.RegisterDataqueryVariant(promquery.VariantConfig())
	runtime.RegisterPanelcfgVariant(stat.VariantConfig())
	runtime.RegisterPanelcfgVariant(statetimeline.VariantConfig())
	runtime.RegisterPanelcfgVariant(table.VariantConfig())
	runtime.RegisterPanelcfgVariant(timeseries.VariantConfig())
})

func decodeDashboard(text string) (*board, error) {
	registerPanelTypes()
	if err := listed(new(board).UnmarshalJSONStrict([]byte(text))); err != nil {
		return nil, err
	}
	// The SDK reads a panel's fieldConfig loosely, so read it again.
	var raw struct {
		Panels []struct{ FieldConfig json.RawMessage }
	}
	if err := json.Unmarshal([]byte(text), &raw); err != nil {
		return nil, err
	}
	for _, panel := range raw.Panels {
		if err := listed(new(dashboard.FieldConfigSource).UnmarshalJSONStrict(panel.FieldConfig)); err != nil {
			return nil, err
		}
	}
	// The strict decoder only checks: it leaves the panels empty.
	var d board
	if err := json.Unmarshal([]byte(text), &d); err != nil {
		return nil, err
	}
	for _, entry := range d.Panels {
		if _, known := cog.ConfigForPanelcfgVariant(entry.Panel.Type); !known {
			return nil, fmt.Errorf("panel type %s is not registered", entry.Panel.Type)
		}
	}
	return &d, d.Validate()
}

// listed drops the empty list of errors that the SDK returns on success.
func listed(err error) error {
	if list, ok := errors.AsType[cog.BuildErrors](err); ok && len(list) == 0 {
		return nil
	}
	return err
}

func dashboards(t *testing.T) (all []*board) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(lab.Root(t), dashboardDir, "*.json"))
	lab.Must(t, err)
	if len(paths) == 0 {
		t.Fatal("no dashboards")
	}
	for _, path := range paths {
		d, err := decodeDashboard(lab.ReadFile(t, path))
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		all = append(all, d)
	}
	return all
}

func queries(panel *dashboard.Panel) (all []promquery.Dataquery) {
	for _, target := range panel.Targets {
		if query, ok := target.(*promquery.Dataquery); ok {
			all = append(all, *query)
		}
	}
	return all
}

// expand fills in variables as Grafana does by default, on series with no cluster label.
func expand(d *board, expression string) string {
	pairs := []string{"$__range", "6h", "$__rate_interval", "1m"}
	for _, variable := range d.Templating.List {
		pairs = append(pairs, "$"+variable.Name, value(variable.AllValue))
	}
	return strings.NewReplacer(pairs...).Replace(expression)
}

var labelValues = regexp.MustCompile(`^label_values\((.+), (\w+)\)$`)

// variableSelector returns the series from which a query variable takes its values.
func variableSelector(d *board, variable dashboard.VariableModel) string {
	return expand(d, labelValues.ReplaceAllString(value(value(variable.Query).String), "$1"))
}

func value[T any](pointer *T) (v T) {
	if pointer != nil {
		v = *pointer
	}
	return v
}

// oneCause selects a column of handovers. This cluster has had only releases, so those stand in for each cause.
var oneCause = regexp.MustCompile(`cause="\w+"`)

func testPanels(t *testing.T, prometheus *lab.Prometheus) {
	for _, d := range dashboards(t) {
		for _, variable := range d.Templating.List {
			if variable.Type == dashboard.VariableTypeQuery {
				prometheus.WaitQuery(t, variableSelector(d, variable))
			}
		}
		for _, entry := range d.Panels {
			for _, query := range queries(entry.Panel) {
				lab.Wait(t, "data in "+value(entry.Panel.Title), func() error {
					return answersPanel(prometheus, oneCause.ReplaceAllString(expand(d, query.Expr), `cause="released"`), query, entry.Panel)
				})
			}
		}
	}
}

var legendLabel = regexp.MustCompile(`{{(\w+)}}`)

// answersPanel runs a query the way its panel does. Each series must have the
// labels that the legend names, and a value that the panel has a word for.
func answersPanel(prometheus *lab.Prometheus, expression string, query promquery.Dataquery, panel *dashboard.Panel) error {
	now := time.Now().Unix()
	path := "/api/v1/query?query=" + url.QueryEscape(expression)
	if value(query.Range) {
		path = fmt.Sprintf("/api/v1/query_range?start=%d&end=%d&step=1&query=%s", now-300, now, url.QueryEscape(expression))
	}
	var answer struct {
		Data struct {
			Result []struct {
				Metric map[string]string
				Values [][2]json.Number
			}
		}
	}
	if err := (lab.Client{}).GetJSON(prometheus.URL+path, &answer); err != nil {
		return err
	}
	if len(answer.Data.Result) == 0 {
		return errors.New("no data for " + expression)
	}
	for _, series := range answer.Data.Result {
		for _, match := range legendLabel.FindAllStringSubmatch(value(query.LegendFormat), -1) {
			if series.Metric[match[1]] == "" {
				return fmt.Errorf("the legend names %s, which %v lacks", match[1], series.Metric)
			}
		}
		for _, mapping := range panel.FieldConfig.Defaults.Mappings {
			for _, point := range series.Values {
				if _, named := mapping.ValueMap.Options[point[1].String()]; !named {
					return fmt.Errorf("%v is %s, which no mapping names", series.Metric, point[1])
				}
			}
		}
	}
	return nil
}
