package view

import (
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/workloads"
)

func TestFirstRuleThatFitsDecides(t *testing.T) {
	renewed := time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
	short, long := renewed.Add(-time.Minute), renewed.Add(-time.Hour)
	pod := func(state kube.Readiness, since ...time.Time) kube.PodStatus {
		p := kube.PodStatus{UID: "1", State: state, Containers: []kube.Container{{Init: true}}}
		for _, started := range since {
			p.Containers = append(p.Containers, kube.Container{RunningSince: started})
		}
		return p
	}
	// lock is a row of the table: what became of a lock's last term, and the pods behind it.
	type lock struct {
		Component, State, OtherLock string
		Expected                    bool
		Acquired                    time.Time
		Pod                         kube.PodStatus
		Workload                    *workloads.Workload
		Past                        history.Term
		Since                       time.Duration
	}
	const ccm = component.CloudControllerManager
	ready := &workloads.Workload{Replicas: 2, Ready: 1}
	wasElection, interrupted := history.Term{Election: true}, history.Term{Interrupted: true}
	for _, c := range []struct {
		lock   lock
		want   Answer
		reason string
	}{
		{lock{State: "live", Workload: &workloads.Workload{Kind: "Job"}}, Yes, "has a leader"},
		{lock{Component: component.Scheduler, State: "released"}, Yes, "cannot work"},
		{lock{Expected: true, State: "released", Workload: &workloads.Workload{Gone: true}}, Yes, "expect"},
		{lock{State: "unread", Workload: &workloads.Workload{Gone: true}}, Unknown, "not been read"},
		{lock{Component: ccm, State: "ran out", Workload: &workloads.Workload{Gone: true}}, Unknown, "outside"},
		{lock{Component: ccm, State: "ran out", Workload: &workloads.Workload{}}, No, "zero"},
		{lock{Component: ccm, State: "released", Workload: ready}, Unknown, ""},
		{lock{State: "stuck", Workload: &workloads.Workload{Gone: true, Replicas: 1}}, No, "no longer"},
		{lock{State: "ran out", Workload: &workloads.Workload{Kind: "Job", Replicas: 1}}, No, "not meant"},
		{lock{State: "released", Workload: &workloads.Workload{Replicas: 2}}, Yes, "0 of 2"},
		{lock{State: "released", Workload: ready}, No, "mutex"},
		{lock{State: "released"}, No, "mutex"},
		{lock{State: "released", Workload: ready, Past: wasElection}, Yes, "over an hour"},
		{lock{State: "released", Workload: ready, Past: interrupted}, Yes, "failed or ended"},
		{lock{State: "released", Workload: ready, Past: wasElection, Since: 25 * time.Hour}, Unknown, "over a day"},
		{lock{State: "released", Workload: ready, Past: interrupted, OtherLock: "a/new"}, No, "a/new"},
		{lock{State: "released", Workload: &workloads.Workload{}, Past: wasElection}, No, "zero"},
		{lock{State: "ran out", Acquired: short, Pod: pod(kube.Ready, long), Workload: ready, Past: wasElection}, Yes, "hung"},
		{lock{State: "ran out", Acquired: short, Pod: pod(kube.Ready, long), Workload: ready}, No, "5 minutes"},
		{lock{State: "ran out", Acquired: short, Pod: pod(kube.NotReady, long), Workload: ready}, Yes, "hung"},
		{lock{State: "ran out", Pod: pod(kube.Ready, long), Workload: ready}, Yes, "hung"},
		{lock{State: "ran out", Acquired: long, Pod: pod(kube.Ready, long), Workload: ready, OtherLock: "a/new"}, Yes, "hung"},
		{lock{State: "ran out", Acquired: long, Pod: pod(kube.Ready, long, renewed.Add(time.Second)), Workload: ready, OtherLock: "a/new"}, No, "a/new"},
		{lock{State: "ran out", Acquired: short, Workload: ready}, Unknown, "do not show"},
		{lock{State: "ran out", Acquired: short}, Unknown, "no known pod"},
	} {
		e := &election.Election{Component: c.lock.Component, Expected: c.lock.Expected, State: election.Vacant, Lock: &election.Lock{Record: election.Record{Renewed: renewed}}}
		e.Term.Acquired, e.Term.Renewed, e.Term.Released = c.lock.Acquired, renewed, c.lock.State == "released"
		match := workloads.Match{State: workloads.Read, Pod: &workloads.Pod{Status: c.lock.Pod}, Workload: c.lock.Workload}
		switch c.lock.State {
		case "live":
			e.State = election.Live
		case "unread":
			match.State = workloads.Pending
		case "stuck":
			e.Lock.Kind = election.KindLeaderForLife
		}
		if got := judgeWanted(e, lockContext{match, c.lock.OtherLock, c.lock.Past, renewed.Add(c.lock.Since)}); got.Answer != c.want || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%+v with %+v: got %+v, want %d with %q", c.lock, c.lock.Workload, got, c.want, c.reason)
		}
	}
}
