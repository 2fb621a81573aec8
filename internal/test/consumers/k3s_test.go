package consumers

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestSharedRegistryRules(t *testing.T) {
	t.Parallel()
	testSharedRegistry(t, "")
}

// k3s does not run here, so one fake serves both the list and every port.
func testSharedRegistry(t *testing.T, program string) {
	all := []string{
		"apiserver_request_total", "etcd_server_has_leader", "go_goroutines", "kubelet_running_pods",
		"leader_election_master_status", "node_collector_zone_size", "scheduler_pending_pods", "workqueue_depth",
	}
	targets := []struct {
		job, shared string
		want        []string
	}{
		{"kube-scheduler", "true", []string{"go_goroutines", "leader_election_master_status", "scheduler_pending_pods"}},
		{"kube-controller-manager", "true", []string{"go_goroutines", "leader_election_master_status", "node_collector_zone_size", "workqueue_depth"}},
		{"kube-etcd", "true", []string{"etcd_server_has_leader", "go_goroutines"}},
		{"control-plane-relay", "true", all},
		{"kube-scheduler", "false", all},
		{"kube-scheduler", "", all},
	}
	k3s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/metrics" {
			fmt.Fprintln(w, strings.Join(all, " 1\n"), 1)
			return
		}
		var groups []string
		for i, target := range targets {
			if r.URL.RawQuery == "auth=none" {
				groups = append(groups, fmt.Sprintf(
					`{"targets": [%q], "labels": {"job": %q, "instance": "%d", "__meta_control_plane_shared_registry": %q}}`,
					r.Host, target.job, i, target.shared))
			}
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, "[%s]", strings.Join(groups, ","))
	}))
	t.Cleanup(k3s.Close)

	l := lab.New(t)
	prometheus := l.StartPrometheus(lab.PrometheusOptions{Path: program, Config: l.ExampleConfig(k3s.Listener.Addr().String(), "unused", "2s")})
	for i, target := range targets {
		var got []string
		for _, sample := range prometheus.WaitQuery(t, fmt.Sprintf(`{instance="%d", __name__!~"up|scrape_.+"}`, i)) {
			got = append(got, sample.Name)
		}
		if slices.Sort(got); !slices.Equal(got, target.want) {
			t.Errorf("%s with shared_registry=%q keeps %v, want %v", target.job, target.shared, got, target.want)
		}
	}
}
