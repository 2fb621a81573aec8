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

func TestDatadogAnnotationsFollowTheExamples(t *testing.T) {
	objects := render(t, withRelay, "--set=datadog.enabled=true,relay.port=19291")
	relay := relayPod(t, objects)
	addresses := strings.NewReplacer(release+"."+release+".svc:10290", "%%host%%:10290", "%%host%%:10291", "%%host%%:19291")
	for file, annotation := range map[string]string{
		"exporter.yaml": named[*corev1.Service](t, objects, release).Annotations["ad.datadoghq.com/service.checks"],
		"relay.yaml":    relay.Annotations["ad.datadoghq.com/"+relay.Spec.Containers[0].Name+".checks"],
	} {
		var want datadogCheck
		lab.Must(t, yaml.Unmarshal([]byte(addresses.Replace(lab.ReadFile(t, "deploy/examples/datadog/"+file))), &want))
		var got map[string]datadogCheck
		lab.Must(t, json.Unmarshal([]byte(annotation), &got))
		equal(t, file, asYAML(t, got["openmetrics"]), asYAML(t, want))
	}
	equal(t, "annotations on the exporter's pods, which would count each replica", exporterPod(t, objects).Annotations, nil)
}

func asYAML(t *testing.T, check datadogCheck) string {
	t.Helper()
	text, err := yaml.Marshal(check)
	lab.Must(t, err)
	return string(text)
}
