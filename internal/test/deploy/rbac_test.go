package deploy

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// TestRBAC runs serve and relay with the chart's arguments under the chart's accounts.
// The audit log must show each right in use, verb by verb and name by name, and nothing forbidden.
func TestRBAC(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	auditLog, policy := filepath.Join(dir, "audit.log"), filepath.Join(dir, "policy.yaml")
	lab.Replace(t, policy, auditPolicy)
	k := startControlPlane(t, "--audit-log-path="+auditLog, "--audit-policy-file="+policy)
	api := k.api
	createLocks(api)

	manifests, err := template(t, withRelay, "--set=operators.enabled=false",
		"--set=config.elections.legacy_namespaces={operators}",
		"--set=config.elections.expect={shop/shop-lock}",
		"--set=config.autoscaler.status_configmap=scaling/status")
	lab.Must(t, err)
	api.Create(manifests)
	k.objects = decode(t, manifests)
	_, relayAddr, _ := k.startPods()

	scraper := lab.Client{Token: api.MetricsToken(), TLS: lab.AnyServer()}
	lab.Wait(t, "the scheduler's metrics through the relay", scraper.Answers("https://"+relayAddr+"/metrics/kube-scheduler"))

	unused := rights(k.objects)
	// The scheduler checked this one, in the scrape above.
	delete(unused, right{Account: relayName, Verb: "get", Path: "/metrics"})
	// Only a replica whose write has clashed with another's needs this one.
	delete(unused, historyRight("get"))
	// The lab has no k0s.
	delete(unused, right{Account: release, Verb: "list", Group: "etcd.k0sproject.io", Resource: "etcdmembers"})
	lab.Wait(t, "every right to be used", func() error {
		for request, forbidden := range audited(t, auditLog) {
			if forbidden {
				t.Fatalf("forbidden: %+v", request)
			}
			maps.DeleteFunc(unused, func(r right, _ bool) bool { return r.allows(request) })
		}
		if len(unused) > 0 {
			return fmt.Errorf("unused: %+v", slices.Collect(maps.Keys(unused)))
		}
		return nil
	})
}

// createLocks makes a lock in each place that the exporter looks, since it uses get only on locks that exist.
func createLocks(api *lab.APIServer) {
	record := fmt.Sprintf(`{"holderIdentity":"cp1","leaseDurationSeconds":600,"acquireTime":%[1]q,"renewTime":%[1]q}`, time.Now().Format(time.RFC3339))
	annotated := func(kind, namespace, name string) {
		api.Create(fmt.Sprintf(`{"apiVersion": "v1", "kind": %q, "metadata": {"namespace": %q, "name": %q,
			"annotations": {"control-plane.alpha.kubernetes.io/leader": %q}}}`, kind, namespace, name, record))
	}
	for _, name := range []string{"kube-scheduler", "kube-controller-manager", "cloud-controller-manager", "cluster-autoscaler"} {
		annotated("Endpoints", "kube-system", name)
		annotated("ConfigMap", "kube-system", name)
	}
	for namespace, name := range map[string]string{"operators": "cache-lock", "shop": "shop-lock"} {
		annotated("Endpoints", namespace, name)
		var owner corev1.Pod
		api.Get(api.Create(fmt.Sprintf(`
apiVersion: v1
kind: Pod
metadata: {namespace: %s, name: owner}
spec: {nodeName: cp1, containers: [{name: main, image: example.invalid/app}]}
`, namespace))[0], &owner)
		api.Create(fmt.Sprintf(`
apiVersion: v1
kind: ConfigMap
metadata: {namespace: %s, name: %s, ownerReferences: [{apiVersion: v1, kind: Pod, name: owner, uid: %q}]}
`, namespace, name, owner.UID))
	}
}
