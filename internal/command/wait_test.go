package command

import (
	"context"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/nodes"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

func TestJudgeLeader(t *testing.T) {
	onNodes := []status.Target{{Component: "kube-scheduler", Node: "cp1"}}
	live := func(name, holder, node string) status.Election {
		return status.Election{Component: name, State: "live", Holder: holder, HolderNode: node}
	}
	for name, c := range map[string]struct {
		election status.Election
		targets  []status.Target
		notOn    string
		want     int
	}{
		"elsewhere":                        {live("kube-scheduler", "cp10", "cp10"), onNodes, "cp1", ExitYes},
		"still there":                      {live("kube-scheduler", "cp1", "cp1"), onNodes, "cp1", ExitNo},
		"no leader is not elsewhere":       {status.Election{Component: "kube-scheduler", State: "vacant"}, onNodes, "cp1", ExitNo},
		"a dead holder elsewhere":          {status.Election{Component: "a/b", State: "vacant", HolderNode: "cp2"}, nil, "cp1", ExitNo},
		"unknown":                          {status.Election{Component: "a/b", State: "unknown", HolderNode: "cp2"}, nil, "", ExitUnknown},
		"a host name that is no Node's":    {live("kube-scheduler", "other", ""), onNodes, "cp1", ExitUnknown},
		"a hidden control plane":           {live("kube-scheduler", "other", ""), nil, "cp1", ExitYes},
		"a host process by its short name": {live("kube-scheduler", "CP1", ""), nil, "cp1.example.com", ExitNo},
		"an operator on no known Node":     {live("a/b", "pod", ""), nil, "cp1", ExitUnknown},
		"an operator anywhere":             {live("a/b", "pod", ""), nil, "", ExitYes},
		"external etcd":                    {live("etcd", "192.0.2.1", ""), nil, "cp1", ExitYes},
		"etcd led by an unasked member":    {live("etcd", "", ""), nil, "cp1", ExitUnknown},
	} {
		report := status.Report{Elections: []status.Election{c.election}, Targets: c.targets, Etcd: []etcd.Cluster{{Component: "etcd"}}}
		if got := judgeLeader(report, c.election.Component, view.Node{Name: c.notOn}); got.ExitCode() != c.want {
			t.Errorf("%s: want exit code %d, got %+v", name, c.want, got)
		}
	}
}

func TestWaitOutlastsTheDeletionOfALock(t *testing.T) {
	on := func(node string) status.Report {
		return reportOf(status.Election{Component: "shop/lock", State: "live", Holder: "pod", HolderNode: node})
	}
	result, err := Wait(t.Context(), exporterWith(t, on("n1"), reportOf(), on("n2")), "shop/lock", "n1", lab.Timeout)
	if err != nil || result.ExitCode() != ExitYes {
		t.Errorf("got %+v, %v", result, err)
	}
	if _, err := Wait(t.Context(), exporterWith(t, reportOf()), "shop/lock", "", lab.Timeout); err == nil {
		t.Error("a component that was never seen is waited for")
	}
}

func TestJudgeReturn(t *testing.T) {
	now := time.Unix(1e9, 0)
	ago := func(seconds int) time.Time { return now.Add(-time.Duration(seconds) * time.Second) }
	passed := func(seconds int) status.Target {
		return status.Target{State: view.OK, StateCode: view.CheckPasses, Passed: ago(seconds)}
	}
	beating := func(last, since int) view.Node {
		return view.Node{Name: "192.0.2.1", Registered: true, Heartbeat: ago(last), BeatingSince: ago(since)}
	}
	ready, etcdHost := status.Target{State: view.OK, StateCode: view.LooksReady}, view.Node{Name: "192.0.2.1"}
	for name, c := range map[string]struct {
		node   view.Node
		target status.Target
		want   int
	}{
		"back":                          {beating(1, 1), passed(1), ExitYes},
		"a heartbeat from before":       {beating(11, 100), passed(1), ExitNo},
		"a check from before":           {beating(1, 100), passed(11), ExitNo},
		"failing":                       {beating(1, 100), status.Target{State: view.Failing}, ExitNo},
		"unchecked":                     {beating(1, 100), status.Target{State: view.Unchecked}, ExitUnknown},
		"not asked, just after a break": {beating(1, 24), ready, ExitNo},
		"not asked, and steady":         {beating(1, 25), ready, ExitYes},
		"an etcd host":                  {etcdHost, passed(1), ExitYes},
		"an etcd host's old check":      {etcdHost, passed(11), ExitNo},
	} {
		c.target.Component, c.target.Instance = component.Etcd, "192.0.2.1:2379"
		report := status.Report{Time: now, Targets: []status.Target{c.target}, Sources: []status.Source{{Name: nodes.HeartbeatsSource, Up: true}}}
		if got := judgeReturn(report, c.node, ago(10)); got.ExitCode() != c.want {
			t.Errorf("%s: want exit code %d, got %+v", name, c.want, got)
		}
	}
}

func TestAnInterruptedWaitCannotTell(t *testing.T) {
	options := exporterWith(t, reportOf(status.Election{Component: "shop/lock", State: "vacant"}))
	ctx, interrupt := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer interrupt()
	if result, err := Wait(ctx, options, "shop/lock", "", lab.Timeout); err != nil || result.ExitCode() != ExitUnknown {
		t.Errorf("got %+v, %v", result, err)
	}
}
