//go:build cluster && disruptive

package deploy

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// TestClusterRollingUpgradeIsQuiet replaces every static pod, in kubeadm's order.
func TestClusterRollingUpgradeIsQuiet(t *testing.T) {
	c := connect(t)
	c.install()
	l := lab.New(t)
	prometheus := l.StartPrometheus(lab.PrometheusOptions{
		Config: l.ExampleConfig(c.exporterAddress(), c.metricsToken(), "15s"), Rules: []string{lab.ReadFile(t, "mixin/generated/alerts.yaml")},
	})
	c.waitUntilAllAreUp(prometheus)

	for i, node := range c.nodes {
		other := c.via(c.nodes[(i+1)%len(c.nodes)].Name)
		for _, name := range []string{component.Etcd, component.APIServer, component.ControllerManager, component.Scheduler} {
			other.replaceStaticPod(node.Name, name)
		}
	}

	var answer struct{ Handovers []history.Handover }
	lab.WaitFor(t, rollout, "every cause to be final", func() error {
		body, err := c.readExporter("/api/v1/history")
		if err != nil {
			return err
		}
		lab.Must(t, json.Unmarshal(body, &answer))
		for _, h := range answer.Handovers {
			if !h.Final {
				return fmt.Errorf("%+v is provisional", h)
			}
		}
		return nil
	})
	if len(answer.Handovers) < 3 {
		t.Errorf("each leader must have changed, but the history has only %+v", answer.Handovers)
	}
	for _, h := range answer.Handovers {
		t.Logf("%s %s, %s to %s: %s. %s", h.Time.Format(time.TimeOnly), h.Component, h.From, h.To, h.Cause, h.Evidence)
		if !isPlanned(h.Cause) {
			t.Error("that is not planned")
		}
	}
	// The counters will not do: a Node that is silent for a minute loses the exporter's pod.
	prometheus.WaitQuery(t, fmt.Sprintf("count(count by (component, term) (last_over_time(control_plane_leader_handover_timestamp_seconds[1h]))) >= %d", len(answer.Handovers)))
	t.Log(prometheus.WaitQuery(t, `count by (alertname, alertstate) (last_over_time(ALERTS[1h]))`)) // a pending one shows that the rules ran
	firing, err := prometheus.Query(`last_over_time(ALERTS{alertstate="firing"}[1h]) or ALERTS{alertname="ControlPlaneLeaderFlapping"}`)
	if err != nil || len(firing) > 0 {
		t.Errorf("got %v, %v", firing, err)
	}
}

// replaceStaticPod waits, as kubeadm does, until the new pod shows as ready.
func (c cluster) replaceStaticPod(node, name string) {
	c.t.Helper()
	path := "/api/v1/namespaces/kube-system/pods/" + name + "-" + node
	var old corev1.Pod
	c.get(path, &old)
	c.editManifest(node, name)
	lab.WaitFor(c.t, rollout, "a new "+old.Name, func() error {
		var pod corev1.Pod
		if err := c.tryGet(path, &pod); err != nil || pod.UID == old.UID || kube.PodStatusOf(&pod).State != kube.Ready {
			return fmt.Errorf("it is not ready: %w", err)
		}
		return nil
	})
}
