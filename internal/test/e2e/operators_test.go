package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// operator is a real Deployment of two real controller-runtime processes, and an exporter that reads only its lock.
type operator struct {
	t         *testing.T
	api       *lab.APIServer
	kubelet   *lab.Kubelet
	exporter  *lab.Exporter
	namespace string
	path      string
}

func startOperator(t *testing.T, l *lab.Lab, api *lab.APIServer, release bool, config string) *operator {
	t.Parallel()
	l, api = l.For(t), api.For(t)
	namespace := strings.ToLower(t.Name()[strings.LastIndex(t.Name(), "/")+1:])
	o := &operator{t: t, api: api, kubelet: api.Kubelet(namespace), namespace: namespace}
	// Each has a name of its own, since a pod that is gone is looked for in every namespace.
	o.path = api.Create(fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: %[1]s, name: %[1]s}
spec:
  replicas: 2
  selector: {matchLabels: {app: operator}}
  template:
    metadata: {labels: {app: operator}}
    spec:
      nodeName: w1
      containers: [{name: manager, image: example.invalid/operator, args: [-lock=lock, -release=%[2]t], ports: [{name: metrics, containerPort: 8080}]}]
`, namespace, release))[0]
	o.exporter = l.StartExporter(api.Kubeconfig, "--no-probe", "--history.file="+l.WriteFile("history", ""),
		"--config.file="+l.WriteFile("config.yml", "elections: {include: ['^"+namespace+"/'], "+config+"}"))
	return o
}

// wait keeps the pods running until a scrape has the lines, in which LOCK stands for the lock's component label.
func (o *operator) wait(lines ...string) {
	o.t.Helper()
	for i := range lines {
		lines[i] = strings.ReplaceAll(lines[i], "LOCK", `component="`+o.namespace+`/lock"`)
	}
	lab.WaitFor(o.t, 2*lab.Timeout, "the exporter's metrics", func() error {
		o.kubelet.Sync()
		return o.exporter.Metrics().Has(lines...)
	})
}

// pods waits until one pod leads and one stands by.
func (o *operator) pods() (leader, standby string) {
	o.t.Helper()
	lab.WaitFor(o.t, 2*lab.Timeout, "a leader and a standby", func() error {
		pods := o.kubelet.Sync()
		if len(pods) != 2 {
			return fmt.Errorf("%d pods", len(pods))
		}
		samples := o.exporter.Metrics()
		candidate := func(pod string, value int) string {
			return fmt.Sprintf(`control_plane_candidate{component="%[1]s/lock",candidate_namespace=%[1]q,candidate_pod=%[2]q,candidate_node="w1"} %[3]d`, o.namespace, pod, value)
		}
		if leader, standby = pods[0].Name, pods[1].Name; samples.Has(candidate(standby, 1)) == nil {
			leader, standby = standby, leader
		}
		return samples.Has(candidate(leader, 1), candidate(standby, 0),
			fmt.Sprintf(`control_plane_leader_info{component="%s/lock",holder_pod=%q,holder_node="w1"} 1`, o.namespace, leader))
	})
	return leader, standby
}

// waitLeaderless also checks that a restarted exporter reaches the same answer.
func (o *operator) waitLeaderless(wanted int) {
	o.t.Helper()
	lines := []string{`control_plane_has_leader{LOCK} 0`, fmt.Sprintf(`control_plane_leader_wanted{LOCK} %d`, wanted)}
	o.wait(lines...)
	o.exporter.Stop()
	o.exporter.Restart()
	o.wait(lines...)
}

func (o *operator) setArgs(args string) {
	o.api.Patch(o.path, `{"spec":{"template":{"spec":{"containers":[{"name":"manager","image":"example.invalid/operator:2","args":[`+args+`]}]}}}}`)
}

// waitRollout waits until both pods are new, and the lock has passed to one of them.
func (o *operator) waitRollout(old ...string) {
	o.t.Helper()
	lab.WaitFor(o.t, 2*lab.Timeout, "the old pods to go", func() error {
		o.kubelet.Sync()
		return holds(!o.kubelet.Process(old[0]).Running() && !o.kubelet.Process(old[1]).Running(), "one still runs")
	})
	o.pods()
}

func (o *operator) checkOnlyCause(want string) {
	o.t.Helper()
	lab.WaitFor(o.t, 2*lab.Timeout, "final causes", func() error {
		samples := o.exporter.Metrics()
		seen := samples.Select(`control_plane_leader_observed_transitions_total{component="` + o.namespace + `/lock"}`)
		return samples.Has(fmt.Sprintf(`control_plane_leader_handovers_total{component="%s/lock",cause=%q} %v`, o.namespace, want, max(1, seen[0].Value)))
	})
}

func TestOperators(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	api := l.StartAPI()
	api.StartControllerManager(l.Host(1), "--controllers=deployment,replicaset,garbagecollector", "--leader-elect=false")
	// Every cluster has such a writer. Without one, two subtests that end their operators together are all the writers stopping, which is an outage.
	api.Hold(lab.Lease{Namespace: "kube-system", Name: "kube-scheduler", Identity: "cp1", Duration: 15 * time.Second})

	t.Run("uninstalled", func(t *testing.T) {
		o := startOperator(t, l, api, false, "")
		o.pods()
		o.api.Delete(o.path)
		o.waitLeaderless(0)
	})
	t.Run("scaled-to-zero", func(t *testing.T) {
		o := startOperator(t, l, api, false, "")
		o.pods()
		o.api.Patch(o.path, `{"spec":{"replicas":0}}`)
		o.waitLeaderless(0)
	})
	t.Run("crash-loop", func(t *testing.T) {
		o := startOperator(t, l, api, false, "expect: [crash-loop/lock]")
		leader, standby := o.pods()
		o.kubelet.End(leader, "OOMKilled", 137)
		o.checkOnlyCause("oom_killed")

		targets, err := o.exporter.Targets("?component=crash-loop/lock")
		if err != nil || len(targets) != 2 {
			t.Errorf("want the leader and its unready standby, have %v, %v", targets, err)
		}
		if targets, err := o.exporter.Targets("?auth=none"); err != nil || strings.Contains(fmt.Sprint(targets), ":8080") {
			t.Errorf("an operator is in a list that did not name it: %v, %v", targets, err)
		}
		o.kubelet.End(standby, "Error", 1)
		o.waitLeaderless(1)
	})
	t.Run("released-for-good", func(t *testing.T) {
		o := startOperator(t, l, api, true, "")
		leader, standby := o.pods()
		o.kubelet.End(standby, "Error", 1)
		o.kubelet.Process(leader).Stop()
		o.waitLeaderless(1) // only the history still knows whose lock it is
		o.wait(fmt.Sprintf(`control_plane_leader{LOCK,holder=%q} 0`, leader))
	})
	t.Run("hung", func(t *testing.T) {
		o := startOperator(t, l, api, false, "")
		leader, standby := o.pods()
		o.kubelet.Process(standby).Pause()
		o.kubelet.Process(leader).Pause()
		hourAgo := time.Now().Add(-time.Hour).UTC().Format(metav1.RFC3339Micro) // or it would pass for a lock that is taken once
		o.api.Patch("/apis/coordination.k8s.io/v1/namespaces/hung/leases/lock", `{"spec":{"acquireTime":"`+hourAgo+`"}}`)
		o.waitLeaderless(1)
	})
	t.Run("crashed", func(t *testing.T) {
		o := startOperator(t, l, api, false, "")
		leader, _ := o.pods()
		o.kubelet.End(leader, "Error", 2)
		o.checkOnlyCause("crashed")
	})
	for cause, release := range map[string]bool{"released": true, "stopped": false} {
		t.Run("rollout-"+cause, func(t *testing.T) {
			o := startOperator(t, l, api, release, "")
			leader, standby := o.pods()
			o.setArgs(fmt.Sprintf(`"-lock=lock","-release=%t"`, release))
			o.waitRollout(leader, standby)
			o.checkOnlyCause(cause)
		})
	}
	t.Run("renamed", func(t *testing.T) {
		o := startOperator(t, l, api, false, "")
		o.pods()
		o.setArgs(`"-lock=new"`)
		o.wait(`control_plane_has_leader{component="renamed/new"} 1`)
		o.waitLeaderless(0)
	})
}
