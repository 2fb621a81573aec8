//go:build cluster && disruptive

package deploy

import (
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestClusterExporterOutlivesItsNode(t *testing.T) {
	c := connect(t)
	if len(c.nodes) < 3 {
		t.Fatalf("this test needs three control-plane Nodes, and the cluster has %d", len(c.nodes))
	}
	c.install()
	lost := c.nodeOfExporter()
	c = c.via(c.nodes[slices.IndexFunc(c.nodes, func(n corev1.Node) bool { return n.Name != lost })].Name)

	c.cut(lost)
	start := time.Now()
	lab.WaitFor(t, rollout, "an exporter on another Node", func() error {
		_, err := c.readExporter("/-/ready")
		return err
	})
	away := time.Since(start).Round(time.Second)
	t.Logf("the exporter was back %s after %s was cut off", away, lost)
	if away > 2*time.Minute {
		t.Error("that is over two minutes")
	}
}
