package deploy

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"sigs.k8s.io/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestInstallOnARealAPIServer(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	api := l.StartAPI()

	// admit asks whether a pod may run in the release's namespace.
	admit := func(t *testing.T, template corev1.PodTemplateSpec) error {
		t.Helper()
		template.Name, template.Spec.PriorityClassName = "trial", "" // the class exists only while the chart is installed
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
			"ConfigMap " + historyName,
		} {
			if !strings.Contains(notes, want) {
				t.Errorf("the notes lack %q:\n%s", want, notes)
			}
		}
		var deployment appsv1.Deployment
		api.For(t).Get("/apis/apps/v1/namespaces/"+release+"/deployments/"+release, &deployment)
		api.For(t).Get("/apis/scheduling.k8s.io/v1/priorityclasses/"+deployment.Spec.Template.Spec.PriorityClassName, new(schedulingv1.PriorityClass))
		_, err = helm(t, "uninstall", release, kubeconfig)
		lab.Must(t, err)
	})

	t.Run("an upgrade can add a volume and TLS", func(t *testing.T) {
		kubeconfig := "--kubeconfig=" + api.Kubeconfig
		for _, flags := range [][]string{{withRelay}, {withRelay, withTLS, "--set=persistence.enabled=true,podDisruptionBudget.maxUnavailable=1"}} {
			_, err := helm(t, append([]string{"upgrade", "--install", release, "deploy/chart", kubeconfig}, flags...)...)
			lab.Must(t, err)
		}
		_, err := helm(t, "uninstall", release, kubeconfig)
		lab.Must(t, err)
	})

	t.Run("a new scraperGeneration ends the old token for good", func(t *testing.T) {
		startTokenController(l.For(t), api.For(t))
		// This API server has none of the operator's kinds, so Helm gets a chart without them.
		chart := copyChart(t)
		for _, file := range []string{"servicemonitor.yaml", "stack-scrape.yaml", "stack-rules.yaml"} {
			lab.Must(t, os.Remove(filepath.Join(chart, "templates", file)))
		}
		install := func(generation string) (scrape func() error) {
			flags := []string{withStack, "--set=kubePrometheusStack.scraperGeneration=" + generation}
			_, err := helm(t, append([]string{"upgrade", "--install", release, chart, "--kubeconfig=" + api.Kubeconfig}, flags...)...)
			lab.Must(t, err)
			path := namespacePath + "/secrets/" + scrapeConfig(t, render(t, flags...), "token").Authorization.Credentials.Name
			var client lab.Client
			lab.Wait(t, "the token to work", func() error {
				var secret corev1.Secret
				api.For(t).Get(path, &secret)
				client = lab.Client{TLS: l.CA.TLSConfig(), Token: string(secret.Data["token"])}
				return client.Answers(api.URL + "/metrics")()
			})
			return client.Answers(api.URL + "/metrics")
		}
		leaked := install("0")
		install("1")
		install("0") // as a rollback does
		lab.Wait(t, "the old token to be refused", func() error {
			if err := leaked(); !lab.HasStatus(err, http.StatusUnauthorized) {
				return errors.Join(errors.New("it is not unauthorized"), err)
			}
			return nil
		})
	})

	t.Run("only the relay needs more than Pod Security's restricted", func(t *testing.T) {
		objects := render(t, withRelay, withKeys, withGuard)
		lab.Must(t, admit(t, relayPod(t, objects)))
		setLevel(t, "restricted")
		lab.Wait(t, "the relay to be refused", func() error {
			if err := admit(t, relayPod(t, objects)); !lab.HasStatus(err, http.StatusForbidden) {
				return errors.Join(errors.New("it is not forbidden"), err)
			}
			return nil
		})
		lab.Must(t, admit(t, exporterPod(t, objects)))
		lab.Must(t, admit(t, named[*appsv1.Deployment](t, objects, guardName).Spec.Template))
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

		defaults, want := render(t, withoutHistory), map[right]bool{}
		equal(t, "image", pod.Spec.Containers[0].Image, exporterPod(t, defaults).Spec.Containers[0].Image)
		for right := range rights(defaults) {
			right.Account = "prometheus"
			want[right] = true
		}
		want[right{Account: scraperName, Verb: "get", Path: "/metrics"}] = true
		objects := render(t, "--values=deploy/examples/sidecar/values.yaml")
		equal(t, "rights", rights(objects), want)
		equal(t, "accounts, of which the token's is one", len(all[*corev1.ServiceAccount](objects)), 1)
		equal(t, "the token's Secret", pod.Spec.Volumes[0].Secret.SecretName, all[*corev1.Secret](objects)[0].Name)
		equal(t, "the token's file", pod.Spec.Containers[1].VolumeMounts[0].MountPath+"/token", lab.ScraperTokenFile)
	})
}

// startTokenController starts a controller-manager that fills in service accounts' token Secrets.
func startTokenController(l *lab.Lab, api *lab.APIServer) {
	for _, flag := range api.Args {
		if key, ok := strings.CutPrefix(flag, "--service-account-signing-key-file="); ok {
			api.StartControllerManager(l.Host(2), "--controllers=serviceaccount,serviceaccount-token", "--service-account-private-key-file="+key)
		}
	}
}

const prometheusSet = `{"apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": {"name": "prometheus"},
"spec": {"template": {"spec": {"containers": [{"name": "prometheus", "image": "example.invalid/prometheus", "securityContext": {
	"runAsNonRoot": true, "allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}, "seccompProfile": {"type": "RuntimeDefault"}
}}]}}}}`
