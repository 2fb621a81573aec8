//go:build cluster && disruptive

package deploy

import (
	"testing"
	"time"
)

func TestClusterHungDisk(t *testing.T) {
	c := connect(t)
	if len(c.nodes) != 3 {
		t.Fatalf("this test needs three control-plane Nodes, and the cluster has %d", len(c.nodes))
	}
	leader, follower := c.nodes[0].Name, c.nodes[2].Name
	c = c.via(leader)
	c.install(`--set-string=nodeSelector.kubernetes\.io/hostname=` + leader)
	c.waitMetrics(`control_plane_can_stop{target_node="` + leader + `"} 1`)
	c.moveEtcdLeaderTo(leader)

	free := c.hangDisk(follower)
	began := time.Now()
	c.command(1, follower+" is failing", "can-stop", leader) // asked at once, it must not say yes
	t.Logf("the answer came %s after the disk hung", time.Since(began).Round(time.Second))
	c.waitMetrics(`control_plane_etcd_failures_tolerated{component="etcd"} 0`, "control_plane_healthy 0")
	c.command(1, "stalled", "status")

	free()
	c.command(0, "is back", "wait", "--node="+follower)
}
