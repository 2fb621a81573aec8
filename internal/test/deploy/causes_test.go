//go:build cluster && disruptive

package deploy

import (
	"encoding/json"
	"fmt"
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

	for _, fault := range []struct {
		name               string
		do                 func(cluster)
		scheduler, manager history.Cause
	}{
		{"kill", func(c cluster) {
			c.signal(victim, "KILL", component.Scheduler)
			c.signal(victim, "KILL", component.ControllerManager)
		}, history.Crashed, history.Crashed},
		{"move-manifest", func(c cluster) {
			c.stopStaticPod(victim, component.Scheduler)
			c.stopStaticPod(victim, component.ControllerManager)
		}, history.Released, history.Stopped},
		{"restart-api-server", func(c cluster) {
			defer c.stopStaticPod(victim, component.APIServer)()
			c.waitLeaders(func(node string) bool { return node != victim && node != "" })
		}, history.APIOutage, history.APIOutage},
		{"upgrade-api-server", func(c cluster) {
			start := c.stopStaticPod(victim, component.APIServer)
			c.waitLeaders(func(node string) bool { return node != victim && node != "" })
			c.shell(victim, `sed -i "/^    upgraded:/d; s/^  labels:/&\n    upgraded: '$(date +%s)'/" /etc/kubernetes/kube-apiserver.yaml.stopped`) // any change makes it a new pod
			start()
		}, history.Stopped, history.Stopped},
		{"cut-node", func(c cluster) { c.cut(victim) }, history.NodeLost, history.NodeLost},
		{"stall-etcd", func(c cluster) {
			for _, node := range c.nodes {
				c.signal(node.Name, "STOP", component.Etcd)
				defer c.signal(node.Name, "CONT", component.Etcd)
			}
			time.Sleep(14 * time.Second) // the fault itself: longer than the 10 s in which a leader must renew
		}, history.APIOutage, history.APIOutage},
	} {
		t.Run(fault.name, func(t *testing.T) {
			c := c.in(t)
			c.moveLeadersTo(victim)
			want := map[string]history.Cause{component.Scheduler: fault.scheduler, component.ControllerManager: fault.manager}
			for name := range want {
				defer c.record(name, victim, want[name])()
			}
			began := time.Now()
			fault.do(c)
			for name := range want {
				h := c.waitFinalHandover(name, began)
				t.Logf("%s, %s to %s: %s. %s", name, h.From, h.To, h.Cause, h.Evidence)
				if h.Cause != want[name] || h.From != victim {
					t.Errorf("want %s from %s", want[name], victim)
				}
			}
		})
	}
}

// signal finds the process by its command line, among those of that node.
func (c cluster) signal(node, signal, program string) {
	c.t.Helper()
	c.shell(node, fmt.Sprintf(`kill -%s $(pgrep -f '^(\S*/)?%s ')`, signal, program))
}

// moveLeadersTo stops the other nodes' candidates until the node leads, and starts them again.
func (c cluster) moveLeadersTo(node string) {
	c.t.Helper()
	c.waitForAPIServers()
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
	lab.WaitFor(c.t, rollout, "a final cause for "+name, func() error {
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
