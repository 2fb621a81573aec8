package consumers

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const alertsFile = "mixin/generated/alerts.yaml"

type rule struct {
	Alert       string
	Expr        string
	Annotations map[string]string
}

func parseRules(t *testing.T, text string) (rules []rule) {
	t.Helper()
	var file struct{ Groups []struct{ Rules []rule } }
	lab.Must(t, yaml.Unmarshal([]byte(text), &file))
	for _, group := range file.Groups {
		rules = append(rules, group.Rules...)
	}
	if len(rules) == 0 {
		t.Fatal("no rules")
	}
	return rules
}

func alerts(rules []rule) []rule {
	return slices.DeleteFunc(rules, func(r rule) bool { return r.Alert == "" })
}

func TestRulesInPromtool(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	run(t, "", lab.Program(t, "jsonnet"), "--multi", dir, "mixin/tests/tests.jsonnet")
	for _, rule := range alerts(parseRules(t, lab.ReadFile(t, alertsFile))) {
		tests := lab.ReadFile(t, filepath.Join(dir, strings.TrimPrefix(rule.Alert, "ControlPlane")+".test.json"))
		if !strings.Contains(tests, `"exp_annotations"`) {
			t.Errorf("no case in mixin/tests checks what %s says", rule.Alert)
		}
	}
	paths, err := filepath.Glob(filepath.Join(dir, "*.test.json"))
	lab.Must(t, err)
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".test.json"), func(t *testing.T) {
			run(t, "", lab.Program(t, "promtool"), "test", "rules", path)
		})
	}
}

func TestAlertsLinkToARunbook(t *testing.T) {
	runbook := lab.ReadFile(t, "docs/alerts.md")
	for _, rule := range alerts(parseRules(t, lab.ReadFile(t, alertsFile))) {
		if url := rule.Annotations["runbook_url"]; !strings.HasSuffix(url, "/docs/alerts.md#"+strings.ToLower(rule.Alert)) {
			t.Errorf("%s links to %s", rule.Alert, url)
		}
		_, section, _ := strings.Cut(runbook, "\n### "+rule.Alert+"\n")
		if section, _, _ = strings.Cut(section, "\n##"); !strings.Contains(section, "```sh") {
			t.Errorf("docs/alerts.md has no section with commands for %s", rule.Alert)
		}
	}
}

// A misspelt name would pass promtool's tests if they shared it, and never fire.
func TestAlertsReadDocumentedMetrics(t *testing.T) {
	docs := lab.ReadFile(t, "docs/metrics.md")
	names := regexp.MustCompile(`control_plane_\w+`)
	for _, rule := range parseRules(t, lab.ReadFile(t, alertsFile)) {
		for _, name := range names.FindAllString(rule.Expr+rule.Annotations["description"], -1) {
			if !strings.Contains(docs, "`"+name+"`") {
				t.Errorf("%s reads %s, which docs/metrics.md does not list", rule.Alert, name)
			}
		}
	}
}

func TestConfigReachesEveryRule(t *testing.T) {
	t.Parallel()
	rules := parseRules(t, renderAlerts(t, `{
		clusterLabel: "site",
		controlPlaneExporterSelector: 'job="a"',
		controlPlaneRelaySelector: 'job="b"',
		controlPlaneEtcdSelector: 'job="c"',
		controlPlaneElectorSelector: 'job="d"',
	}`))
	leftover := regexp.MustCompile(`[(., ]cluster[,)=]|labels\.cluster|job=~?"(control-plane|kube)-`)
	for _, rule := range rules {
		if found := leftover.FindString(rule.Expr + rule.Annotations["description"]); found != "" {
			t.Errorf("%s keeps the default in %q", rule.Alert, found)
		}
		if !strings.Contains(rule.Expr, "(site") {
			t.Errorf("%s does not tell clusters apart", rule.Alert)
		}
	}
}
