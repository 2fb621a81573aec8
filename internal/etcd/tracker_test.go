package etcd

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
)

var (
	twoTargets = []Target{
		{Component: "etcd", Instance: "a:2379", Node: "a"},
		{Component: "etcd", Instance: "b:2379", Node: "b"},
	}
	bothReady = map[string]kube.Readiness{"a:2379": kube.Ready, "b:2379": kube.Ready}
	start     = time.Unix(1000, 0)
)

func answerOf(r *Report) answer {
	return answer{Summary: Summary{Report: r, Check: protocol.Answer{Outcome: r.read}}}
}

func TestHandovers(t *testing.T) {
	says := func(line string, started int64, changes uint64) answer {
		r := observe(t, line).report
		r.Started, r.LeaderChanges = started, changes
		return answerOf(r)
	}
	silent := answer{Summary: Summary{Silent: true, Check: protocol.Answer{Outcome: protocol.Refused}}, err: errors.New("refused")}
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
		r := observe(t, "a leads inexact read=declined peers=-b,-c").report
		r.Peers[0].Sent = float64(elapsed / (30 * time.Second))
		tr.record(twoTargets[:1], []answer{{Summary: answerOf(r).Summary, at: start.Add(elapsed)}}, start.Add(elapsed))
		if c := tr.observed(twoTargets[:1]).Evaluate(bothReady); (c.Voters == 3) != (elapsed < removedAfter) || c.Voters < 2 {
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
		{100, "b member;"}, {200, "b member heard;"}, {300, "b member heard;"},
		{300, "b down;"}, // though the connection is still open
		{400, "b member heard;"},
	} {
		r, now := observe(t, "a leads peers=?@b").report, start.Add(time.Duration(i)*askInterval)
		r.Peers[0].Received = round.received
		tr.record(twoTargets, []answer{{Summary: answerOf(r).Summary, at: now}, {err: errors.New("refused")}}, now)
		if c := tr.observed(twoTargets).Evaluate(bothReady); !strings.Contains(describe(c), round.want) || tr.settled() != (i > 0) {
			t.Errorf("round %d: got %s, settled %t; want %s", i, describe(c), tr.settled(), round.want)
		}
	}
}

func TestOnlyAFallenCounterProvesARestart(t *testing.T) {
	for name, c := range map[string]struct {
		change   func(*Report)
		handover bool
	}{
		"the clock is set forward": {func(r *Report) { r.Started += 2 }, false},
		"the clock is set back":    {func(r *Report) { r.Started -= 3600 }, false},
		"a restart":                {func(r *Report) { r.Started, r.CPUSeconds = r.Started+500, 0.1 }, true},
		"a restart, by its peers":  {func(r *Report) { r.Started, r.Peers[0].Received = r.Started+500, 1 }, true},
	} {
		var tr tracker
		var got *Handover
		for round := range 2 {
			r := observe(t, "a leads peers=b").report
			r.Started, r.LeaderChanges, r.CPUSeconds, r.Peers[0].Received = 10000, 1, 50, 900
			if round == 1 {
				c.change(r)
			}
			got = tr.record(twoTargets[:1], []answer{answerOf(r)}, start)
		}
		if (got != nil) != c.handover {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestWhatCountsOnlyTheSecondTime(t *testing.T) {
	says := func(line string, alarms ...Alarm) answer {
		a := answerOf(observe(t, line).report)
		a.Report.LearnerKnown, a.Alarms = true, alarms
		return a
	}
	paused := answer{Summary: Summary{Silent: true, Check: protocol.Answer{Outcome: protocol.Hangs}}, err: context.DeadlineExceeded}
	for name, c := range map[string]struct {
		b    answer
		want string
	}{
		"a slow read":     {says("b follows read=hangs peers=a"), "b stalled"},
		"a slow answer":   {paused, "b down"},
		"an alarm":        {says("b follows peers=a", AlarmNoSpace), "NOSPACE"},
		"a second leader": {says("b leads peers=a"), "clusters=2"},
	} {
		var tr tracker
		for round, b := range []answer{says("b follows peers=a"), c.b, says("b follows peers=a"), c.b, c.b} {
			tr.record(twoTargets, []answer{says("a leads peers=b"), b}, start.Add(time.Duration(round)*askInterval))
			cluster := tr.observed(twoTargets).Evaluate(bothReady)
			if got := fmt.Sprint(describe(cluster), cluster.Alarms); strings.Contains(got, c.want) != (round == 4) {
				t.Errorf("%s, round %d: got %s", name, round, got)
			}
			if round%2 == 1 && tr.settled() {
				t.Errorf("%s, round %d: a command would not wait for the next", name, round)
			}
		}
	}
}
