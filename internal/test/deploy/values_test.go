package deploy

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestNamesAndLabels(t *testing.T) {
	objects := render(t, withStack, withCertManager, withValues(t, `
fullnameOverride: cpe
namespaceOverride: elsewhere
commonLabels: {team: platform, app.kubernetes.io/name: other}
service: {port: 443}
persistence: {enabled: true}
networkPolicy: {enabled: true}
podDisruptionBudget: {maxUnavailable: 0}
`))
	deployment, daemonSet := named[*appsv1.Deployment](t, objects, "cpe"), named[*appsv1.DaemonSet](t, objects, "cpe-relay")
	for _, object := range append(all[metav1.Object](objects), &deployment.Spec.Template, &daemonSet.Spec.Template) {
		what := fmt.Sprintf("%T %s", object, object.GetName())
		equal(t, what+": team", object.GetLabels()["team"], "platform")
		equal(t, what+": the name that the exporter and the commands look for", object.GetLabels()["app.kubernetes.io/name"], release)
		if object.GetNamespace() == release || strings.Contains(object.GetName(), release) {
			t.Errorf("%s ignores the overrides", what)
		}
	}
	for _, config := range scrapeConfigs(objects) {
		address, _, _ := strings.Cut(string(config.Spec.HTTPSDConfigs[0].URL), "/sd")
		equal(t, "address", address, "https://cpe.elsewhere.svc:443")
	}
	budget := named[*policyv1.PodDisruptionBudget](t, objects, "cpe").Spec
	equal(t, "budget", budget.MaxUnavailable.String(), "0")
	equal(t, "the budget's selector", budget.Selector, deployment.Spec.Selector)
	named[*corev1.Service](t, render(t, "--set=nameOverride=short"), release+"-short")
}

func TestImageNames(t *testing.T) {
	for values, want := range map[string]string{
		"image.registry=a.example":                                              "a.example/control-plane-exporter:v1",
		"image.registry=a.example,global.imageRegistry=b.example/":              "b.example/control-plane-exporter:v1",
		"image.repository=a.example:5000/team/x,global.imageRegistry=b.example": "b.example/team/x:v1",
		"image.repository=b.example/team/x,global.imageRegistry=b.example/team": "b.example/team/x:v1",
		"image.repository=team/x,global.imageRegistry=b.example":                "b.example/team/x:v1",
		"image.digest=sha256:0123abcd":                                          "control-plane-exporter:v1@sha256:0123abcd",
	} {
		equal(t, values, exporterPod(t, render(t, "--set=image.tag=v1,"+values)).Spec.Containers[0].Image, want)
	}
}

func TestGoMemoryLimitFollowsTheLimit(t *testing.T) {
	for values, want := range map[string]string{
		"{}":                                        "256Mi [GOMEMLIMIT=204MiB]",
		"resources: {limits: {memory: 0.5Gi}}":      "512Mi [GOMEMLIMIT=409MiB]",
		"resources: {limits: {memory: 1G}}":         "1G [GOMEMLIMIT=762MiB]",
		"resources: {limits: {memory: 1048576000}}": "1048576k [GOMEMLIMIT=800MiB]",
		"resources: {requests: {memory: 1Gi}}":      "1Gi [GOMEMLIMIT=819MiB]",
		"resources: {limits: null}":                 "0 []",
		"env: [{name: GOMEMLIMIT, value: 99MiB}]":   "256Mi [GOMEMLIMIT=99MiB]",
	} {
		container := exporterPod(t, render(t, withValues(t, values))).Spec.Containers[0]
		var env []string
		for _, variable := range container.Env {
			env = append(env, variable.Name+"="+variable.Value)
		}
		equal(t, values, fmt.Sprint(container.Resources.Limits.Memory(), env), want)
	}
}

func TestContextsAndProbesAreMergedOverTheCharts(t *testing.T) {
	objects := render(t, withValues(t, `
<<: &pod
  podSecurityContext: {runAsNonRoot: false, runAsUser: 0}
  securityContext: {readOnlyRootFilesystem: false}
  livenessProbe: {tcpSocket: {port: 1}}
  readinessProbe: {periodSeconds: 30}
  nodeSelector: {pool: infra}
  podLabels: {team: platform}
relay: {<<: *pod, enabled: true}
`))
	for _, pod := range []corev1.PodTemplateSpec{exporterPod(t, objects), relayPod(t, objects)} {
		container := pod.Spec.Containers[0]
		equal(t, "the pod's context", pod.Spec.SecurityContext, &corev1.PodSecurityContext{
			RunAsNonRoot: new(false), RunAsUser: new(int64(0)), RunAsGroup: new(int64(65532)),
			SeccompProfile: &corev1.SeccompProfile{Type: "RuntimeDefault"},
		})
		equal(t, "read-only root", container.SecurityContext.ReadOnlyRootFilesystem, new(false))
		equal(t, "escalation", container.SecurityContext.AllowPrivilegeEscalation, new(false))
		equal(t, "the replaced handler", container.LivenessProbe.HTTPGet, nil)
		equal(t, "readiness", fmt.Sprint(container.ReadinessProbe.HTTPGet.Path, container.ReadinessProbe.PeriodSeconds), "/-/ready30")
		equal(t, "selector and label", pod.Spec.NodeSelector["pool"]+" "+pod.Labels["team"], "infra platform")
	}
}

func TestAccountsAndRightsCanBeLeftToOthers(t *testing.T) {
	objects := render(t, withRelay, "--set=serviceAccount.create=false,serviceAccount.name=own,relay.serviceAccount.name=made")
	equal(t, "accounts", len(all[*corev1.ServiceAccount](objects)), 1)
	equal(t, "the exporter's", exporterPod(t, objects).Spec.ServiceAccountName, "own")
	equal(t, "the relay's", relayPod(t, objects).Spec.ServiceAccountName, named[*corev1.ServiceAccount](t, objects, "made").Name)
	accounts := map[string]bool{}
	for right := range rights(objects) {
		accounts[right.Account] = true
	}
	equal(t, "accounts with rights", accounts, map[string]bool{"own": true, "made": true})

	for _, object := range render(t, withStack, "--set=rbac.create=false") {
		if kind := object.GetObjectKind().GroupVersionKind(); kind.Group == rbacv1.GroupName {
			t.Errorf("rbac.create=false made a %s", kind.Kind)
		}
	}
}

func TestExporterLeavesALostNode(t *testing.T) {
	const unreachable, notReady = "node.kubernetes.io/unreachable", "node.kubernetes.io/not-ready"
	for values, want := range map[string]map[string]int64{
		"{}":                {unreachable: 15, notReady: 15},
		"tolerations: null": {unreachable: 15, notReady: 15},
		"tolerations: [{effect: NoSchedule, operator: Exists}]":                                              {unreachable: 15, notReady: 15},
		"tolerations: [{operator: Exists}]":                                                                  {},
		"tolerations: [{key: " + notReady + ", operator: Exists, effect: NoExecute, tolerationSeconds: 90}]": {unreachable: 15, notReady: 90},
	} {
		objects, seconds := render(t, withRelay, withValues(t, values)), map[string]int64{}
		for _, toleration := range exporterPod(t, objects).Spec.Tolerations {
			if toleration.TolerationSeconds != nil {
				seconds[toleration.Key] = *toleration.TolerationSeconds
			}
		}
		equal(t, values, seconds, want)
		equal(t, "the relay's tolerations", relayPod(t, objects).Spec.Tolerations, []corev1.Toleration{{Operator: "Exists"}})
	}
}

func TestPriorityClass(t *testing.T) {
	for values, want := range map[string]struct{ Made, Used string }{
		"replicas=1":                  {release, release},
		"fullnameOverride=system-cpe": {"exporter-system-cpe", "exporter-system-cpe"},
		"priorityClassName=own":       {"", "own"},
		"priorityClass.create=false":  {},
		"rbac.create=false":           {},
	} {
		objects, made := render(t, "--set="+values), ""
		for _, class := range all[*schedulingv1.PriorityClass](objects) {
			made += class.Name
		}
		equal(t, values+": the class that is made", made, want.Made)
		equal(t, values+": the pod's", all[*appsv1.Deployment](objects)[0].Spec.Template.Spec.PriorityClassName, want.Used)
	}
}

func TestPersistence(t *testing.T) {
	objects := render(t, "--set=persistence.enabled=true,persistence.storageClass=-")
	deployment := named[*appsv1.Deployment](t, objects, release).Spec
	claim := named[*corev1.PersistentVolumeClaim](t, objects, deployment.Template.Spec.Volumes[0].PersistentVolumeClaim.ClaimName)
	equal(t, "class", claim.Spec.StorageClassName, new(""))
	equal(t, "pods that would wait for the volume in a rollout", deployment.Strategy.RollingUpdate.MaxSurge.String(), "0")
	equal(t, "fsGroup", deployment.Template.Spec.SecurityContext.FSGroup, new(int64(65532)))

	objects = render(t, "--set=persistence.enabled=true,persistence.existingClaim=own", "--api-versions=config.openshift.io/v1")
	equal(t, "claims", all[*corev1.PersistentVolumeClaim](objects), nil)
	equal(t, "claim", exporterPod(t, objects).Spec.Volumes[0].PersistentVolumeClaim.ClaimName, "own")
	equal(t, "fsGroup, which OpenShift assigns", exporterPod(t, objects).Spec.SecurityContext.FSGroup, nil)
}

func TestUpgradeWithTheFirstReleasesDefaults(t *testing.T) {
	chart := copyChart(t)
	lab.Replace(t, filepath.Join(chart, "values.yaml"), lab.ReadFile(t, "internal/test/deploy/testdata/values-0.1.0.yaml"))
	names := func(objects []runtime.Object) (list []string) {
		for _, object := range all[metav1.Object](objects) {
			list = append(list, fmt.Sprintf("%T %s/%s", object, object.GetNamespace(), object.GetName()))
		}
		return list
	}
	for _, flag := range []string{withKeys, withTLS, withCertManager, withScraper, withKubeProxy, withKubeProxy + "," + strings.TrimPrefix(withTLS, "--set="), "--set=persistence.enabled=true"} {
		flags := []string{withStack, "--set=datadog.enabled=true", flag}
		manifests, err := helm(t, append([]string{"template", release, chart}, flags...)...)
		lab.Must(t, err)
		objects := decode(t, manifests)
		equal(t, flag, names(objects), names(render(t, flags...)))
		// Neither selector can be changed.
		for component, selector := range map[string]*metav1.LabelSelector{
			"exporter": named[*appsv1.Deployment](t, objects, release).Spec.Selector,
			"relay":    named[*appsv1.DaemonSet](t, objects, relayName).Spec.Selector,
		} {
			equal(t, "selector", selector.MatchLabels, map[string]string{
				"app.kubernetes.io/name": release, "app.kubernetes.io/instance": release, "app.kubernetes.io/component": component,
			})
		}
	}
}

func TestFluxsChartVersionIsAValidLabel(t *testing.T) {
	chart := copyChart(t)
	lab.Replace(t, filepath.Join(chart, "Chart.yaml"), "{apiVersion: v2, name: chart, version: 1.0.0+0123abc, appVersion: 1.0.0}")
	manifests, err := helm(t, "template", release, chart)
	lab.Must(t, err)
	equal(t, "label", exporterPod(t, decode(t, manifests)).Labels["helm.sh/chart"], "chart-1.0.0_0123abc")
}

func copyChart(t *testing.T) string {
	t.Helper()
	chart := t.TempDir()
	lab.Must(t, os.CopyFS(chart, os.DirFS(filepath.Join(lab.Root(t), "deploy/chart"))))
	return chart
}
