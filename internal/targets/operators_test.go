package targets

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

func TestOperatorsAreListedOnlyByName(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		options := Options{File: t.TempDir() + "/saved.json"}
		d, _ := newFakeAPI().start(t, options, config.Exporter{})
		pod := func(ip string, port int) OperatorPod {
			return OperatorPod{Namespace: "shop", Name: "pod-" + ip, IPs: []string{ip}, Port: port, Scheme: "https", Status: kube.PodStatus{State: kube.NotReady}}
		}
		one := []OperatorPod{pod("198.51.100.9", 1)}
		d.SetOperators([]Operator{
			{Component: "shop/lock", Pods: []OperatorPod{pod("198.51.100.2", 8443), pod("198.51.100.1", 8443), pod("198.51.100.3", 0), pod("", 1), pod("fe80::1", 1)}},
			{Component: "a, b", Pods: one},
			{Component: "none"},
			{Component: "unread", Unread: true},
			{Component: component.Scheduler, Pods: one, Unread: true},
			{Component: component.Etcd, Pods: one},
			{Component: component.ClusterAutoscaler, Pods: one},
		})
		shop := []string{"198.51.100.1:8443", "198.51.100.2:8443"}
		for query, want := range map[string][]string{
			"": onlyScheduler, "auth=none": {}, "route=direct": onlyScheduler, "component=kube-scheduler,etcd": onlyScheduler,
			"component=shop/lock": shop, "component=shop/lock&auth=token": {}, "component=shop/lock,kube-scheduler": append([]string{"192.0.2.1:10259"}, shop...),
			"component=a,+b": {"198.51.100.9:1"}, "component=cluster-autoscaler": {"198.51.100.9:1"},
			"component=none": {}, "component=unread": nil, "component=unread,kube-scheduler": nil,
		} {
			expectList(t, d, query, want)
		}
		if code, body := get(d, "component=shop/other"); code != http.StatusBadRequest || !strings.Contains(body, "shop/lock") {
			t.Errorf("an unknown name: %d %s", code, body)
		}
		pass(time.Minute)
		if saved, err := os.ReadFile(options.File); err != nil || strings.Contains(string(saved), "198.51.100") || len(d.Snapshot().Targets) != 1 {
			t.Errorf("saved %s, %v; the snapshot has %+v", saved, err, d.Snapshot().Targets)
		}
	})
}
