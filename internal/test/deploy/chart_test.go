package deploy

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestDefaultInstall(t *testing.T) {
	objects := render(t)
	kinds := map[string]bool{}
	for _, object := range objects {
		kinds[object.GetObjectKind().GroupVersionKind().Kind] = true
	}
	equal(t, "kinds", slices.Sorted(maps.Keys(kinds)),
		[]string{"ClusterRole", "ClusterRoleBinding", "ConfigMap", "Deployment", "PriorityClass", "Role", "RoleBinding", "Service", "ServiceAccount"})
	equal(t, "the Service's port", named[*corev1.Service](t, objects, release).Spec.Ports[0].Port, 10290)
	for right := range rights(objects) {
		mayWrite := !slices.Contains([]string{"get", "list", "watch"}, right.Verb)
		if (mayWrite && right != historyRight("patch")) || right.Resource == "secrets" || (right.Resource == "configmaps" && right.Name == "") {
			t.Errorf("too wide a right: %+v", right)
		}
	}
}

func TestOperatorsCanBeTurnedOff(t *testing.T) {
	objects := render(t, "--set=operators.enabled=false")
	equal(t, "flag", slices.Contains(exporterPod(t, objects).Spec.Containers[0].Args, "--no-operators"), true)
	kept, taken := rights(objects), map[string]bool{}
	for right := range rights(render(t)) {
		if !kept[right] {
			taken[right.Namespace+"/"+right.Resource] = true
		}
	}
	equal(t, "rights taken away", slices.Sorted(maps.Keys(taken)),
		[]string{"/daemonsets", "/deployments", "/jobs", "/pods", "/replicasets", "/statefulsets"})
}

func TestPodsAreLockedDown(t *testing.T) {
	objects := render(t, withRelay)
	for _, pod := range []corev1.PodTemplateSpec{exporterPod(t, objects), relayPod(t, objects)} {
		container := pod.Spec.Containers[0]
		equal(t, container.Name+": command", container.Command, nil)
		equal(t, container.Name+": runAsNonRoot", pod.Spec.SecurityContext.RunAsNonRoot, new(true))
		equal(t, container.Name+": securityContext", container.SecurityContext, &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false),
			ReadOnlyRootFilesystem:   new(true),
			Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		})
	}
	equal(t, "the relay's volumes", relayPod(t, objects).Spec.Volumes,
		[]corev1.Volume{{Name: "relay-state", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}})
}

func TestSelectorsTellThePodsApart(t *testing.T) {
	objects := render(t, withRelay, "--set=networkPolicy.enabled=true", `--set=podLabels.app\.kubernetes\.io/component=relay`)
	for kind, selector := range map[string]labels.Set{
		"Service":       named[*corev1.Service](t, objects, release).Spec.Selector,
		"Deployment":    named[*appsv1.Deployment](t, objects, release).Spec.Selector.MatchLabels,
		"NetworkPolicy": named[*networkingv1.NetworkPolicy](t, objects, release).Spec.PodSelector.MatchLabels,
	} {
		equal(t, kind+" selects the exporter", selector.AsSelector().Matches(labels.Set(exporterPod(t, objects).Labels)), true)
		equal(t, kind+" selects the relay", selector.AsSelector().Matches(labels.Set(relayPod(t, objects).Labels)), false)
	}
}

func TestValuesReachThePods(t *testing.T) {
	objects := render(t, "--values=internal/test/deploy/testdata/values.yaml")
	exporter, relay := exporterPod(t, objects), relayPod(t, objects)
	for _, pod := range []corev1.PodSpec{exporter.Spec, relay.Spec} {
		container := pod.Containers[0]
		equal(t, "image", container.Image, "example.invalid/exporter:20261225")
		equal(t, "pull secrets", pod.ImagePullSecrets, []corev1.LocalObjectReference{{Name: "pull"}})
		equal(t, "tolerations", pod.Tolerations[0], corev1.Toleration{Key: container.Name, Operator: "Exists"})
		equal(t, "priority", pod.PriorityClassName, container.Name)
		equal(t, "affinity", pod.Affinity, &corev1.Affinity{PodAffinity: &corev1.PodAffinity{}})
		equal(t, "last argument", container.Args[len(container.Args)-1], "--log.level=debug")
		equal(t, "last volume", pod.Volumes[len(pod.Volumes)-1].Name, "extra")
		equal(t, "last mount", container.VolumeMounts[len(container.VolumeMounts)-1].MountPath, "/extra")
	}
	equal(t, "replicas", named[*appsv1.Deployment](t, objects, release).Spec.Replicas, new(int32(2)))
	equal(t, "node selector", exporter.Spec.NodeSelector, map[string]string{"pool": "infra"})
	equal(t, "annotations", exporter.Annotations, map[string]string{"team": "platform"})
	equal(t, "the relay's flag", relay.Spec.Containers[0].Args[1], "--web.listen-address=:19291")
	equal(t, "the relay's port", relay.Spec.Containers[0].Ports, []corev1.ContainerPort{{Name: "https", ContainerPort: 19291}})

	file := lab.New(t).WriteFile("config.yaml", named[*corev1.ConfigMap](t, objects, release).Data["config.yaml"])
	loaded, err := config.Load[config.Exporter](file)
	lab.Must(t, err)
	equal(t, "config", loaded.Elections, config.Elections{
		Exclude: []config.Pattern{`^ci-{{ .x }}\d+/`}, LegacyNamespaces: []config.Namespace{"123", "kube-system"}, MaxLocks: 1000000,
	})
}

func TestBadValuesAreRefused(t *testing.T) {
	for value, want := range map[string]string{
		"replicaCount=2":                                                              "replicaCount",
		"history.enable=false":                                                        "enable",
		"relay.enable=true":                                                           "enable",
		"relay.etcdCerts.enabled=true":                                                "also set relay.enabled=true",
		"relay.etcdCerts.preset=minikube":                                             "kubespray",
		"relay.etcdCerts.directories[0].path=/":                                       "directories",
		"config.elections.expect={shop-lock}":                                         "expect",
		"config.elections.legacy_namespaces={ci-*}":                                   "legacy_namespaces",
		"config.autoscaler.status_configmap=status":                                   "status_configmap",
		"config.elections.exlude={a}":                                                 "exlude",
		"config.election.exclude={a}":                                                 "election",
		"config.targets[0].static_configs[0].target={a}":                              "target",
		"config.relays[0].tls_config.ca_fil=a":                                        "ca_fil",
		"config.elections.max_locks=many":                                             "max_locks",
		"relay.enabled=true,kubeProxy.enabled=true,kubeProxy.port=10291":              "give each its own",
		"tls.enabled=true":                                                            "tls.certManager.issuerRef",
		"persistence.enabled=true,replicas=2":                                         "replicas=1",
		"securityContext.fsGroup=1":                                                   "podSecurityContext",
		"datadog.enabled=true,datadog.externalEtcd={192.0.2.21:2379}":                 "relay.enabled=true",
		"kubePrometheusStack.enabled=true,kubePrometheusStack.alerts.NoLeader.for=1m": "ControlPlaneNoLeader",
	} {
		if _, err := template(t, "--set="+value); err == nil {
			t.Errorf("%s was accepted", value)
		} else if _, message, _ := strings.Cut(err.Error(), "\n"); !strings.Contains(message, want) {
			t.Errorf("the error does not say %q: %v", want, err)
		}
	}
}

func TestRelayRunsOnEveryControlPlaneRole(t *testing.T) {
	for version, want := range map[string][]string{
		"1.19.16":     {"control-plane", "controlplane", "etcd", "master"},
		"1.34.3+k3s1": {"control-plane", "controlplane", "etcd"},
	} {
		var roles []string
		affinity := relayPod(t, render(t, withRelay, "--kube-version="+version)).Spec.Affinity.NodeAffinity
		for _, term := range affinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
			roles = append(roles, strings.TrimPrefix(term.MatchExpressions[0].Key, "node-role.kubernetes.io/"))
		}
		equal(t, version, roles, want)
	}
}

func TestOpenShift(t *testing.T) {
	objects := render(t, "--api-versions=config.openshift.io/v1")
	equal(t, "user", exporterPod(t, objects).Spec.SecurityContext.RunAsUser, nil)
	var namespaces []string
	for _, role := range all[*rbacv1.Role](objects) {
		namespaces = append(namespaces, role.Namespace)
	}
	equal(t, "namespaces with a Role", namespaces, []string{
		release, "default", "kube-system",
		"openshift-etcd", "openshift-kube-apiserver", "openshift-kube-controller-manager", "openshift-kube-scheduler",
	})
}

// A Role of the same name twice in one namespace would fail the install, or lose rules.
func TestNamesAreUniqueAndShortEnough(t *testing.T) {
	manifests, err := helm(t, "template", strings.Repeat("r", 53), "deploy/chart", "--namespace=kube-system", withStack, withKubeProxy, withScraper,
		"--values=internal/test/deploy/testdata/values.yaml")
	lab.Must(t, err)
	seen := map[string]bool{}
	for _, object := range all[metav1.Object](decode(t, manifests)) {
		key := fmt.Sprintf("%T %s/%s", object, object.GetNamespace(), object.GetName())
		if seen[key] || len(object.GetName()) > 63 {
			t.Errorf("%s is repeated or too long", key)
		}
		seen[key] = true
	}
}
