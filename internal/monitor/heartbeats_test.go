package monitor

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/fakeapi"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// failingNodes returns the Nodes that have a failing instance.
func failingNodes(v view.View) (names []string) {
	for _, i := range v.Instances {
		if i.State == view.Failing && !slices.Contains(names, i.Node) {
			names = append(names, i.Node)
		}
	}
	return names
}

// neverFailing lets time pass, and looks each second.
func neverFailing(t *testing.T, m *Monitor, d time.Duration) {
	t.Helper()
	for range d / time.Second {
		fakeapi.Pass(time.Second)
		if failing := failingNodes(m.View()); len(failing) > 0 {
			t.Fatalf("%v are called failing", failing)
		}
	}
}

func TestSilenceIsTimedOnOneClock(t *testing.T) {
	for _, skew := range []time.Duration{0, time.Hour, -time.Hour, -20 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			c := newCluster(t)
			c.stopHeartbeat["cp3"]()
			c.beat(t, "cp3", skew)
			m := start(t, c.API, config.Exporter{})
			neverFailing(t, m, time.Minute)
			expectHealth(t, m, view.Healthy)

			c.stopHeartbeat["cp3"]() // a second after its last
			neverFailing(t, m, 23*time.Second)
			fakeapi.Pass(2 * time.Second)
			if failing := failingNodes(expectHealth(t, m, view.Unhealthy)); !slices.Equal(failing, []string{"cp3"}) {
				t.Errorf("with a clock that is off by %s, %v are failing", skew, failing)
			}
			c.beat(t, "cp3", skew)
			synctest.Wait()
			expectHealth(t, m, view.Healthy)
		})
	}
}

func TestANodeThatDiedBeforeTheStartIsNeverHealthy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCluster(t)
		c.stopHeartbeat["cp3"]()
		fakeapi.Pass(30 * time.Second)
		m := start(t, c.API, config.Exporter{})
		for range 23 {
			expectHealth(t, m, view.HealthUnknown)
			fakeapi.Pass(time.Second)
		}
		fakeapi.Pass(3 * time.Second)
		expectHealth(t, m, view.Unhealthy)
	})
}

func TestALongerLeaseAllowsALongerSilence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCluster(t)
		c.stopHeartbeat["cp3"]()
		stop := c.Renew(t, time.Minute, func() *coordinationv1.Lease {
			lease := fakeapi.Heartbeat("cp3", time.Now())
			lease.Spec.LeaseDurationSeconds = new(int32(240))
			return lease
		})
		m := start(t, c.API, config.Exporter{})
		neverFailing(t, m, 3*time.Minute)
		stop()
		fakeapi.Pass(155 * time.Second)
		expectHealth(t, m, view.Unhealthy)
	})
}

func TestSilenceSaysNothingWhileNobodyWrites(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCluster(t)
		m := start(t, c.API, config.Exporter{})
		for _, stops := range []map[string]func(){c.stopHeartbeat, c.stopLock} { // as under an alarm, when reads still work
			for _, stop := range stops {
				stop()
			}
		}
		neverFailing(t, m, 2*time.Minute)

		for _, name := range component.Core {
			c.lead(t, name, "cp1")
		}
		neverFailing(t, m, 10*time.Second)
		c.beat(t, "cp1", 0)
		c.beat(t, "cp2", 0)
		neverFailing(t, m, 14*time.Second)
		fakeapi.Pass(7 * time.Second)
		if failing := failingNodes(m.View()); !slices.Equal(failing, []string{"cp3"}) {
			t.Errorf("%v are failing", failing)
		}
	})
}

func TestConfiguredMembersAreKnownAfterAStartInAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := fakeapi.New()
		api.Fail(http.StatusServiceUnavailable, "")
		members := config.Targets{Component: component.Etcd, Static: []config.StaticTargets{{Targets: []config.Address{"192.0.2.7:2381"}}}}
		m := start(t, api, config.Exporter{Targets: []config.Targets{members}})
		v, answer := expectHealth(t, m, view.HealthUnknown), httptest.NewRecorder()
		v.Discovery.ServeSD(answer, httptest.NewRequest(http.MethodGet, "/sd", nil), nil)
		if len(v.Etcd) != 1 || answer.Code != http.StatusServiceUnavailable {
			t.Errorf("etcd is %+v, and /sd answers %d", v.Etcd, answer.Code)
		}
	})
}

func TestTheOnlyEndpointMayNotStop(t *testing.T) {
	for settings, want := range map[string][]string{
		"controlPlaneEndpoint: 192.0.2.1:6443":                                           {"cp1"},
		"controlPlaneEndpoint: CP2":                                                      {"cp2"},
		"controlPlaneEndpoint: 192.0.2.20:6443":                                          nil,
		"{controlPlaneEndpoint: '192.0.2.1:6443', certificatesDir: /etc/kubernetes/ssl}": nil, // kubespray
	} {
		synctest.Test(t, func(t *testing.T) {
			c := newCluster(t)
			c.Put(&corev1.ConfigMap{
				ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceSystem, Name: "kubeadm-config"}, Data: map[string]string{"ClusterConfiguration": settings},
			})
			var refused []string
			for _, n := range start(t, c.API, config.Exporter{}).View().Nodes {
				if n.Verdict == view.Unsafe {
					refused = append(refused, n.Name)
				}
			}
			if !slices.Equal(refused, want) {
				t.Errorf("%s: %v are refused", settings, refused)
			}
		})
	}
}
