package lab

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/prometheus/common/model"
)

// ScraperTokenFile is where the shipped configs expect the chart's token.
const ScraperTokenFile = "/etc/mount-secret/control-plane-exporter-scraper/token"

// PrometheusOptions describes a Prometheus server.
type PrometheusOptions struct {
	Config string
	// Rules holds the content of rule files, which are written to rules/ beside the config.
	Rules []string
	// Path is another program than the pinned one.
	Path  string
	Flags []string
}

// Prometheus is a running Prometheus server.
type Prometheus struct {
	*Process
	URL string
}

// ExampleConfig returns the shipped scrape config, with only the exporter's
// address, the token's path and the intervals replaced.
func (l *Lab) ExampleConfig(exporterAddr, token, interval string) string {
	l.t.Helper()
	config := ReadFile(l.t, "deploy/examples/prometheus/prometheus.yml")
	for shipped, ours := range map[string]string{
		"control-plane-exporter.control-plane-exporter.svc:10290": exporterAddr,
		ScraperTokenFile: l.WriteFile("token", token),
		"interval: 15s":  "interval: " + interval,
	} {
		if !strings.Contains(config, shipped) {
			l.t.Fatalf("the example config no longer holds %q", shipped)
		}
		config = strings.ReplaceAll(config, shipped, ours)
	}
	return config
}

// StartPrometheus starts Prometheus and waits until it answers queries.
func (l *Lab) StartPrometheus(options PrometheusOptions) *Prometheus {
	l.t.Helper()
	if options.Path == "" {
		options.Path = Program(l.t, "prometheus")
	}
	config, addr := l.WriteFile("prometheus.yml", options.Config), l.FreeAddr()
	for i, rules := range options.Rules {
		Replace(l.t, filepath.Join(filepath.Dir(config), "rules", fmt.Sprint(i, ".yaml")), rules)
	}
	return &Prometheus{URL: "http://" + addr, Process: l.Start(Command{
		Path:  options.Path,
		Args:  append([]string{"--config.file=" + config, "--web.listen-address=" + addr, "--storage.tsdb.path=data"}, options.Flags...),
		Ready: Client{}.Answers("http://" + addr + "/-/ready"),
	})}
}

// Query evaluates an expression that gives an instant vector.
func (p *Prometheus) Query(expression string) (Samples, error) {
	var answer struct {
		Data struct {
			Result model.Vector `json:"result"`
		} `json:"data"`
	}
	err := Client{}.GetJSON(p.URL+"/api/v1/query?query="+url.QueryEscape(expression), &answer)
	return fromVector(answer.Data.Result), err
}

// WaitQuery waits until an expression gives any sample, and returns them all.
func (p *Prometheus) WaitQuery(t TB, expression string) Samples {
	t.Helper()
	var samples Samples
	Wait(t, "Prometheus", func() (err error) {
		if samples, err = p.Query(expression); err == nil && len(samples) == 0 {
			err = fmt.Errorf("no result for %s", expression)
		}
		return err
	})
	return samples
}
