package deploy

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// TestRBAC runs serve and relay with the chart's arguments under the chart's accounts.
// The audit log must show each right in use, verb by verb and name by name, and nothing forbidden.
func TestRBAC(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	auditLog := filepath.Join(l.Dir, "audit.log")
	api := l.StartAPI("--audit-log-path="+auditLog, "--audit-policy-file="+l.WriteFile("policy.yaml", auditPolicy))
	api.AddNode(l.Host(1))
	api.AddMirrorPod(api.StartScheduler(l.Host(1), "--bind-address=127.0.0.1", fmt.Sprint("--secure-port=", lab.FreePort(t))))
	createLocks(api)

	manifests, err := template(t, withRelay,
		"--set=config.elections.legacy_namespaces={operators}",
		"--set=config.elections.expect={shop/shop-lock}",
		"--set=config.autoscaler.status_configmap=scaling/status")
	lab.Must(t, err)
	api.Create(manifests)
	objects := decode(t, manifests)

	// start runs a pod's container as a process, with its mounts in the lab's folder.
	start := func(pod corev1.PodTemplateSpec, addr string) {
		container := pod.Spec.Containers[0]
		mounts := strings.NewReplacer(
			"/var/lib/control-plane-exporter", l.Dir,
			"/etc/control-plane-exporter/config.yaml", l.WriteFile("config.yaml", named[*corev1.ConfigMap](t, objects, release).Data["config.yaml"]))
		var args []string
		for _, arg := range container.Args {
			if !strings.HasPrefix(arg, "--web.listen-address") {
				args = append(args, mounts.Replace(arg))
			}
		}
		if container.Name == "exporter" {
			args = append(args, "--relay.namespace="+release) // only a pod knows its own
		}
		kubeconfig := l.TokenKubeconfig(api.URL, l.WriteFile("token", api.Token(release, pod.Spec.ServiceAccountName)))
		l.Start(lab.Command{Path: lab.Binary(t), Env: []string{"NODE_NAME=cp1"},
			Args: append(args, "--kubeconfig="+kubeconfig, "--web.listen-address="+addr)})
	}
	exporterAddr, relayAddr := l.FreeAddr(), l.Host(1).Addr(10291)
	start(exporterPod(t, objects), exporterAddr)
	start(relayPod(t, objects), relayAddr)

	scraper := lab.Client{Token: api.MetricsToken(), TLS: lab.AnyServer()}
	lab.Wait(t, "the exporter to be ready", lab.Client{}.Answers("http://"+exporterAddr+"/-/ready"))
	lab.Wait(t, "the scheduler's metrics through the relay", scraper.Answers("https://"+relayAddr+"/metrics/kube-scheduler"))

	unused := rights(objects)
	// The scheduler checked this one, in the scrape above.
	delete(unused, right{Account: relayName, Verb: "get", Path: "/metrics"})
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
