package page

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/checks"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

const hostile = "<img src=x>\x1b[2J\u009b\u202e"

var now = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

var passes = protocol.Record{Answer: protocol.Answer{Outcome: protocol.Passes}, Passed: now}

func ago(seconds int) time.Time { return now.Add(-time.Duration(seconds) * time.Second) }

// calm is a kubeadm cluster with nothing wrong. Its nodes are named prefix1 to prefix3.
func calm(prefix string) view.View {
	v := view.View{
		Now: now, Probing: true, Cluster: "https://192.0.2.1:6443", Locks: election.Summary{Scanned: []string{"kube-system"}},
		Discovery: &targets.Snapshot{Synced: true, Distribution: "kubeadm"},
		Etcd:      []etcd.Cluster{{Component: "etcd", Job: "kube-etcd", Leader: prefix + "1", HasLeader: new(true), Voters: 3, Quorum: 2, VotersConfirmed: true, FailuresTolerated: new(1)}},
		Checks:    checks.Snapshot{},
		Sources:   view.Sources{{Name: "leases", LastSuccess: now}, {Name: "nodes", LastSuccess: now}, {Name: "pods", LastSuccess: now}},
	}
	for _, c := range []struct{ name, job, port string }{
		{"kube-scheduler", "kube-scheduler", "10259"}, {"kube-controller-manager", "kube-controller-manager", "10257"}, {"etcd", "kube-etcd", "2379"}, {"kube-apiserver", "apiserver", "6443"},
	} {
		for n := 1; n <= 3; n++ {
			node, instance := fmt.Sprint(prefix, n), fmt.Sprintf("192.0.2.%d:%s", n, c.port)
			v.Discovery.Targets = append(v.Discovery.Targets, targets.Target{
				Component: c.name, Job: c.job, Instance: instance, Node: node, Namespace: "kube-system", Pod: c.name + "-" + node, Evidence: "pod kube-system/" + c.name + "-" + node,
				Scheme: "https", Address: instance, Path: "/metrics", Route: "direct", Auth: "token",
				PodStatus: kube.PodStatus{State: kube.Ready}, NodeStatus: kube.NodeStatus{State: kube.Ready},
			})
			if c.name == "etcd" {
				v.Etcd[0].Members = append(v.Etcd[0].Members, etcd.Member{Instance: instance, Node: node, Role: etcd.Follower, Votes: true, Answered: true, Check: passes})
			} else {
				v.Checks[checks.Key{Job: c.job, Instance: instance}] = checks.Result{Record: passes}
			}
		}
	}
	v.Etcd[0].Members[0].Role = etcd.Leader
	v.Elections = []view.Election{held("kube-scheduler", prefix+"2"), held("kube-controller-manager", prefix+"1"), held("etcd", prefix+"1")}
	v.Elections[0].Holder.Instance, v.Elections[1].Holder.Instance = "192.0.2.2:10259", "192.0.2.1:10257"
	v.Elections[2].Lock, v.Elections[2].Etcd = nil, true
	return v
}

// recordOf is a history that has watched for ten hours, and has the view's handovers.
func recordOf(v view.View, outages ...history.Outage) history.Record {
	record := history.Record{Since: ago(36000), Outages: outages}
	for _, e := range v.Elections {
		for _, h := range e.History {
			h.Component = e.Component
			record.Handovers = append(record.Handovers, h)
		}
	}
	slices.SortFunc(record.Handovers, func(a, b history.Handover) int { return b.Time.Compare(a.Time) })
	return record
}

// asking answers from a record as the store does.
func asking(record history.Record) func(string, time.Time) history.Record {
	return func(name string, since time.Time) history.Record {
		part := record
		part.Handovers = slices.DeleteFunc(slices.Clone(record.Handovers), func(h history.Handover) bool {
			return name != "" && h.Component != name || h.Time.Before(since)
		})
		return part
	}
}

func held(name, holder string) view.Election {
	lock := &election.Lock{Kind: election.KindLease, Record: election.Record{Holder: holder, Identity: holder, Acquired: ago(7200), Renewed: now}}
	lock.Key.Namespace, lock.Key.Name = "kube-system", name
	if namespace, name, found := strings.Cut(name, "/"); found {
		lock.Key.Namespace, lock.Key.Name = namespace, name
	}
	return view.Election{Election: election.Election{Component: name, State: election.Live, Lock: lock}, Holder: view.Holder{Name: holder}, Wanted: view.Wanted{Answer: view.Yes}}
}

func vacate(e *view.Election, answer view.Answer) {
	e.State, e.Why, e.Lock.Renewed, e.Wanted.Answer = election.Vacant, "Its lock ran out.", ago(45), answer
}

// incident has lost node 3, and its controller-manager has no leader.
func incident(prefix string) view.View {
	v, one, two, three := calm(prefix), prefix+"1", prefix+"2", prefix+"3"
	for i := range v.Discovery.Targets {
		if t := &v.Discovery.Targets[i]; t.Node == three {
			t.NodeStatus = kube.NodeStatus{State: kube.NotReady, Silent: true}
		} else if t.Component == "kube-controller-manager" {
			t.Route, t.Problem, t.Cause, t.Fix = "none", "loopback", "kube-controller-manager on "+t.Node+" listens only on 127.0.0.1:10257.", "Set the chart's relay.enabled=true."
		}
	}
	v.Etcd[0].Members[2].Role, v.Etcd[0].Members[1].Lag, v.Etcd[0].FailuresTolerated = etcd.Down, new(uint64(3)), new(0)
	v.Etcd[0].Members[2].Check = protocol.Record{}
	v.Elections[0].Lock.Acquired = ago(100)
	v.Elections[0].History = []history.Handover{
		{Time: ago(100), From: three, To: two, GapSeconds: new(17.2), Cause: history.NodeLost, Evidence: "Node " + three + " stopped reporting at 11:58:02."},
		{Time: ago(450), From: one, To: three, GapSeconds: new(15.9), Cause: history.OOMKilled, Final: true, Evidence: "Its container was killed for memory, with exit code 137."},
		{Time: ago(800), From: one, To: one, GapSeconds: new(1.2), Cause: history.Released, Final: true, Evidence: "It gave the lock up."},
	}
	v.Elections[2].History = []history.Handover{{Time: ago(115), LastSeen: ago(120), From: three, To: one, Cause: history.NodeLost, Final: true}}
	vacate(&v.Elections[1], view.Yes)
	return v
}

// aftermath has been through a restart of the exporter and a lost quorum, and a scheduler has just died.
func aftermath() (view.View, history.Record) {
	v := calm("cp")
	v.Checks[checks.Key{Job: "kube-scheduler", Instance: "192.0.2.3:10259"}] = checks.Result{Record: protocol.Record{Answer: protocol.Answer{Outcome: protocol.Refused}}}
	v.Elections[0].Lock.Acquired, v.Elections[1].Lock.Acquired = ago(70), ago(420)
	v.Elections[0].History = []history.Handover{
		{Time: ago(70), LastSeen: ago(86), From: "cp3", To: "cp2", GapSeconds: new(16.4), Cause: history.Crashed, Final: true, Evidence: "Its container ended with exit code 137 at 11:58:35."},
		{Time: ago(424), LastSeen: ago(522), From: "cp1", To: "cp3", Cause: history.QuorumLost, Final: true, Evidence: "etcd had no quorum when the renewals stopped."},
	}
	v.Elections[1].History = []history.Handover{
		{Time: ago(420), LastSeen: ago(521), From: "cp2", To: "cp1", Cause: history.QuorumLost, Final: true, Evidence: "etcd had no quorum when the renewals stopped."},
	}
	v.Elections[2].History = []history.Handover{
		{Time: ago(445), LastSeen: ago(520), From: "cp3", To: "cp1", Cause: history.QuorumLost, Final: true, Evidence: "Two of three members did not answer."},
	}
	return v, recordOf(v,
		history.Outage{Kind: history.Blind, Start: ago(519), End: ago(440)},
		history.Outage{Kind: history.NoQuorum, Component: "etcd", Start: ago(520), End: ago(445)},
		history.Outage{Kind: history.Unwatched, Start: ago(930), End: ago(890)},
	)
}

// crowded adds locks of operators. Every 60th wants a leader and has none, and every 10th of the rest is idle.
func crowded(v view.View, locks int) view.View {
	for i := range locks {
		namespace := fmt.Sprintf("team-%04d", i)
		e := held(namespace+"/operator", fmt.Sprintf("operator-6d4b75cb6d-%05d", i))
		e.Holder.Namespace, e.Holder.Node = namespace, "worker-7"
		e.Candidates = []view.Candidate{{Leader: true}, {Ready: new(true)}}
		if i%60 == 59 {
			vacate(&e, view.Yes)
		} else if i%10 == 9 {
			vacate(&e, view.No)
		}
		v.Elections = append(v.Elections, e)
	}
	return v
}

// blinded has lost sight of the API server, and so of every lock.
func blinded(v view.View) view.View {
	v.Sources[0].State = view.Stale
	for i := range v.Elections {
		if e := &v.Elections[i]; !e.Etcd {
			e.State, e.Lock.Renewed = election.Unknown, ago(30)
		}
	}
	return v
}
