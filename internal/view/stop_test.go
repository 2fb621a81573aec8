package view

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/checks"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/nodes"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

var now = time.Unix(1e9, 0)

// scene is a view before its verdicts, and the Node to stop.
type scene struct {
	View
	stop string // empty for a worker
}

// stacked returns a healthy kubeadm cluster on cp1 to cpN, led from cp1, which is the Node to stop.
func stacked(n int) *scene {
	s := &scene{stop: "cp1", View: View{
		Now: now, Probing: true, Discovery: &targets.Snapshot{Synced: true, Distribution: "kubeadm"},
		Sources: Sources{{Name: "leases"}, {Name: "nodes"}, {Name: "pods"}}, Checks: checks.Snapshot{}, Heartbeats: map[string]Heartbeat{},
	}}
	for i := 1; i <= n; i++ {
		name := fmt.Sprint("cp", i)
		s.Discovery.Nodes = append(s.Discovery.Nodes, targets.ControlPlaneNode{Name: name, Hosts: []string{name, fmt.Sprint("192.0.2.", i)}})
		s.Heartbeats[name] = Heartbeat{nodes.Heartbeat{Earliest: now}, Beating}
		for _, job := range []string{component.APIServer, component.Scheduler, component.ControllerManager} {
			s.Checks[checks.Key(s.addTarget(job, job, i).Key())] = checks.Result{Record: passing}
		}
	}
	for _, name := range component.Core {
		e := Election{Holder: Holder{Name: "cp1", Node: "cp1", Instance: "192.0.2.1:1"}}
		e.Component, e.State, e.Lock = name, election.Live, &election.Lock{Record: election.Record{Renewed: now}}
		s.Elections = append(s.Elections, e)
	}
	s.addEtcd("etcd", n)
	return s
}

var passing = protocol.Record{Answer: protocol.Answer{Outcome: protocol.Passes}, Passed: now, Reached: true}

func (s *scene) addTarget(name, job string, n int) targets.Target {
	t := targets.Target{
		Component: name, Job: job, Instance: fmt.Sprintf("192.0.2.%d:1", n), Node: fmt.Sprint("cp", n),
		PodStatus: kube.PodStatus{State: kube.Ready}, NodeStatus: kube.NodeStatus{State: kube.Ready},
	}
	s.Discovery.Targets = append(s.Discovery.Targets, t)
	return t
}

func (s *scene) addEtcd(name string, members int) {
	c := etcd.Cluster{Component: name, Job: "kube-" + name, Voters: members, Quorum: members/2 + 1, VotersConfirmed: true, Clusters: 1}
	for i := 1; i <= members; i++ {
		t := s.addTarget(component.Etcd, c.Job, i)
		c.Members = append(c.Members, etcd.Member{Instance: t.Instance, Node: t.Node, Role: etcd.Follower, Votes: true, Answered: true, Check: passing})
	}
	s.Etcd = append(s.Etcd, c)
}

func (s *scene) verdict() Stop {
	v := Judge(s.View)
	if i := slices.IndexFunc(v.Nodes, func(n Node) bool { return n.Name == s.stop }); i >= 0 {
		return v.Nodes[i].Stop
	}
	return v.OtherNodes
}

type change func(*scene)

// each changes the targets whose job and Node, as in "kube-etcd@cp2", contain the pattern.
func each(pattern string, edit func(*scene, *targets.Target)) change {
	return func(s *scene) {
		for i, t := range s.Discovery.Targets {
			if strings.Contains(t.Job+"@"+t.Node, pattern) {
				edit(s, &s.Discovery.Targets[i])
			}
		}
	}
}

// answers gives the checks an outcome, as if they had never had another.
func answers(pattern string, outcome protocol.Outcome) change {
	return each(pattern, func(s *scene, t *targets.Target) {
		var result checks.Result
		result.Add(protocol.Answer{Outcome: outcome}, now, true)
		s.Checks[checks.Key(t.Key())] = result
	})
}

func noPod(pattern string) change {
	return each(pattern, func(_ *scene, t *targets.Target) { t.PodStatus = kube.PodStatus{} })
}

func nodeIs(name string, status kube.NodeStatus) change {
	return each("@"+name, func(_ *scene, t *targets.Target) { t.NodeStatus = status })
}

func cordoned(name string, ago time.Duration) change {
	return nodeIs(name, kube.NodeStatus{State: kube.Ready, Cordoned: true, CordonedAt: now.Add(-ago)})
}

func pulse(name string, p Pulse) change {
	return func(s *scene) { s.Heartbeats[name] = Heartbeat{Pulse: p} }
}

func without(pattern string) change {
	return func(s *scene) {
		s.Discovery.Targets = slices.DeleteFunc(s.Discovery.Targets, func(t targets.Target) bool { return strings.Contains(t.Job+"@"+t.Node, pattern) })
		s.Etcd = slices.DeleteFunc(s.Etcd, func(c etcd.Cluster) bool { return strings.Contains(c.Job, pattern) })
	}
}

// member changes the last etcd cluster's member on cpN.
func member(n int, edit func(*etcd.Cluster, *etcd.Member)) change {
	return func(s *scene) {
		c := &s.Etcd[len(s.Etcd)-1]
		edit(c, &c.Members[n-1])
	}
}

func role(n int, role etcd.Role) change {
	return member(n, func(c *etcd.Cluster, m *etcd.Member) {
		m.Role = role
		switch role {
		case etcd.Learner:
			m.Votes, c.Voters, c.Quorum = false, c.Voters-1, (c.Voters-1)/2+1
		case etcd.Down, etcd.Unchecked, etcd.Unasked:
			m.Answered, m.Check = false, protocol.Record{}
		}
	})
}

func mayBeLearner(n int) change {
	return member(n, func(_ *etcd.Cluster, m *etcd.Member) { m.VoteUnknown = true })
}

func external(s *scene) {
	move := func(instance string) string { return strings.Replace(instance, "192.0.2.", "198.51.100.", 1) }
	each("kube-etcd", func(_ *scene, t *targets.Target) {
		*t = targets.Target{Component: t.Component, Job: t.Job, Instance: move(t.Instance)}
	})(s)
	for i, m := range s.Etcd[0].Members {
		s.Etcd[0].Members[i].Node, s.Etcd[0].Members[i].Instance = "", move(m.Instance)
	}
}

// onLoopback leaves nothing but readiness and heartbeats.
func onLoopback(s *scene) {
	clear(s.Checks)
	s.Etcd[0].VotersConfirmed = false
	for i := range s.Etcd[0].Members {
		role(i+1, etcd.Unasked)(s)
	}
}

func stopping(name string) change { return func(s *scene) { s.stop = name } }

func hidden(s *scene) {
	without("kube-")(s)
	for i := range s.Elections {
		s.Elections[i].Holder = Holder{Name: "providers-machine"}
	}
}

func TestWhetherANodeMayStop(t *testing.T) {
	worker := stopping("")
	managed := func(s *scene) { s.Discovery.Managed = true }
	events := func(n int) change { return func(s *scene) { s.addEtcd("etcd-events", n) } }
	lock := func(state election.State) change { return func(s *scene) { s.Elections[0].State = state } }
	noHeartbeats := func(s *scene) { s.Heartbeats = nil }
	uncheckedSchedulers := func(s *scene) { answers("kube-scheduler", protocol.Declined)(s); noPod("kube-scheduler")(s) }
	ledFromCP2 := func(age time.Duration) change {
		return func(s *scene) {
			s.Elections[0].Holder.Instance, s.Elections[0].Lock.Renewed = "192.0.2.2:1", now.Add(-age)
		}
	}
	for _, c := range []struct {
		name    string
		nodes   int
		changes []change
		want    Verdict
		says    string
	}{
		{"three", 3, nil, Safe, "2 of 3 voters"},
		{"a single Node", 1, nil, Unsafe, "only instance is on cp1"},
		{"a worker beside a single Node", 1, []change{worker}, Safe, "1 of 1 voters"},
		{"two", 2, nil, Unsafe, "quorum is 2"},
		{"three, another down", 3, []change{role(3, etcd.Down)}, Unsafe, "cp3 is failing"},
		{"three, itself down", 3, []change{role(1, etcd.Down)}, Safe, ""},
		{"three, another isolated", 3, []change{role(2, etcd.Isolated)}, Unsafe, "cp2 is failing"},
		{"three, another's disk hangs", 3, []change{role(2, etcd.Stalled)}, Unsafe, "cannot finish a read"},
		{"three, its own disk hangs", 3, []change{role(1, etcd.Stalled)}, Safe, ""},
		{"three, another unchecked", 3, []change{role(2, etcd.Unchecked)}, StopUnknown, "cp2 is not checked"},
		{"three, one unchecked and one down", 3, []change{role(2, etcd.Unchecked), role(3, etcd.Down)}, Unsafe, "cp3"},
		{"a member works on a Node that is not ready", 3, []change{nodeIs("cp2", kube.NodeStatus{State: kube.NotReady})}, Unsafe, "still passes its check and votes"},
		{"a member works on a silent Node", 3, []change{pulse("cp2", Silent)}, Unsafe, "stopped sending heartbeats, though"},
		{"a deleted Node still votes", 4, []change{role(4, etcd.Down), without("@cp4")}, Unsafe, "still a member"},
		{"five, one down", 5, []change{role(5, etcd.Down)}, Safe, "cp5 is failing"},
		{"five, two down", 5, []change{role(4, etcd.Down), role(5, etcd.Down)}, Unsafe, "quorum is 3"},
		{"five, one down and one unchecked", 5, []change{role(4, etcd.Down), role(5, etcd.Unchecked)}, StopUnknown, ""},

		{"a learner makes no quorum", 3, []change{role(3, etcd.Learner)}, Unsafe, "1 of 2 voters"},
		{"a learner may stop", 3, []change{role(1, etcd.Learner)}, Safe, "2 of 2 voters"},
		{"no yes rests on a possible learner", 3, []change{mayBeLearner(3)}, StopUnknown, "may be a learner"},
		{"a possible learner may stop", 3, []change{mayBeLearner(1)}, Safe, ""},
		{"a dead fourth may be a learner", 4, []change{role(4, etcd.Down), mayBeLearner(4)}, StopUnknown, ""},
		{"a dead third is too many either way", 3, []change{role(3, etcd.Down), mayBeLearner(3)}, Unsafe, ""},
		{"an alarm", 5, []change{func(s *scene) { s.Etcd[0].Alarms = []etcd.Alarm{etcd.AlarmNoSpace} }}, Unsafe, "alarm"},
		{"a split", 5, []change{func(s *scene) { s.Etcd[0].Clusters = 2 }}, Unsafe, "split"},
		{"members disagree on the voters", 3, []change{func(s *scene) { s.Etcd[0].VotersConfirmed = false }}, StopUnknown, "do not agree"},

		{"a peer is cordoned", 3, []change{cordoned("cp2", time.Second)}, Unsafe, "cp2 is cordoned"},
		{"it is cordoned itself", 3, []change{cordoned("cp1", time.Second)}, Safe, ""},
		{"a peer is cordoned for good", 3, []change{cordoned("cp2", time.Hour)}, Safe, ""},
		{"five, and a peer is cordoned", 5, []change{cordoned("cp2", time.Second)}, Safe, ""},
		{"a cordon with no time", 3, []change{nodeIs("cp2", kube.NodeStatus{State: kube.Ready, Cordoned: true})}, Unsafe, ""},
		{"a cordon that was written long ago", 3, []change{nodeIs("cp2", kube.NodeStatus{State: kube.Ready, Cordoned: true, CordonedBy: now.Add(-2 * time.Hour)})}, Safe, ""},
		{"a peer is shutting down", 3, []change{nodeIs("cp2", kube.NodeStatus{State: kube.Ready, ShuttingDown: true})}, Unsafe, "shutting down"},
		{"the only endpoint", 3, []change{func(s *scene) { s.Discovery.Nodes[0].OnlyEndpoint = true }}, Unsafe, "only endpoint"},
		{"another is the only endpoint", 3, []change{func(s *scene) { s.Discovery.Nodes[1].OnlyEndpoint = true }}, Safe, ""},

		{"two clusters", 3, []change{events(3)}, Safe, "etcd-events"},
		{"two clusters, the second one short", 3, []change{events(3), role(2, etcd.Down)}, Unsafe, "etcd-events unsafe"},
		{"one member beside three API servers", 3, []change{without("kube-etcd"), events(1)}, Unsafe, "0 of 1 voters"},
		{"external etcd", 2, []change{external}, Safe, "2 of 2 voters"},
		{"external etcd, one down", 3, []change{external, role(1, etcd.Down)}, Safe, ""},
		{"external etcd without quorum", 3, []change{external, role(1, etcd.Down), role(2, etcd.Isolated)}, Unsafe, ""},
		{"external etcd, unchecked", 1, []change{external, worker, role(1, etcd.Unchecked)}, StopUnknown, ""},
		{"an etcd host", 3, []change{external, stopping("198.51.100.1")}, Safe, "2 of 3 voters"},
		{"an etcd host, another down", 3, []change{external, role(2, etcd.Down), stopping("198.51.100.1")}, Unsafe, ""},
		{"no etcd was found", 3, []change{without("kube-etcd")}, StopUnknown, "No instance was found"},
		{"k3s on an SQL server", 2, []change{without("kube-etcd"), func(s *scene) { s.Discovery.Distribution = "k3s" }}, Safe, ""},

		{"the last API server", 3, []change{answers("kube-apiserver@cp2", protocol.Fails), answers("kube-apiserver@cp3", protocol.Hangs)}, Unsafe, "kube-apiserver unsafe"},
		{"the last scheduler", 3, []change{answers("kube-scheduler@cp2", protocol.Refused), answers("kube-scheduler@cp3", protocol.Unreachable)}, Unsafe, "kube-scheduler unsafe"},
		{"unchecked standbys", 3, []change{uncheckedSchedulers}, StopUnknown, ""},
		{"an unchecked leader that renews", 3, []change{uncheckedSchedulers, ledFromCP2(time.Second)}, Safe, ""},
		{"an unchecked leader that has just died", 3, []change{uncheckedSchedulers, ledFromCP2(recentRenewal)}, StopUnknown, ""},
		{"no leader now", 3, []change{lock(election.Vacant)}, Unsafe, "no leader now"},
		{"leader unknown", 3, []change{lock(election.Unknown)}, StopUnknown, ""},

		{"readiness and heartbeats", 3, []change{onLoopback}, Safe, "counted from their pods"},
		{"a Node that died seconds ago", 3, []change{onLoopback, pulse("cp3", Silent)}, Unsafe, "cp3 is failing: its Node has stopped sending heartbeats"},
		{"readiness without heartbeats", 3, []change{onLoopback, noHeartbeats}, StopUnknown, "kube-node-lease"},
		{"checks without heartbeats", 3, []change{noHeartbeats}, Safe, ""},
		{"a firewall before host processes", 3, []change{answers("kube-apiserver", protocol.Unreachable), noPod("kube-apiserver")}, StopUnknown, ""},
		{"an exporter that cannot read the API", 3, []change{func(s *scene) { s.Sources[1].State = Stale }}, StopUnknown, "nodes cannot be read"},
		{"a saved list", 3, []change{func(s *scene) { s.Discovery.Synced = false }}, StopUnknown, "not been read"},
		{"an exporter with --no-probe", 3, []change{func(s *scene) { s.Probing = false }}, StopUnknown, "--no-probe"},

		{"a cloud's worker", 3, []change{hidden, managed, worker}, Safe, "provider"},
		{"a cloud without a scheduler", 3, []change{hidden, managed, worker, lock(election.Vacant)}, Unsafe, ""},
		{"a hosted control plane's worker", 3, []change{hidden, worker}, Safe, "no part of the control plane"},
		{"a control plane that shows nothing", 3, []change{hidden}, StopUnknown, ""},
		{"an unlabelled Node that leads", 3, []change{hidden, stopping("providers-machine")}, StopUnknown, ""},
	} {
		s := stacked(c.nodes)
		for _, change := range c.changes {
			change(s)
		}
		if got := s.verdict(); got.Verdict != c.want || !strings.Contains(fmt.Sprint(got.Checks), c.says) || got.Proven.IsZero() == (c.want == Safe) {
			t.Errorf("%s: want %s and %q, got %+v", c.name, c.want, c.says, got)
		}
	}
}

func TestAYesIsAsOldAsTheProofThatItNeeds(t *testing.T) {
	passed := func(n int, ago time.Duration) change {
		return member(n, func(_ *etcd.Cluster, m *etcd.Member) { m.Check.Passed = now.Add(-ago) })
	}
	beat := func(s *scene) {
		s.Heartbeats["cp3"] = Heartbeat{nodes.Heartbeat{Earliest: now.Add(-9 * time.Second)}, Beating}
	}
	for name, c := range map[string]struct {
		nodes  int
		change change
		want   time.Duration
	}{
		"a voter that is needed":     {3, passed(2, 7*time.Second), 7 * time.Second},
		"a voter that can be spared": {5, passed(2, 7*time.Second), 0},
		"the Node's own":             {3, passed(1, 7*time.Second), 0},
		"a heartbeat":                {3, beat, 9 * time.Second},
	} {
		s := stacked(c.nodes)
		c.change(s)
		if got := now.Sub(s.verdict().Proven); got != c.want {
			t.Errorf("%s: the proof is %s old, want %s", name, got, c.want)
		}
	}
}
