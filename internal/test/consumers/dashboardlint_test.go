package consumers

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/prometheus/prometheus/model/labels"
	"github.com/prometheus/prometheus/promql/parser"
	"sigs.k8s.io/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// A finding is a broken rule of grafana/dashboard-linter, under that rule's name.
type finding struct{ rule, dashboard, panel string }

func TestDashboardsPassTheLinterRules(t *testing.T) {
	var config struct {
		Exclusions map[string]struct {
			Entries []struct{ Dashboard, Panel string }
		}
	}
	lab.Must(t, yaml.Unmarshal([]byte(lab.ReadFile(t, dashboardDir+"/.lint")), &config))

	found := map[finding]bool{}
	for _, d := range dashboards(t) {
		for _, f := range lint(d) {
			found[f] = true
		}
	}
	for rule, exclusion := range config.Exclusions {
		for _, entry := range exclusion.Entries {
			f := finding{rule, entry.Dashboard, entry.Panel}
			if !found[f] {
				t.Errorf(".lint excludes %+v for nothing", f)
			}
			delete(found, f)
		}
	}
	for f := range found {
		t.Errorf("%+v", f)
	}
}

func TestDashboardChecksCanFail(t *testing.T) {
	good := lab.ReadFile(t, dashboardDir+"/control-plane-leaders.json")
	for _, fault := range []struct{ old, new, want string }{
		{`"mergeValues"`, `"mergeValue"`, "mergeValue"},
		{`"fillOpacity"`, `"opacity"`, "opacity"},
		{`"fixedColor"`, `"fixColor"`, "fixColor"},
		{`"legendFormat"`, `"legendText"`, "legendText"},
		{`"editable": false`, `"editable": true`, "uneditable-dashboard"},
		{`"Data source"`, `"Source"`, "template-datasource-rule"},
		{`"label": "Job"`, `"label": "Task"`, "template-job-rule"},
		{`"label": "Instance"`, `"label": "Pod"`, "template-instance-rule"},
		{`label_values(up{`, `label_values(up{{`, "template-label-promql-rule"},
		{`"refresh": 2`, `"refresh": 1`, "template-on-time-change-reload-rule"},
		{`"${datasource}"`, `"abc"`, "panel-datasource-rule"},
		{`"title": "Failovers"`, `"title": ""`, "panel-title-description-rule"},
		{`"unit": "s"`, `"unit": "secs"`, "panel-units-rule"},
		{`floor(`, `flor(`, "target-promql-rule"},
		{`increase(`, `rate(`, "target-rate-interval-rule"},
		{`increase(`, `max_over_time(`, "target-counter-agg-rule"},
	} {
		var report []string
		if d, err := decodeDashboard(strings.ReplaceAll(good, fault.old, fault.new)); err != nil {
			report = append(report, err.Error())
		} else {
			for _, f := range lint(d) {
				report = append(report, f.rule)
			}
		}
		if !strings.Contains(strings.Join(report, " "), fault.want) {
			t.Errorf("with %s: want %s, have %v", fault.new, fault.want, report)
		}
	}
}

// rules collects the names of those that do not hold.
type rules []string

func (r *rules) require(name string, holds bool) {
	if !holds {
		*r = append(*r, name)
	}
}

func lint(d *board) (findings []finding) {
	for _, rule := range lintDashboard(d) {
		findings = append(findings, finding{rule, value(d.Title), ""})
	}
	for _, entry := range d.Panels {
		for _, rule := range lintPanel(entry.Panel) {
			findings = append(findings, finding{rule, value(d.Title), value(entry.Panel.Title)})
		}
	}
	return findings
}

func lintDashboard(d *board) (broken rules) {
	variables := map[string]dashboard.VariableModel{}
	for _, v := range d.Templating.List {
		variables[v.Name] = v
		if v.Type == dashboard.VariableTypeQuery {
			_, err := parse(variableSelector(d, v))
			broken.require("template-label-promql-rule", err == nil)
			broken.require("template-on-time-change-reload-rule", value(v.Refresh) == dashboard.VariableRefreshOnTimeRangeChanged)
		}
	}
	source := variables["datasource"]
	broken.require("template-datasource-rule", source.Type == dashboard.VariableTypeDatasource && value(source.Label) == "Data source")
	for name, label := range map[string]string{"job": "Job", "instance": "Instance"} {
		v := variables[name]
		broken.require("template-"+name+"-rule", v.Type == dashboard.VariableTypeQuery && value(v.Label) == label &&
			value(v.Multi) && value(v.AllValue) == ".+" && value(value(v.Datasource).Uid) == "${datasource}")
	}
	broken.require("uneditable-dashboard", d.Editable != nil && !*d.Editable)
	return broken
}

func lintPanel(panel *dashboard.Panel) (broken rules) {
	defaults := panel.FieldConfig.Defaults
	broken.require("panel-datasource-rule", value(value(panel.Datasource).Uid) == "${datasource}")
	broken.require("panel-title-description-rule", value(panel.Title) != "" && value(panel.Description) != "")
	broken.require("panel-units-rule", slices.Contains([]string{"none", "s", "string"}, value(defaults.Unit)) || len(defaults.Mappings) > 0)
	broken.require("panel-no-targets-rule", len(queries(panel)) > 0)
	for _, query := range queries(panel) {
		broken = append(broken, lintQuery(query.Expr)...)
	}
	return broken
}

func lintQuery(query string) (broken rules) {
	// A duration that no query has by chance stands for the variable.
	const rateInterval = 1234 * time.Second
	expression, err := parse(strings.NewReplacer("$__rate_interval", rateInterval.String(), "$__range", "6h").Replace(query))
	if err != nil {
		return rules{"target-promql-rule"}
	}
	parser.Inspect(expression, func(node parser.Node, path []parser.Node) error {
		switch node := node.(type) {
		case *parser.MatrixSelector:
			broken.require("target-rate-interval-rule", !within(path, "rate", "irate") || node.Range == rateInterval)
		case *parser.VectorSelector:
			broken.require("target-counter-agg-rule", !strings.HasSuffix(node.Name, "_total") || within(path, "rate", "irate", "increase"))
			for _, name := range []string{"job", "instance"} {
				i := slices.IndexFunc(node.LabelMatchers, func(m *labels.Matcher) bool { return m.Name == name })
				broken.require("target-"+name+"-rule", i >= 0 && node.LabelMatchers[i].String() == name+`=~"$`+name+`"`)
			}
		}
		return nil
	})
	return broken
}

func within(path []parser.Node, functions ...string) bool {
	return slices.ContainsFunc(path, func(node parser.Node) bool {
		call, ok := node.(*parser.Call)
		return ok && slices.Contains(functions, call.Func.Name)
	})
}

func parse(query string) (parser.Expr, error) {
	return parser.NewParser(parser.Options{}).ParseExpr(query)
}
