package deploy

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"sigs.k8s.io/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestInstallOnARealAPIServer(t *testing.T) {
	t.Parallel()
	api := lab.New(t).StartAPI()

	// admit asks whether a pod may run in the release's namespace.
	admit := func(t *testing.T, template corev1.PodTemplateSpec) error {
		t.Helper()
		template.Name = "trial"
		pod, err := json.Marshal(corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec})
		lab.Must(t, err)
		_, err = api.Admin.Do(http.MethodPost, api.URL+"/api/v1/namespaces/"+release+"/pods?dryRun=All", pod)
		return err
	}
	setLevel := func(t *testing.T, level string) {
		t.Helper()
		api.For(t).Patch("/api/v1/namespaces/"+release, `{"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "`+level+`"}}}`)
	}

	for _, path := range api.Create(lab.ReadFile(t, "deploy/manifests/relay-etcd-certs/control-plane-exporter.yaml"))[1:] {
		api.Delete(path) // all but the namespace
	}

	t.Run("Helm installs and uninstalls, and the notes say what is left to do", func(t *testing.T) {
		kubeconfig := "--kubeconfig=" + api.Kubeconfig
		notes, err := helm(t, "install", release, "deploy/chart", kubeconfig, withRelay, withKeys, "--set=networkPolicy.enabled=true")
		lab.Must(t, err)
		for _, want := range []string{
			"http://control-plane-exporter.control-plane-exporter.svc:10290/sd",
			"namespace control-plane-exporter pod-security.kubernetes.io/enforce=privileged",
			"can read and write the whole cluster",
		} {
			if !strings.Contains(notes, want) {
				t.Errorf("the notes lack %q:\n%s", want, notes)
			}
		}
		_, err = helm(t, "uninstall", release, kubeconfig)
		lab.Must(t, err)
	})

	t.Run("only the relay needs more than Pod Security's restricted", func(t *testing.T) {
		objects := render(t, withRelay, withKeys)
		lab.Must(t, admit(t, relayPod(t, objects)))
		setLevel(t, "restricted")
		lab.Wait(t, "the relay to be refused", func() error {
			if err := admit(t, relayPod(t, objects)); !lab.HasStatus(err, http.StatusForbidden) {
				return errors.Join(errors.New("it is not forbidden"), err)
			}
			return nil
		})
		lab.Must(t, admit(t, exporterPod(t, objects)))
	})

	t.Run("the sidecar joins a restricted pod whose account has the exporter's rights", func(t *testing.T) {
		patch, err := yaml.YAMLToJSON([]byte(lab.ReadFile(t, "deploy/examples/sidecar/patch.yaml")))
		lab.Must(t, err)
		patched, err := strategicpatch.StrategicMergePatch([]byte(prometheusSet), patch, appsv1.StatefulSet{})
		lab.Must(t, err)
		pod := named[*appsv1.StatefulSet](t, decode(t, string(patched)), "prometheus").Spec.Template
		equal(t, "containers", len(pod.Spec.Containers), 2)
		setLevel(t, "restricted")
		lab.Must(t, admit(t, pod))

		defaults, want := render(t), map[right]bool{}
		equal(t, "image", pod.Spec.Containers[0].Image, exporterPod(t, defaults).Spec.Containers[0].Image)
		for right := range rights(defaults) {
			right.Account = "prometheus"
			want[right] = true
		}
		objects := render(t, "--values=deploy/examples/sidecar/values.yaml")
		equal(t, "rights", rights(objects), want)
		equal(t, "accounts", all[*corev1.ServiceAccount](objects), nil)
	})
}

const prometheusSet = `{"apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": {"name": "prometheus"},
"spec": {"template": {"spec": {"containers": [{"name": "prometheus", "image": "example.invalid/prometheus", "securityContext": {
	"runAsNonRoot": true, "allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}, "seccompProfile": {"type": "RuntimeDefault"}
}}]}}}}`
