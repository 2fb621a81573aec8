package consumers

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// store is a past for Prometheus to load, in OpenMetrics.
type store struct {
	strings.Builder
	now time.Time
}

// reporter writes the series of one cluster, whose last sample is `age` old.
type reporter struct {
	*store
	cluster string
	age     time.Duration
}

func (r reporter) series(name, labels string, value float64) {
	fmt.Fprintf(r, "%s{cluster=%q,%s} %g %d\n", name, r.cluster, labels, value, r.now.Add(-r.age).Unix())
}

func (r reporter) replica(replica, name, labels string, value float64) {
	r.series(name, strings.TrimSuffix(fmt.Sprintf(`job="control-plane-exporter",instance=%q,%s`, replica, labels), ","), value)
}

func (r reporter) both(name, labels string, value float64) {
	r.replica("a", "control_plane_"+name, labels, value)
	r.replica("b", "control_plane_"+name, labels, value)
}

// report writes a cluster of three nodes, with at most one fault.
func (r reporter) report(fault string) {
	unless := func(faults ...string) float64 {
		if slices.Contains(faults, fault) {
			return 0
		}
		return 1
	}
	r.replica("a", "up", "", unless("exporter down"))
	r.replica("b", "up", "", unless("exporter down"))
	if fault == "exporter down" {
		return
	}
	r.replica("a", "control_plane_exporter_source_up", `source_name="leases"`, unless("blind", "one replica blind", "quorum"))
	r.replica("b", "control_plane_exporter_source_up", `source_name="leases"`, unless("blind", "quorum"))
	r.both("exporter_source_last_success_timestamp_seconds", `source_name="leases"`, float64(r.now.Add(-r.age).Unix()))
	lock := func(component, holder string, live float64) {
		r.both("has_leader", fmt.Sprintf("component=%q", component), live)
		r.both("leader", fmt.Sprintf("component=%q,holder=%q", component, holder), live)
	}
	if unless("blind", "quorum") == 1 {
		lock("kube-scheduler", "cp1", unless("leaderless", "alarm"))
		lock("kube-controller-manager", "cp2", 1)
		lock("shop/lock", "shop-0", 0)
		r.both("leader_wanted", `component="shop/lock"`, 1-unless("operator"))
	}
	if fault == "managed" { // also stands for an older exporter, which gives no verdict
		return
	}
	r.verdicts(fault)
	lock("etcd", "cp3", unless("quorum"))
	r.both("etcd_failures_tolerated", `component="etcd"`, unless("member", "quorum")+unless("quorum")-1)
	for i, up := range []float64{unless("member", "quorum"), unless("quorum"), 1} {
		r.both("etcd_member_info", fmt.Sprintf(`component="etcd",target_instance="cp%d",role=%q`, i+1, []string{"down", "follower"}[int(up)]), 1)
		for job, up := range map[string]float64{"kube-etcd": up, "kube-scheduler": 1} {
			r.both("target_info", fmt.Sprintf(`target_job=%q,target_instance="cp%d"`, job, i+1), 1)
			if fault != "loopback" {
				r.series("up", fmt.Sprintf(`job=%q,instance="cp%d"`, job, i+1), up)
			}
		}
	}
}

func (r reporter) verdicts(fault string) {
	const apiServer, day = `component="kube-apiserver",target_instance="cp1"`, 24 * time.Hour
	healthy, instance, clusters, left := 0.0, 1.0, 1.0, 29*day
	switch fault {
	case "alarm":
		r.both("etcd_alarm", `component="etcd",alarm="NOSPACE"`, 1)
	case "split":
		clusters = 2
	case "API server":
		instance = 0
	case "certificate":
		healthy, left = 1, 27*day
	case "stale source":
		r.age += 10 * time.Minute
	case "none", "operator", "loopback", "one replica blind":
		healthy = 1
	}
	r.both("healthy", "", healthy)
	r.both("target_healthy", apiServer, instance)
	r.both("etcd_clusters", `component="etcd"`, clusters)
	r.both("target_cert_expiry_timestamp_seconds", apiServer, float64(r.now.Add(left).Unix()))
	r.both("target_cert_lifetime_seconds", apiServer, (365 * day).Seconds())
}

// handover writes what one replica showed of a handover at r.age. A gap of 0 is none.
func (r reporter) handover(replica, from, to, cause string, gap float64) {
	labels := fmt.Sprintf(`component="kube-scheduler",from=%q,to=%q,cause=%q,term="%s"`, from, to, cause, r.age)
	r.replica(replica, "control_plane_leader_handover_timestamp_seconds", labels, float64(r.now.Add(-r.age).Unix()))
	if gap > 0 {
		r.replica(replica, "control_plane_leader_handover_gap_seconds", labels, gap)
	}
}

func (s *store) start(t *testing.T) *lab.Prometheus {
	t.Helper()
	l, data := lab.New(t), t.TempDir()
	run(t, "", lab.Program(t, "promtool"), "tsdb", "create-blocks-from", "openmetrics", l.WriteFile("past", s.String()+"# EOF\n"), data)
	addr := l.FreeAddr()
	return &lab.Prometheus{URL: "http://" + addr, Process: l.Start(lab.Command{
		Path:  lab.Program(t, "prometheus"),
		Args:  []string{"--config.file=" + l.WriteFile("prometheus.yml", ""), "--web.listen-address=" + addr, "--storage.tsdb.path=" + data},
		Ready: lab.Client{}.Answers("http://" + addr + "/-/ready"),
	})}
}

func TestFleetOf200Clusters(t *testing.T) {
	t.Parallel()
	headings := []string{"Health", "Scheduler", "Controller-manager", "etcd", "Margin", "Targets up", "Targets"}
	// Worst first.
	kinds := []struct {
		fault string
		age   time.Duration
		want  string
	}{
		{"quorum", 0, "no etcd quorum - - - -1 4 6"},
		{"split", 0, "etcd split cp1 cp2 cp3 1 6 6"},
		{"alarm", 0, "etcd alarm - cp2 cp3 1 6 6"},
		{"leaderless", 0, "no leader - cp2 cp3 1 6 6"},
		{"blind", 0, "API unreachable - - cp3 1 6 6"},
		{"exporter down", 0, "not reporting - - - - - -"},
		{"gone", 10 * time.Minute, "not reporting - - - - - -"},
		{"gone for longer than the range", 20 * time.Hour, "not reporting - - - - - -"},
		{"member", 0, "etcd at risk cp1 cp2 cp3 0 5 6"},
		{"API server", 0, "instance failing cp1 cp2 cp3 1 6 6"},
		{"one that only the verdict shows", 0, "unhealthy cp1 cp2 cp3 1 6 6"},
		{"stale source", 0, "unknown cp1 cp2 cp3 1 6 6"},
		{"operator", 0, "operator has no leader cp1 cp2 cp3 1 6 6"},
		{"certificate", 0, "certificate expiring cp1 cp2 cp3 1 6 6"},
		{"loopback", 0, "targets not up cp1 cp2 cp3 1 0 6"},
		{"managed", 0, "healthy cp1 cp2 - - - -"},
		{"one replica blind", 0, "healthy cp1 cp2 cp3 1 6 6"},
		{"none", 0, "healthy cp1 cp2 cp3 1 6 6"},
	}
	past := &store{now: time.Now().Truncate(time.Second)}
	want := map[string]string{}
	for i := range 200 {
		kind := kinds[min(i/5, len(kinds)-1)]
		r := reporter{past, fmt.Sprintf("site-%d", i), kind.age}
		r.report(kind.fault)
		want[r.cluster] = kind.want
	}
	for _, cluster := range []string{"site-30", "site-199"} {
		writeHandovers(past, cluster)
	}
	prometheus := past.start(t)

	rows := showTable(t, prometheus, past.now, "Clusters")
	if len(rows) != len(want) {
		t.Errorf("%d rows for %d clusters", len(rows), len(want))
	}
	var order []string
	for _, r := range rows {
		order = append(order, r["Health"])
		if got := r.cells(headings...); got != want[r["Cluster"]] {
			t.Errorf("%s shows %q, want %q", r["Cluster"], got, want[r["Cluster"]])
		}
		causes := "- - - - -"
		if r["Cluster"] == "site-30" || r["Cluster"] == "site-199" {
			causes = "2 1 1 1 -"
		}
		if got := r.cells("crashed", "oom_killed", "api_outage", "unobserved", "unknown"); got != causes {
			t.Errorf("%s counts the handovers %q, want %q", r["Cluster"], got, causes)
		}
		if lastRead := fmt.Sprint(past.now.Add(-20 * time.Hour).UnixMilli()); r["Cluster"] == "site-35" && r["Last read"] != lastRead {
			t.Errorf("a cluster that is gone was last read at %s, want %s", r["Last read"], lastRead)
		}
	}
	worstFirst := "no etcd quorum, etcd split, etcd alarm, no leader, API unreachable, not reporting, etcd at risk, " +
		"instance failing, unhealthy, unknown, operator has no leader, certificate expiring, targets not up, healthy"
	if got := strings.Join(slices.Compact(order), ", "); got != worstFirst {
		t.Errorf("the order is %s", got)
	}
	for title, want := range map[string]string{"All clusters": "200", "Need attention": "75"} {
		d, panel := findPanel(t, title)
		if got := queryAt(t, prometheus, past.now, expand(d, queries(panel)[0].Expr)); len(got) != 1 || got[0].Value.String() != want {
			t.Errorf("%s is %v, want %s", title, got, want)
		}
	}
}

// writeHandovers gives a cluster five handovers, as replicas that come, go and disagree showed them.
func writeHandovers(past *store, cluster string) {
	ago := func(minutes int) reporter { return reporter{past, cluster, time.Duration(minutes) * time.Minute} }
	ago(300).handover("a", "cp1", "cp2", "crashed", 16)
	ago(300).handover("b", "cp1", "cp2", "crashed", 15.9)
	ago(200).handover("a", "cp2", "cp1", "api_outage", 0)
	ago(200).handover("b", "cp2", "cp1", "oom_killed", 17)
	ago(100).handover("c", "cp1", "cp2", "unobserved", 0)
	ago(50).handover("c", "cp2", "cp1", "unknown", 40)
	ago(50).handover("d", "cp2", "cp1", "api_outage", 0)
	ago(20).handover("d", "cp1", "cp2", "crashed", 18)
}

func TestFailoversHasOneRowForEachHandover(t *testing.T) {
	t.Parallel()
	past := &store{now: time.Now().Truncate(time.Second)}
	writeHandovers(past, "")
	reporter{past, "", 7*24*time.Hour + time.Hour}.handover("a", "cp3", "cp1", "crashed", 16)
	prometheus := past.start(t)

	ago := func(minutes int) string {
		return fmt.Sprint(past.now.Add(-time.Duration(minutes) * time.Minute).UnixMilli())
	}
	want := []string{
		ago(20) + " cp1 cp2 18 crashed",
		ago(50) + " cp2 cp1 40 api_outage",
		ago(100) + " cp1 cp2 - unobserved",
		ago(200) + " cp2 cp1 17 oom_killed",
		ago(300) + " cp1 cp2 16 crashed",
	}
	got := cells(showTable(t, prometheus, past.now, "Failovers"), "When", "From", "To", "Gap", "Cause")
	if !slices.Equal(got, want) {
		t.Errorf("the rows are\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}

	d, panel := findPanel(t, "Failovers")
	_, recipe, _ := strings.Cut(lab.ReadFile(t, "docs/recipes.md"), "\n## Why did the leader change?\n")
	blocks := strings.Split(recipe, "```promql")[1:]
	for i, query := range queries(panel) {
		documented, _, _ := strings.Cut(blocks[i], "```")
		got, want := queryAt(t, prometheus, past.now, documented), queryAt(t, prometheus, past.now, expand(d, query.Expr))
		sort.Sort(got)
		sort.Sort(want)
		if !got.Equal(want) {
			t.Errorf("the query in the docs gives\n%s\nand the panel's\n%s", got, want)
		}
	}
}
