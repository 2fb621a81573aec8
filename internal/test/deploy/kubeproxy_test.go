package deploy

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func kubeProxyPod(t *testing.T, objects []runtime.Object) corev1.PodTemplateSpec {
	t.Helper()
	return named[*appsv1.DaemonSet](t, objects, kubeProxyName).Spec.Template
}

// withFakeKubeProxy serves one metric on loopback, and returns the values that point the chart at it.
func withFakeKubeProxy(t *testing.T) (flag string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(w, "kubeproxy_sync_proxy_rules_last_timestamp_seconds 1")
	}))
	t.Cleanup(server.Close)
	return withKubeProxy + ",kubeProxy.address=" + server.Listener.Addr().String()
}

func TestKubeProxysPodsCannotPoseAsRelays(t *testing.T) {
	objects := render(t, withRelay, withKubeProxy, withCertManager, `--set=kubeProxy.podLabels.app\.kubernetes\.io/component=relay`)
	pod, relay := kubeProxyPod(t, objects), relayPod(t, objects)
	relays, err := labels.Parse(targets.RelayLabels)
	lab.Must(t, err)
	equal(t, "the exporter watches it", relays.Matches(labels.Set(pod.Labels)), false)
	equal(t, "account", pod.Spec.ServiceAccountName, kubeProxyName)
	equal(t, "port", pod.Spec.Containers[0].Ports[0].ContainerPort, 10292)
	equal(t, "certificate", pod.Spec.Volumes[0].Projected.Sources[0].Secret.Name, kubeProxyName+"-tls")
	equal(t, "pod's context", pod.Spec.SecurityContext, relay.Spec.SecurityContext)
	equal(t, "container's context", pod.Spec.Containers[0].SecurityContext, relay.Spec.Containers[0].SecurityContext)
}

func TestKubeProxysPodsHaveTheLeastRights(t *testing.T) {
	reviews := []string{"create subjectaccessreviews", "create tokenreviews"}
	for _, c := range []struct {
		flags, want []string
		automount   *bool
	}{
		{nil, reviews, nil},
		{[]string{withTLS, "--set=tls.acceptTokens=true"}, reviews, nil},
		{[]string{withTLS}, nil, new(false)},
	} {
		objects := render(t, append(c.flags, withKubeProxy)...)
		granted := map[string]bool{}
		for r := range rights(objects) {
			if r.Account == kubeProxyName {
				granted[r.Verb+" "+r.Resource+r.Path] = true
			}
		}
		equal(t, fmt.Sprint("rights with ", c.flags), slices.Sorted(maps.Keys(granted)), c.want)
		equal(t, fmt.Sprint("token with ", c.flags), kubeProxyPod(t, objects).Spec.AutomountServiceAccountToken, c.automount)
	}
}

func TestKubeProxysPodsRunOnEveryLinuxNode(t *testing.T) {
	objects := render(t, withKubeProxy)
	pod := kubeProxyPod(t, objects).Spec
	equal(t, "node selector", pod.NodeSelector, map[string]string{"kubernetes.io/os": "linux"})
	equal(t, "tolerations", pod.Tolerations, []corev1.Toleration{{Operator: "Exists"}})
	equal(t, "affinity", pod.Affinity, nil)

	chart := copyChart(t)
	lab.Replace(t, filepath.Join(chart, "values.yaml"), lab.ReadFile(t, "internal/test/deploy/testdata/values-0.1.0.yaml"))
	reused, err := helm(t, "template", release, chart, withKubeProxy)
	lab.Must(t, err)
	equal(t, "with an older chart's values", named[*appsv1.DaemonSet](t, decode(t, reused), kubeProxyName), named[*appsv1.DaemonSet](t, objects, kubeProxyName))
}

func TestKubeProxyIsServedUnderTheRelaysRules(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	k := kubelet{t: t, lab: l, api: l.StartAPI()}
	manifests, err := template(t, withFakeKubeProxy(t))
	lab.Must(t, err)
	k.api.Create(manifests)
	k.objects = decode(t, manifests)
	addr := l.FreeAddr()
	k.start(kubeProxyPod(t, k.objects), addr)

	url := "https://" + addr + "/metrics/kube-proxy"
	lab.Wait(t, "kube-proxy's metrics", lab.Client{TLS: lab.AnyServer(), Token: k.api.MetricsToken()}.Answers(url))
	for code, token := range map[int]string{http.StatusUnauthorized: "", http.StatusForbidden: k.api.Token(release, kubeProxyName)} {
		if _, err := (lab.Client{TLS: lab.AnyServer(), Token: token}).Get(url); !lab.HasStatus(err, code) {
			t.Errorf("want %d, got %v", code, err)
		}
	}
}
