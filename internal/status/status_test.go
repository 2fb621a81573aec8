package status

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

const hostile = "<img src=x>\x1b[2J\u009b\u202e\n"

func sampleView() view.View {
	now := time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
	lock := &election.Lock{Kind: election.KindLease, Record: election.Record{Holder: hostile, Identity: hostile, Acquired: now.Add(-time.Hour), Renewed: now.AddDate(9000, 0, 0)}}
	return view.View{
		Now: now,
		Elections: []view.Election{
			{Election: election.Election{Component: "kube-scheduler", State: election.Live, Lock: lock}, History: []history.Handover{{Time: now, From: hostile, To: hostile}}},
		},
		Discovery: &targets.Snapshot{Synced: true, Distribution: "k3s", Targets: []targets.Target{
			{Component: "kube-scheduler", Route: "none", Auth: "token", Problem: "loopback", Cause: hostile, Fix: hostile},
			{Component: "etcd", Route: "direct", Auth: "client-cert"},
			{Component: "relay", Route: "direct", Auth: "token", Problem: "unreachable"},
		}},
		Sources: []view.Source{{Name: "leases", Up: true}},
	}
}

func TestTextStaysText(t *testing.T) {
	report, page := NewReport(sampleView(), ServiceIn("a")), httptest.NewRecorder()
	NewServer(sampleView, "").ServePage(page, httptest.NewRequest(http.MethodGet, "/", nil))
	var table, encoded strings.Builder
	if err := errors.Join(report.WriteTable(&table), report.WriteJSON(&encoded)); err != nil {
		t.Fatal(err)
	}
	for output, want := range map[string]string{
		page.Body.String(): `&lt;img src=x&gt;\x1b[2J`, table.String(): `<img src=x>\x1b[2J\u009b\u202e\n`, encoded.String(): `\u001b[2J\u009b\u202e\n`,
	} {
		if !strings.Contains(output, want) || strings.ContainsAny(output, "\x1b\u009b\u202e") {
			t.Errorf("want %s and no control character in %q", want, output)
		}
	}
	var decoded Report
	if err := json.Unmarshal([]byte(encoded.String()), &decoded); err != nil || decoded.Elections[0].Holder != hostile {
		t.Errorf("got %+v, %v", decoded.Elections, err)
	}
	if body := page.Body.String(); strings.Contains(body, "<img") || !strings.HasSuffix(body, "</html>\n") {
		t.Errorf("got %s", body)
	}
}

func TestHealth(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*view.View)
		want    Health
		problem string
	}{
		"loopback is no fault": {func(*view.View) {}, Healthy, "elections.legacy_namespaces"},
		"no leader":            {func(v *view.View) { v.Elections[0].State = election.Vacant }, Unhealthy, "kube-scheduler has no leader"},
		"doubtful":             {func(v *view.View) { v.Elections[0].State = election.Unknown }, Unknown, ""},
		"no lock":              {func(v *view.View) { v.Elections = nil }, Unknown, "elections.names"},
		"blind":                {func(v *view.View) { v.Sources[0].Up = false }, Unknown, "API server cannot be read"},
		"blind, and a member is down": {func(v *view.View) {
			v.Sources[0].Up, v.Discovery.Targets[1].Problem = false, "unreachable"
		}, Unhealthy, ""},
		"stuck for life": {func(v *view.View) {
			stuck := election.Election{Component: "a/b", State: election.Vacant, Why: "Its pod is gone. Run: this", Lock: &election.Lock{Kind: election.KindLeaderForLife}}
			v.Elections = append(v.Elections, view.Election{Election: stuck})
		}, Healthy, "a/b is stuck. Its pod is gone.\n  Fix: Run: this"},
	} {
		v := sampleView()
		c.change(&v)
		report := NewReport(v, ServiceIn("a"))
		var table strings.Builder
		if err := report.WriteTable(&table); err != nil || report.Health != c.want || !strings.Contains(table.String(), c.problem) {
			t.Errorf("%s: got %v and\n%s", name, err, &table)
		}
	}
}

func TestScrapeConfigIsValidAndAgreesWithTheExample(t *testing.T) {
	generated := NewReport(sampleView(), ServiceIn("control-plane-exporter")).ScrapeConfig
	path := t.TempDir() + "/prometheus.yml"
	lab.Replace(t, path, generated)
	if output, err := exec.CommandContext(t.Context(), lab.Program(t, "promtool"), "check", "config", "--syntax-only", path).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	type rule struct {
		Action, Regex string
		SourceLabels  []string `yaml:"source_labels"`
	}
	var got, shipped struct {
		Jobs []struct {
			Name          string                 `yaml:"job_name"`
			SD            []struct{ URL string } `yaml:"http_sd_configs"`
			Relabel       []rule                 `yaml:"relabel_configs"`
			MetricRelabel []rule                 `yaml:"metric_relabel_configs"`
		} `yaml:"scrape_configs"`
	}
	if err := errors.Join(yaml.Unmarshal([]byte(generated), &got), yaml.Unmarshal([]byte(lab.ReadFile(t, "deploy/examples/prometheus/prometheus.yml")), &shipped)); err != nil {
		t.Fatal(err)
	}
	shipped.Jobs = append(shipped.Jobs[:2], shipped.Jobs[3]) // no target here is scraped without a credential
	if !reflect.DeepEqual(got, shipped) {
		t.Errorf("got  %+v\nwant %+v", got, shipped)
	}
}

func TestScrapeConfigNamesAnAddressThatPrometheusCanUse(t *testing.T) {
	for _, c := range []struct{ namespace, host, want string }{
		{"", "localhost:1", "localhost:1"},
		{"mon", "localhost:1", "control-plane-exporter.mon.svc:10290"},
		{"mon", "exporter.example.com", "exporter.example.com"},
		{"mon", `a"b`, "control-plane-exporter.mon.svc:10290"},
	} {
		if got := NewServer(sampleView, c.namespace).report(&http.Request{Host: c.host}).ScrapeConfig; !strings.Contains(got, `["`+c.want+`"]`) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
