package consumers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

type alert struct {
	Status      string            `json:"status,omitempty"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// alertmanager runs the shipped config, with short waits and webhooks that lead here.
type alertmanager struct {
	addr string

	mu    sync.Mutex
	pages []alert
}

func startAlertmanager(t *testing.T, l *lab.Lab) *alertmanager {
	t.Helper()
	a := &alertmanager{addr: l.FreeAddr()}
	webhooks := httptest.NewServer(http.HandlerFunc(a.receive))
	t.Cleanup(webhooks.Close)

	config := lab.ReadFile(t, "deploy/examples/alertmanager/alertmanager.yml")
	config = regexp.MustCompile(`url: http://[^/]+`).ReplaceAllString(config, "url: "+webhooks.URL)
	config = regexp.MustCompile(`(group_wait|group_interval): .+`).ReplaceAllString(config, "$1: 1s")
	l.Start(lab.Command{
		Path:  lab.Program(t, "alertmanager"),
		Args:  []string{"--config.file=" + l.WriteFile("alertmanager.yml", config), "--web.listen-address=" + a.addr, "--cluster.listen-address="},
		Ready: lab.Client{}.Answers("http://" + a.addr + "/-/ready"),
	})
	return a
}

func (a *alertmanager) receive(w http.ResponseWriter, r *http.Request) {
	var notification struct {
		Alerts []alert `json:"alerts"`
	}
	if err := json.NewDecoder(r.Body).Decode(&notification); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if r.URL.Path == "/pager" {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.pages = append(a.pages, notification.Alerts...)
	}
}

func (a *alertmanager) waitPage(t *testing.T, name, status string) (page alert) {
	t.Helper()
	lab.Wait(t, name+" "+status+" at the pager", func() error {
		a.mu.Lock()
		defer a.mu.Unlock()
		i := slices.IndexFunc(a.pages, func(p alert) bool { return p.Labels["alertname"] == name && p.Status == status })
		if i < 0 {
			return fmt.Errorf("have %+v", a.pages)
		}
		page = a.pages[i]
		return nil
	})
	return page
}

const inhibited = "(inhibited)"

func TestRoutingAndInhibition(t *testing.T) {
	t.Parallel()
	// Each cluster has its own incident. All are sent together, so an inhibition
	// that crossed clusters would show.
	rows := []struct{ cluster, name, severity, labels, want string }{
		{"quorum", "ControlPlaneEtcdNoQuorum", "critical", "job=kube-etcd", "pager"},
		{"quorum", "ControlPlaneEtcdNoQuorum", "critical", "job=kube-etcd-events", inhibited},
		{"quorum", "ControlPlaneAPIUnreachable", "critical", "", inhibited},
		{"quorum", "ControlPlaneNoLeader", "critical", "component=kube-scheduler", inhibited},
		{"quorum", "ControlPlaneControllerNoLeader", "warning", "component=shop/lock", inhibited},
		{"quorum", "ControlPlaneTargetDown", "warning", "component=kube-controller-manager job=kube-controller-manager", inhibited},
		{"quorum", "ControlPlaneEtcdQuorumAtRisk", "warning", "component=etcd-cilium job=kube-etcd-cilium", inhibited},
		{"quorum", "ControlPlaneLeaderFlapping", "warning", "component=etcd", inhibited},
		{"quorum", "ControlPlaneInstanceFailing", "warning", "component=kube-apiserver job=apiserver instance=cp1:6443", inhibited},
		{"quorum", "etcdInsufficientMembers", "critical", "job=kube-etcd", inhibited},
		{"quorum", "etcdNoLeader", "critical", "job=kube-etcd-events", inhibited},
		{"quorum", "TargetDown", "warning", "job=kube-etcd", inhibited},
		{"quorum", "KubeAPIDown", "critical", "", inhibited},
		{"quorum", "TargetDown", "warning", "job=shop", "tickets"},
		{"quorum", "etcdNoLeader", "critical", "job=shop-etcd", "pager"},

		{"", "ControlPlaneEtcdNoQuorum", "critical", "job=kube-etcd", "pager"},
		{"", "ControlPlaneAPIUnreachable", "critical", "", inhibited},

		{"events", "ControlPlaneEtcdNoQuorum", "critical", "job=kube-etcd-events", "pager"},
		{"events", "ControlPlaneTargetDown", "warning", "component=etcd job=kube-etcd-events", inhibited},
		{"events", "ControlPlaneTargetDown", "warning", "component=etcd job=kube-etcd", "tickets"},
		{"events", "ControlPlaneEtcdQuorumAtRisk", "warning", "component=etcd-events job=kube-etcd-events", inhibited},
		{"events", "ControlPlaneEtcdQuorumAtRisk", "warning", "component=etcd job=kube-etcd", "tickets"},
		{"events", "ControlPlaneNoLeader", "critical", "component=kube-scheduler", "pager"},

		{"alarm", "ControlPlaneEtcdAlarm", "critical", "component=etcd job=kube-etcd", "pager"},
		{"alarm", "ControlPlaneNoLeader", "critical", "component=kube-scheduler", inhibited},
		{"alarm", "ControlPlaneAPIUnreachable", "critical", "", inhibited},
		{"alarm", "ControlPlaneInstanceFailing", "warning", "component=kube-scheduler job=kube-scheduler instance=cp1:10259", inhibited},
		{"alarm", "ControlPlaneExporterDegraded", "warning", "source_name=heartbeats", inhibited},
		{"alarm", "etcdDatabaseQuotaLowSpace", "critical", "job=kube-etcd", inhibited},

		{"events-alarm", "ControlPlaneEtcdAlarm", "critical", "component=etcd-events job=kube-etcd-events", "pager"},
		{"events-alarm", "ControlPlaneInstanceFailing", "warning", "component=etcd-events job=kube-etcd-events instance=cp1:2382", inhibited},
		{"events-alarm", "ControlPlaneNoLeader", "critical", "component=kube-scheduler", "pager"},

		{"split", "ControlPlaneSplitBrain", "critical", "component=etcd", "pager"},
		{"split", "ControlPlaneSplitBrain", "critical", "component=kube-scheduler", inhibited},
		{"split", "ControlPlaneLeaderFlapping", "warning", "component=etcd", inhibited},
		{"split", "ControlPlaneLeaderFlapping", "warning", "component=etcd-operator/lock", inhibited},
		{"split", "ControlPlaneInstanceFailing", "warning", "component=etcd job=kube-etcd instance=cp1:2379", inhibited},

		{"dead-node", "ControlPlaneInstanceFailing", "warning", "component=etcd job=kube-etcd instance=cp1:2379", "tickets"},
		{"dead-node", "ControlPlaneInstanceFailing", "warning", "component=kube-scheduler job=kube-scheduler instance=cp1:10259", "tickets"},
		{"dead-node", "ControlPlaneTargetDown", "warning", "component=etcd job=kube-etcd instance=cp1:2379", inhibited},
		{"dead-node", "ControlPlaneTargetDown", "warning", "component=kube-scheduler job=kube-scheduler instance=cp1:10259", inhibited},
		{"dead-node", "ControlPlaneEtcdQuorumAtRisk", "warning", "component=etcd job=kube-etcd", inhibited},
		{"dead-node", "ControlPlaneExporterDegraded", "warning", "source_name=relays", inhibited},
		// Other faults beside it, and an alert that its user made a page.
		{"dead-node", "ControlPlaneTargetDown", "warning", "component=kube-scheduler job=kube-scheduler instance=cp2:10259", "tickets"},
		{"dead-node", "ControlPlaneEtcdQuorumAtRisk", "warning", "component=etcd-events job=kube-etcd-events", "tickets"},
		{"dead-node", "ControlPlaneExporterDegraded", "warning", "source_name=pods", "tickets"},
		{"dead-node", "ControlPlaneCertificateExpiring", "warning", "component=etcd job=kube-etcd instance=cp1:2379", "tickets"},
		{"dead-node", "ControlPlaneEtcdQuorumAtRisk", "critical", "component=etcd job=kube-etcd", "pager"},

		{"blind", "ControlPlaneAPIUnreachable", "critical", "", "pager"},
		{"blind", "ControlPlaneInstanceFailing", "warning", "component=kube-apiserver job=apiserver instance=cp1:6443", inhibited},
		{"blind", "ControlPlaneInstanceFailing", "warning", "component=etcd job=kube-etcd instance=cp1:2379", "tickets"},
		{"blind", "ControlPlaneLeaderFlapping", "warning", "component=kube-scheduler", inhibited},

		{"operator", "ControlPlaneControllerNoLeader", "warning", "component=shop/lock namespace=shop", "tickets"},
		{"operator", "ControlPlaneLeaderFlapping", "warning", "component=shop/lock namespace=shop", inhibited},
		{"operator", "ControlPlaneLeaderFlapping", "warning", "component=shop/other namespace=shop", "tickets"},

		{"leaderless", "ControlPlaneNoLeader", "critical", "component=kube-scheduler", "pager"},
		{"leaderless", "ControlPlaneTargetDown", "warning", "component=kube-scheduler job=kube-scheduler", inhibited},
		{"leaderless", "ControlPlaneInstanceFailing", "warning", "component=kube-scheduler job=kube-scheduler instance=cp1:10259", inhibited},
		{"leaderless", "ControlPlaneTargetDown", "warning", "component=etcd job=kube-etcd instance=cp1", "tickets"},
		{"leaderless", "ControlPlaneTargetNotScraped", "warning", "component=etcd job=kube-etcd instance=cp1", inhibited},
		{"leaderless", "ControlPlaneTargetNotScraped", "info", "component=etcd job=kube-etcd instance=cp2", "nobody"},
	}
	a := startAlertmanager(t, lab.New(t))
	url := "http://" + a.addr + "/api/v2/alerts"

	var sent []alert
	want := map[string]string{}
	for _, row := range rows {
		labels := map[string]string{"alertname": row.name, "severity": row.severity}
		for pair := range strings.FieldsSeq(row.labels + " cluster=" + row.cluster) {
			if name, value, _ := strings.Cut(pair, "="); value != "" {
				labels[name] = value
			}
		}
		sent, want[fmt.Sprint(labels)] = append(sent, alert{Labels: labels}), row.want
	}
	post(t, url, sent)

	lab.Wait(t, "each alert's fate", func() error {
		got, err := fates(url)
		if err == nil && !maps.Equal(got, want) {
			maps.DeleteFunc(got, func(labels, fate string) bool { return want[labels] == fate })
			err = fmt.Errorf("wrong: %v", got)
		}
		return err
	})
}

func post(t *testing.T, url string, alerts []alert) {
	t.Helper()
	body, err := json.Marshal(alerts)
	lab.Must(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, bytes.NewReader(body))
	lab.Must(t, err)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	lab.Must(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Fatalf("posting alerts: %s", response.Status)
	}
}

// fates maps the labels of each alert to its receiver, or to inhibited.
func fates(url string) (map[string]string, error) {
	var alerts []struct {
		Labels    map[string]string
		Receivers []struct{ Name string }
		Status    struct{ InhibitedBy []string }
	}
	err := lab.Client{}.GetJSON(url, &alerts)
	fates := map[string]string{}
	for _, alert := range alerts {
		labels := fmt.Sprint(alert.Labels)
		for _, receiver := range alert.Receivers {
			fates[labels] += receiver.Name
		}
		if len(alert.Status.InhibitedBy) > 0 {
			fates[labels] = inhibited
		}
	}
	return fates, err
}
