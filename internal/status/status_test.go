package status

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/scrapeconfig"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

const hostile = "<img src=x>\x1b[2J\u009b\u202e\n"

func sampleView() view.View {
	now := time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
	lock := &election.Lock{Kind: election.KindLease, Record: election.Record{Holder: hostile, Identity: hostile, Acquired: now.Add(-time.Hour), Renewed: now.AddDate(9000, 0, 0)}}
	return view.View{
		Now: now,
		Elections: []view.Election{
			{Election: election.Election{Component: "kube-scheduler", State: election.Live, Lock: lock}, History: []history.Handover{{Time: now, From: hostile, To: hostile}}},
		},
		Discovery: &targets.Snapshot{Synced: true, Distribution: "k3s", Targets: []targets.Target{
			{Component: "kube-scheduler", Route: "none", Auth: "token", Problem: "loopback", Cause: hostile, Fix: hostile},
			{Component: "etcd", Route: "direct", Auth: "client-cert"},
			{Component: "relay", Route: "direct", Auth: "token", Problem: "unreachable"},
		}},
		Sources: []view.Source{{Name: "leases", Up: true}},
	}
}

func TestTextStaysText(t *testing.T) {
	report := NewReport(sampleView(), scrapeconfig.ServiceIn("a"))
	var table, encoded strings.Builder
	if err := errors.Join(report.WriteTable(&table), report.WriteJSON(&encoded)); err != nil {
		t.Fatal(err)
	}
	for output, want := range map[string]string{
		table.String(): `<img src=x>\x1b[2J\u009b\u202e\n`, encoded.String(): `\u001b[2J\u009b\u202e\n`,
	} {
		if !strings.Contains(output, want) || strings.ContainsAny(output, "\x1b\u009b\u202e") {
			t.Errorf("want %s and no control character in %q", want, output)
		}
	}
	var decoded Report
	if err := json.Unmarshal([]byte(encoded.String()), &decoded); err != nil || decoded.Elections[0].Holder != hostile {
		t.Errorf("got %+v, %v", decoded.Elections, err)
	}
}

func TestHealth(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*view.View)
		want    Health
		problem string
	}{
		"loopback is no fault": {func(*view.View) {}, Healthy, "elections.legacy_namespaces"},
		"no leader":            {func(v *view.View) { v.Elections[0].State = election.Vacant }, Unhealthy, "kube-scheduler has no leader"},
		"doubtful":             {func(v *view.View) { v.Elections[0].State = election.Unknown }, Unknown, ""},
		"no lock":              {func(v *view.View) { v.Elections = nil }, Unknown, "elections.names"},
		"blind":                {func(v *view.View) { v.Sources[0].Up = false }, Unknown, "API server cannot be read"},
		"blind, and a member is down": {func(v *view.View) {
			v.Sources[0].Up, v.Discovery.Targets[1].Problem = false, "unreachable"
		}, Unhealthy, ""},
		"stuck for life": {func(v *view.View) {
			stuck := election.Election{Component: "a/b", State: election.Vacant, Why: "Its pod is gone. Run: this", Lock: &election.Lock{Kind: election.KindLeaderForLife}}
			v.Elections = append(v.Elections, view.Election{Election: stuck})
		}, Healthy, "a/b is stuck. Its pod is gone.\n  Fix: Run: this"},
	} {
		v := sampleView()
		c.change(&v)
		report := NewReport(v, scrapeconfig.ServiceIn("a"))
		var table strings.Builder
		if err := report.WriteTable(&table); err != nil || report.Health != c.want || !strings.Contains(table.String(), c.problem) {
			t.Errorf("%s: got %v and\n%s", name, err, &table)
		}
	}
}
