package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cause"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// schedulers is two real schedulers, and an exporter with a history file. No kubelet reports on them.
type schedulers struct {
	t               *testing.T
	api             *lab.APIServer
	exporter        *lab.Exporter
	leader, standby *lab.Component
}

func startSchedulers(t *testing.T) *schedulers {
	t.Parallel()
	l := lab.New(t)
	plane := l.StartControlPlane(lab.ControlPlaneOptions{Schedulers: 2})
	s := &schedulers{t: t, api: plane.API, leader: plane.Schedulers[0], standby: plane.Schedulers[1]}
	if s.api.Leading(plane.Schedulers) != s.leader {
		s.leader, s.standby = s.standby, s.leader
	}
	s.exporter = l.StartExporter(s.api.Kubeconfig, "--no-probe", "--log.format=json", "--history.file="+l.WriteFile("history", ""))
	s.exporter.WaitSynced()
	s.exporter.WaitMetrics(`control_plane_has_leader{component="kube-scheduler"} 1`,
		`control_plane_leader_handovers_total{component="kube-scheduler",cause="oom_killed"} 0`)
	return s
}

// waitFinal waits until the history has n handovers and the last is final. It checks that one's cause, series and log line.
func (s *schedulers) waitFinal(n int, want history.Cause) history.Handover {
	s.t.Helper()
	var answer struct{ Handovers []history.Handover }
	lab.WaitFor(s.t, cause.MaxWait+lab.Timeout, "a final cause", func() error {
		answer.Handovers = nil // or an entry would keep the gap of the one decoded there before
		if err := (lab.Client{}).GetJSON(s.exporter.URL+"/api/v1/history?component=kube-scheduler", &answer); err != nil {
			return err
		}
		return holds(len(answer.Handovers) == n && answer.Handovers[0].Final, fmt.Sprintf("have %+v", answer.Handovers))
	})
	h := answer.Handovers[0]
	if h.Cause != want || h.Evidence == "" {
		s.t.Fatalf("want %s, have %+v", want, h)
	}
	s.exporter.WaitMetrics(fmt.Sprintf(`control_plane_leader_handovers_total{component="kube-scheduler",cause=%q} 1`, want))
	if series := s.exporter.Metrics().Select(`control_plane_leader_handover_timestamp_seconds{component="kube-scheduler"}`); len(series) != n {
		s.t.Errorf("want a series for each of %d handovers, have:\n%s", n, series)
	}
	lab.Wait(s.t, "the log line", func() error {
		logged := slices.DeleteFunc(strings.Split(s.exporter.Log(), "\n"), func(line string) bool {
			var got history.Handover
			return json.Unmarshal([]byte(line), &got) != nil || got.Term != h.Term || got.Cause != h.Cause || got.Evidence != h.Evidence ||
				got.Component != h.Component || got.From != h.From || got.To != h.To || !got.Final || got.Time.Unix() != h.Time.Unix()
		})
		return holds(len(logged) == 1, "want one line with the handover's keys")
	})
	return h
}

func TestCauseReleasedThenUnobserved(t *testing.T) {
	s := startSchedulers(t)
	s.leader.Stop()
	if h := s.waitFinal(1, history.Released); h.GapSeconds == nil {
		t.Errorf("no gap in %+v", h)
	}

	s.exporter.Stop()
	s.leader.Restart()
	s.standby.Stop()
	s.api.Leading([]*lab.Component{s.leader})
	s.exporter.Restart()
	if h := s.waitFinal(2, history.Unobserved); h.GapSeconds != nil {
		t.Errorf("a gap is claimed in %+v", h)
	}
}

// A scheduler that has failed to renew also releases its lock.
func TestCauseAPIOutage(t *testing.T) {
	s := startSchedulers(t)
	etcd := s.api.Etcd.Members[0]
	etcd.Pause()
	lab.Wait(t, "the leader to fail to renew", func() error {
		return holds(strings.Contains(strings.ToLower(s.leader.Log()), "failed to renew lease"), "it has not yet")
	})
	etcd.Resume()
	s.waitFinal(1, history.APIOutage)
}

func TestCauseUnknown(t *testing.T) {
	s := startSchedulers(t)
	s.leader.Kill()
	samples := s.exporter.WaitMetrics(`control_plane_leader_observed_transitions_total{component="kube-scheduler"} 1`)
	if err := samples.Lacks(`control_plane_leader_handover_timestamp_seconds`); err != nil {
		t.Errorf("a provisional cause has a series: %v", err)
	}
	s.waitFinal(1, history.Unknown)
}
