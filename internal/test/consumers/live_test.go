package consumers

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// TestOnARealControlPlane runs the shipped files on one cluster, which its steps break in turn.
func TestOnARealControlPlane(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	alertmanager := startAlertmanager(t, c.lab)
	prometheus := c.lab.StartPrometheus(lab.PrometheusOptions{
		Config: c.lab.ExampleConfig(c.exporter.Addr, c.token, "2s") +
			fmt.Sprintf("alerting: {alertmanagers: [{static_configs: [{targets: [%q]}]}]}\n", alertmanager.addr),
		Rules: []string{renderAlerts(t, `{controlPlane+: {noLeaderFor: "2s", etcdNoQuorumFor: "2s", etcdQuorumAtRiskFor: "2s"}}`)},
	})

	steps := []struct {
		name string
		run  func(*testing.T)
	}{
		{"scrapes every target", func(t *testing.T) { testScrapes(t, c, prometheus) }},
		{"knows an operator's pods", func(t *testing.T) { testOperator(t, prometheus) }},
		{"lists each handover once", func(t *testing.T) { testHandovers(t, c) }},
		{"pages for no leader", func(t *testing.T) { testNoLeader(t, c, alertmanager) }},
		{"fills every panel", func(t *testing.T) { testPanels(t, prometheus) }},
		{"pages for lost quorum", func(t *testing.T) { testQuorum(t, c, prometheus, alertmanager) }},
		{"evaluates every rule", func(t *testing.T) { testRuleHealth(t, prometheus) }},
	}
	for _, step := range steps {
		if !t.Run(step.name, step.run) {
			return
		}
	}
}

func renderAlerts(t *testing.T, config string) string {
	t.Helper()
	dir := t.TempDir()
	run(t, "", lab.Program(t, "jsonnet"), "--string", "--create-output-dirs", "--multi", dir, "--tla-code", "config="+config, "mixin/generate.jsonnet")
	rules, err := os.ReadFile(filepath.Join(dir, "alerts.yaml"))
	lab.Must(t, err)
	return string(rules)
}

// The selectors are those of kube-prometheus-stack's rules and dashboards.
func testScrapes(t *testing.T, c *cluster, prometheus *lab.Prometheus) {
	defer logTargetsIfFailed(t, prometheus)
	for selector, count := range map[string]int{
		`job="control-plane-exporter"`:  1,
		`job="control-plane-relay"`:     1,
		`job="kube-scheduler"`:          len(c.Schedulers),
		`job="kube-controller-manager"`: len(c.ControllerManagers),
		`job=~".*etcd.*"`:               len(c.Etcd.Members),
	} {
		prometheus.WaitQuery(t, fmt.Sprintf(`sum(up{%[1]s}) == %[2]d and count(up{%[1]s}) == %[2]d`, selector, count))
	}
	// The stack's recording rules need all schedulers to differ in nothing else.
	prometheus.WaitQuery(t, `count(count without (instance, pod) (up{job="kube-scheduler"})) == 1`)
	// The rules for k3s drop this family, and must not apply here.
	prometheus.WaitQuery(t, `kubernetes_build_info{job="kube-scheduler"}`)
}

func logTargetsIfFailed(t *testing.T, prometheus *lab.Prometheus) {
	if !t.Failed() {
		return
	}
	var answer struct {
		Data struct {
			ActiveTargets []struct{ ScrapeURL, Health, LastError string }
		}
	}
	err := lab.Client{}.GetJSON(prometheus.URL+"/api/v1/targets", &answer)
	t.Logf("targets: %+v, %v", answer.Data.ActiveTargets, err)
}

func testOperator(t *testing.T, prometheus *lab.Prometheus) {
	const candidates = `component_namespace_pod:control_plane_candidate:max{component="shop/lock", namespace="shop", pod=%q} == %d`
	prometheus.WaitQuery(t, fmt.Sprintf(candidates, "shop-0", 1))
	prometheus.WaitQuery(t, fmt.Sprintf(candidates, "shop-1", 0))
	waitTable(t, prometheus, "Operators", []string{"Component", "State", "Pod", "Node", "Candidates"}, "shop/lock leads shop-0 cp1 2")
}

// Two replicas see three handovers, and one of them restarts after each.
func testHandovers(t *testing.T, c *cluster) {
	l := c.lab.For(t)
	replicas := []*lab.Exporter{l.StartExporter(c.API.Kubeconfig), l.StartExporter(c.API.Kubeconfig)}
	prometheus := l.StartPrometheus(lab.PrometheusOptions{Config: fmt.Sprintf(
		"scrape_configs: [{job_name: control-plane-exporter, scrape_interval: 2s, static_configs: [{targets: [%q, %q]}]}]",
		replicas[0].Addr, replicas[1].Addr,
	)})
	var want []string
	for i := range 3 {
		for _, replica := range replicas {
			replica.WaitMetrics(`control_plane_has_leader{component="kube-scheduler"} 1`)
		}
		from, to := c.handOver(t)
		want = slices.Insert(want, 0, "kube-scheduler "+from+" "+to+" released")
		prometheus.WaitQuery(t, fmt.Sprintf(
			`count(last_over_time(control_plane_leader_handover_gap_seconds{component="kube-scheduler"}[1h])) == %d`, len(want)*len(replicas)))
		replicas[i%2].Stop()
		replicas[i%2].Restart()
	}
	// On a busy machine etcd may elect, too.
	rows := slices.DeleteFunc(showTable(t, prometheus, time.Now(), "Failovers"), func(r row) bool { return r["Component"] != "kube-scheduler" })
	if got := cells(rows, "Component", "From", "To", "Cause"); !slices.Equal(got, want) {
		t.Errorf("the Failovers panel shows %q, want %q", got, want)
	}
}

func waitTable(t *testing.T, prometheus *lab.Prometheus, title string, headings []string, want ...string) {
	t.Helper()
	lab.Wait(t, "the table "+title, func() error {
		if got := cells(showTable(t, prometheus, time.Now(), title), headings...); !slices.Equal(got, want) {
			return fmt.Errorf("it shows %q, want %q", got, want)
		}
		return nil
	})
}

func testNoLeader(t *testing.T, c *cluster, alertmanager *alertmanager) {
	leader := c.API.For(t).Leading(c.Schedulers)
	standbys := c.standbys(leader)
	for _, scheduler := range append(standbys, leader) {
		scheduler.Kill()
	}

	page := alertmanager.waitPage(t, "ControlPlaneNoLeader", "firing")
	if page.Labels["component"] != "kube-scheduler" || !strings.Contains(page.Annotations["description"], "Its last holder was ") {
		t.Errorf("the page does not name the scheduler and its last holder: %+v", page)
	}

	standbys[0].Restart()
	alertmanager.waitPage(t, "ControlPlaneNoLeader", "resolved")
}

// What etcdInsufficientMembers evaluates, as the stack configures etcd's mixin.
const stackQuorumRule = `sum without (instance, pod) (up{job=~".*etcd.*"} == bool 1)
	< (count without (instance, pod) (up{job=~".*etcd.*"}) + 1) / 2`

func testQuorum(t *testing.T, c *cluster, prometheus *lab.Prometheus, alertmanager *alertmanager) {
	c.Etcd.Members[2].Kill()
	prometheus.WaitQuery(t, `count(up{job="kube-etcd"} == 0) == 1`)
	prometheus.WaitQuery(t, `ALERTS{alertname="ControlPlaneEtcdQuorumAtRisk", alertstate="firing", job="kube-etcd"}`)
	early, err := prometheus.Query(stackQuorumRule)
	lab.Must(t, err)
	if len(early) > 0 {
		t.Errorf("the stack's rule fires with one member of three down:\n%s", early)
	}

	c.Etcd.Members[1].Kill()
	if lost := prometheus.WaitQuery(t, stackQuorumRule); len(lost) != 1 {
		t.Errorf("the stack's rule sees several etcd clusters:\n%s", lost)
	}
	if page := alertmanager.waitPage(t, "ControlPlaneEtcdNoQuorum", "firing"); page.Labels["job"] != "kube-etcd" {
		t.Errorf("the page does not name the etcd cluster: %+v", page)
	}
	// The exporter's word, once it comes, is no second page.
	prometheus.WaitQuery(t, `control_plane_etcd_failures_tolerated{component="etcd"} < 0 and on () count(ALERTS{alertname="ControlPlaneEtcdNoQuorum"}) == 1`)
}

func testRuleHealth(t *testing.T, prometheus *lab.Prometheus) {
	var metrics lab.Samples
	lab.Wait(t, "every rule to run", func() (err error) {
		if metrics, err = (lab.Client{}).Scrape(prometheus.URL + "/metrics"); err != nil {
			return err
		}
		groups := metrics.Select("prometheus_rule_group_last_evaluation_timestamp_seconds")
		if len(groups) == 0 || slices.ContainsFunc(groups, func(s lab.Sample) bool { return s.Value == 0 }) {
			return fmt.Errorf("last evaluations:\n%s", groups)
		}
		return nil
	})
	for _, name := range []string{"prometheus_rule_evaluation_failures_total", "prometheus_template_text_expansion_failures_total"} {
		failures := metrics.Select(name)
		if len(failures) == 0 || slices.ContainsFunc(failures, func(s lab.Sample) bool { return s.Value > 0 }) {
			t.Errorf("want %s at 0, have:\n%s", name, failures)
		}
	}
}
