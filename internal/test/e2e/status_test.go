package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// report is the part of the JSON that these tests read. It is spelt out here so that a renamed key fails them.
type report struct {
	Health    string          `json:"health"`
	Elections []reportedLock  `json:"elections"`
	Targets   []reportedRoute `json:"targets"`
}

type reportedLock struct {
	Component string `json:"component"`
	State     string `json:"state"`
	Holder    string `json:"holder"`
}

type reportedRoute struct {
	Instance string `json:"instance"`
	Problem  string `json:"problem"`
}

// status runs the command for JSON, and checks that its exit code and its word for the health agree.
func status(t *testing.T, l *lab.Lab, wantCode int, flags ...string) report {
	t.Helper()
	output, code := run(t, l, slices.Concat([]string{"status", "--output=json"}, flags)...)
	var r report
	if err := json.Unmarshal([]byte(output), &r); err != nil || code != wantCode || r.Health != []string{"healthy", "unhealthy", "unknown"}[wantCode] {
		t.Fatalf("want JSON and exit code %d, got %d (%v):\n%s", wantCode, code, err, output)
	}
	return r
}

func mustHold[T comparable](t *testing.T, list []T, want T) {
	t.Helper()
	if !slices.Contains(list, want) {
		t.Errorf("no %+v in %+v", want, list)
	}
}

// The steps build on each other: a healthy cluster gets worse.
func TestStatusCommand(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	api := startFaultAPI(l)
	kubeconfig := "--kubeconfig=" + api.Kubeconfig
	// With its clock an hour behind, the scheduler's lock is doubtful until it is seen to change.
	scheduler := api.Hold(lab.Lease{
		Namespace: "kube-system", Name: "kube-scheduler", Identity: "cp1_3ab2471a-48f5-4b35-a04c-3c5366c1ec4f",
		Duration: 10 * time.Second, Skew: -time.Hour,
	})
	api.Hold(lab.Lease{Namespace: "kube-system", Name: "kube-controller-manager", Identity: "cp1", Duration: time.Minute})
	api.Hold(lab.Lease{Namespace: "shop", Name: "lock", Identity: "<script>\u009b\x1b[2J", Duration: time.Minute})
	exporter := l.StartExporter(api.Kubeconfig, "--no-probe")
	exporter.WaitMetrics(`control_plane_has_leader{component="kube-scheduler"} 1`)

	t.Run("healthy", func(t *testing.T) {
		for _, source := range []string{kubeconfig, "--exporter.url=" + exporter.URL} {
			r := status(t, l, 0, source)
			mustHold(t, r.Elections, reportedLock{"kube-scheduler", "live", "cp1"})
			mustHold(t, r.Targets, reportedRoute{api.Etcd.Members[0].Addr, ""})
		}
	})

	t.Run("a holder's name stays text", func(t *testing.T) {
		table, code := run(t, l, "status", kubeconfig)
		if code != 0 || strings.ContainsAny(table, "\x1b\u009b") {
			t.Errorf("exit code %d, and output %q", code, table)
		}
		mustMention(t, table, "kube-scheduler", "shop/lock", "<script>", api.Etcd.Members[0].Addr)
		page, err := lab.Client{}.Get(exporter.URL)
		lab.Must(t, err)
		mustMention(t, string(page), "&lt;script&gt;")
		if strings.Contains(string(page), "<script>") {
			t.Error("the page holds the holder's markup")
		}
	})

	t.Run("only --probe finds an unreachable target", func(t *testing.T) {
		dead := l.FreeAddr()
		config := "--config.file=" + l.WriteFile("config.yaml", fmt.Sprintf("targets: [{component: etcd, static_configs: [{targets: [%q]}]}]", dead))
		mustHold(t, status(t, l, 0, kubeconfig, config).Targets, reportedRoute{dead, ""})
		mustHold(t, status(t, l, 1, kubeconfig, config, "--probe").Targets, reportedRoute{dead, "unreachable"})
	})

	t.Run("missing rights are one manifest that grants them", func(t *testing.T) {
		powerless := "--kubeconfig=" + l.TokenKubeconfig(api.URL, l.WriteFile("token", api.For(t).Token("default", "powerless")))
		table, code := run(t, l, "status", powerless)
		manifests := regexp.MustCompile(`(?s)\n\napiVersion:.*?\n\n`).FindAllString(table, -1)
		if code != 2 || len(manifests) != 1 {
			t.Fatalf("want exit code 2 and one manifest, got %d and:\n%s", code, table)
		}
		api.For(t).Create(manifests[0])
		lab.Wait(t, "the rights to suffice", func() error {
			table, code := run(t, l, "status", powerless)
			return holds(code == 0, table)
		})
	})

	t.Run("a rejected token is called that", func(t *testing.T) {
		expect(t, l, 2, []string{"status", "--kubeconfig=" + l.TokenKubeconfig(api.URL, l.WriteFile("token", "wrong"))}, "rejected this program's token")
	})

	t.Run("an expected lock is judged, and not taken for a leftover", func(t *testing.T) {
		api.For(t).Hold(lab.Lease{Namespace: "shop", Name: "dead", Identity: "pod", Duration: 3 * time.Second, Skew: -15 * time.Minute}).Stop()
		config := "--config.file=" + l.WriteFile("config.yaml", "elections: {expect: [shop/dead]}")
		expect(t, l, 0, []string{"status", kubeconfig, config}, "shop/dead has no leader")
	})

	t.Run("no leader", func(t *testing.T) {
		scheduler.Stop()
		mustHold(t, status(t, l, 1, kubeconfig).Elections, reportedLock{"kube-scheduler", "vacant", "cp1"})
	})
}

func TestStatusCannotTell(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	status(t, l, 2, "--exporter.url="+l.StartExporter(unreachableAPI(l)).URL)
	for _, flag := range []string{"--kubeconfig=" + unreachableAPI(l), "--kubeconfig=" + l.Dir + "/absent", "--exporter.url=http://" + l.FreeAddr(), "--output=xml"} {
		if output, code := run(t, l, "status", flag); code != 2 || output == "" {
			t.Errorf("status %s: want an explanation and exit code 2, got %d and %q", flag, code, output)
		}
	}
}
