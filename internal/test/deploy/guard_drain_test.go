//go:build cluster && disruptive

package deploy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/guard"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// refusal is what kubectl prints while a budget holds a drain.
const refusal = "Cannot evict pod as it would violate the pod's disruption budget"

func TestClusterGuardTakesDrainsInTurn(t *testing.T) {
	c := connect(t)
	for _, secret := range tlsSecrets(t, lab.NewCA(t, "monitoring")) {
		c.create(namespacePath+"/secrets", secret)
	}
	c.installGuard(withTLS, "--set=networkPolicy.enabled=true")
	names := c.nodeNames()
	c.command(0, "any one of "+strings.Join(names, ", ")+" may be drained now", "status")

	t.Run("the exporter's move trips no guard", func(t *testing.T) {
		c := c.in(t)
		before, began := c.readySince(), time.Now()
		c.kubectl("delete", "pods", "--selector=app.kubernetes.io/component=exporter")
		c.waitForGuards()
		t.Logf("the new exporter answered after %s", time.Since(began).Round(time.Second))
		equal(t, "when the guards became ready", c.readySince(), before)
	})

	// Every Node is drained here, so the exporter's own is too.
	t.Run("of two drains at once, one waits", func(t *testing.T) {
		c := c.in(t)
		drained := make(chan string, 2)
		for _, node := range names[:2] {
			t.Cleanup(func() { c.kubectl("uncordon", node) })
			go func() {
				if output, err := c.tryDrain(node, 2*rollout); err != nil {
					t.Errorf("the drain of %s failed: %v\n%s", node, err, output)
				}
				drained <- node
			}()
		}
		first := <-drained
		second := names[1-slices.Index(names, first)]
		c.waitForStatus("no Node may be drained now. " + first + " has no guard")
		c.mustRefuseDrain(names[2])
		if _, guarded := c.guards()[second]; !guarded || len(drained) > 0 {
			t.Errorf("%s was drained while %s was away", second, first)
		}
		c.kubectl("uncordon", first)
		equal(t, "the next to be drained", <-drained, second)
		if kube.PodStatusOf(new(c.guards()[first])).State != kube.Ready {
			t.Errorf("%s was drained before the guard on %s was ready", second, first)
		}
		c.kubectl("uncordon", second)
		c.mustDrain(names[2])
	})

	t.Run("an upgrade replaces every guard", func(t *testing.T) {
		c := c.in(t)
		c.waitForGuards()
		c.upgrade("deploy/chart", "--reuse-values", "--set=guard.podAnnotations.upgraded=yes,podAnnotations.upgraded=yes")
		c.waitForGuards()
		for node, pod := range c.guards() {
			equal(t, "the annotation on "+node, pod.Annotations["upgraded"], "yes")
		}
	})

	t.Run("a wrong count is a problem", func(t *testing.T) {
		c := c.in(t)
		for count, words := range map[string]string{"2": "No guard holds back a drain of", "5": "The guard has 5 pods for 3 control-plane Nodes"} {
			_, err := helm(t, "upgrade", release, "deploy/chart", "--kubeconfig="+c.kubeconfig, "--reuse-values", "--set=guard.replicas="+count)
			lab.Must(t, err)
			c.waitForStatus(words)
			c.waitMetrics("control_plane_guard_complete 0")
		}
		c.upgrade("deploy/chart", "--reuse-values", "--set=guard.replicas=3")
		c.waitForGuards()
	})
}

func (c cluster) installGuard(flags ...string) {
	c.t.Helper()
	if len(c.nodes) != 3 {
		c.t.Fatalf("this test needs three control-plane Nodes, and the cluster has %d", len(c.nodes))
	}
	c.install(append(flags, withGuard)...)
	c.waitForGuards()
}

func (c cluster) nodeNames() (names []string) {
	for _, n := range c.nodes {
		names = append(names, n.Name)
	}
	return names
}

// waitForGuards waits until the exporter and the budget both let any Node be drained.
func (c cluster) waitForGuards() {
	c.t.Helper()
	c.waitForStatus("any one of " + strings.Join(c.nodeNames(), ", "))
	c.waitMetrics("control_plane_guard_complete 1")
	lab.Wait(c.t, "the budget to allow a drain", func() error { return c.tryEvict(c.guards()[c.nodes[0].Name]) })
}

func (c cluster) waitForStatus(words string) {
	c.t.Helper()
	lab.WaitFor(c.t, rollout, "the status to say: "+words, func() error {
		report, err := c.readExporter("/api/v1/status")
		if err == nil && !strings.Contains(string(report), words) {
			_, verdict, _ := strings.Cut(string(report), "Guard: ")
			verdict, _, _ = strings.Cut(verdict, "\n")
			return errors.New(verdict)
		}
		return err
	})
}

// guards returns the guard on each Node that has one.
func (c cluster) guards() map[string]corev1.Pod {
	c.t.Helper()
	var pods corev1.PodList
	lab.Wait(c.t, "the guards to be listed", func() error { return c.tryGet(namespacePath+"/pods?labelSelector="+guard.Labels, &pods) })
	guards := map[string]corev1.Pod{}
	for _, pod := range pods.Items {
		if pod.Spec.NodeName != "" && pod.DeletionTimestamp == nil {
			guards[pod.Spec.NodeName] = pod
		}
	}
	return guards
}

func (c cluster) readySince() map[string]string {
	since := map[string]string{}
	for pod := range maps.Values(c.guards()) {
		for _, condition := range pod.Status.Conditions {
			if condition.Type == corev1.PodReady {
				since[pod.Name] = fmt.Sprint(condition.Status, condition.LastTransitionTime)
			}
		}
	}
	return since
}

// tryEvict asks whether a pod could be evicted, and leaves it.
func (c cluster) tryEvict(pod corev1.Pod) error {
	return c.client.Post().AbsPath(namespacePath, "pods", pod.Name, "eviction").Param("dryRun", "All").MaxRetries(0).Timeout(2*time.Second).
		SetHeader("Content-Type", "application/json").
		Body(fmt.Appendf(nil, `{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": %q}}`, pod.Name)).Do(context.Background()).Error()
}

// tryDrain does not wait for the pods of a Node that is down, which never end.
func (c cluster) tryDrain(node string, timeout time.Duration) (string, error) {
	return c.tryKubectl("drain", node, "--ignore-daemonsets", "--delete-emptydir-data", "--skip-wait-for-delete-timeout=5", "--timeout="+timeout.String())
}

// mustDrain uncordons the Node afterwards.
func (c cluster) mustDrain(node string) {
	c.t.Helper()
	defer c.kubectl("uncordon", node)
	if output, err := c.tryDrain(node, rollout); err != nil {
		c.t.Errorf("the drain of %s failed: %v\n%s", node, err, output)
	}
}

func (c cluster) mustRefuseDrain(node string) {
	c.t.Helper()
	defer c.kubectl("uncordon", node)
	if output, err := c.tryDrain(node, 8*time.Second); err == nil || !strings.Contains(output, refusal) {
		c.t.Errorf("the budget did not refuse the drain of %s: %v\n%s", node, err, output)
	}
}

func (c cluster) kubectl(args ...string) (output string) {
	c.t.Helper()
	lab.Wait(c.t, "kubectl "+strings.Join(args, " "), func() (err error) {
		output, err = c.tryKubectl(args...)
		return err
	})
	return output
}

func (c cluster) tryKubectl(args ...string) (string, error) {
	output, err := exec.Command("kubectl", append([]string{"--kubeconfig=" + c.kubeconfig, "--namespace=" + release}, args...)...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%w: %s", err, output)
	}
	return string(output), err
}
