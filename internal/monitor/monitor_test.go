package monitor

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cause"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/fakeapi"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

func TestNeverHealthyWhileAVitalSourceIsStale(t *testing.T) {
	for _, resource := range []string{"pods", "nodes", "leases"} {
		synctest.Test(t, func(t *testing.T) {
			c := newCluster(t)
			m := start(t, c.API, config.Exporter{})
			expectHealth(t, m, view.Healthy)

			c.Fail(http.StatusInternalServerError, resource, component.Scheduler, component.ControllerManager)
			if resource != "leases" { // whose checks read the locks by name
				c.Fail(0, component.Scheduler, component.ControllerManager)
			}
			fakeapi.Pass(2 * time.Minute)
			v := expectHealth(t, m, view.HealthUnknown)
			for _, instance := range v.Instances {
				if instance.State != view.Unchecked || instance.Reason != view.SourceStale {
					t.Errorf("without %s, %s passes for %s", resource, instance.Pod, instance.State)
				}
			}
			if blind := v.Sources.Blind(); blind != resource {
				t.Errorf("without %s, the blind source is %q", resource, blind)
			}

			c.Fail(0, resource, component.Scheduler, component.ControllerManager)
			fakeapi.Pass(time.Minute)
			expectHealth(t, m, view.Healthy)
		})
	}
}

func TestFailedLookupEndsWithItsLock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCluster(t)
		c.Put(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "steady"}})
		c.Renew(t, 2*time.Second, func() *coordinationv1.Lease { return fakeapi.Lock("shop", "steady", "steady") })
		m := start(t, c.API, config.Exporter{})
		fakeapi.Pass(5 * time.Minute) // by when the steady holder is seldom looked up again

		c.Fail(http.StatusInternalServerError, "brief")
		brief := fakeapi.Lock("shop", "brief-lock", "brief")
		c.Put(brief)
		fakeapi.Pass(time.Second)
		if m.View().Sources.Named("workloads").Up() {
			t.Error("the failure does not show")
		}
		c.Delete(brief)
		fakeapi.Pass(time.Second)
		if source := m.View().Sources.Named("workloads"); !source.Up() {
			t.Errorf("the lock is gone, but its failure stays: %+v", source)
		}
	})
}

func TestOnlyARecentCordonExplainsAnEnd(t *testing.T) {
	for name, c := range map[string]struct {
		atStart bool
		before  time.Duration
		want    history.Cause
	}{
		"registered as unschedulable":  {true, time.Minute, history.NodeLost},
		"cordoned just before":         {false, time.Minute, history.Stopped},
		"cordoned over an hour before": {false, 61 * time.Minute, history.NodeLost},
	} {
		synctest.Test(t, func(t *testing.T) {
			api := newCluster(t)
			cordoned := fakeapi.Node(1, corev1.ConditionTrue)
			cordoned.Spec.Unschedulable = true
			if c.atStart {
				api.Put(cordoned)
			}
			m := start(t, api.API, config.Exporter{})
			api.Put(cordoned)
			fakeapi.Pass(c.before)

			api.stopLock[component.Scheduler]()
			api.stopHeartbeat["cp1"]()
			fakeapi.Pass(17 * time.Second)
			api.lead(t, component.Scheduler, "cp2")
			fakeapi.Pass(cause.MaxWait + 2*time.Second)
			if got := m.History("", time.Time{}).Handovers; len(got) != 1 || !got[0].Final || got[0].Cause != c.want {
				t.Errorf("%s: want %s, got %+v", name, c.want, got)
			}
		})
	}
}

func TestStoppingLosesNoHandover(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, logger := newCluster(t), slog.New(slog.DiscardHandler)
		options := Options{History: history.Options{File: filepath.Join(t.TempDir(), "history")}}
		handOver := func(to string) {
			c.stopLock[component.Scheduler]()
			c.lead(t, component.Scheduler, to)
			synctest.Wait()
		}
		run := func(during func()) []history.Handover {
			ctx, stop := context.WithCancel(t.Context())
			m := New(c.Client(t), options, logger)
			m.Start(ctx)
			fakeapi.Pass(time.Second)
			during()
			stop()
			m.Wait()
			fakeapi.Pass(time.Minute)
			return m.History("", time.Time{}).Handovers
		}
		run(func() { handOver("cp2"); handOver("cp3") })
		handOver("cp1")
		var got []string
		for _, h := range run(func() {}) {
			got = append(got, fmt.Sprint(h.From, " ", h.To, " ", h.Cause))
		}
		slices.Sort(got)
		if want := []string{"cp1 cp2 unknown", "cp2 cp3 unknown", "cp3 cp1 unobserved"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestAnswersLapseWhileTheLoopIsStuck(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCluster(t)
		m := New(c.Client(t), Options{}, slog.New(slog.DiscardHandler))
		t.Cleanup(func() { fakeapi.Pass(time.Minute) })
		go m.targets.Run(t.Context())
		for range 3 { // and never again
			m.update(t.Context())
			fakeapi.Pass(time.Second)
		}
		expectHealth(t, m, view.Healthy)
		c.Fail(fakeapi.Hang, "")
		fakeapi.Pass(15 * time.Second)
		expectHealth(t, m, view.HealthUnknown)
	})
}

func TestOperatorsAreListedOnlyByName(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCluster(t)
		cfg := config.Exporter{Elections: config.Elections{Names: config.Names{"shop/comma": "a, b", "shop/etcd": component.Etcd}}}
		for name, ip := range map[string]string{"lock": "198.51.100.1", "comma": "198.51.100.2", "etcd": "198.51.100.3", "local": "fe80::1", "unread": ""} {
			pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name + "-pod"}}
			pod.Annotations = map[string]string{"prometheus.io/port": "8443"}
			pod.Status.PodIPs = []corev1.PodIP{{IP: ip}}
			if name != "unread" {
				c.Put(pod)
				c.Renew(t, 2*time.Second, func() *coordinationv1.Lease { return fakeapi.Lock("shop", name, pod.Name) })
			}
			cfg.Elections.Expect = append(cfg.Elections.Expect, config.LockName("shop/"+name))
		}
		m := start(t, c.API, cfg)
		expect := func(query string, code int, want ...string) {
			t.Helper()
			answer, v := httptest.NewRecorder(), m.View()
			v.Discovery.ServeSD(answer, httptest.NewRequest(http.MethodGet, "/sd?"+query, nil), v.Operators)
			got := slices.Compact(regexp.MustCompile(`198.51.100.\d+:\d+|fe80`).FindAllString(answer.Body.String(), -1))
			if answer.Code != code || !slices.Equal(got, want) {
				t.Errorf("%q: got %d %s", query, answer.Code, answer.Body)
			}
		}
		for _, query := range []string{"", "auth=none", "component=etcd", "component=shop/local", "component=shop/unread", "component=shop/lock&auth=token"} {
			expect(query, http.StatusOK)
		}
		expect("component=shop/lock,kube-scheduler", http.StatusOK, "198.51.100.1:8443")
		expect("component=a,+b", http.StatusOK, "198.51.100.2:8443")
		expect("component=shop/other", http.StatusBadRequest)

		c.Fail(fakeapi.Hang, "unread-pod")
		c.Put(fakeapi.Lock("shop", "unread", "unread-pod"))
		fakeapi.Pass(time.Second)
		expect("component=shop/unread,kube-scheduler", http.StatusServiceUnavailable)
	})
}
