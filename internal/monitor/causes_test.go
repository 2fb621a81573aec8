package monitor

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cause"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/fakeapi"
)

// reportExit has cp1's kubelet say that the scheduler ended, and runs again.
func (c cluster) reportExit(at time.Time, code int32) {
	pod := fakeapi.MirrorPod(1, component.Scheduler)
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{
		Name: "main", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(at)}},
		LastTerminationState: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code, FinishedAt: metav1.NewTime(at)}},
	}}
	c.Put(pod)
}

// Each incident begins as the scheduler on cp1 stops renewing, and ends when cp2 may take over.
func TestCausesOfTheScheduler(t *testing.T) {
	for name, c := range map[string]struct {
		skew     time.Duration // of cp1's clock
		incident func(*testing.T, cluster)
		want     history.Cause
	}{
		"nobody can write, though every read succeeds": {0, func(t *testing.T, c cluster) {
			c.stopLock[component.ControllerManager]()
			for _, stop := range c.stopHeartbeat {
				stop()
			}
			fakeapi.Pass(35 * time.Second)
			for _, node := range []string{"cp1", "cp2", "cp3"} {
				c.beat(t, node, 0)
			}
		}, history.APIOutage},
		"only the exporter is throttled": {0, func(_ *testing.T, c cluster) {
			c.Fail(http.StatusTooManyRequests, "leases", component.Scheduler, component.ControllerManager)
			fakeapi.Pass(12 * time.Second)
			c.reportExit(time.Now(), 1)
			fakeapi.Pass(5 * time.Second)
			c.Fail(0, "leases", component.Scheduler, component.ControllerManager)
		}, history.Crashed},
		"a crash by a clock that is 20 s behind": {-20 * time.Second, func(_ *testing.T, c cluster) {
			c.reportExit(time.Now().Add(-20*time.Second), 137)
			fakeapi.Pass(17 * time.Second)
		}, history.Crashed},
		"a crash by a clock that is 64 s ahead": {64 * time.Second, func(_ *testing.T, c cluster) {
			c.reportExit(time.Now().Add(64*time.Second), 137)
			fakeapi.Pass(17 * time.Second)
		}, history.Crashed},
		"a coordinated handover": {0, func(_ *testing.T, c cluster) {
			lock := fakeapi.Lock(metav1.NamespaceSystem, component.Scheduler, "cp1")
			c.Put(lock)
			lock.Spec.PreferredHolder = new("cp2")
			c.Put(lock)
			fakeapi.Pass(12 * time.Second)
			c.reportExit(time.Now(), 1)
			fakeapi.Pass(5 * time.Second)
		}, history.Stopped},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				api := newCluster(t)
				api.stopHeartbeat["cp1"]()
				api.beat(t, "cp1", c.skew)
				m := start(t, api.API, config.Exporter{})
				fakeapi.Pass(40 * time.Second)
				api.stopLock[component.Scheduler]()
				c.incident(t, api)
				api.lead(t, component.Scheduler, "cp2")
				fakeapi.Pass(cause.MaxWait + 20*time.Second)
				expectCause(t, m, component.Scheduler, c.want)
			})
		})
	}
}
