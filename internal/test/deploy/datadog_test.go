package deploy

import (
	"encoding/json"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

type datadogCheck struct {
	InitConfig *struct{}                    `json:"init_config"`
	Instances  []map[string]json.RawMessage `json:"instances"`
}

// datadogChecks decodes an Autodiscovery annotation.
func datadogChecks(t *testing.T, annotation string) (checks map[string]datadogCheck) {
	t.Helper()
	lab.Must(t, json.Unmarshal([]byte(annotation), &checks))
	return checks
}

const (
	serviceChecks = "ad.datadoghq.com/service.checks"
	relayChecks   = "ad.datadoghq.com/relay.checks" // named for the container
)

func TestDatadogAnnotationsFollowTheExamples(t *testing.T) {
	objects := render(t, withRelay, withScraper, "--set=datadog.enabled=true,relay.port=19291")
	relay := datadogChecks(t, relayPod(t, objects).Annotations[relayChecks])
	equal(t, "container", relayPod(t, objects).Spec.Containers[0].Name, "relay")
	addresses := strings.NewReplacer(serviceAddress, "%%host%%:10290", "%%host%%:10291", "%%host%%:19291")
	for file, got := range map[string]datadogCheck{
		"exporter.yaml":                datadogChecks(t, named[*corev1.Service](t, objects, release).Annotations[serviceChecks])["openmetrics"],
		"relay.yaml":                   relay["openmetrics"],
		"kube_scheduler.yaml":          relay["kube_scheduler"],
		"kube_controller_manager.yaml": relay["kube_controller_manager"],
		"etcd.yaml":                    relay["etcd"],
	} {
		var want datadogCheck
		lab.Must(t, yaml.Unmarshal([]byte(addresses.Replace(lab.ReadFile(t, "deploy/examples/datadog/"+file))), &want))
		equal(t, file, asYAML(t, got), asYAML(t, want))
	}
	equal(t, "annotations on the exporter's pods, which would count each replica", exporterPod(t, objects).Annotations, nil)
}

func TestDatadogReadsEachExternalMemberOnce(t *testing.T) {
	objects := render(t, withRelay, "--set=datadog.enabled=true,datadog.externalEtcd={192.0.2.21:2379,192.0.2.22:2379}")
	if annotation := relayPod(t, objects).Annotations[relayChecks]; strings.Contains(annotation, "etcd") {
		t.Errorf("each node asks for a member that it does not have:\n%s", annotation)
	}
	service := named[*corev1.Service](t, objects, relayName)
	equal(t, "selector", service.Spec.Selector["app.kubernetes.io/component"], "relay")
	var urls []string
	for _, instance := range datadogChecks(t, service.Annotations[serviceChecks])["etcd"].Instances {
		urls = append(urls, string(instance["prometheus_url"]))
	}
	equal(t, "URLs", urls, []string{
		`"https://%%host%%:10291/metrics/kube-etcd/192.0.2.21:2379"`, `"https://%%host%%:10291/metrics/kube-etcd/192.0.2.22:2379"`,
	})
}

func TestDatadogVerifiesUnderTLS(t *testing.T) {
	objects := render(t, withRelay, withTLS, "--set=datadog.enabled=true,datadog.customComponentMetrics=false")
	for name, annotation := range map[string]string{
		"control-plane-exporter": named[*corev1.Service](t, objects, release).Annotations[serviceChecks],
		"control-plane-relay":    relayPod(t, objects).Annotations[relayChecks],
	} {
		for kind, check := range datadogChecks(t, annotation) {
			equal(t, kind+": instances", len(check.Instances), 1)
			text := asYAML(t, check)
			for _, want := range []string{"https://", "Host: " + name, "_ca_cert: /etc/control-plane-tls/ca.crt", "_private_key: "} {
				equal(t, kind+" has "+want, strings.Contains(text, want), true)
			}
			for _, unwanted := range []string{"_verify", "token"} {
				equal(t, kind+" has "+unwanted, strings.Contains(text, unwanted), false)
			}
		}
	}
}

func asYAML(t *testing.T, check datadogCheck) string {
	t.Helper()
	text, err := yaml.Marshal(check)
	lab.Must(t, err)
	return string(text)
}
