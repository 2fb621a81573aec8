package scrapeconfig

import (
	"errors"
	"os/exec"
	"reflect"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestScrapeConfigIsValidAndAgreesWithTheExample(t *testing.T) {
	generated := For(&targets.Snapshot{Distribution: "k3s", Targets: []targets.Target{
		{Component: "etcd", Route: "direct", Auth: "client-cert"},
		{Component: "relay", Route: "direct", Auth: "token"},
	}}, ServiceIn("control-plane-exporter"))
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
