//go:build cluster && disruptive

package deploy

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// TestClusterCauses breaks the node on which both core components lead, in one way after another, while real kubelets write the evidence.
func TestClusterCauses(t *testing.T) {
	c := connect(t)
	if len(c.nodes) < 3 {
		t.Fatal("this test takes a node away, so it needs three")
	}
	safe, victim := c.nodes[0].Name, c.nodes[1].Name
	c = c.via(safe)
	c.install(`--set-string=nodeSelector.kubernetes\.io/hostname=` + safe)

	moved := func(c cluster) { c.waitLeaders(func(node string) bool { return node != victim && node != "" }) }
	toBoth := func(c cluster, signal string) {
		c.signal(victim, signal, component.Scheduler)
		c.signal(victim, signal, component.ControllerManager)
	}

	// Each sleep is the length of a fault.
	for _, fault := range []struct {
		name string
		do   func(cluster)
		// etcd is "" where its leader is on another node, and stays.
		scheduler, manager, etcd history.Cause
		evidence                 string
	}{
		{"kill", func(c cluster) { toBoth(c, "KILL") }, history.Crashed, history.Crashed, "", "137"},
		{"kill-when-cordoned", func(c cluster) {
			c.cordon(victim)
			toBoth(c, "KILL")
		}, history.Crashed, history.Crashed, "", "137"},
		{"kill-etcd-leader", func(c cluster) { c.signal(victim, "KILL", component.Etcd) }, "", "", history.Crashed, "137"},
		{"edit-manifest", func(c cluster) {
			c.editManifest(victim, component.Scheduler)
			c.editManifest(victim, component.ControllerManager)
		}, history.Released, history.Stopped, "", ""},
		{"pause", func(c cluster) {
			toBoth(c, "STOP")
			c.t.Cleanup(func() { toBoth(c, "CONT") })
		}, history.Hung, history.Hung, "", "health check"},
		{"restart-api-server", func(c cluster) {
			defer c.stopStaticPod(victim, component.APIServer)()
			moved(c)
		}, history.APIOutage, history.APIOutage, "", "own Node"},
		{"upgrade-api-server", func(c cluster) { c.editManifest(victim, component.APIServer) }, history.Stopped, history.Stopped, "", "API server"},
		{"upgrade-etcd", func(c cluster) { c.editManifest(victim, component.Etcd) }, history.Stopped, history.Stopped, history.Stopped, "etcd-"},
		{"cut-node", func(c cluster) { c.cut(victim) }, history.NodeLost, history.NodeLost, history.NodeLost, ""},
		{"cut-node-briefly", func(c cluster) {
			c.cut(victim)
			time.Sleep(24 * time.Second)
			c.mend(victim)
		}, history.NodeLost, history.NodeLost, "", ""},
		{"reboot-and-uncordon-at-once", func(c cluster) {
			uncordon := c.cordon(victim)
			c.signal(victim, "STOP", "kubelet")
			defer c.signal(victim, "CONT", "kubelet")
			c.shell(victim, "kill -TERM "+pidOf("(etcd|kube-apiserver|kube-scheduler|kube-controller-manager)"))
			time.Sleep(10 * time.Second)
			c.shell(victim, "kill -KILL "+pidOf("kube-apiserver")+" || true")
			c.cut(victim)
			moved(c)
			c.mend(victim)
			uncordon()
		}, planned, history.Stopped, history.Stopped, ""},
		{"hang-follower-disk", func(c cluster) {
			defer c.hangDisk(victim)()
			moved(c)
		}, history.APIOutage, history.APIOutage, "", "member " + victim},
		{"hang-leader-disk", func(c cluster) {
			defer c.hangDisk(victim)()
			time.Sleep(25 * time.Second)
		}, history.APIOutage, history.APIOutage, history.SlowDisk, "member " + victim},
		{"lose-quorum", func(c cluster) {
			for _, node := range []string{safe, c.nodes[2].Name} {
				c.signal(node, "STOP", component.Etcd)
				defer c.signal(node, "CONT", component.Etcd)
			}
			time.Sleep(21 * time.Second)
		}, history.APIOutage, history.APIOutage, history.QuorumLost, ""},
	} {
		t.Run(fault.name, func(t *testing.T) {
			c := c.in(t)
			want := map[string]history.Cause{component.Scheduler: fault.scheduler, component.ControllerManager: fault.manager, component.Etcd: fault.etcd}
			maps.DeleteFunc(want, func(_ string, cause history.Cause) bool { return cause == "" })
			c.waitForAPIServers()
			c.waitMetrics(`control_plane_etcd_failures_tolerated{component="etcd"} 1`)
			if fault.etcd == "" {
				c.moveEtcdLeaderTo(safe)
			} else {
				c.moveEtcdLeaderTo(victim)
			}
			got := map[string]history.Cause{}
			if fault.scheduler != "" {
				c.moveLeadersTo(victim)
				for _, name := range component.Core {
					stop := c.record(name, victim)
					defer func() { stop(got[name]) }()
				}
			}
			began := time.Now()
			fault.do(c)
			for name, cause := range want {
				h := c.waitFinalHandover(name, began)
				t.Logf("%s, %s to %s: %s. %s", name, h.From, h.To, h.Cause, h.Evidence)
				got[name] = h.Cause
				if (h.Cause != cause && (cause != planned || !isPlanned(h.Cause))) || h.From != victim || !strings.Contains(h.Evidence, fault.evidence) {
					t.Errorf("want %s from %s, with %q", cause, victim, fault.evidence)
				}
			}
		})
	}
}

// planned stands for either planned cause. A scheduler that stops together with its API server may or may not get to release its lock.
const planned history.Cause = "planned"

func isPlanned(cause history.Cause) bool {
	return cause == history.Released || cause == history.Stopped
}

// moveLeadersTo stops the other nodes' candidates until the node leads, and starts them again.
func (c cluster) moveLeadersTo(node string) {
	c.t.Helper()
	for _, name := range component.Core { // a new pod has no back-off from the faults before
		c.editManifest(node, name)
	}
	for _, other := range c.nodes {
		for _, name := range component.Core {
			if other.Name != node {
				defer c.stopStaticPod(other.Name, name)()
			}
		}
	}
	c.waitLeaders(func(leader string) bool { return leader == node })
	for _, name := range component.Core {
		c.waitMetrics(fmt.Sprintf(`control_plane_candidate{component=%q,candidate_node=%q} 1`, name, node))
	}
}

// waitLeaders waits until both core locks are fresh, and held on a node that passes.
func (c cluster) waitLeaders(passes func(node string) bool) {
	c.t.Helper()
	since := time.Now()
	lab.WaitFor(c.t, rollout, "the leaders to move", func() error {
		for _, name := range component.Core {
			var lease coordinationv1.Lease
			if err := c.tryGet(lockPath(name), &lease); err != nil {
				return err
			}
			if node, _, _ := strings.Cut(*lease.Spec.HolderIdentity, "_"); !passes(node) || lease.Spec.RenewTime.Time.Before(since) {
				return fmt.Errorf("%s is held by %q", name, node)
			}
		}
		return nil
	})
}

func lockPath(name string) string {
	return "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/" + name
}

// waitFinalHandover returns a component's first handover since a time.
func (c cluster) waitFinalHandover(name string, since time.Time) (first history.Handover) {
	c.t.Helper()
	lab.WaitFor(c.t, 2*rollout, "a final cause for "+name, func() error {
		var answer struct{ Handovers []history.Handover }
		body, err := c.readExporter("/api/v1/history?component=" + name + "&since=" + since.UTC().Format(time.RFC3339Nano))
		if err != nil {
			return err
		}
		if err := json.Unmarshal(body, &answer); err != nil || len(answer.Handovers) == 0 || !answer.Handovers[len(answer.Handovers)-1].Final {
			return fmt.Errorf("have %s", body)
		}
		first = answer.Handovers[len(answer.Handovers)-1]
		return nil
	})
	return first
}
