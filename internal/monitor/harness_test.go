package monitor

import (
	"log/slog"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/fakeapi"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// start runs the real monitor on the fake clock, with probes off, until the test ends.
func start(t *testing.T, api *fakeapi.API, cfg config.Exporter) *Monitor {
	t.Helper()
	m := New(api.Client(t), Options{}, slog.New(slog.DiscardHandler))
	run(t, m, cfg)
	return m
}

func run(t *testing.T, m *Monitor, cfg config.Exporter) {
	t.Helper()
	m.Configure(cfg)
	m.Start(t.Context())
	t.Cleanup(func() { fakeapi.Pass(time.Minute) }) // for the readers to end
	fakeapi.Pass(time.Second)
}

// cluster is a healthy kubeadm cluster on cp1 to cp3, led from cp1.
type cluster struct {
	*fakeapi.API
	stopLock      map[string]func() // by component
	stopHeartbeat map[string]func() // by Node
}

func newCluster(t *testing.T) cluster {
	c := cluster{fakeapi.New(), map[string]func(){}, map[string]func(){}}
	for n := 1; n <= 3; n++ {
		node := fakeapi.Node(n, corev1.ConditionTrue)
		c.Put(node)
		c.beat(t, node.Name, 0)
		for _, name := range []string{component.Scheduler, component.ControllerManager, component.Etcd, component.APIServer} {
			c.Put(fakeapi.MirrorPod(n, name))
		}
	}
	for _, name := range component.Core {
		c.lead(t, name, "cp1")
	}
	return c
}

// beat starts a Node's heartbeats, by a clock that is off by skew.
func (c cluster) beat(t *testing.T, node string, skew time.Duration) {
	c.stopHeartbeat[node] = c.Renew(t, 10*time.Second, func() *coordinationv1.Lease { return fakeapi.Heartbeat(node, time.Now().Add(skew)) })
}

func (c cluster) lead(t *testing.T, name, holder string) {
	c.stopLock[name] = c.Renew(t, 2*time.Second, func() *coordinationv1.Lease { return fakeapi.Lock(metav1.NamespaceSystem, name, holder) })
}

func expectHealth(t *testing.T, m *Monitor, want view.Health) view.View {
	t.Helper()
	v := m.View()
	if v.Health != want {
		t.Fatalf("the control plane is %s, want %s; its sources are %+v, and its instances %+v", v.Health, want, v.Sources, v.Instances)
	}
	return v
}
