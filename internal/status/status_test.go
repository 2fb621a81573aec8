package status

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/control-plane-exporter/control-plane-exporter/internal/checks"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

var now = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

var passes = protocol.Record{Answer: protocol.Answer{Outcome: protocol.Passes}, Passed: now}

func led(name, holder, node string) view.Election {
	lock := &election.Lock{Kind: election.KindLease, Key: kube.Key{Namespace: "kube-system", Name: name}, Record: election.Record{Holder: holder, Acquired: now.Add(-time.Hour)}}
	return view.Election{
		Election: election.Election{Component: name, State: election.Live, Lock: lock},
		Holder:   view.Holder{Name: holder, Node: node}, Wanted: view.Wanted{Answer: view.Yes},
	}
}

// threeNodes is a healthy cluster with 40 operators.
func threeNodes() view.View {
	v := view.View{
		Now: now, Elections: []view.Election{led("kube-scheduler", "cp1", "cp1"), led("kube-controller-manager", "cp2", "cp2")},
		Discovery: &targets.Snapshot{Synced: true, Distribution: "kubeadm"},
		Etcd:      []etcd.Cluster{{Component: "etcd", Job: "kube-etcd", Voters: 3, Quorum: 2, FailuresTolerated: new(1), Alarms: []etcd.Alarm{}}},
		Checks:    checks.Snapshot{},
		Sources:   view.Sources{{Name: "leases"}, {Name: "nodes"}, {Name: "pods"}},
	}
	for i := range 40 {
		v.Elections = append(v.Elections, led(fmt.Sprint("shop/lock-", i), "pod", "worker"))
	}
	for _, job := range []string{"kube-scheduler", "kube-controller-manager", "kube-etcd"} {
		for i := 1; i <= 3; i++ {
			t := targets.Target{Component: job, Job: job, Instance: fmt.Sprintf("192.0.2.%d:1", i), Node: fmt.Sprint("cp", i)}
			if job == "kube-etcd" {
				t.Component = "etcd"
				v.Etcd[0].Members = append(v.Etcd[0].Members, etcd.Member{Instance: t.Instance, Node: t.Node, Role: etcd.Follower, Votes: true, Answered: true, Check: passes})
			} else {
				v.Checks[checks.Key(t.Key())] = checks.Result{Record: passes}
			}
			v.Discovery.Targets = append(v.Discovery.Targets, t)
		}
	}
	return v
}

func reportOf(v view.View) Report { return NewReport(view.Judge(v), ServiceIn("a")) }

func textOf(t *testing.T, r Report, detail Detail) string {
	t.Helper()
	var b strings.Builder
	if err := r.WriteText(&b, detail); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// mustSay takes words that the output must have, and after a ! those that it must lack.
func mustSay(t *testing.T, output string, words ...string) {
	t.Helper()
	for _, word := range words {
		if bare, lacks := strings.CutPrefix(word, "!"); strings.Contains(output, bare) == lacks {
			t.Errorf("want %q in:\n%s", word, output)
		}
	}
}

func TestFortyOperatorsFitOneScreen(t *testing.T) {
	report := reportOf(threeNodes())
	brief := textOf(t, report, Brief)
	if lines := strings.Count(brief, "\n"); lines > 24 || !strings.HasPrefix(brief, "Control plane: healthy") {
		t.Errorf("got %d lines:\n%s", lines, brief)
	}
	mustSay(t, brief, "etcd can lose 1 member", "40 operators' locks", "!SOURCE", "!ConfigMap")
	mustSay(t, textOf(t, report, Verbose), "shop/lock-39", "SOURCE", "elections.legacy_namespaces")
}

func TestProblems(t *testing.T) {
	vacate := func(e *view.Election, answer view.Answer, reason string) {
		e.State, e.Wanted, e.Lock.Renewed = election.Vacant, view.Wanted{Answer: answer, Reason: reason}, now.AddDate(0, 0, -2)
	}
	lose := func(v *view.View, members ...int) {
		for _, i := range members {
			v.Etcd[0].Members[i].Role, v.Etcd[0].Members[i].Check = etcd.Down, protocol.Record{}
		}
		v.Etcd[0].FailuresTolerated = new(1 - len(members))
	}
	apiFails := func(err error) func(*view.View) {
		return func(v *view.View) {
			v.Discovery.Targets, v.Sources = nil, []view.Source{{Name: "leases", State: view.Stale, Errs: []error{fmt.Errorf("listing: %w", err)}}}
		}
	}
	for name, c := range map[string]struct {
		change func(*view.View)
		words  []string
	}{
		"one member down": {func(v *view.View) { lose(v, 2) }, []string{"unhealthy", "cp3 is down. One more failure loses the quorum"}},
		"quorum lost":     {func(v *view.View) { lose(v, 1, 2) }, []string{"has lost its quorum (1 of 3 voters healthy, quorum is 2). cp2 is down, cp3 is down."}},
		"a deleted Node":  {func(v *view.View) { lose(v, 2); v.Etcd[0].Members[2].Unlisted = true }, []string{"etcdctl member remove"}},
		"nothing checked": {func(v *view.View) {
			v.Etcd[0].FailuresTolerated, v.Etcd[0].Members[0] = nil, etcd.Member{Instance: "192.0.2.1:1", Role: etcd.Unchecked, Votes: true}
		}, []string{"1 of 9 instances could not be checked", "quorum could not be checked", "not checked"}},
		"a hung disk": {func(v *view.View) {
			v.Etcd[0].Members[2].Role, v.Etcd[0].FailuresTolerated = etcd.Stalled, new(0)
		}, []string{"unhealthy", "CRITICAL", "cp3 is stalled", "disk"}},
		"a full etcd": {func(v *view.View) {
			v.Etcd[0].Alarms = []etcd.Alarm{etcd.AlarmNoSpace}
		}, []string{"unhealthy", "CRITICAL", "NOSPACE", "etcdctl alarm disarm", "!lost its quorum"}},
		"a split": {func(v *view.View) {
			v.Etcd[0].Clusters, v.Etcd[0].FailuresTolerated = 2, nil
		}, []string{"unhealthy", "CRITICAL", "2 clusters"}},
		"a certificate in its last week": {func(v *view.View) {
			v.Etcd[0].Members[0].Check.Certificate = protocol.Certificate{NotBefore: now.AddDate(-1, 0, 0), NotAfter: now.AddDate(0, 0, 7)}
		}, []string{"Control plane: healthy", "WARNING", "certificate"}},
		"a short-lived certificate in mid-life": {func(v *view.View) {
			v.Etcd[0].Members[0].Check.Certificate = protocol.Certificate{NotBefore: now.AddDate(0, 0, -7), NotAfter: now.AddDate(0, 0, 7)}
		}, []string{"!WARNING"}},
		"a dead Node is no firewall": {func(v *view.View) {
			t := &v.Discovery.Targets[1]
			t.NodeStatus, t.Problem, t.Fix = kube.NodeStatus{Silent: true}, "unreachable", "firewall"
		}, []string{"kube-scheduler on cp2 is failing: its Node is down", "`kubectl describe node cp2`", "!firewall"}},
		"a crash loop is no firewall": {func(v *view.View) {
			t := &v.Discovery.Targets[0]
			crashed := kube.Container{Name: "main", Waiting: "CrashLoopBackOff", Exits: []kube.Exit{{Code: 137, Reason: "OOMKilled"}}}
			t.PodStatus = kube.PodStatus{State: kube.NotReady, Containers: []kube.Container{crashed}}
			t.Namespace, t.Pod, t.Problem, t.Fix = "kube-system", "kube-scheduler-cp1", "unreachable", "firewall"
		}, []string{"CrashLoopBackOff after OOMKilled, exit code 137", "`kubectl -n kube-system logs kube-scheduler-cp1 -c main --previous`", "!firewall"}},
		"an older relay": {func(v *view.View) {
			v.Discovery.Targets = append(v.Discovery.Targets, targets.Target{Component: "relay", RelayOutdated: protocol.Check("the relay at a:1", 0)})
		}, []string{"WARNING", "the relay at a:1 is of an older release", "upgrade it"}},
		"an unwanted lock": {func(v *view.View) { vacate(&v.Elections[2], view.No, "Scaled to zero.") }, []string{"!shop/lock-0", "!WARNING", "!no leader"}},
		"an unwanted lock among few": {func(v *view.View) {
			vacate(&v.Elections[2], view.No, "Scaled to zero.")
			v.Elections = v.Elections[:3]
		}, []string{"not wanted", "Scaled to zero.", "!WARNING"}},
		"an expected lock, dead for days": {func(v *view.View) {
			vacate(&v.Elections[2], view.Yes, "It is expected.")
			v.Elections[2].Expected = true
		}, []string{"1 component has no leader", "WARNING", "It is expected.", "!delete"}},
		"refused operator rights": {func(v *view.View) { v.OperatorsRefused = errors.New("forbidden") }, []string{"healthy", "!WARNING", "!CRITICAL"}},
		"no scheduler":            {func(v *view.View) { vacate(&v.Elections[0], view.Yes, "") }, []string{"CRITICAL", "kube-scheduler has no leader", "!leftover"}},
		"k0s' leftover": {func(v *view.View) {
			vacate(&v.Elections[0], view.Yes, "")
			v.Discovery.Distribution = "k0s"
		}, []string{"single k0s controller", "`kubectl -n kube-system delete lease kube-scheduler`"}},
		"stuck for life": {func(v *view.View) {
			e := &v.Elections[2]
			e.State, e.Stuck = election.Vacant, election.Stuck{Cause: "Its pod is gone.", Fix: "Run `kubectl delete this`."}
		}, []string{"shop/lock-0 is stuck. Its pod is gone.\n  Fix: Run `kubectl delete this`."}},
		"no lock":          {func(v *view.View) { v.Elections = nil }, []string{"unknown", "elections.names"}},
		"a rejected token": {apiFails(apierrors.NewUnauthorized("Unauthorized")), []string{"rejected this program's token", "!Check the API servers"}},
		"no API server": {
			apiFails(&url.Error{Op: "Get", URL: "https://192.0.2.1:6443/apis?labelSelector=a%3Db", Err: errors.New("connection refused")}),
			[]string{"192.0.2.1:6443: connection refused", "SOURCE", "!%3D", "!as last seen"},
		},
		"a restart in place": {func(v *view.View) {
			v.Elections[0].History = []history.Handover{{Time: now, From: "cp1", To: "cp1", Cause: "crashed"}}
		}, []string{"cp1 restarted in place 0s ago, gap unknown, crashed (provisional)"}},
	} {
		t.Run(name, func(t *testing.T) {
			v := threeNodes()
			c.change(&v)
			mustSay(t, textOf(t, reportOf(v), Brief), c.words...)
		})
	}
}

func TestRelayThatIsOnIsNotAdvised(t *testing.T) {
	v := threeNodes()
	v.Etcd[0].FailuresTolerated = nil
	v.Discovery.Targets[6].Cause, v.Discovery.Targets[6].Fix = "It needs a client certificate.", "Set relay.enabled."
	v.Discovery.Targets = append(v.Discovery.Targets, targets.Target{Component: "relay", Node: "cp1"})
	mustSay(t, textOf(t, reportOf(v), Verbose), "relays were not asked", "--probe", "!relay.enabled")
}

func TestSelect(t *testing.T) {
	v := threeNodes()
	v.Discovery.Targets[2].NodeStatus.State = kube.NotReady
	report := reportOf(v)
	mustSay(t, textOf(t, report.Select("cp2", ""), Full), "unhealthy", "kube-controller-manager  live", "!cp1", "!cp3", "!shop/")
	mustSay(t, textOf(t, report.Select("cp3", ""), Full), "kube-scheduler on cp3 is failing")
	mustSay(t, textOf(t, report.Select("", "etcd"), Full), "kube-etcd  192.0.2.3:1", "!kube-scheduler")
}

func TestTextStaysText(t *testing.T) {
	const hostile = "<img src=x>\x1b[2J\u009b\u202e\n"
	v := threeNodes()
	v.Elections[0] = led("kube-scheduler", hostile, hostile)
	v.Elections[0].Lock.Renewed = now.AddDate(9000, 0, 0)
	v.Elections[0].History = []history.Handover{{Time: now, From: hostile, To: "b", Evidence: hostile}}
	report := reportOf(v)
	var encoded, handovers strings.Builder
	if err := errors.Join(report.WriteJSON(&encoded), History{ReadFrom: &Origin{}, Handovers: report.Elections[0].Handovers}.WriteText(&handovers)); err != nil {
		t.Fatal(err)
	}
	for _, output := range []string{textOf(t, report, Verbose), handovers.String(), encoded.String()} {
		mustSay(t, output, `[2J\u009b\u202e\n`, "!\x1b", "!\u009b", "!\u202e", "!null")
	}
	var decoded Report
	if err := json.Unmarshal([]byte(encoded.String()), &decoded); err != nil || decoded.Elections[0].Holder != hostile {
		t.Errorf("got %+v, %v", decoded.Elections[0], err)
	}
}

func TestHistoryQuery(t *testing.T) {
	handler := HistoryHandler(func(component string, since time.Time) history.Record {
		if component == "none" {
			return history.Record{}
		}
		return history.Record{Handovers: []history.Handover{{Component: component, Time: since.UTC(), Evidence: time.Since(since).Round(time.Hour).String()}}}
	})
	for query, want := range map[string]string{
		"":                                `200 "time": "0001-01-01`,
		"component=&since=":               `200 "time": "0001-01-01`,
		"component=none":                  `200 "handovers": []`,
		"component=a%2Fb":                 `200 "component": "a/b"`,
		"since=7d":                        "200 168h",
		"since=1.9h":                      "200 2h",
		"since=2026-03-04T12:00:00+02:00": "200 2026-03-04T10:00:00Z",
		"since=yesterday":                 "400 RFC 3339",
		"since=-1h":                       "400 RFC 3339",
		"since=1h&since=2h":               "400 give it once",
		"components=etcd":                 "400 use component and since",
		"since=%zz":                       "400 cannot read the query",
	} {
		answer := httptest.NewRecorder()
		handler(answer, httptest.NewRequest(http.MethodGet, "/?"+query, nil))
		if code, words, _ := strings.Cut(want, " "); fmt.Sprint(answer.Code) != code || !strings.Contains(answer.Body.String(), words) {
			t.Errorf("%q: want %s, got %d %s", query, want, answer.Code, answer.Body)
		}
	}
}
