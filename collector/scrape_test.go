package collector

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const goldenScrape = "testdata/golden/scrape.txt"

var (
	otherMetrics = regexp.MustCompile(`(?m)^(# \w+ )?(go|process)_.*\n`)
	clockValues  = regexp.MustCompile(`(?m)^(control_plane_(leader_last_failover|leader_handover_|leaderless|leader_renew|exporter_source_last_success|exporter_blind)\S*) \S+$`)
	terms        = regexp.MustCompile(`\bterm="v\d+"`)
	buildLabels  = regexp.MustCompile(`\b(goarch|goos|goversion|revision|version|tags)="[^"]*"`)
)

func TestGoldenScrape(t *testing.T) {
	l := lab.New(t)
	// Only newer versions serve /flagz by default, which would add a source.
	api := l.StartAPI("--feature-gates=ComponentFlagz=false")
	api.Create(lab.ReadFile(t, "testdata/golden/cluster.yaml"))
	api.Heartbeats("cp3")
	exporter := l.StartExporter(api.Kubeconfig, "--no-probe", "--config.file="+l.WriteFile("config.yml", "elections: {expect: [shop/abandoned]}"))
	exporter.WaitSynced()
	const lease = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/kube-scheduler"
	api.Patch(lease, `{"spec":{"renewTime":"2025-03-01T09:00:02.000000Z"}}`)
	api.Patch(lease, `{"spec":{"holderIdentity":""}}`)
	api.Patch(lease, `{"spec":{"holderIdentity":"cp2_10979c70-0c12-4229-9da2-77bdf5fb9021","leaseTransitions":5}}`)
	exporter.WaitMetrics(`control_plane_leader{component="kube-scheduler",holder="cp2"} 1`, `control_plane_leader_handovers_total{component="kube-scheduler",cause="released"} 1`,
		`control_plane_etcd_failures_tolerated{component="etcd-events"} 0`)

	body, err := lab.Client{}.Get(exporter.URL + "/metrics")
	if err != nil {
		t.Fatal(err)
	}
	got := buildLabels.ReplaceAllString(clockValues.ReplaceAllString(otherMetrics.ReplaceAllString(string(body), ""), "$1 0"), `$1=""`)
	got = terms.ReplaceAllString(got, `term=""`)
	compareWithGolden(t, goldenScrape, got)
}

func TestPromtoolAcceptsTheGoldenScrape(t *testing.T) {
	promtool := exec.CommandContext(t.Context(), lab.Program(t, "promtool"), "check", "metrics")
	promtool.Stdin = strings.NewReader(everyMetric(t))
	if output, err := promtool.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}
