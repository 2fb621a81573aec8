//go:build cluster && disruptive

package deploy

import (
	"errors"
	"strings"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/guard"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// holdsWithin is the most that may pass between a fault and the last drain of a healthy Node that is let through.
const holdsWithin = 30 * time.Second

func TestClusterGuardHoldsDrainsInAFault(t *testing.T) {
	c := connect(t)
	c.installGuard()
	for _, fault := range []struct {
		name   string
		broken func(cluster) string
		stage  func(cluster, string)
		words  string
	}{
		{"a dead member", cluster.nodeOfControllerManager, func(c cluster, node string) { c.stopStaticPod(node, component.Etcd) }, "is failing: it does not answer"},
		{"a hung disk", cluster.nodeOfControllerManager, func(c cluster, node string) { c.hangDisk(node) }, "hung disk"},
		{"a dead Node", cluster.nodeWithoutExporter, cluster.cut, "is failing"},
		{"the exporter's own Node dead", cluster.nodeOfExporter, cluster.cut, "until the exporter answers"},
	} {
		t.Run(fault.name, func(t *testing.T) {
			c := c.in(t)
			c.waitForGuards()
			c.kubectl("delete", "pods", "--selector="+guard.Labels) // so that no event is an earlier fault's
			c.waitForGuards()
			broken := fault.broken(c)
			var healthy []string
			for _, name := range c.nodeNames() {
				if name != broken {
					healthy = append(healthy, name)
				}
			}
			c = c.via(healthy[0])
			guards := c.guards()

			fault.stage(c, broken)
			began, lastAllowed := time.Now(), time.Duration(0)
			lab.WaitFor(t, rollout, "the broken Node's guard alone to be evictable", func() error {
				for _, node := range healthy {
					if asked := time.Since(began); c.tryEvict(guards[node]) == nil {
						lastAllowed = asked
					}
				}
				var pod corev1.Pod
				if err := c.tryGet(namespacePath+"/pods/"+guards[broken].Name, &pod); err != nil || kube.PodStatusOf(&pod).State == kube.Ready {
					return errors.Join(errors.New("it shows ready"), err)
				}
				if time.Since(began) < holdsWithin {
					return errors.New("it is too early to tell")
				}
				return c.tryEvict(pod)
			})
			t.Logf("a healthy Node could last be drained after %s, and the broken one after %s", lastAllowed.Round(time.Second), time.Since(began).Round(time.Second))
			if lastAllowed > holdsWithin {
				t.Errorf("that is over %s", holdsWithin)
			}
			c.waitForStatus("only " + broken + " may be drained now")
			described := c.kubectl("describe", "pods", "--selector="+guard.Labels)
			if !strings.Contains(described, fault.words) {
				t.Errorf("the guards' events do not give the reason:\n%s", described)
			}

			for _, node := range healthy {
				c.mustRefuseDrain(node)
			}
			c.mustDrain(broken)
		})
	}
}

// The commands are those of docs/guard.md.
func TestClusterGuardHasAWayPast(t *testing.T) {
	c := connect(t)
	c.installGuard()
	names := c.nodeNames()
	c.stopStaticPod(names[2], component.Scheduler)
	lab.Wait(t, "drains to be held", func() error {
		if c.tryEvict(c.guards()[names[0]]) == nil {
			return errors.New("they are not")
		}
		return nil
	})
	c.mustRefuseDrain(names[0])

	c.kubectl("cordon", names[0])
	c.kubectl("delete", "pods", "-l", "app.kubernetes.io/component=guard", "--field-selector", "spec.nodeName="+names[0])
	c.mustDrain(names[0])
}

func (c cluster) nodeOfExporter() string {
	c.t.Helper()
	var pods corev1.PodList
	c.get(namespacePath+"/pods?labelSelector=app.kubernetes.io/component%3Dexporter", &pods)
	for _, pod := range pods.Items {
		if pod.DeletionTimestamp == nil {
			return pod.Spec.NodeName
		}
	}
	c.t.Fatal("no exporter runs")
	return ""
}

// nodeOfControllerManager is the worst to lose, since the budget stands still until another leads.
func (c cluster) nodeOfControllerManager() string {
	c.t.Helper()
	var lease coordinationv1.Lease
	c.get("/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/"+component.ControllerManager, &lease)
	node, _, _ := strings.Cut(*lease.Spec.HolderIdentity, "_")
	return node
}

func (c cluster) nodeWithoutExporter() string {
	if c.nodeOfExporter() == c.nodes[0].Name {
		return c.nodes[1].Name
	}
	return c.nodes[0].Name
}
