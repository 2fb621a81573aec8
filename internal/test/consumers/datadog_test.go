//go:build consumers

package consumers

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// datadogInstance is one endpoint of Datadog's OpenMetrics check.
type datadogInstance struct {
	Endpoint  string `json:"openmetrics_endpoint"`
	Namespace string
	Metrics   []map[string]string // from the exposed name to Datadog's
	AuthToken struct {
		Writer struct{ Name, Value string }
	} `json:"auth_token"`
}

// family is what Python's parser makes of a metric.
type family struct {
	Type   string
	Labels []string
}

// Datadog reserves the first six as tags; its own integrations avoid the rest.
var reservedTags = []string{"host", "device", "source", "service", "env", "version", "cluster", "cluster_name", "cluster_id", "hostname", "endpoint"}

func datadogInstances(t *testing.T, file string) []datadogInstance {
	t.Helper()
	var conf struct{ Instances []datadogInstance }
	lab.Must(t, yaml.Unmarshal([]byte(lab.ReadFile(t, "deploy/examples/datadog/"+file)), &conf))
	if len(conf.Instances) == 0 {
		t.Fatalf("%s has no instances", file)
	}
	return conf.Instances
}

func testDatadog(t *testing.T, c *cluster) {
	for file, addr := range map[string]string{"exporter.yaml": c.exporter.Addr, "relay.yaml": c.relay} {
		for _, instance := range datadogInstances(t, file) {
			endpoint, err := url.Parse(strings.ReplaceAll(instance.Endpoint, "%%host%%", "host"))
			lab.Must(t, err)
			endpoint.Host = addr
			client := lab.Client{TLS: lab.AnyServer()}
			if writer := instance.AuthToken.Writer; writer.Name == "Authorization" && writer.Value == "Bearer <TOKEN>" {
				client.Token = c.token
			}
			lab.Wait(t, "the metrics of "+instance.Endpoint, func() error {
				scrape, err := client.Get(endpoint.String())
				if err != nil {
					return err
				}
				var families map[string]family
				lab.Must(t, json.Unmarshal([]byte(run(t, string(scrape), "/usr/bin/python3", "internal/test/consumers/testdata/families.py")), &families))
				return instance.accepts(families)
			})
		}
	}
}

func (i datadogInstance) accepts(families map[string]family) error {
	var problems []error
	for _, entry := range i.Metrics {
		for name := range entry {
			// The check skips an untyped metric, and takes a name with no pattern in it as exact.
			f := families[name]
			if f.Type != "gauge" && f.Type != "counter" {
				problems = append(problems, fmt.Errorf("no gauge or counter is called %s", name))
			}
			if slices.ContainsFunc(f.Labels, func(label string) bool { return slices.Contains(reservedTags, label) }) {
				problems = append(problems, fmt.Errorf("%s has a reserved tag among %v", name, f.Labels))
			}
			if name == "control_plane_leader_transitions" {
				problems = append(problems, fmt.Errorf("%s does not start at 0, so a new lock would show as a spike", name))
			}
		}
	}
	return errors.Join(problems...)
}

func TestDatadogMonitorReadsACollectedMetric(t *testing.T) {
	var monitor struct{ Query string }
	lab.Must(t, json.Unmarshal([]byte(lab.ReadFile(t, "deploy/examples/datadog/monitor.json")), &monitor))
	read := regexp.MustCompile(`[\w.]+\{`).FindString(monitor.Query)
	for _, instance := range datadogInstances(t, "exporter.yaml") {
		for _, entry := range instance.Metrics {
			for _, name := range entry {
				if read == instance.Namespace+"."+name+"{" {
					return
				}
			}
		}
	}
	t.Errorf("exporter.yaml does not collect what this reads: %s", monitor.Query)
}
