package deploy

import (
	"maps"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const historyKey = "history.jsonl"

func TestHistoryIsKeptByDefault(t *testing.T) {
	// An upgrade with --reuse-values brings defaults that say nothing of the history.
	old := copyChart(t)
	lab.Replace(t, filepath.Join(old, "values.yaml"), lab.ReadFile(t, "internal/test/deploy/testdata/values-0.1.0.yaml"))
	upgraded, err := helm(t, "template", release, old)
	lab.Must(t, err)

	for name, objects := range map[string][]runtime.Object{
		"the defaults":        render(t),
		"old values":          decode(t, upgraded),
		"the plain manifests": decode(t, lab.ReadFile(t, "deploy/manifests/control-plane-exporter.yaml")),
	} {
		equal(t, name+": data, which applying it again would put back", named[*corev1.ConfigMap](t, objects, historyName).Data, nil)
		equal(t, name+": flag", historyFlag(exporterPod(t, objects)), release+"/"+historyName)
		equal(t, name+": the right to write", rights(objects)[historyRight("patch")], true)
	}
}

func TestHistoryCanBeTurnedOff(t *testing.T) {
	objects := render(t, withoutHistory)
	equal(t, "ConfigMaps", all[*corev1.ConfigMap](objects), nil)
	equal(t, "flag", historyFlag(exporterPod(t, objects)), "")
	kept, taken := rights(objects), rights(render(t))
	maps.DeleteFunc(taken, func(r right, _ bool) bool { return kept[r] })
	equal(t, "rights taken away", taken, map[right]bool{
		historyRight("get"): true, historyRight("list"): true, historyRight("watch"): true, historyRight("patch"): true,
	})
}

func TestHistoryFollowsTheOverrides(t *testing.T) {
	objects := render(t, "--set=fullnameOverride=cpe,namespaceOverride=elsewhere")
	equal(t, "namespace", named[*corev1.ConfigMap](t, objects, "cpe-history").Namespace, "elsewhere")
	equal(t, "flag", historyFlag(all[*appsv1.Deployment](objects)[0].Spec.Template), "elsewhere/cpe-history")
	write := right{Account: "cpe", Verb: "patch", Namespace: "elsewhere", Resource: "configmaps", Name: "cpe-history"}
	equal(t, "the right to write", rights(objects)[write], true)
}

// Neither rights that others grant nor a pause of the exporter may delete the history.
func TestHistoryStaysWithoutRightsOrReplicas(t *testing.T) {
	objects := render(t, "--set=rbac.create=false,replicas=0")
	equal(t, "flag", historyFlag(exporterPod(t, objects)), release+"/"+named[*corev1.ConfigMap](t, objects, historyName).Name)
}

func TestHistoryOnARealAPIServer(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	api := l.StartAPI()
	run := func(t *testing.T, args ...string) {
		t.Helper()
		_, err := helm(t, append(args, "--kubeconfig="+api.Kubeconfig)...)
		lab.Must(t, err)
	}
	run(t, "install", release, "deploy/chart", "--create-namespace", "--set=config.elections.max_locks=100")

	const written = `{"data": {"` + historyKey + `": "a night's handovers"}}`
	exporter := lab.Client{TLS: l.CA.TLSConfig(), Token: api.Token(release, release)}
	lab.Wait(t, "the exporter's account to write its history", func() error {
		_, err := exporter.Do(http.MethodPatch, api.URL+historyPath, []byte(written))
		return err
	})

	t.Run("the account can write nothing else", func(t *testing.T) {
		for _, request := range []struct{ method, path string }{
			{http.MethodPatch, namespacePath + "/configmaps/" + release},
			{http.MethodPatch, namespacePath + "/secrets/" + historyName},
			{http.MethodPatch, "/api/v1/namespaces/kube-system/configmaps/" + historyName},
			{http.MethodPatch, "/api/v1/namespaces/kube-system/configmaps/kube-scheduler"},
			{http.MethodPost, namespacePath + "/configmaps"},
			{http.MethodPut, historyPath},
			{http.MethodDelete, historyPath},
		} {
			if _, err := exporter.Do(request.method, api.URL+request.path, []byte(written)); !lab.HasStatus(err, http.StatusForbidden) {
				t.Errorf("%s %s must be forbidden, but got %v", request.method, request.path, err)
			}
		}
	})

	t.Run("an upgrade and a rollback keep the content", func(t *testing.T) {
		for _, step := range []struct {
			args []string
			// label shows that Helm did write to the ConfigMap.
			label string
		}{
			{[]string{"upgrade", release, "deploy/chart", "--set=commonLabels.step=upgraded"}, "upgraded"},
			{[]string{"rollback", release}, ""},
		} {
			run(t, step.args...)
			var stored corev1.ConfigMap
			api.For(t).Get(historyPath, &stored)
			equal(t, step.args[0]+": label", stored.Labels["step"], step.label)
			equal(t, step.args[0]+": data", stored.Data, map[string]string{historyKey: "a night's handovers"})
		}
	})
}

func historyRight(verb string) right {
	return right{Account: release, Verb: verb, Namespace: release, Resource: "configmaps", Name: historyName}
}

// historyFlag returns the ConfigMap that a pod is told to use, or "".
func historyFlag(pod corev1.PodTemplateSpec) string {
	for _, arg := range pod.Spec.Containers[0].Args {
		if value, ok := strings.CutPrefix(arg, "--history.configmap="); ok {
			return value
		}
	}
	return ""
}
