package e2e

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const (
	liveDuration   = 8 * time.Second
	doomedDuration = 3 * time.Second
	// The two promises: how long a verdict may outlive its holder, and how soon after a fault the truth is back.
	staleLimit    = doomedDuration + 10*time.Second
	recoveryLimit = 15 * time.Second

	readAll = `[{apiGroups: ["*"], resources: ["*"], verbs: [get, list, watch]}, {nonResourceURLs: [/flagz], verbs: [get]}]`
)

// trial is one exporter that watches two locks through one fault. The holder of
// "live" never stops renewing. The holder of "doomed" dies as the fault begins.
type trial struct {
	t         *testing.T
	lab       *lab.Lab
	api       *lab.APIServer
	name      string // of the locks' namespace, the exporter's account and its role
	tokenFile string
	binding   string
	exporter  *lab.Exporter

	live, doomed *lab.Holder
	died         time.Time
	counters     map[string]float64
	targets      string // the first answer of /sd
}

func newTrial(t *testing.T, l *lab.Lab, api *lab.APIServer, skew time.Duration) *trial {
	name := "trial-" + strings.ToLower(strings.ReplaceAll(path.Base(t.Name()), "_", "-"))
	lab.Binary(t) // Build it before the leases start to run.
	tr := &trial{t: t, lab: l.For(t), api: api.For(t), name: name, counters: map[string]float64{}}
	tr.tokenFile = tr.lab.WriteFile("token", tr.api.Token(name, name))
	tr.binding = tr.api.Grant(name, name, name, readAll)
	tr.live = tr.api.Hold(lab.Lease{Namespace: name, Name: "live", Identity: "a", Duration: liveDuration, Skew: skew})
	tr.doomed = tr.api.Hold(lab.Lease{Namespace: name, Name: "doomed", Identity: "b", Duration: doomedDuration, Skew: skew})
	return tr
}

// startFaultAPI starts an API server with one target, so that a short list would show.
func startFaultAPI(l *lab.Lab) *lab.APIServer {
	api := l.StartAPI()
	api.AddNode(api.Host)
	api.AddMirrorPod(api.Component)
	return api
}

func (tr *trial) start(server string) {
	tr.exporter = tr.lab.StartExporter(tr.lab.TokenKubeconfig(server, tr.tokenFile), "--no-probe")
}

// settle waits until the exporter sees both holders alive, and has a target.
func (tr *trial) settle() {
	tr.t.Helper()
	tr.until(lab.Timeout, "both locks to be live", func(samples lab.Samples) error {
		if !strings.Contains(tr.targets, "kube-etcd") {
			return fmt.Errorf("/sd is %q", tr.targets)
		}
		return samples.Has(tr.hasLeader("live")+" 1", tr.hasLeader("doomed")+" 1")
	})
}

func (tr *trial) killDoomed() {
	tr.doomed.Stop()
	tr.died = time.Now()
}

// endure watches until a stale verdict would have shown.
func (tr *trial) endure() {
	tr.t.Helper()
	for time.Since(tr.died) < staleLimit+time.Second {
		tr.observe()
		time.Sleep(200 * time.Millisecond)
	}
}

// waitBlind waits until the exporter admits that it cannot see, and withholds its verdicts.
func (tr *trial) waitBlind() {
	tr.t.Helper()
	tr.until(lab.Timeout, "the exporter to be blind", func(samples lab.Samples) error {
		if err := samples.Lacks("control_plane_leader", "control_plane_has_leader"); err != nil {
			return err
		}
		return samples.Has(`control_plane_exporter_source_up{source_name="leases"} 0`)
	})
}

// waitTruth is called when the fault is lifted. The fault has ended once the live holder can renew again.
func (tr *trial) waitTruth() {
	tr.t.Helper()
	lifted := time.Now()
	tr.until(2*lab.Timeout, "the API server to take writes", func(lab.Samples) error {
		return holds(tr.live.RenewedSince(lifted), "no renewal has succeeded")
	})
	ended := time.Now()
	tr.until(recoveryLimit, "the truth", func(samples lab.Samples) error {
		return samples.Has(
			`control_plane_exporter_source_up{source_name="leases"} 1`,
			tr.hasLeader("live")+" 1",
			tr.hasLeader("doomed")+" 0",
			fmt.Sprintf(`control_plane_leader{component="%s/live",holder="a"} 1`, tr.name),
			fmt.Sprintf(`control_plane_leader{component="%s/doomed",holder="b"} 0`, tr.name),
			fmt.Sprintf(`control_plane_leader_observed_transitions_total{component="%s/live"} 0`, tr.name),
			fmt.Sprintf(`control_plane_leaderless_seconds_total{component="%s/live"} 0`, tr.name),
		)
	})
	tr.t.Logf("the truth was back after %.1f s", time.Since(ended).Seconds())

	// A watch that came back dead would pass so far, and let the live lock run out now.
	renewed := fmt.Sprintf(`control_plane_leader_renew_timestamp_seconds{component="%s/live"}`, tr.name)
	since := float64(time.Now().Add(2 * time.Second).Unix())
	tr.until(lab.Timeout, "a later renewal to show", func(samples lab.Samples) error {
		if got := samples.Select(renewed); len(got) != 1 || got[0].Value < since {
			return fmt.Errorf("want a renewal after %.0f, have %s", since, got)
		}
		return nil
	})
}

func (tr *trial) until(limit time.Duration, what string, condition func(lab.Samples) error) {
	tr.t.Helper()
	lab.WaitFor(tr.t, limit, what, func() error { return condition(tr.observe()) })
}

// observe scrapes once, and checks what must hold at every moment.
func (tr *trial) observe() lab.Samples {
	t := tr.t
	t.Helper()
	asked := time.Now()
	samples := tr.exporter.Metrics()
	lab.Must(t, lab.Client{}.Answers(tr.exporter.URL+"/-/healthy")())

	if samples.Has(tr.hasLeader("live")+" 0") == nil {
		t.Fatalf("the live lock is reported as leaderless, %.1f s after the fault began", asked.Sub(tr.died).Seconds())
	}
	if age := asked.Sub(tr.died); !tr.died.IsZero() && age > staleLimit && samples.Has(tr.hasLeader("doomed")+" 1") == nil {
		t.Fatalf("a holder is reported as leading %.1f s after it died", age.Seconds())
	}
	tr.checkCounters(samples)
	tr.checkTargets()
	return samples
}

func (tr *trial) checkCounters(samples lab.Samples) {
	tr.t.Helper()
	for _, counter := range []string{
		"control_plane_exporter_blind_seconds_total",
		fmt.Sprintf(`control_plane_leader_observed_transitions_total{component="%s/live"}`, tr.name),
		fmt.Sprintf(`control_plane_leaderless_seconds_total{component="%s/doomed"}`, tr.name),
	} {
		before, seen := tr.counters[counter]
		now := samples.Select(counter)
		if seen && (len(now) != 1 || now[0].Value < before) {
			tr.t.Fatalf("%s was %v, and is now %q", counter, before, now)
		}
		if len(now) == 1 {
			tr.counters[counter] = now[0].Value
		}
	}
}

func (tr *trial) checkTargets() {
	tr.t.Helper()
	body, err := lab.Client{}.Get(tr.exporter.URL + "/sd")
	if tr.targets == "" && lab.HasStatus(err, http.StatusServiceUnavailable) {
		return
	}
	lab.Must(tr.t, err)
	if tr.targets == "" {
		tr.targets = string(body)
	}
	if string(body) != tr.targets {
		tr.t.Fatalf("/sd changed from\n%s\nto\n%s", tr.targets, body)
	}
}

func (tr *trial) hasLeader(lock string) string {
	return fmt.Sprintf(`control_plane_has_leader{component="%s/%s"}`, tr.name, lock)
}
