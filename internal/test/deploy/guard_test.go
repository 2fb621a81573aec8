package deploy

import (
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/control-plane-exporter/control-plane-exporter/internal/guard"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const (
	guardName = release + "-guard"
	withGuard = "--set=guard.enabled=true"
)

func TestGuardHasNoRightsAndNoKey(t *testing.T) {
	objects := render(t, withGuard, withTLS)
	pod := named[*appsv1.Deployment](t, objects, guardName).Spec.Template.Spec
	equal(t, "rights", rights(objects), rights(render(t, withTLS)))
	equal(t, "a token is mounted", pod.AutomountServiceAccountToken, new(false))
	equal(t, "volumes", len(pod.Volumes), 1)
	equal(t, "files", pod.Volumes[0].Secret.Items, []corev1.KeyToPath{{Key: "ca.crt", Path: "ca.crt"}})
	equal(t, "the exporter's flag", slices.Contains(exporterPod(t, objects).Spec.Containers[0].Args, "--guard"), true)
}

func TestGuardsAloneAreSelected(t *testing.T) {
	objects := render(t, withGuard, withRelay, "--set=networkPolicy.enabled=true", "--set=networkPolicy.from[0].ipBlock.cidr=192.0.2.0/24")
	exporters, err := labels.ConvertSelectorToLabelsMap(guard.Labels)
	lab.Must(t, err)
	ingress := named[*networkingv1.NetworkPolicy](t, objects, release).Spec.Ingress
	for who, selector := range map[string]labels.Set{
		"the exporter":      exporters,
		"the budget":        named[*policyv1.PodDisruptionBudget](t, objects, guardName).Spec.Selector.MatchLabels,
		"the NetworkPolicy": ingress[len(ingress)-1].From[0].PodSelector.MatchLabels,
	} {
		selects := func(pod corev1.PodTemplateSpec) bool { return selector.AsSelector().Matches(labels.Set(pod.Labels)) }
		equal(t, who+" selects guards", selects(named[*appsv1.Deployment](t, objects, guardName).Spec.Template), true)
		equal(t, who+" selects others", selects(exporterPod(t, objects)) || selects(relayPod(t, objects)), false)
	}
}

func TestValuesThatWouldUndoTheGuardAreRefused(t *testing.T) {
	for value, words := range map[string]string{
		"guard.replicas=1":                     "set it to the number of those nodes",
		"guard.replicas=0":                     "set it to the number of those nodes",
		"replicas=0":                           "starts none",
		"guard.tolerations[0].operator=Exists": "tolerates a cordon",
		"guard.tolerations[0].key=node.kubernetes.io/unschedulable": "tolerates a cordon",
	} {
		if _, err := template(t, withGuard, "--set="+value); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: want an error with %q, got %v", value, words, err)
		}
	}
}
