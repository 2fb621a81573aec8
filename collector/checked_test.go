package collector

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/prometheus/common/expfmt"

	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/guard"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// goldenChecks has the series that only health checks and the guard bring. The cluster of the golden scrape has addresses that cannot be dialled.
const goldenChecks = "testdata/golden/checks.txt"

func TestGoldenChecks(t *testing.T) {
	issued := time.Date(2025, 3, 1, 9, 0, 0, 0, time.UTC)
	answer := protocol.Answer{Outcome: protocol.Passes, Certificate: protocol.Certificate{NotBefore: issued, NotAfter: issued.AddDate(1, 0, 0)}}
	member := etcd.Member{Instance: "192.0.2.11:2379", Node: "cp1", Role: etcd.Leader, Votes: true, Check: protocol.Record{Answer: answer}}
	v := view.Judge(view.View{
		Discovery: &targets.Snapshot{Synced: true, Targets: []targets.Target{
			{Component: "etcd", Job: "kube-etcd", Instance: member.Instance, Node: member.Node},
		}},
		Etcd:      []etcd.Cluster{{Component: "etcd", Job: "kube-etcd", Members: []etcd.Member{member}, Clusters: 1, Alarms: []etcd.Alarm{etcd.AlarmNoSpace}}},
		Sources:   view.Sources{{Name: "leases"}, {Name: "nodes"}, {Name: "pods"}, {Name: guard.Source}},
		GuardPods: guard.Snapshot{Enabled: true, Pods: []guard.Pod{{Node: member.Node}}},
	})
	got, err := testutil.CollectAndFormat(New(func() view.View { return v }), expfmt.TypeTextPlain,
		"control_plane_etcd_alarm", "control_plane_etcd_clusters", "control_plane_guard_complete",
		"control_plane_target_cert_expiry_timestamp_seconds", "control_plane_target_cert_lifetime_seconds")
	lab.Must(t, err)
	compareWithGolden(t, goldenChecks, string(got))
}

func compareWithGolden(t *testing.T, file, got string) {
	t.Helper()
	if os.Getenv("UPDATE_GOLDEN") != "" {
		lab.Replace(t, filepath.Join(lab.Root(t), file), got)
	}
	if got != lab.ReadFile(t, file) {
		t.Errorf("the scrape differs from %s; if that is meant, run this with UPDATE_GOLDEN=1:\n%s", file, got)
	}
}
