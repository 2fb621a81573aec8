//go:build consumers

package consumers

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// datadogInstance is one endpoint of Datadog's OpenMetrics check, or of a built-in one.
type datadogInstance struct {
	Endpoint  string `json:"openmetrics_endpoint"`
	Namespace string
	Metrics   []map[string]string // from the exposed name to Datadog's
	AuthToken struct {
		Writer struct{ Name, Value string }
	} `json:"auth_token"`

	BuiltInEndpoint string `json:"prometheus_url"`
	BuiltInToken    bool   `json:"bearer_token_auth"`
}

// builtInChecks has, for each of Datadog's own checks, a metric that only its component gives.
var builtInChecks = map[string]string{
	"kube_scheduler":          "scheduler_pending_pods",
	"kube_controller_manager": `leader_election_master_status{name="kube-controller-manager"}`,
	"etcd":                    "etcd_server_has_leader",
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

func parseAsDatadog(t *testing.T, scrape string) (families map[string]family) {
	t.Helper()
	lab.Must(t, json.Unmarshal([]byte(run(t, scrape, "/usr/bin/python3", "internal/test/consumers/testdata/families.py")), &families))
	return families
}

func testDatadog(t *testing.T, c *cluster) {
	// Some of the exporter's series need a config or an event that this cluster lacks.
	golden := parseAsDatadog(t, lab.ReadFile(t, "testdata/golden/scrape.txt")+lab.ReadFile(t, "testdata/golden/checks.txt"))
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
				families := parseAsDatadog(t, string(scrape))
				maps.Copy(families, golden)
				return instance.accepts(families)
			})
		}
	}
	for check := range builtInChecks {
		for _, instance := range datadogInstances(t, check+".yaml") {
			instance.runBuiltIn(t, c, check, strings.Replace(instance.BuiltInEndpoint, "%%host%%:10291", c.relay, 1))
		}
	}
	testDatadogHTTPSD(t, c)
}

// testDatadogHTTPSD fills in each template as the Cluster Agent does: with the target's host and port alone.
func testDatadogHTTPSD(t *testing.T, c *cluster) {
	var conf struct {
		SD struct {
			Configs []struct {
				URL      string
				Template string `json:"check_template"`
			}
		} `json:"prometheus_http_sd"`
	}
	lab.Must(t, yaml.Unmarshal([]byte(lab.ReadFile(t, "deploy/examples/datadog/http-sd.yaml")), &conf))
	checked := map[string]bool{}
	for _, entry := range conf.SD.Configs {
		var template struct {
			Name      string
			Instances [1]datadogInstance
		}
		lab.Must(t, json.Unmarshal([]byte(entry.Template), &template))
		_, query, _ := strings.Cut(entry.URL, "/sd")
		var groups []struct{ Targets []string }
		lab.Must(t, lab.Client{}.GetJSON(c.exporter.URL+"/sd"+query, &groups))
		if strings.Contains(query, "route=relay") { // every target here is direct, but the relay serves them too
			groups = append(groups, struct{ Targets []string }{[]string{c.relay}})
		}
		for _, group := range groups {
			instance := template.Instances[0]
			instance.runBuiltIn(t, c, template.Name, strings.Replace(instance.BuiltInEndpoint, "%%host%%:%%port%%", group.Targets[0], 1))
			checked[entry.URL] = true
		}
	}
	if len(checked) != 2*len(builtInChecks) {
		t.Errorf("want a direct and a relayed entry for each check, have %v", checked)
	}
}

func (i datadogInstance) runBuiltIn(t *testing.T, c *cluster, check, endpoint string) {
	t.Helper()
	client := lab.Client{TLS: lab.AnyServer()}
	if i.BuiltInToken {
		client.Token = c.token
	}
	lab.Wait(t, check+" at "+endpoint, func() error {
		samples, err := client.Scrape(endpoint)
		if err == nil && len(samples.Select(builtInChecks[check])) == 0 {
			err = fmt.Errorf("it has no %s", builtInChecks[check])
		}
		return err
	})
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

func TestDatadogMonitorsReadCollectedMetrics(t *testing.T) {
	collected := map[string]bool{}
	for _, instance := range datadogInstances(t, "exporter.yaml") {
		for _, entry := range instance.Metrics {
			for _, name := range entry {
				collected[instance.Namespace+"."+name+"{"] = true
			}
		}
	}
	files, err := filepath.Glob(filepath.Join(lab.Root(t), "deploy/examples/datadog/monitor*.json"))
	if len(files) == 0 {
		t.Fatalf("found no monitor: %v", err)
	}
	for _, file := range files {
		var monitor struct{ Query string }
		lab.Must(t, json.Unmarshal([]byte(lab.ReadFile(t, file)), &monitor))
		if !collected[regexp.MustCompile(`[\w.]+\{`).FindString(monitor.Query)] {
			t.Errorf("exporter.yaml does not collect what this reads: %s", monitor.Query)
		}
	}
}
