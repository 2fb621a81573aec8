package monitor

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cause"
	"github.com/control-plane-exporter/control-plane-exporter/internal/checks"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/fakeapi"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// The recordings are from a real kubeadm cluster; `make test-cluster` with RECORD_TO makes them.
func TestRecordingsOfRealKubelets(t *testing.T) {
	files, _ := filepath.Glob("../../testdata/causes/*.yaml")
	if len(files) == 0 {
		t.Fatal("there are no recordings")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			var recording lab.Recording
			content, err := os.ReadFile(file)
			lab.Must(t, err)
			lab.Must(t, yaml.UnmarshalStrict(content, &recording))
			name := component.Scheduler
			if strings.Contains(file, component.ControllerManager) {
				name = component.ControllerManager
			}
			synctest.Test(t, func(t *testing.T) {
				got := replay(t, name, recording.Observations)
				if len(got) != 1 || !got[0].Final || string(got[0].Cause) != recording.Cause {
					t.Errorf("got %+v, want %s", got, recording.Cause)
				}
			})
		})
	}
}

// replay has the API show each observation at its time, and returns the component's handovers.
func replay(t *testing.T, name string, observations []lab.Observation) []history.Handover {
	first := observations[0]
	time.Sleep(time.Until(first.At) - time.Second)
	p := player{cluster: newCluster(t), t: t, name: name, holder: *first.Lock.HolderIdentity}
	_, err := fmt.Sscanf(p.holder, "cp%d_", &p.node)
	lab.Must(t, err)
	p.stopLock[name]()
	p.stopHeartbeat[fmt.Sprint("cp", p.node)]()
	p.show(first)
	m := New(p.Client(t), Options{}, slog.New(slog.DiscardHandler))
	recorded := &recordedChecks{monitor: m, node: fmt.Sprint("cp", p.node)}
	recorded.show(first)
	m.checks = recorded
	run(t, m, config.Exporter{})
	for _, o := range observations[1:] {
		if o.Failed { // since the observation before
			p.Fail(fakeapi.Hang, "")
		}
		fakeapi.Pass(time.Until(o.At))
		recorded.show(o)
		if !o.Failed {
			p.Fail(0, "")
			p.show(o)
		}
	}
	fakeapi.Pass(cause.MaxWait + 2*time.Second)
	return m.History(name, time.Time{}).Handovers
}

// recordedChecks stands in for the reader of checks. Those of the other Nodes pass.
type recordedChecks struct {
	monitor  *Monitor
	node     string
	outcomes atomic.Pointer[map[string]protocol.Outcome]
}

func (r *recordedChecks) show(o lab.Observation) {
	if o.Checks != nil {
		r.outcomes.Store(o.Checks)
		r.monitor.news.Notify()
	}
}

func (r *recordedChecks) Set(context.Context, []checks.Check) {}

func (r *recordedChecks) Snapshot() checks.Snapshot {
	s, outcomes := checks.Snapshot{}, r.outcomes.Load()
	if outcomes == nil {
		return s
	}
	for _, t := range r.monitor.targets.Snapshot().Targets {
		result := checks.Result{Settled: true, Record: protocol.Record{Answer: protocol.Answer{Outcome: protocol.Passes}, Reached: true}}
		if t.Node == r.node {
			result.Outcome = (*outcomes)[t.Component]
		}
		s[checks.Key(t.Key())] = result
	}
	return s
}

// player puts what was recorded of one Node into a cluster whose other parts go on working.
type player struct {
	cluster
	t            *testing.T
	name, holder string
	node         int
}

func (p player) show(o lab.Observation) {
	if o.Node != nil {
		node := fakeapi.Node(p.node, "")
		node.Spec, node.Status.Conditions = o.Node.Spec, o.Node.Status.Conditions
		p.Put(node)
	}
	if o.Heartbeat != nil {
		p.Put(fakeapi.Heartbeat(fmt.Sprint("cp", p.node), *o.Heartbeat))
	}
	p.showPod(p.name, o.Pod)
	p.showPod(component.APIServer, o.APIServer)
	p.showPod(component.Etcd, o.Member)
	if o.Lock != nil {
		p.showLock(*o.Lock)
	}
}

func (p player) showPod(name string, recorded *corev1.Pod) {
	if recorded == nil {
		return
	}
	pod := fakeapi.MirrorPod(p.node, name)
	if recorded.UID == "" {
		p.Delete(pod)
		return
	}
	pod.UID, pod.DeletionTimestamp, pod.DeletionGracePeriodSeconds = recorded.UID, recorded.DeletionTimestamp, recorded.DeletionGracePeriodSeconds
	pod.Status.Phase, pod.Status.Conditions = recorded.Status.Phase, recorded.Status.Conditions
	pod.Status.ContainerStatuses = recorded.Status.ContainerStatuses
	p.Put(pod)
}

// showLock has the next leader go on renewing, which a recording leaves out.
func (p player) showLock(spec coordinationv1.LeaseSpec) {
	lock := fakeapi.Lock(metav1.NamespaceSystem, p.name, "")
	lock.Spec = spec
	p.Put(lock)
	if holder := *spec.HolderIdentity; holder != p.holder && holder != "" {
		p.Renew(p.t, 2*time.Second, func() *coordinationv1.Lease {
			lock.Spec.RenewTime = new(metav1.NowMicro())
			return lock
		})
	}
}
