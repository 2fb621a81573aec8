package bench

import (
	"fmt"
	"time"
)

// locksPerNamespace is the exporter's default limit.
const locksPerNamespace = 500

func leases(namespace string) string {
	return "/apis/coordination.k8s.io/v1/namespaces/" + namespace + "/leases"
}

func stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000000Z") }

func namespace(name string) (collection, body string) {
	return "/api/v1/namespaces", fmt.Sprintf(`{"metadata": {"name": %q}}`, name)
}

func team(i int) (collection, body string) { return namespace(fmt.Sprint("team-", i)) }

// node has a documentation address. Kubelets are listed only with probes off.
func node(i int) (collection, body string) {
	return "/api/v1/nodes", fmt.Sprintf(`{
		"metadata": {"name": "node-%[1]d", "labels": {"kubernetes.io/hostname": "node-%[1]d", "kubernetes.io/os": "linux"}},
		"status": {
			"addresses": [{"type": "InternalIP", "address": "2001:db8::1:%[1]x"}, {"type": "Hostname", "address": "node-%[1]d"}],
			"conditions": [{"type": "Ready", "status": "True"}],
			"daemonEndpoints": {"kubeletEndpoint": {"Port": 10250}},
			"nodeInfo": {"kubeletVersion": "v1.34.3"}}}`, i)
}

func heartbeat(i int) (collection, body string) { return nodeLease(fmt.Sprint("node-", i)) }

func nodeLease(name string) (collection, body string) {
	return leases("kube-node-lease"), fmt.Sprintf(`{
		"metadata": {"name": %[1]q, "ownerReferences": [{"apiVersion": "v1", "kind": "Node", "name": %[1]q, "uid": %[1]q}]},
		"spec": {"holderIdentity": %[1]q, "leaseDurationSeconds": 40, "renewTime": %[2]q}}`, name, stamp(time.Now()))
}

// daemonPod is one of the two that each Node runs.
func daemonPod(i int) (collection, body string) {
	return "/api/v1/namespaces/kube-system/pods", fmt.Sprintf(`{
		"metadata": {"name": "%[1]s-%[2]d", "labels": {"k8s-app": %[1]q}},
		"spec": {"nodeName": "node-%[2]d", "hostNetwork": true, "containers": [{"name": %[1]q, "image": "example.invalid/%[1]s"}]}}`,
		[]string{"kube-proxy", "calico-node"}[i%2], i/2)
}

func lock(namespace, name, holder string, renewed time.Time) (collection, body string) {
	return leases(namespace), fmt.Sprintf(`{
		"metadata": {"name": %q},
		"spec": {"holderIdentity": "%s_3ab2471a-48f5-4b35-a04c-3c5366c1ec4f", "leaseDurationSeconds": 15,
			"acquireTime": %[3]q, "renewTime": %[3]q, "leaseTransitions": 1}}`, name, holder, stamp(renewed))
}

// abandonedLock is an hour or a week old. The exporter must watch the first kind expire.
func abandonedLock(i int) (collection, body string) {
	age := []time.Duration{time.Hour, 7 * 24 * time.Hour}[i%2]
	return lock(fmt.Sprint("team-", i/locksPerNamespace), fmt.Sprint("abandoned-", i), fmt.Sprint("gone-", i), time.Now().Add(-age))
}
