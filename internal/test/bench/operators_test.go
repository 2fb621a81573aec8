package bench

import (
	"fmt"
	"net/http"
	"testing"
	"time"
)

const (
	operators = 50
	replicas  = 2
	// templateHash and the pods' suffixes use only the letters that Kubernetes generates.
	templateHash = "7d9f8b6c5d"
)

func operatorName(i int) string { return fmt.Sprint("operator-", i) }

func operatorPod(i, replica int) string {
	return fmt.Sprintf("%s-%s-xk2p%c", operatorName(i), templateHash, "bc"[replica])
}

// addOperator makes what a controller-manager and a kubelet would make of a Deployment with two replicas, and its lock.
func (c *cluster) addOperator(b *testing.B, i int) error {
	name := operatorName(i)
	labels := fmt.Sprintf(`{"app": %q, "pod-template-hash": %q}`, name, templateHash)
	podSpec := `{"nodeName": "cp1", "containers": [{"name": "manager", "image": "example.invalid/operator", "ports": [{"name": "metrics", "containerPort": 8080}]}]}`
	owned := func(own, kind, owner string) string {
		return fmt.Sprintf(`{"name": %q, "labels": %s, "ownerReferences": [{"apiVersion": "apps/v1", "kind": %q, "name": %[4]q, "uid": %[4]q, "controller": true}]}`, own, labels, kind, owner)
	}
	spec := func(selector string) string {
		return fmt.Sprintf(`{"replicas": %d, "selector": {"matchLabels": %s}, "template": {"metadata": {"labels": %s}, "spec": %s}}`, replicas, selector, labels, podSpec)
	}
	const apps, pods = "/apis/apps/v1/namespaces/operators/", "/api/v1/namespaces/operators/pods"
	type request struct{ method, path, body string }
	replicaSet := name + "-" + templateHash
	requests := []request{
		{http.MethodPost, apps + "deployments", fmt.Sprintf(`{"metadata": {"name": %q}, "spec": %s}`, name, spec(fmt.Sprintf(`{"app": %q}`, name)))},
		{http.MethodPatch, apps + "deployments/" + name + "/status", fmt.Sprintf(`{"status": {"replicas": %[1]d, "readyReplicas": %[1]d}}`, replicas)},
		{http.MethodPost, apps + "replicasets", fmt.Sprintf(`{"metadata": %s, "spec": %s}`, owned(replicaSet, "Deployment", name), spec(labels))},
	}
	for replica := range replicas {
		pod := operatorPod(i, replica)
		requests = append(requests,
			request{http.MethodPost, pods, fmt.Sprintf(`{"metadata": %s, "spec": %s}`, owned(pod, "ReplicaSet", replicaSet), podSpec)},
			request{http.MethodPatch, pods + "/" + pod + "/status", fmt.Sprintf(`{"status": {"phase": "Running", "podIP": "2001:db8::2:%x",
				"conditions": [{"type": "Ready", "status": "True"}],
				"containerStatuses": [{"name": "manager", "ready": true, "state": {"running": {"startedAt": %q}}}]}}`,
				replicas*i+replica, time.Now().Add(-time.Hour).UTC().Format(time.RFC3339))})
	}
	collection, body := lock("operators", name, operatorPod(i, 0), time.Now())
	for _, r := range append(requests, request{http.MethodPost, collection, body}) {
		if err := c.send(b.Context(), r.method, r.path, r.body); err != nil {
			return err
		}
	}
	return nil
}
