package command

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// stacked returns the facts of a healthy kubeadm cluster on cp1 to cpN, led from cp1, which is the Node to stop.
func stacked(n int) *Facts {
	f := &Facts{
		Node: Node{Name: "cp1", Addresses: []string{"192.0.2.1"}, ControlPlane: true}, Watched: Window, Heartbeats: map[string]bool{},
		Report: status.Report{
			Time: time.Unix(1e9, 0), Distribution: "kubeadm", Probing: true,
		},
	}
	for _, name := range []string{"kube-apiserver", "kube-scheduler", "kube-controller-manager"} {
		for i := 1; i <= n; i++ {
			f.Heartbeats[fmt.Sprint("cp", i)] = true
			f.Report.Targets = append(f.Report.Targets, status.Target{
				Component: name, Job: name, Instance: fmt.Sprintf("192.0.2.%d:1", i), Node: fmt.Sprint("cp", i), State: view.OK, Answered: true,
			})
		}
	}
	for _, name := range []string{"kube-scheduler", "kube-controller-manager"} {
		f.Report.Elections = append(f.Report.Elections, status.Election{
			Component: name, State: "live", Holder: "cp1", HolderNode: "cp1", HolderInstance: "192.0.2.1:1", Renewed: f.Report.Time,
		})
	}
	f.addEtcd("etcd", n)
	return f
}

func (f *Facts) addEtcd(name string, members int) {
	c := etcd.Cluster{Component: name, Job: "kube-" + name, Voters: members, Quorum: members/2 + 1, VotersConfirmed: true}
	for i := 1; i <= members; i++ {
		m := etcd.Member{Instance: fmt.Sprintf("192.0.2.%d:2379", i), Node: fmt.Sprint("cp", i), Role: etcd.Follower, Votes: true, Answered: true}
		c.Members = append(c.Members, m)
		f.Report.Targets = append(f.Report.Targets, status.Target{Component: "etcd", Job: c.Job, Instance: m.Instance, Node: m.Node, State: view.OK, Answered: true})
	}
	f.Report.Etcd = append(f.Report.Etcd, c)
}

type change func(*Facts)

// each changes the targets whose job and Node, as in "kube-etcd@cp2", contain the pattern.
func each(pattern string, edit func(*status.Target)) change {
	return func(f *Facts) {
		for i, t := range f.Report.Targets {
			if strings.Contains(t.Job+"@"+t.Node, pattern) {
				edit(&f.Report.Targets[i])
			}
		}
	}
}

func failing(pattern string) change {
	return each(pattern, func(t *status.Target) { t.State, t.StateCode, t.Answered = view.Failing, view.NoAnswer, false })
}

func unchecked(pattern string) change {
	return each(pattern, func(t *status.Target) { t.State, t.Answered = view.Unchecked, false })
}

func without(job string) change {
	return func(f *Facts) {
		f.Report.Targets = slices.DeleteFunc(f.Report.Targets, func(t status.Target) bool { return strings.Contains(t.Job+"@"+t.Node, job) })
		f.Report.Etcd = slices.DeleteFunc(f.Report.Etcd, func(c etcd.Cluster) bool { return strings.Contains(c.Job, job) })
	}
}

// role sets the role of the last etcd cluster's member on cpN.
func role(n int, role etcd.Role) change {
	return func(f *Facts) {
		c := &f.Report.Etcd[len(f.Report.Etcd)-1]
		m := &c.Members[n-1]
		if m.Role, m.Answered = role, role != etcd.Down && role != etcd.Unchecked; role == etcd.Learner {
			m.Votes, c.Voters, c.Quorum = false, c.Voters-1, (c.Voters-1)/2+1
		}
	}
}

func external(f *Facts) {
	move := func(instance string) string { return strings.Replace(instance, "192.0.2.", "198.51.100.", 1) }
	each("kube-etcd", func(t *status.Target) { t.Node, t.Instance = "", move(t.Instance) })(f)
	for i, m := range f.Report.Etcd[0].Members {
		f.Report.Etcd[0].Members[i].Node, f.Report.Etcd[0].Members[i].Instance = "", move(m.Instance)
	}
}

// onLoopback leaves nothing but readiness, and the API servers' answers.
func onLoopback(f *Facts) {
	each("", func(t *status.Target) { t.Answered = t.Component == "kube-apiserver" })(f)
	f.Report.Etcd[0].VotersConfirmed = false
	for i := range f.Report.Etcd[0].Members {
		f.Report.Etcd[0].Members[i].Answered = false
	}
}

func worker(f *Facts) { f.Node = Node{Name: "worker", Addresses: []string{"203.0.113.1"}} }

func hidden(f *Facts) {
	without("kube-")(f)
	for i := range f.Report.Elections {
		f.Report.Elections[i].Holder, f.Report.Elections[i].HolderNode = "providers-machine", ""
	}
}

func TestDecide(t *testing.T) {
	managed := func(f *Facts) { f.Report.Managed = true }
	events := func(n int) change { return func(f *Facts) { f.addEtcd("etcd-events", n) } }
	lock := func(state string) change { return func(f *Facts) { f.Report.Elections[0].State = state } }
	noHeartbeats := func(f *Facts) { f.Heartbeats = nil }
	ledFromCP2 := func(age time.Duration) change {
		return func(f *Facts) {
			e := &f.Report.Elections[0]
			e.HolderNode, e.HolderInstance, e.Renewed = "cp2", "192.0.2.2:1", f.Report.Time.Add(-age)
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
		{"three, another down", 3, []change{role(3, etcd.Down), failing("@cp3")}, Unsafe, "cp3 is failing"},
		{"three, itself down", 3, []change{role(1, etcd.Down), failing("@cp1")}, Safe, ""},
		{"three, another isolated", 3, []change{role(2, etcd.Isolated)}, Unsafe, "cp2 is failing"},
		{"three, another unchecked", 3, []change{role(2, etcd.Unchecked)}, Unknown, "cp2 is not checked"},
		{"three, one unchecked and one down", 3, []change{role(2, etcd.Unchecked), role(3, etcd.Down)}, Unsafe, "cp3"},
		{"three, another far behind", 3, []change{func(f *Facts) { f.Report.Etcd[0].Members[1].Lag = new(uint64(50000)) }}, Unsafe, "50000 entries behind"},
		{"a member answers on a Node that is not ready", 3, []change{failing("kube-etcd@cp2")}, Unsafe, "cp2 is failing: it still answers and votes"},
		{"a deleted Node still votes", 4, []change{role(4, etcd.Down), without("@cp4")}, Unsafe, "it still votes"},
		{"five, one down", 5, []change{role(5, etcd.Down)}, Safe, "cp5 is failing"},
		{"five, two down", 5, []change{role(4, etcd.Down), role(5, etcd.Down)}, Unsafe, "quorum is 3"},
		{"five, one down and one unchecked", 5, []change{role(4, etcd.Down), role(5, etcd.Unchecked)}, Unknown, ""},
		{"a learner makes no quorum", 3, []change{role(3, etcd.Learner)}, Unsafe, "1 of 2 voters"},
		{"a learner may stop", 3, []change{role(1, etcd.Learner)}, Safe, "2 of 2 voters"},
		{"members disagree on the voters", 3, []change{func(f *Facts) { f.Report.Etcd[0].VotersConfirmed = false }}, Unknown, "do not agree"},
		{"two clusters", 3, []change{events(3)}, Safe, "etcd-events"},
		{"two clusters, the second one short", 3, []change{events(3), role(2, etcd.Down)}, Unsafe, "etcd-events unsafe"},
		{"one member beside three API servers", 3, []change{without("kube-etcd"), events(1)}, Unsafe, "0 of 1 voters"},
		{"external etcd", 2, []change{external}, Safe, "2 of 2 voters"},
		{"external etcd, one down", 3, []change{external, role(1, etcd.Down)}, Safe, ""},
		{"external etcd without quorum", 3, []change{external, role(1, etcd.Down), role(2, etcd.Isolated)}, Unsafe, ""},
		{"external etcd, unchecked", 1, []change{external, worker, role(1, etcd.Unchecked)}, Unknown, ""},
		{"external etcd on a worker", 3, []change{external, role(2, etcd.Down), func(f *Facts) { f.Node = Node{Name: "w", Addresses: []string{"198.51.100.1"}} }}, Unsafe, ""},
		{"no etcd was found", 3, []change{without("kube-etcd")}, Unknown, "No instance was found"},
		{"k3s on an SQL server", 2, []change{without("kube-etcd"), func(f *Facts) { f.Report.Distribution = "k3s" }}, Safe, ""},
		{"the last API server", 3, []change{failing("kube-apiserver@cp2"), failing("kube-apiserver@cp3")}, Unsafe, "kube-apiserver unsafe"},
		{"the last scheduler", 3, []change{failing("kube-scheduler@cp2"), failing("kube-scheduler@cp3")}, Unsafe, "kube-scheduler unsafe"},
		{"unchecked standbys", 3, []change{unchecked("kube-scheduler")}, Unknown, ""},
		{"an unchecked leader that renews", 3, []change{unchecked("kube-scheduler"), ledFromCP2(time.Second)}, Safe, ""},
		{"an unchecked leader that has just died", 3, []change{unchecked("kube-scheduler"), ledFromCP2(Window)}, Unknown, ""},
		{"no leader now", 3, []change{lock("vacant")}, Unsafe, "no leader now"},
		{"leader unknown", 3, []change{lock("unknown")}, Unknown, ""},
		{"readiness and heartbeats", 3, []change{onLoopback}, Safe, "counted from their pods"},
		{"a Node that died seconds ago", 3, []change{onLoopback, func(f *Facts) { f.Heartbeats["cp3"] = false }}, Unsafe, "cp3 is failing: its Node has stopped sending heartbeats"},
		{"readiness without heartbeats", 3, []change{onLoopback, noHeartbeats}, Unknown, "kube-node-lease"},
		{"answers without heartbeats", 3, []change{noHeartbeats}, Safe, ""},
		{"a firewall before everything", 3, []change{onLoopback, failing("")}, Unknown, "firewall"},
		{"a firewall before etcd", 3, []change{onLoopback, failing("kube-etcd")}, Unknown, "firewall"},
		{"a report that stands still", 3, []change{func(f *Facts) { f.Watched = 0 }}, Unknown, "out of date"},
		{"an exporter that cannot read the API", 3, []change{func(f *Facts) { f.Report.Blind = "nodes" }}, Unknown, "nodes cannot be read"},
		{"a saved list", 3, []change{func(f *Facts) { f.Report.Distribution = "" }}, Unknown, "not been read"},
		{"an exporter with --no-probe", 3, []change{func(f *Facts) { f.Report.Probing = false }}, Unknown, "--no-probe"},
		{"a cloud's worker", 3, []change{hidden, managed, worker}, Safe, "provider"},
		{"a cloud without a scheduler", 3, []change{hidden, managed, worker, lock("vacant")}, Unsafe, ""},
		{"a hosted control plane's worker", 3, []change{hidden, worker}, Safe, "no part of the control plane"},
		{"a control plane that shows nothing", 3, []change{hidden}, Unknown, ""},
		{"an unlabelled Node that leads", 3, []change{hidden, func(f *Facts) { f.Node = Node{Name: "providers-machine.example.com"} }}, Unknown, ""},
	} {
		f := stacked(c.nodes)
		for _, change := range c.changes {
			change(f)
		}
		if got := Decide(*f); got.Verdict != c.want || !strings.Contains(fmt.Sprint(got.Checks), c.says) {
			t.Errorf("%s: want %s and %q, got %+v", c.name, c.want, c.says, got)
		}
	}
}

func TestListsOnlyLiveLeadersOnTheNode(t *testing.T) {
	f := stacked(3)
	f.Report.Elections[1].HolderNode = "cp2"
	f.Report.Elections = append(f.Report.Elections,
		status.Election{Component: "shop/live", State: "live", Holder: "pod", HolderNode: "cp1"},
		status.Election{Component: "shop/dead", State: "vacant", Holder: "pod", HolderNode: "cp1"})
	if got := Decide(*f).Leaders; !slices.Equal(got, []string{"kube-scheduler", "shop/live"}) {
		t.Errorf("got %v", got)
	}
}
