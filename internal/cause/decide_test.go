package cause

import (
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

// at is in seconds after the old holder's last renewal.
func at(seconds int) time.Time { return noon.Add(time.Duration(seconds) * time.Second) }

const day = 24 * 3600

var scheduler = targets.Key{Job: "kube-scheduler", Instance: "192.0.2.1:10259"}

// writer renews at a pace from a minute before the last renewal until long after, except in the pause, if one is given.
func writer(pace, phase int, pause ...int) (w kube.Writer) {
	for second := phase - 60; second < 120; second += pace {
		if len(pause) > 0 && second > pause[0] && second < pause[1] {
			second = pause[1]
		}
		if second < 120 {
			w.Note(at(second), at(second), 40*time.Second, false)
		}
	}
	w.Checked = at(120)
	return w
}

// expired is a static pod's lock that ran out and was taken 16 s after its last renewal, while all else went on.
func expired() Facts {
	f := Facts{Handover: at(16), LastRenewal: noon, Duration: 15 * time.Second, Target: scheduler}
	f.Pod.Name, f.Node.Name = "kube-system/kube-scheduler-cp1", "cp1"
	f.APIServer.Name, f.Member.Name = "kube-system/kube-apiserver-cp1", "kube-system/etcd-cp1"
	for _, pod := range []*Pod{&f.Pod, &f.APIServer, &f.Member} {
		pod.Observe(at(-10), running(kube.Ready))
	}
	f.Node.Observe(at(-100), kube.NodeStatus{State: kube.Ready})
	f.Node.Heartbeat, f.Others = writer(10, 3), []kube.Writer{writer(2, 0), writer(10, 1), writer(10, 5)}
	return f
}

func running(state kube.Readiness) kube.PodStatus {
	return kube.PodStatus{UID: "old", State: state, Containers: []kube.Container{{Name: "c", RunningSince: at(-2 * day)}}}
}

type change func(*Facts)

func ended(p *Pod, started, finished int, code int32, reason string, restarted bool) {
	container := kube.Container{Name: "c", Exits: []kube.Exit{{Code: code, Reason: reason, Started: at(started), Finished: at(finished)}}}
	if restarted {
		container.RunningSince = at(finished + 1)
	}
	p.Observe(at(finished), kube.PodStatus{UID: "old", Containers: []kube.Container{container}})
}

// exit is one after which the kubelet starts the container again, and lastExit one after which it does not.
func exit(finished int, code int32, reason string) change {
	return func(f *Facts) { ended(&f.Pod, -2*day, finished, code, reason, true) }
}

func lastExit(finished int, code int32) change {
	return func(f *Facts) { ended(&f.Pod, -2*day, finished, code, "", false) }
}

func apiServerExit(finished int) change {
	return func(f *Facts) { ended(&f.APIServer, -2*day, finished, 137, "Error", true) }
}

func podGone(when int) change { return func(f *Facts) { f.Pod.Observe(at(when), kube.PodStatus{}) } }

func apiServerReplaced(when int) change {
	return func(f *Facts) { f.APIServer.Observe(at(when), kube.PodStatus{UID: "new"}) }
}

func memberReplaced(when int) change {
	return func(f *Facts) { f.Member.Observe(at(when), kube.PodStatus{UID: "new"}) }
}

func release(when int) change {
	return func(f *Facts) { f.Released, f.ReleasedAt, f.Handover = true, at(when), at(when+1) }
}

// outage stops everybody's writes.
func outage(from, to int) change {
	return func(f *Facts) {
		f.Node.Heartbeat, f.Others = writer(10, 3, from, to), []kube.Writer{writer(2, 0, from, to), writer(10, 1, from, to), writer(10, 5, from, to)}
	}
}

func readsFail(from, to int) change {
	return func(f *Facts) { f.FailedReads = append(f.FailedReads, kube.Span{From: at(from), To: at(to)}) }
}

func node(when int, status kube.NodeStatus) change {
	return func(f *Facts) { f.Node.Observe(at(when), status) }
}

func silent(from, to int) change {
	return func(f *Facts) { f.Node.Heartbeat = writer(10, from%10, from, to) }
}

func seen(c condition, from, to int) change {
	return func(f *Facts) {
		f.Journal = append(f.Journal, episode{condition: c, Span: kube.Span{From: at(from), To: at(to)}, lasts: to >= 120})
	}
}

func alone(f *Facts)    { f.Others = nil }
func operator(f *Facts) { f.Target, f.APIServer, f.Member = targets.Key{}, Pod{}, Pod{} }
func etcdLeader(f *Facts) {
	f.Etcd, f.Handover, f.APIServer, f.Member = "etcd", at(8), Pod{}, Pod{}
}

func TestDecide(t *testing.T) {
	marked := kube.NodeStatus{State: kube.NotReady, Silent: true, Since: at(50)}
	cordoned, uncordoned := kube.NodeStatus{Cordoned: true}, kube.NodeStatus{State: kube.Ready}
	on := func(kind conditionKind, subject string) condition { return condition{kind: kind, subject: subject} }
	disk := func(kind conditionKind) condition { return condition{kind, scheduler.Instance, "kube-etcd", "cp1"} }
	evict := func(f *Facts) {
		f.Pod.Observe(at(3), kube.PodStatus{UID: "old", Eviction: "The node was low on resource: memory."})
	}
	for name, c := range map[string]struct {
		changes  []change
		want     history.Cause
		evidence string
	}{
		"nothing":                       {nil, history.Unknown, "kube-scheduler-cp1"},
		"a release on time":             {[]change{release(1), lastExit(2, 0), podGone(3)}, history.Released, "on time"},
		"a mutex that is never renewed": {[]change{release(14), func(f *Facts) { f.NeverRenewed = true }}, history.Released, ""},
		"a release after failing":       {[]change{release(12), exit(12, 1, "Error"), outage(0, 13)}, history.APIOutage, "13s"},
		"the same, with no outage seen": {[]change{release(12)}, history.Unknown, "failed to renew"},
		"a release in an outage":        {[]change{func(f *Facts) { f.Released, f.Late = true, true }, outage(0, 16)}, history.APIOutage, ""},
		"a release in our own pause":    {[]change{func(f *Facts) { f.Released, f.Late = true, true }, readsFail(0, 16)}, history.Released, ""},

		"a failed liveness probe":      {[]change{release(1), exit(2, 0, "Completed")}, history.Restarted, "same pod"},
		"the same, with no release":    {[]change{operator, exit(1, 0, "Completed")}, history.Restarted, "code 0"},
		"a restart on a cordoned Node": {[]change{node(-60, cordoned), release(1), exit(2, 0, "Completed")}, history.Released, ""},
		"an eviction":                  {[]change{operator, lastExit(1, 0), evict}, history.Evicted, "low on resource: memory"},
		"giving way":                   {[]change{exit(12, 1, "Error"), func(f *Facts) { f.Preferred = "cp2" }}, history.Stopped, "give way to cp2"},

		"out of memory":                  {[]change{exit(1, 137, "OOMKilled")}, history.OOMKilled, "137 (OOMKilled)"},
		"the same, then a crash loop":    {[]change{exit(1, 137, "OOMKilled"), func(f *Facts) { ended(&f.Pod, 3, 4, 1, "Error", true) }}, history.OOMKilled, ""},
		"the same, on a cordoned Node":   {[]change{exit(1, 137, "OOMKilled"), node(-5, cordoned)}, history.OOMKilled, ""},
		"yesterday's OOM":                {[]change{exit(-day, 137, "OOMKilled")}, history.Unknown, ""},
		"an OOM after the handover":      {[]change{exit(40, 137, "OOMKilled")}, history.Unknown, ""},
		"a crash, then the next's OOM":   {[]change{exit(1, 2, "Error"), func(f *Facts) { ended(&f.Pod, 11, 13, 137, "OOMKilled", true) }}, history.Crashed, "code 2"},
		"a crash":                        {[]change{exit(1, 137, "Error")}, history.Crashed, "137 (Error) at 12:00:01 UTC"},
		"a crash on a cordoned Node":     {[]change{node(-60, cordoned), exit(1, 137, "Error")}, history.Crashed, "137"},
		"a crash by a slow clock":        {[]change{exit(-19, 137, "Error"), func(f *Facts) { f.Offset = 20 * time.Second }}, history.Crashed, ""},
		"an exit after failing to renew": {[]change{exit(12, 1, "Error")}, history.Crashed, "not renewed for 12s"},
		"a crash, then a clean-up":       {[]change{exit(1, 137, "Error"), podGone(22)}, history.Crashed, ""},
		"a crash and a blip of the API":  {[]change{exit(12, 1, "Error"), outage(3, 6)}, history.Crashed, ""},
		"a crash, and a later outage":    {[]change{exit(1, 137, "Error"), outage(5, 60)}, history.Crashed, ""},
		"a crash after an outage":        {[]change{exit(12, 1, "Error"), outage(-50, -20)}, history.Crashed, ""},
		"only our own reads fail":        {[]change{exit(12, 1, "Error"), readsFail(0, 30)}, history.Crashed, ""},

		"a hang":                          {[]change{seen(on(unwell, scheduler.Instance), 8, 120)}, history.Hung, "health check"},
		"both core components hang":       {[]change{seen(on(unwell, scheduler.Instance), 8, 120), func(f *Facts) { f.Others[0] = writer(2, 0, 0, 120) }}, history.Hung, ""},
		"an operator that hangs":          {[]change{operator, func(f *Facts) { f.Pod.Observe(at(30), running(kube.NotReady)) }}, history.Hung, "readiness probe"},
		"a hung pod that is deleted":      {[]change{seen(on(unwell, scheduler.Instance), 8, 60), podGone(30)}, history.Hung, ""},
		"a clean exit":                    {[]change{lastExit(1, 0)}, history.Stopped, "code 0"},
		"an error exit of a deleted pod":  {[]change{lastExit(1, 2), podGone(4)}, history.Stopped, "deleted or replaced"},
		"a mirror pod that goes late":     {[]change{podGone(22)}, history.Stopped, ""},
		"the same, once the API is back":  {[]change{lastExit(1, 2), podGone(60)}, history.Stopped, ""},
		"a pod that is deleted later":     {[]change{podGone(60)}, history.Unknown, ""},
		"a pod replaced during the term":  {[]change{podGone(-600)}, history.Unknown, ""},
		"a drain":                         {[]change{node(-60, cordoned), exit(1, 2, "Error"), silent(-3, 120)}, history.Stopped, "cordoned"},
		"an uncordon at power-on":         {[]change{node(-60, cordoned), node(10, uncordoned), silent(-3, 30), apiServerExit(2)}, history.Stopped, "cordoned"},
		"a Node that is always cordoned":  {[]change{node(-day, cordoned), silent(-3, 120)}, history.NodeLost, ""},
		"a cordon after the Node is lost": {[]change{silent(-3, 120), node(40, cordoned)}, history.NodeLost, ""},
		"a shutdown, and then the mark":   {[]change{node(-2, kube.NodeStatus{ShuttingDown: true}), silent(-3, 120), node(50, marked)}, history.Stopped, "shutting down"},
		"an upgrade of its API server":    {[]change{exit(12, 1, "Error"), silent(-3, 40), apiServerReplaced(45)}, history.Stopped, "kube-apiserver-cp1"},
		"an upgrade of its etcd member":   {[]change{exit(12, 1, "Error"), memberReplaced(20)}, history.Stopped, "etcd-cp1"},
		"the same, reported late":         {[]change{silent(-3, 120), seen(on(memberGone, "cp1"), 8, 95), memberReplaced(110)}, history.Stopped, "etcd-cp1"},
		"the same, while it waits for the API": {
			[]change{seen(on(memberFails, "cp1"), 5, 50), seen(on(unwell, scheduler.Instance), 20, 60), memberReplaced(60)}, history.Stopped, "etcd-cp1",
		},
		"a crash, and an upgrade after": {[]change{exit(1, 2, "Error"), apiServerReplaced(24)}, history.Crashed, ""},

		"no heartbeat":                      {[]change{silent(-7, 120)}, history.NodeLost, "11:59:53 UTC"},
		"only the mark":                     {[]change{node(50, marked), func(f *Facts) { f.Node.Heartbeat = kube.Writer{} }}, history.NodeLost, "Unknown"},
		"cut off, and mended":               {[]change{silent(-3, 24), exit(12, 1, "Error"), seen(on(nodeAnswers, "cp1"), -60, 9)}, history.NodeLost, ""},
		"cut off until its API server dies": {[]change{silent(-7, 70), exit(12, 1, "Error"), apiServerExit(65)}, history.NodeLost, ""},
		"lost, with our own API server":     {[]change{silent(-7, 120), readsFail(0, 14)}, history.NodeLost, ""},
		"a reboot":                          {[]change{silent(-7, 50), exit(48, 255, "Unknown"), apiServerExit(48)}, history.NodeLost, ""},
		"a kubelet that died long before":   {[]change{silent(-50, 120), node(0, kube.NodeStatus{Silent: true, Since: at(-5)})}, history.Unknown, ""},
		"a Node that dies afterwards":       {[]change{silent(22, 120), node(75, marked)}, history.Unknown, ""},
		"a Node that still answers":         {[]change{silent(-7, 120), node(50, marked), seen(on(nodeAnswers, "cp1"), -60, 120)}, history.Unknown, ""},

		"nobody can write":                      {[]change{outage(0, 35), func(f *Facts) { f.Handover = at(36) }}, history.APIOutage, "stopped or slowed"},
		"a full etcd":                           {[]change{outage(0, 35), seen(condition{kind: alarmRaised, subject: "etcd", name: "NOSPACE"}, 8, 36)}, history.APIOutage, "NOSPACE"},
		"a disk under all":                      {[]change{outage(0, 25), seen(disk(slowSync), 0, 25)}, history.APIOutage, "member cp1 stalled for about 25s"},
		"no writer, but the checks":             {[]change{alone, seen(on(allAPIServersFail, ""), 7, 30)}, history.APIOutage, "every API server"},
		"no writer, and they pass":              {[]change{alone, readsFail(0, 30), seen(on(apiChecked, ""), -60, 120)}, history.Unknown, ""},
		"no writer, and no checks":              {[]change{alone, readsFail(1, 15)}, history.APIOutage, "could not be read for about 14s"},
		"a short outage between two heartbeats": {[]change{func(f *Facts) { f.Others = f.Others[1:2] }, readsFail(1, 12)}, history.APIOutage, "could not be read"},
		"heartbeats through a long one":         {[]change{func(f *Facts) { f.Others = f.Others[1:2] }, readsFail(-5, 30)}, history.Unknown, ""},
		"its API server is killed":              {[]change{silent(-7, 40), exit(12, 1, "Error"), apiServerExit(1)}, history.APIOutage, "own Node cp1"},
		"its API server stays down":             {[]change{silent(-7, 120), seen(on(nodeAnswers, "cp1"), -60, 120), seen(on(apiServerFails, "cp1"), 4, 120)}, history.APIOutage, "own Node cp1"},
		"its member's disk hangs": {
			[]change{exit(12, 1, "Error"), seen(on(memberFails, "cp1"), 10, 60), seen(disk(diskStalls), 10, 60)}, history.APIOutage, "cp1 answered, but finished no read for about 50s",
		},
		"a firewall before that": {[]change{exit(12, 1, "Error"), seen(on(apiServerFails, "cp1"), -600, 120)}, history.Crashed, ""},

		"etcd's leader is killed":  {[]change{etcdLeader, exit(2, 137, "Error"), outage(2, 9)}, history.Crashed, ""},
		"its disk hangs":           {[]change{etcdLeader, silent(-3, 30), seen(disk(diskStalls), 11, 30), seen(disk(slowSync), 2, 27)}, history.SlowDisk, "about 25s"},
		"its peers die":            {[]change{etcdLeader, seen(on(noQuorum, "etcd"), 3, 8), seen(on(tooFewVoters, "etcd"), 3, 7)}, history.QuorumLost, "Too few voters"},
		"an election is no outage": {[]change{etcdLeader, seen(on(noQuorum, "etcd"), 4, 8)}, history.Unknown, ""},
	} {
		f := expired()
		for _, change := range c.changes {
			change(&f)
		}
		f.Now = f.Handover.Add(MaxWait)
		if got := Decide(f); got.Cause != c.want || !got.Final || !strings.Contains(got.Evidence, c.evidence) {
			t.Errorf("%s: got %+v, want %s with %q", name, got, c.want, c.evidence)
		}
	}
}

func TestCauseIsFinalOnlyWhenNothingCanOutweighIt(t *testing.T) {
	for name, c := range map[string]struct {
		change     change
		finalAfter time.Duration
	}{
		"a release":                          {release(1), settleTime},
		"a release by a pod that has gone":   {func(f *Facts) { release(1)(f); podGone(2)(f) }, 0},
		"an exit after failing to renew":     {exit(12, 1, "Error"), MaxWait},
		"an OOM":                             {exit(1, 137, "OOMKilled"), 0},
		"a crash":                            {exit(1, 2, "Error"), settleTime},
		"a holder, no pod":                   {func(f *Facts) { f.Target, f.Evidence = targets.Key{}, Evidence{} }, settleTime},
		"an outage":                          {outage(0, 14), MaxWait},
		"no heartbeat":                       {silent(-7, 40), MaxWait},
		"a kubelet that has lost its member": {func(f *Facts) { silent(-3, 120)(f); seen(condition{kind: memberGone, subject: "cp1"}, 8, 56)(f) }, 100 * time.Second},
	} {
		f := expired()
		c.change(&f)
		for waited := time.Duration(0); waited <= longestWait; waited += time.Second {
			if f.Now = f.Handover.Add(waited); Decide(f).Final != (waited >= c.finalAfter) {
				t.Fatalf("%s: after %s, got %+v", name, waited, Decide(f))
			}
		}
	}
}
