package deploy

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	monitoringv1alpha1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const (
	// release names the release, its namespace, and most of its objects.
	release          = "control-plane-exporter"
	relayName        = release + "-relay"
	kubeProxyName    = release + "-kube-proxy"
	scraperName      = release + "-scraper"
	scraperNamespace = "scraper" // not "monitoring", which a real cluster may have
	historyName      = release + "-history"

	namespacePath  = "/api/v1/namespaces/" + release
	historyPath    = namespacePath + "/configmaps/" + historyName
	serviceAddress = release + "." + release + ".svc:10290"

	withRelay     = "--set=relay.enabled=true"
	withKeys      = "--set=relay.etcdCerts.enabled=true"
	withScraper   = "--set=scraper.namespace=" + scraperNamespace
	withKubeProxy = "--set=kubeProxy.enabled=true"
	withStack     = "--values=deploy/examples/kube-prometheus-stack/values.yaml"

	withoutHistory = "--set=history.enabled=false"
)

// helm runs Helm at the top of the repository, in the release's namespace.
func helm(t *testing.T, args ...string) (string, error) {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.Command(lab.Program(t, "helm"), append([]string{"--namespace=" + release}, args...)...)
	command.Dir, command.Stderr = lab.Root(t), &stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("helm %s: %w\n%s", strings.Join(args, " "), err, &stderr)
	}
	return string(out), nil
}

func template(t *testing.T, flags ...string) (string, error) {
	t.Helper()
	return helm(t, append([]string{"template", release, "deploy/chart"}, flags...)...)
}

func render(t *testing.T, flags ...string) []runtime.Object {
	t.Helper()
	manifests, err := template(t, flags...)
	lab.Must(t, err)
	return decode(t, manifests)
}

// notes returns what Helm prints after an install.
func notes(t *testing.T, flags ...string) string {
	t.Helper()
	output, err := helm(t, append([]string{"install", release, "deploy/chart", "--dry-run=client", "--kubeconfig=" + os.DevNull}, flags...)...)
	lab.Must(t, err)
	_, text, _ := strings.Cut(output, "\nNOTES:\n")
	return text
}

func withValues(t *testing.T, values string) (flag string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "values.yaml")
	lab.Replace(t, file, values)
	return "--values=" + file
}

// decode refuses unknown kinds, and fields that are unknown, repeated or of the wrong type.
func decode(t *testing.T, manifests string) []runtime.Object {
	t.Helper()
	scheme := runtime.NewScheme()
	kinds := runtime.NewSchemeBuilder(corev1.AddToScheme, appsv1.AddToScheme, rbacv1.AddToScheme, schedulingv1.AddToScheme,
		networkingv1.AddToScheme, policyv1.AddToScheme, monitoringv1.AddToScheme, monitoringv1alpha1.AddToScheme)
	lab.Must(t, kinds.AddToScheme(scheme))
	scheme.AddKnownTypeWithName(schema.GroupVersionKind{Group: "cert-manager.io", Version: "v1", Kind: "Certificate"}, &unstructured.Unstructured{})
	decoder := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()

	var objects []runtime.Object
	reader := yaml.NewYAMLReader(bufio.NewReader(strings.NewReader(manifests)))
	for {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return objects
		}
		lab.Must(t, err)
		object, _, err := decoder.Decode(document, nil, nil)
		if err != nil {
			t.Fatalf("%v in:\n%s", err, document)
		}
		objects = append(objects, object)
	}
}

func all[T metav1.Object](objects []runtime.Object) (found []T) {
	for _, object := range objects {
		if typed, ok := object.(T); ok {
			found = append(found, typed)
		}
	}
	return found
}

func named[T metav1.Object](t *testing.T, objects []runtime.Object, name string) (none T) {
	t.Helper()
	for _, object := range all[T](objects) {
		if object.GetName() == name {
			return object
		}
	}
	t.Fatalf("there is no %T named %s", none, name)
	return none
}

func exporterPod(t *testing.T, objects []runtime.Object) corev1.PodTemplateSpec {
	t.Helper()
	return named[*appsv1.Deployment](t, objects, release).Spec.Template
}

func relayPod(t *testing.T, objects []runtime.Object) corev1.PodTemplateSpec {
	t.Helper()
	return named[*appsv1.DaemonSet](t, objects, relayName).Spec.Template
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
