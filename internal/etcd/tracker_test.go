package etcd

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

var (
	twoTargets = []Target{
		{Component: "etcd", Instance: "a:2379", Node: "a", Readiness: kube.Ready},
		{Component: "etcd", Instance: "b:2379", Node: "b", Readiness: kube.Ready},
	}
	start = time.Unix(1000, 0)
)

func TestHandovers(t *testing.T) {
	says := func(line string, started int64, changes uint64) answer {
		r := observe(t, line).report
		r.Started, r.LeaderChanges = started, changes
		return answer{Summary: Summary{Report: r}}
	}
	silent := answer{Summary: Summary{Silent: true}, err: errors.New("refused")}
	var tr tracker
	at := func(round int) time.Time { return start.Add(time.Duration(round) * askInterval) }
	for i, round := range []struct {
		a, b answer
		want Handover
	}{
		{a: says("a leads peers=b", 100, 1), b: says("b follows peers=a", 100, 1)},
		{a: says("a leads peers=b", 101, 1), b: says("b follows peers=a", 100, 1)}, // the start time jitters
		{a: says("a leaderless peers=b", 100, 1), b: silent},
		{says("a leads peers=b", 100, 2), says("b follows peers=a", 100, 2),
			Handover{From: "a", To: "a", LastSeen: at(1), Term: "a-100-2"}},
		{says("a follows peers=b", 200, 1), says("b leads peers=a", 100, 3),
			Handover{From: "a", To: "b", LastSeen: at(3), Term: "b-100-3"}},
		{says("a leads peers=b", 200, 2), silent, Handover{From: "b", To: "a", LastSeen: at(4), Term: "a-200-2"}},
	} {
		var got Handover
		if h := tr.record(twoTargets, []answer{round.a, round.b}, at(i)); h != nil {
			got = *h
		}
		if round.want.To != "" {
			round.want.Component, round.want.FromInstance, round.want.At = "etcd", round.want.From+":2379", at(i)
		}
		if got != round.want {
			t.Errorf("round %d:\n got %+v\nwant %+v", i, got, round.want)
		}
	}
}

func TestAnOldEtcdsRemovedPeerStopsCountingButADeadOneDoesNot(t *testing.T) {
	var tr tracker
	for elapsed := time.Duration(0); elapsed < 2*removedAfter; elapsed += askInterval {
		r := observe(t, "a leads inexact peers=-b,-c").report
		r.Peers[0].Sent = float64(elapsed / (30 * time.Second))
		tr.record(twoTargets[:1], []answer{{Summary: Summary{Report: r}, at: start.Add(elapsed)}}, start.Add(elapsed))
		if c, _ := tr.evaluate(twoTargets[:1]); (c.Voters == 3) != (elapsed < removedAfter) || c.Voters < 2 {
			t.Fatalf("after %s: %s", elapsed, describe(c))
		}
	}
}

func TestAMemberWhoseRelayIsGoneIsJudgedByWhatItsPeersHear(t *testing.T) {
	var tr tracker
	for i, round := range []struct {
		received float64
		want     string
	}{
		{100, "b follower?;"}, {200, "b follower;"}, {300, "b follower;"},
		{300, "b down;"}, // though the connection is still open
		{400, "b follower;"},
	} {
		r, now := observe(t, "a leads peers=?@b").report, start.Add(time.Duration(i)*askInterval)
		r.Peers[0].Received = round.received
		tr.record(twoTargets, []answer{{Summary: Summary{Report: r}, at: now}, {err: errors.New("refused")}}, now)
		if c, _ := tr.evaluate(twoTargets); !strings.Contains(describe(c), round.want) || tr.settled() != (i > 0) {
			t.Errorf("round %d: got %s, settled %t; want %s", i, describe(c), tr.settled(), round.want)
		}
	}
}
