package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const guardPod = `
apiVersion: v1
kind: Pod
metadata:
  namespace: default
  name: guard-%[1]s
  labels: {app.kubernetes.io/name: control-plane-exporter, app.kubernetes.io/component: guard}
spec: {nodeName: %[1]s, containers: [{name: guard, image: example.invalid/guard}]}
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
`

// No kubelet runs here, so the test sets what the guards' pods show. The drains themselves are in `make test-cluster`.
func TestGuardsFollowTheExporter(t *testing.T) {
	t.Parallel()
	c := startStackedCluster(t)
	l := c.Lab
	exporter := l.StartExporter(c.api.Kubeconfig, "--guard")
	exporter.WaitMetrics("control_plane_guard_complete 0")
	status := []string{"status", "--exporter.url=" + exporter.URL}
	expect(t, l, 0, status, "The guard has 0 pods for 3 control-plane Nodes", "guard.replicas=3")

	pods, addresses := map[string]string{}, map[string]string{}
	for _, host := range l.Hosts(3) {
		pods[host.Name], addresses[host.Name] = c.api.Create(fmt.Sprintf(guardPod, host.Name))[0], "--guard.address="+l.FreeAddr()
		l.Start(lab.Command{Path: lab.Binary(t), Env: []string{"NODE_NAME=" + host.Name}, Args: []string{"guard", addresses[host.Name], "--exporter.url=" + exporter.URL}})
	}
	waitForProbe := func(node string, wantCode int, words string) {
		t.Helper()
		lab.Wait(t, "the probe on "+node+" to say: "+words, func() error {
			output, code := run(t, l, "guard", "--check", addresses[node])
			return holds(code == wantCode && strings.Contains(output, words), output)
		})
	}
	waitForProbe("cp1", 0, "works on cp1")
	exporter.WaitMetrics("control_plane_guard_complete 1")
	expect(t, l, 0, status, "any one of cp1, cp2, cp3 may be drained now")

	c.etcd.Members[2].Kill()
	waitForProbe("cp3", 1, "etcd on cp3 is failing")
	waitForProbe("cp1", 1, "until Kubernetes shows the guard on cp3 unready")

	c.api.Patch(pods["cp3"]+"/status", `{"status": {"conditions": [{"type": "Ready", "status": "False"}]}}`)
	waitForProbe("cp1", 0, "works on cp1")
	expect(t, l, 1, status, "only cp3 may be drained now")

	exporter.Kill()
	waitForProbe("cp1", 0, "until the exporter answers")
	waitForProbe("cp1", 1, "until the exporter answers")
}
