package cause

import (
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

// at is in seconds after the old holder's last renewal.
func at(seconds int) time.Time { return noon.Add(time.Duration(seconds) * time.Second) }

const day = 24 * 3600

// expired is a lock that ran out and was taken 16 s after its last renewal, with every report in.
func expired() Facts {
	f := Facts{Now: at(16).Add(MaxWait), Handover: at(16), LastRenewal: noon, Duration: 15 * time.Second}
	f.Pod.Name, f.APIServer.Name, f.Node.Name = "kube-system/kube-scheduler-cp1", "kube-system/kube-apiserver-cp1", "cp1"
	for _, pod := range []*Pod{&f.Pod, &f.APIServer} {
		pod.Observe(at(-10), kube.PodStatus{UID: "old", Containers: []kube.Container{{Name: "c", RunningSince: at(-2 * day)}}})
	}
	f.Node.Observe(at(-10), kube.NodeStatus{State: kube.Ready})
	return f
}

type change func(*Facts)

func ended(p *Pod, started, finished int, code int32, reason string) {
	exit := kube.Exit{Code: code, Reason: reason, Started: at(started), Finished: at(finished)}
	p.Observe(at(finished), kube.PodStatus{UID: "old", Containers: []kube.Container{{Name: "c", Exits: []kube.Exit{exit}, RunningSince: at(finished + 1)}}})
}

func exit(finished int, code int32, reason string) change {
	return func(f *Facts) { ended(&f.Pod, -2*day, finished, code, reason) }
}

func apiServerExit(finished int) change {
	return func(f *Facts) { ended(&f.APIServer, -2*day, finished, 137, "Error") }
}

func podGone(when int) change { return func(f *Facts) { f.Pod.Observe(at(when), kube.PodStatus{}) } }

func apiServerReplaced(when int) change {
	return func(f *Facts) { f.APIServer.Observe(at(when), kube.PodStatus{UID: "new"}) }
}

func release(when int) change { return func(f *Facts) { f.Released, f.ReleasedAt = true, at(when) } }

func outage(from, to int) change {
	return func(f *Facts) { f.Outages = append(f.Outages, kube.Span{From: at(from), To: at(to)}) }
}

func node(when int, status kube.NodeStatus) change {
	return func(f *Facts) { f.Node.Observe(at(when), status) }
}

func silent(from, to int) change { return func(f *Facts) { f.Node.ObserveHeartbeat(at(from), at(to)) } }

func refused(from, to int) change {
	return func(f *Facts) { f.APIServerRefused = kube.Span{From: at(from), To: at(to)} }
}

func TestDecide(t *testing.T) {
	marked := kube.NodeStatus{State: kube.NotReady, Silent: true, Since: at(50)}
	for name, c := range map[string]struct {
		changes  []change
		want     history.Cause
		evidence string
	}{
		"nothing":                       {nil, history.Unknown, "kube-scheduler-cp1"},
		"a release on time":             {[]change{release(1), exit(1, 0, "Completed"), podGone(3)}, history.Released, "on time"},
		"a mutex that is never renewed": {[]change{release(14), func(f *Facts) { f.NeverRenewed = true }}, history.Released, ""},
		"a release after failing":       {[]change{release(12), exit(12, 1, "Error"), outage(0, 13)}, history.APIOutage, "13s"},
		"the same, with no outage seen": {[]change{release(12)}, history.Unknown, "failed to renew"},
		"a release in an outage":        {[]change{func(f *Facts) { f.Released, f.Late = true, true }, outage(0, 16)}, history.APIOutage, ""},
		"a release in our own pause":    {[]change{func(f *Facts) { f.Released, f.Late = true, true }}, history.Released, ""},

		"out of memory":                  {[]change{exit(1, 137, "OOMKilled")}, history.OOMKilled, "137 (OOMKilled)"},
		"the same, then a crash loop":    {[]change{exit(1, 137, "OOMKilled"), func(f *Facts) { ended(&f.Pod, 3, 4, 1, "Error") }}, history.OOMKilled, ""},
		"the same, on a cordoned Node":   {[]change{exit(1, 137, "OOMKilled"), node(-5, kube.NodeStatus{Cordoned: true})}, history.OOMKilled, ""},
		"yesterday's OOM":                {[]change{exit(-day, 137, "OOMKilled")}, history.Unknown, ""},
		"an OOM after the handover":      {[]change{exit(40, 137, "OOMKilled")}, history.Unknown, ""},
		"a crash, then the next's OOM":   {[]change{exit(1, 2, "Error"), func(f *Facts) { ended(&f.Pod, 11, 13, 137, "OOMKilled") }}, history.Crashed, "code 2"},
		"a crash":                        {[]change{exit(1, 137, "Error")}, history.Crashed, "137 (Error) at 12:00:01 UTC"},
		"an exit after failing to renew": {[]change{exit(12, 1, "Error")}, history.Crashed, "not renewed for 12s"},
		"a crash, then a clean-up":       {[]change{exit(1, 137, "Error"), podGone(22)}, history.Crashed, ""},
		"a crash and a blip of the API":  {[]change{exit(1, 137, "Error"), outage(3, 5)}, history.Crashed, ""},
		"a crash, and a later outage":    {[]change{exit(1, 137, "Error"), outage(11, 60)}, history.Crashed, ""},
		"a crash after an outage":        {[]change{exit(1, 137, "Error"), outage(-100, -20)}, history.Crashed, ""},

		"a clean exit":                    {[]change{exit(1, 0, "Completed")}, history.Stopped, "code 0"},
		"an error exit of a deleted pod":  {[]change{exit(1, 2, "Error"), podGone(4)}, history.Stopped, "deleted or replaced"},
		"a mirror pod that goes late":     {[]change{podGone(22)}, history.Stopped, ""},
		"a hung pod that is deleted":      {[]change{podGone(60)}, history.Unknown, ""},
		"a pod replaced during the term":  {[]change{podGone(-600)}, history.Unknown, ""},
		"a drain":                         {[]change{node(-60, kube.NodeStatus{Cordoned: true}), exit(1, 2, "Error"), silent(-3, 90)}, history.Stopped, "cordoned"},
		"a Node that is always cordoned":  {[]change{node(-5, kube.NodeStatus{Cordoned: true, CordonedAt: at(-day)}), exit(1, 2, "Error")}, history.Crashed, ""},
		"a cordon after the Node is lost": {[]change{silent(-3, 90), node(40, kube.NodeStatus{Cordoned: true})}, history.NodeLost, ""},
		"a shutdown":                      {[]change{node(-2, kube.NodeStatus{ShuttingDown: true, Since: at(-2)})}, history.Stopped, "shutting down"},
		"an upgrade of its API server":    {[]change{exit(12, 1, "Error"), silent(-3, 40), apiServerReplaced(45)}, history.Stopped, "kube-apiserver-cp1"},
		"a crash, and an upgrade after":   {[]change{exit(1, 2, "Error"), apiServerReplaced(24)}, history.Crashed, ""},

		"no heartbeat":                      {[]change{silent(-7, 90)}, history.NodeLost, "11:59:53 UTC"},
		"only the mark":                     {[]change{node(50, marked)}, history.NodeLost, "Unknown"},
		"cut off, and mended":               {[]change{silent(-7, 45), silent(46, 50), exit(12, 1, "Error")}, history.NodeLost, ""},
		"cut off briefly, with our own API": {[]change{silent(-3, 22), silent(24, 30), exit(12, 1, "Error"), outage(0, 10)}, history.NodeLost, ""},
		"cut off until its API server dies": {[]change{silent(-7, 70), exit(12, 1, "Error"), apiServerExit(65)}, history.NodeLost, ""},
		"lost, with our own API server":     {[]change{silent(-7, 90), outage(0, 14)}, history.NodeLost, ""},
		"a reboot":                          {[]change{silent(-7, 50), exit(48, 255, "Unknown"), apiServerExit(48), refused(25, 55)}, history.NodeLost, ""},
		"a kubelet that died yesterday":     {[]change{silent(-day, 90), node(0, kube.NodeStatus{Silent: true, Since: at(-day)})}, history.Unknown, ""},
		"a Node that dies afterwards":       {[]change{silent(12, 20), silent(22, 90), node(75, marked)}, history.Unknown, ""},
		"silent only while the API was out": {[]change{silent(-7, 70), silent(72, 90), outage(0, 62), func(f *Facts) { f.Late, f.Handover = true, at(62) }}, history.APIOutage, "1m2s"},
		"its API server is killed":          {[]change{silent(-7, 40), exit(12, 1, "Error"), apiServerExit(1)}, history.APIOutage, "own Node cp1"},
		"its API server stays down":         {[]change{silent(-7, 90), node(50, marked), refused(6, 95)}, history.APIOutage, "own Node cp1"},
		"a firewall before that":            {[]change{exit(1, 2, "Error"), refused(-600, 95)}, history.Crashed, ""},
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
		"a release":        {release(1), 0},
		"an OOM":           {exit(1, 137, "OOMKilled"), 0},
		"a crash":          {exit(1, 2, "Error"), settleTime},
		"a holder, no pod": {func(f *Facts) { f.Evidence = Evidence{} }, settleTime},
		"an outage":        {outage(0, 14), MaxWait},
		"no heartbeat":     {silent(-7, 40), MaxWait},
	} {
		f := expired()
		c.change(&f)
		for waited := time.Duration(0); waited <= MaxWait; waited += time.Second {
			if f.Now = f.Handover.Add(waited); Decide(f).Final != (waited >= c.finalAfter) {
				t.Fatalf("%s: after %s, got %+v", name, waited, Decide(f))
			}
		}
	}
}
