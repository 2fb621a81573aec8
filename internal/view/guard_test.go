package view

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/guard"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
)

// guarded returns a stacked cluster with a ready guard on each Node.
func guarded(nodes int) *scene {
	s := stacked(nodes)
	s.GuardPods.Enabled, s.Sources = true, append(s.Sources, Source{Name: guard.Source})
	for _, n := range s.Discovery.Nodes {
		s.GuardPods.Pods = append(s.GuardPods.Pods, guard.Pod{Node: n.Name, ShowsReady: true})
	}
	return s
}

// settle lets each guard show what it is told until nothing changes. Those on silent Nodes go on showing what they did.
func (s *scene) settle(t *testing.T, silent ...string) *Guard {
	t.Helper()
	for range 4 {
		verdict, before := Judge(s.View).Guard, slices.Clone(s.GuardPods.Pods)
		for i, pod := range before {
			if pod.Node != "" && !slices.Contains(silent, pod.Node) {
				s.GuardPods.Pods[i].ShowsReady = verdict.AnswerFor(pod.Node).State == guard.Ready
			}
		}
		if slices.Equal(before, s.GuardPods.Pods) {
			return verdict
		}
	}
	t.Fatalf("the guards do not settle: %+v", s.GuardPods.Pods)
	return nil
}

// evictable is what Kubernetes allows under maxUnavailable: 1, by its own arithmetic.
func (s *scene) evictable() (nodes []string) {
	healthy, desired := 0, len(s.GuardPods.Pods)-1
	for _, pod := range s.GuardPods.Pods {
		if pod.ShowsReady {
			healthy++
		}
	}
	for _, pod := range s.GuardPods.Pods {
		if pod.Node != "" && (healthy > desired || (!pod.ShowsReady && healthy == desired && desired > 0)) {
			nodes = append(nodes, pod.Node)
		}
	}
	return nodes
}

func drained(n int) change {
	return func(s *scene) {
		cordoned(fmt.Sprint("cp", n), time.Minute)(s)
		s.GuardPods.Pods[n-1] = guard.Pod{}
	}
}

func guardsOnlyOn(nodes int) change {
	return func(s *scene) { s.GuardPods.Pods = s.GuardPods.Pods[:nodes] }
}

func TestWhichNodeMayBeDrained(t *testing.T) {
	justCordoned := func(name string) change { return cordoned(name, time.Second) }
	ofEtcd := func(edit func(*etcd.Cluster)) change { return func(s *scene) { edit(&s.Etcd[0]) } }
	for _, c := range []struct {
		name    string
		nodes   int
		changes []change
		silent  string
		want    string
		says    string
	}{
		{"all is well", 3, nil, "", "cp1 cp2 cp3", ""},
		{"two drains have each cordoned", 3, []change{justCordoned("cp1"), justCordoned("cp2")}, "", "cp1 cp2 cp3", ""},
		{"one is drained", 3, []change{drained(1), justCordoned("cp2")}, "", "", "cp1 has no guard"},
		{"one of five is drained", 5, []change{drained(1)}, "", "", "cp1 has no guard"},
		{"a dead member", 3, []change{role(3, etcd.Down)}, "", "cp3", "etcd on cp3 is failing"},
		{"a dead member, and a drain that waits", 3, []change{role(3, etcd.Down), justCordoned("cp1")}, "", "cp3", ""},
		{"a hung disk", 3, []change{answers("kube-apiserver@cp2", protocol.Fails), role(2, etcd.Stalled)}, "", "cp2", "hung disk"},
		{"a failing scheduler", 3, []change{answers("kube-scheduler@cp2", protocol.Fails)}, "", "cp2", "kube-scheduler on cp2 is failing"},
		{"an instance that stays unchecked", 3, []change{answers("kube-scheduler@cp2", protocol.Declined), noPod("kube-scheduler@cp2")}, "", "cp2", "is not checked"},
		{"a Node that shuts down", 3, []change{nodeIs("cp2", kube.NodeStatus{State: kube.Ready, ShuttingDown: true})}, "", "cp2", "shutting down"},
		{"a dead Node whose guard still shows ready", 3, []change{pulse("cp3", Silent)}, "cp3", "", "until Kubernetes shows the guard on cp3 unready"},
		{"the same with five", 5, []change{pulse("cp3", Silent)}, "cp3", "", "until Kubernetes shows"},
		{"two broken Nodes of five", 5, []change{role(1, etcd.Down), role(2, etcd.Down)}, "", "", "etcd on cp1"},
		{"two voters", 2, nil, "", "", "quorum is 2"},
		{"two voters and a learner", 3, []change{role(3, etcd.Learner)}, "", "", "quorum is 2"},
		{"two Nodes with external etcd", 2, []change{without("kube-etcd"), func(s *scene) { s.addEtcd("etcd", 3) }, external}, "", "cp1 cp2", ""},
		{"a failing member outside the cluster", 3, []change{external, role(3, etcd.Down)}, "", "cp1 cp2 cp3", ""},
		{"a surge to four", 4, []change{guardsOnlyOn(3)}, "", "cp1 cp2 cp3", "cp4 has no guard"},
		{"a surge whose new voter fails", 4, []change{guardsOnlyOn(3), role(4, etcd.Down)}, "", "", "cp4 is failing"},
		{"a surge whose old voter is drained", 4, []change{guardsOnlyOn(3), justCordoned("cp4")}, "", "", "cp4 is cordoned"},
		{"an alarm", 3, []change{ofEtcd(func(c *etcd.Cluster) { c.Alarms = []etcd.Alarm{etcd.AlarmNoSpace} })}, "", "", "alarm"},
		{"a split", 3, []change{ofEtcd(func(c *etcd.Cluster) { c.Clusters = 2 })}, "", "", "split"},
		{"the only endpoint", 3, []change{func(s *scene) { s.Discovery.Nodes[0].OnlyEndpoint = true }}, "", "cp1 cp2 cp3", ""},
		{"an exporter that cannot read the API", 3, []change{func(s *scene) { s.Sources[1].State = Stale }}, "", "", "nodes cannot be read"},
		{"or the guards", 3, []change{func(s *scene) { s.Sources[3].State = Stale }}, "", "", "the guards' pods"},
		{"too many guards", 3, []change{func(s *scene) { s.GuardPods.Pods = append(s.GuardPods.Pods, guard.Pod{}) }}, "", "", "more guards than"},
	} {
		s := guarded(c.nodes)
		for _, change := range c.changes {
			change(s)
		}
		verdict := s.settle(t, c.silent)
		if got := strings.Join(s.evictable(), " "); got != c.want {
			t.Errorf("%s: the budget lets %q be drained, want %q", c.name, got, c.want)
		}
		if got := strings.Join(verdict.Drainable, " "); got != c.want || !strings.Contains(verdict.Reason, c.says) {
			t.Errorf("%s: want %q and %q, got %q and %q", c.name, c.want, c.says, got, verdict.Reason)
		}
	}
}

func TestTheBudgetNeverAllowsTheLossOfQuorum(t *testing.T) {
	allowed := 0
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		nodes := 2 + random.IntN(4)
		s, stays := guarded(nodes), map[string]bool{}
		var silent []string
		for n := nodes; n >= 1; n-- {
			name := fmt.Sprint("cp", n)
			down, isCordoned, hasGuard := random.IntN(5) == 0, random.IntN(4) == 0, random.IntN(6) > 0
			if down {
				role(n, etcd.Down)(s)
			}
			if down && random.IntN(2) == 0 {
				silent = append(silent, name)
			}
			if isCordoned {
				cordoned(name, time.Minute)(s)
			}
			if !hasGuard && random.IntN(2) == 0 {
				s.GuardPods.Pods[n-1] = guard.Pod{}
			} else if !hasGuard {
				s.GuardPods.Pods = slices.Delete(s.GuardPods.Pods, n-1, n)
			}
			if !down && (hasGuard || !isCordoned) {
				stays[name] = true
			}
		}
		verdict := s.settle(t, silent...)
		// A guard that alone can report is evictable whatever it shows.
		if len(slices.DeleteFunc(slices.Clone(s.GuardPods.Pods), func(p guard.Pod) bool { return slices.Contains(silent, p.Node) })) < 2 {
			continue
		}
		for _, node := range s.evictable() {
			left := len(stays)
			if stays[node] {
				left--
			}
			if allowed++; left < nodes/2+1 {
				t.Fatalf("seed %d: %s may be drained, which leaves %d of %d voters: %+v", seed, node, left, nodes, verdict)
			}
		}
	}
	if allowed < 500 {
		t.Errorf("only %d drains were allowed, which proves little", allowed)
	}
}

func TestWhetherTheGuardIsComplete(t *testing.T) {
	pending := func(s *scene) { s.GuardPods.Pods[2] = guard.Pod{} }
	for name, c := range map[string]struct {
		nodes   int
		changes []change
		want    string
	}{
		"one for each":               {3, nil, "true []"},
		"one is drained":             {3, []change{drained(3)}, "true []"},
		"one has long been dead":     {3, []change{pending, pulse("cp3", Silent)}, "true []"},
		"a taint keeps one away":     {3, []change{pending}, "false [cp3]"},
		"a cordon for good":          {3, []change{pending, cordoned("cp3", 2*time.Hour)}, "false [cp3]"},
		"grown from three to five":   {5, []change{guardsOnlyOn(3)}, "false [cp4 cp5]"},
		"no pod could be made":       {3, []change{guardsOnlyOn(0)}, "false [cp1 cp2 cp3]"},
		"shrunk, with a guard spare": {3, []change{func(s *scene) { s.GuardPods.Pods = append(s.GuardPods.Pods, guard.Pod{}) }}, "false []"},
	} {
		s := guarded(c.nodes)
		for _, change := range c.changes {
			change(s)
		}
		if verdict := Judge(s.View).Guard; fmt.Sprint(*verdict.Complete, verdict.Unguarded) != c.want {
			t.Errorf("%s: want %s, got %+v", name, c.want, verdict)
		}
	}
}

func TestAGuardThatWasNotCountedIsNotReady(t *testing.T) {
	s := guarded(3)
	drained(1)(s)
	for _, node := range []string{"cp1", "worker"} {
		if answer := Judge(s.View).Guard.AnswerFor(node); answer.State != guard.Unknown || !strings.Contains(answer.Reason, node) {
			t.Errorf("%s is told %+v", node, answer)
		}
	}
}
