package view

import (
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

// kubeadm has a scheduler and an etcd member, both ready and on loopback.
func kubeadm() View {
	onLoopback := func(name, job string) targets.Target {
		return targets.Target{
			Component: name, Job: job, Instance: "192.0.2.11:1", Problem: "loopback",
			PodStatus: kube.PodStatus{State: kube.Ready}, NodeStatus: kube.NodeStatus{State: kube.Ready},
		}
	}
	return View{
		Elections: []Election{{Election: election.Election{Component: "kube-scheduler", State: election.Live}}},
		Discovery: &targets.Snapshot{Synced: true, Targets: []targets.Target{onLoopback("kube-scheduler", "kube-scheduler"), onLoopback("etcd", "kube-etcd")}},
		Etcd:      []etcd.Cluster{{Job: "kube-etcd", Voters: 1, Members: []etcd.Member{{Instance: "192.0.2.11:1", Role: etcd.Follower}}}},
		Sources:   Sources{{Name: "leases"}, {Name: "nodes"}, {Name: "pods"}},
	}
}

func TestTargetsAndHealth(t *testing.T) {
	const scheduler, member = 0, 1
	type T = targets.Target
	notReady := func(c kube.Container) kube.PodStatus {
		return kube.PodStatus{State: kube.NotReady, Containers: []kube.Container{c}}
	}
	oom := []kube.Exit{{Code: 137, Reason: "OOMKilled"}}
	for name, c := range map[string]struct {
		target int
		change func(*View, *T)
		state  State
		reason string
		health Health
	}{
		"ready on loopback":    {scheduler, func(*View, *T) {}, OK, "are ready", Healthy},
		"no pod and no probe":  {scheduler, func(_ *View, t *T) { t.PodStatus = kube.PodStatus{} }, Unchecked, "not been asked", Healthy},
		"no pod, but answers":  {scheduler, func(_ *View, t *T) { t.PodStatus, t.Answers = kube.PodStatus{}, true }, OK, "answers", Healthy},
		"Node never reported":  {scheduler, func(_ *View, t *T) { t.NodeStatus = kube.NodeStatus{} }, Unchecked, "", Healthy},
		"Node not ready":       {scheduler, func(_ *View, t *T) { t.NodeStatus.State, t.Answers = kube.NotReady, true }, Failing, "Node is not ready", Unhealthy},
		"Node before firewall": {scheduler, func(_ *View, t *T) { t.NodeStatus.Silent, t.Problem = true, "unreachable" }, Failing, "Node is down", Unhealthy},
		"probe before pod":     {scheduler, func(_ *View, t *T) { t.Problem = "unreachable" }, Failing, "does not answer", Unhealthy},
		"missing":              {scheduler, func(_ *View, t *T) { t.Problem = "missing" }, Failing, "missing", Unhealthy},
		"crash loop": {scheduler, func(_ *View, t *T) {
			t.PodStatus, t.Problem = notReady(kube.Container{Waiting: "CrashLoopBackOff", Exits: oom}), "unreachable"
		}, Failing, "(CrashLoopBackOff after OOMKilled, exit code 137)", Unhealthy},
		"an old exit is no cause": {scheduler, func(_ *View, t *T) {
			t.PodStatus = notReady(kube.Container{RunningSince: time.Unix(1, 0), Exits: oom})
		}, Failing, "not ready.", Unhealthy},
		"a failing relay is not the control plane": {scheduler, func(_ *View, t *T) { t.Component, t.Problem = "relay", "unreachable" }, Failing, "", Healthy},
		"readiness goes stale with the API":        {scheduler, func(v *View, _ *T) { v.Sources[0].State = Stale }, Unchecked, "API server", HealthUnknown},
		"a fault outweighs an outage":              {member, func(v *View, t *T) { v.Sources[0].State, t.Problem = Stale, "unreachable" }, Failing, "", Unhealthy},
		"member without a leader":                  {member, func(v *View, t *T) { v.Etcd[0].Members[0].Role, t.Answers = etcd.Isolated, true }, Failing, "no leader", Unhealthy},
		"member down in a ready pod":               {member, func(v *View, _ *T) { v.Etcd[0].Members[0].Role = etcd.Down }, Failing, "", Unhealthy},
		"an open client port is no check": {member, func(v *View, t *T) {
			v.Etcd[0].Members[0].Role, t.PodStatus, t.Answers = etcd.Unchecked, kube.PodStatus{}, true
		}, Unchecked, "", Healthy},
		"a voter without a target is down": {member, func(v *View, _ *T) {
			v.Etcd[0].Members = append(v.Etcd[0].Members, etcd.Member{Instance: "192.0.2.12:1", Role: etcd.Down})
		}, OK, "", Unhealthy},
		"no leader":   {scheduler, func(v *View, _ *T) { v.Elections[0].State = election.Vacant }, OK, "", Unhealthy},
		"lock unsure": {scheduler, func(v *View, _ *T) { v.Elections[0].State = election.Unknown }, OK, "", HealthUnknown},
		"no lock":     {scheduler, func(v *View, _ *T) { v.Elections = nil }, OK, "", HealthUnknown},
	} {
		v := kubeadm()
		target := &v.Discovery.Targets[c.target]
		c.change(&v, target)
		v = Judge(v)
		if got := v.Instances[c.target]; got.State != c.state || !strings.Contains(got.Why+".", c.reason) || v.Health != c.health {
			t.Errorf("%s: got %+v and %s, want %s, %q and %s", name, got, v.Health, c.state, c.reason, c.health)
		}
	}
}
