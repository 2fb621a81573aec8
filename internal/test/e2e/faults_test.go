package e2e

import (
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// Each of these breaks the control plane itself, so each has its own.
func TestControlPlaneFaults(t *testing.T) {
	t.Parallel()
	for name, begin := range map[string]func(*trial) (end func()){
		"API server killed": func(tr *trial) func() {
			tr.api.Kill()
			tr.waitBlind()
			return tr.api.Launch
		},
		"API server paused": func(tr *trial) func() {
			tr.api.Pause()
			tr.waitBlind()
			return tr.api.Resume
		},
		"etcd paused": func(tr *trial) func() {
			tr.api.Etcd.Members[0].Pause()
			tr.waitBlind()
			return tr.api.Etcd.Members[0].Resume
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := lab.New(t)
			tr := newTrial(t, l, startFaultAPI(l), 0)
			tr.start(tr.api.URL)
			tr.settle()
			tr.killDoomed()
			end := begin(tr)
			tr.endure()
			end()
			tr.waitTruth()
		})
	}
}

func TestAPIServerAbsentAtStart(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	tr := newTrial(t, l, startFaultAPI(l), 0)
	tr.killDoomed()
	tr.api.Kill()
	tr.start(tr.api.URL)
	tr.waitBlind()
	tr.endure()
	for _, route := range []string{"/sd", "/-/ready"} {
		if _, err := (lab.Client{}).Get(tr.exporter.URL + route); !lab.HasStatus(err, http.StatusServiceUnavailable) {
			t.Errorf("%s with no API server: want 503, got %v", route, err)
		}
	}
	tr.api.Launch()
	tr.waitTruth()
	waitTargets(t, tr.exporter, "", target{"job": "kube-etcd"})
}

// After a restore, a watch from the old revision is accepted and stays silent.
func TestEtcdRestored(t *testing.T) {
	t.Parallel()
	for name, restartAPI := range map[string]bool{"API server restarted": true, "API server left running": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := lab.New(t)
			tr := newTrial(t, l, startFaultAPI(l), 0)
			etcd := tr.api.Etcd.Members[0]
			tr.start(tr.api.URL)
			tr.settle()

			// etcd writes its database a moment after it answers.
			written := time.Now().Add(time.Second)
			lab.Wait(t, "a renewal", func() error { return holds(tr.live.RenewedSince(written), "none yet") })
			snapshot := etcd.Snapshot()
			// Run far enough ahead that the restored revisions do not catch up during the test.
			for i := range 300 {
				tr.api.Patch("/api/v1/namespaces/"+tr.name, fmt.Sprintf(`{"metadata": {"labels": {"n": "%d"}}}`, i))
			}
			lost := tr.api.Hold(lab.Lease{Namespace: tr.name, Name: "lost", Identity: "c", Duration: time.Hour})
			tr.exporter.WaitMetrics(tr.hasLeader("lost") + " 1")
			lost.Stop()

			tr.killDoomed()
			if restartAPI {
				tr.api.Kill()
			}
			etcd.Restore(snapshot)
			etcd.Launch()
			if restartAPI {
				tr.api.Launch()
			}
			tr.waitTruth()
			tr.endure()
			lab.Must(t, tr.observe().Lacks(tr.hasLeader("lost")))
		})
	}
}

// These touch one exporter only, so they share a control plane.
func TestExporterFaults(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	api := startFaultAPI(l)
	for name, fault := range map[string]struct {
		skew  time.Duration
		begin func(*trial, *proxy) (end func())
	}{
		"one connection silent": {begin: func(tr *trial, p *proxy) func() { return tr.felt(p, p.mute(false)) }},
		"every connection silent": {begin: func(tr *trial, p *proxy) func() {
			defer tr.waitBlind()
			return p.mute(true)
		}},
		"watch lags": {begin: func(tr *trial, p *proxy) func() { return tr.felt(p, p.holdEvents()) }},
		"410":        {begin: func(tr *trial, p *proxy) func() { return tr.felt(p, p.answer(expireWatches)) }},
		"429": {begin: func(tr *trial, p *proxy) func() {
			defer tr.waitBlind()
			return p.answer(throttle)
		}},
		"403":                  {begin: forbid},
		"token rotated":        {begin: rotateToken},
		"token rotated late":   {begin: rotateTokenLate},
		"exporter paused":      {begin: pauseExporter},
		"clock an hour ahead":  {skew: time.Hour, begin: harmless},
		"clock an hour behind": {skew: -time.Hour, begin: harmless},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tr := newTrial(t, l, api, fault.skew)
			p := startProxy(t, tr.lab, tr.api)
			tr.start(p.URL)
			tr.settle()
			tr.killDoomed()
			end := fault.begin(tr, p)
			tr.endure()
			end()
			tr.waitTruth()
		})
	}
}

// felt waits until a fault that need not blind the exporter has at least reached it.
func (tr *trial) felt(p *proxy, end func()) func() {
	tr.until(lab.Timeout, "the fault to bite", func(lab.Samples) error { return holds(p.harmed.Load() > 0, "it has touched nothing") })
	return end
}

func harmless(*trial, *proxy) func() { return func() {} }

func expireWatches(w http.ResponseWriter, r *http.Request) bool {
	if isWatch(r) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"type": "ERROR", "object": {"kind": "Status", "apiVersion": "v1", "status": "Failure",
			"message": "too old resource version", "reason": "Expired", "code": 410}}`)
	}
	return isWatch(r)
}

func throttle(w http.ResponseWriter, _ *http.Request) bool {
	w.Header().Set("Retry-After", "1")
	http.Error(w, "Too many requests, please try again later.", http.StatusTooManyRequests)
	return true
}

func forbid(tr *trial, p *proxy) func() {
	tr.api.Delete(tr.binding)
	p.answer(nil) // An open watch outlives its permission, so cut it.
	tr.waitBlind()
	return func() { tr.api.Grant(tr.name+"-again", tr.name, tr.name, readAll) }
}

// rotateToken does what a kubelet does: the new token is in place before the old one ends.
func rotateToken(tr *trial, _ *proxy) func() {
	old := lab.Client{TLS: tr.lab.CA.TLSConfig(), Token: lab.ReadFile(tr.t, tr.tokenFile)}
	lab.Replace(tr.t, tr.tokenFile, tr.revokeToken())
	tr.until(lab.Timeout, "the old token to be refused", func(lab.Samples) error {
		_, err := old.Get(tr.api.URL + "/api")
		return holds(lab.HasStatus(err, http.StatusUnauthorized), "it still passes")
	})
	return func() {}
}

func rotateTokenLate(tr *trial, _ *proxy) func() {
	fresh := tr.revokeToken()
	tr.waitBlind()
	return func() { lab.Replace(tr.t, tr.tokenFile, fresh) }
}

// revokeToken ends the exporter's token, which is bound to its account's UID, and returns one with the same rights.
func (tr *trial) revokeToken() string {
	tr.api.Grant(tr.name+"-next", tr.name, "next", readAll)
	fresh := tr.api.Token(tr.name, "next")
	tr.api.Delete("/api/v1/namespaces/" + tr.name + "/serviceaccounts/" + tr.name)
	return fresh
}

func pauseExporter(tr *trial, _ *proxy) func() {
	tr.exporter.Pause()
	time.Sleep(3 * liveDuration) // The length of the pause is the fault.
	tr.exporter.Resume()
	return func() {}
}
