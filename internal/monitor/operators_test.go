package monitor

import (
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cause"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/fakeapi"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// operator is a Deployment of two pods in a namespace of its own. The first leads, on a Node of its own.
type operator struct {
	cluster
	t                       *testing.T
	name                    string // as a component
	leader, standby         *corev1.Pod
	stopLock, stopHeartbeat func()
}

func (c cluster) operator(t *testing.T, namespace string) *operator {
	o := &operator{cluster: c, t: t, name: namespace + "/lock", leader: fakeapi.OperatorPod(namespace, "bbbbb"), standby: fakeapi.OperatorPod(namespace, "ccccc")}
	o.leader.Spec.NodeName = "node-of-" + namespace
	c.Put(fakeapi.Deployment(namespace))
	c.Put(o.leader)
	c.Put(o.standby)
	o.stopHeartbeat = c.Renew(t, 10*time.Second, func() *coordinationv1.Lease { return fakeapi.Heartbeat(o.leader.Spec.NodeName, time.Now()) })
	o.lead(o.leader, time.Minute)
	return o
}

func (o *operator) lead(pod *corev1.Pod, ledFor time.Duration) {
	acquired := metav1.NewMicroTime(time.Now().Add(-ledFor))
	o.stopLock = o.Renew(o.t, 5*time.Second, func() *coordinationv1.Lease {
		lock := fakeapi.Lock(pod.Namespace, "lock", pod.Name)
		lock.Spec.AcquireTime = &acquired
		return lock
	})
}

func (o *operator) release() {
	o.stopLock()
	o.Put(fakeapi.Lock(o.leader.Namespace, "lock", ""))
}

func (o *operator) reportExit(at time.Time, code int32, reason string) {
	pod := o.leader.DeepCopy()
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{
		Name: "main", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Now()}},
		LastTerminationState: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code, Reason: reason, FinishedAt: metav1.NewTime(at)}},
	}}
	o.Put(pod)
}

func electionOf(m *Monitor, name string) view.Election {
	for _, e := range m.View().Elections {
		if e.Component == name {
			return e
		}
	}
	return view.Election{}
}

func expectCause(t *testing.T, m *Monitor, name string, want history.Cause) {
	t.Helper()
	if got := m.History(name, time.Time{}).Handovers; len(got) != 1 || !got[0].Final || got[0].Cause != want {
		t.Errorf("%s: want %s, got %+v", name, want, got)
	}
}

func TestAReleaseThatNobodyTakesUp(t *testing.T) {
	for name, c := range map[string]struct {
		before func(*operator)
		after  func(*operator)
		want   view.Answer
	}{
		"a mutex at rest":         {want: view.No},
		"the same, in a rollout":  {after: func(o *operator) { fakeapi.Pass(time.Minute); o.Delete(o.leader) }, want: view.No},
		"after a term of an hour": {before: func(o *operator) { o.stopLock(); o.lead(o.leader, time.Hour); fakeapi.Pass(40 * time.Second) }, want: view.Yes},
		"after missed renewals":   {before: func(o *operator) { o.stopLock(); fakeapi.Pass(11 * time.Second) }, want: view.Yes},
		"by a pod that is ending": {
			before: func(o *operator) {
				o.leader.DeletionTimestamp = new(metav1.Now())
				o.Put(o.leader)
			},
			after: func(o *operator) { fakeapi.Pass(2 * time.Second); o.Delete(o.leader) },
			want:  view.Yes,
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			o := newCluster(t).operator(t, "shop")
			m := start(t, o.API, config.Exporter{})
			fakeapi.Pass(20 * time.Second)
			if c.before != nil {
				c.before(o)
			}
			o.release()
			if c.after != nil {
				c.after(o)
			}
			fakeapi.Pass(2 * time.Minute)
			if got := electionOf(m, o.name).Wanted; got.Answer != c.want {
				t.Errorf("%s: got %+v, want %d", name, got, c.want)
			}
		})
	}
}

func TestALivenessRestartIsUnplanned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := newCluster(t).operator(t, "shop")
		m := start(t, o.API, config.Exporter{})
		fakeapi.Pass(20 * time.Second)
		o.release()
		fakeapi.Pass(time.Second)
		o.lead(o.standby, 0)
		fakeapi.Pass(3 * time.Second)
		o.reportExit(time.Now().Add(-2*time.Second), 0, "Completed")
		fakeapi.Pass(cause.MaxWait)
		expectCause(t, m, o.name, history.Restarted)
	})
}

// loseNodes has each operator's leader fall silent with its Node, and the standby take over.
func loseNodes(operators ...*operator) {
	for _, o := range operators {
		o.stopLock()
		o.stopHeartbeat()
	}
	fakeapi.Pass(17 * time.Second)
	for _, o := range operators {
		o.lead(o.standby, 0)
	}
}

func (c cluster) operators(t *testing.T, count int) (all []*operator) {
	for i := range count {
		all = append(all, c.operator(t, fmt.Sprint("team-", i)))
	}
	return all
}

func TestAZoneOfNodesIsLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCluster(t)
		operators := c.operators(t, 30)
		m := start(t, c.API, config.Exporter{})
		fakeapi.Pass(20 * time.Second)
		loseNodes(operators...)
		fakeapi.Pass(cause.MaxWait + 2*time.Second)
		for _, o := range operators {
			expectCause(t, m, o.name, history.NodeLost)
		}
	})
}

func TestABusyLockCostsOnlyItsTenant(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCluster(t)
		o, busy := c.operator(t, "shop"), c.operator(t, "busy")
		busy.stopLock()
		m := start(t, c.API, config.Exporter{})
		fakeapi.Pass(20 * time.Second)
		loseNodes(o)
		for turn := range 1100 {
			c.Put(fakeapi.Lock("busy", "lock", []string{busy.leader.Name, busy.standby.Name}[turn%2]))
			fakeapi.Pass(time.Millisecond)
		}
		fakeapi.Pass(cause.MaxWait + 2*time.Second)
		expectCause(t, m, o.name, history.NodeLost)
	})
}

func TestABusyMutexStarvesNoLookup(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCluster(t)
		m := start(t, c.API, config.Exporter{})
		turn := 0
		next := func() *coordinationv1.Lease {
			turn++
			c.Put(fakeapi.Lock("busy", "mutex", ""))
			taken := fakeapi.Lock("busy", "mutex", fmt.Sprint("task", turn))
			taken.Spec.AcquireTime = taken.Spec.RenewTime
			return taken
		}
		for range 560 { // which uses up the burst of lookups
			c.Put(next())
			fakeapi.Pass(50 * time.Millisecond)
		}
		c.Renew(t, time.Second, next)
		o := c.operator(t, "shop")
		fakeapi.Pass(15 * time.Second)
		if got := electionOf(m, o.name).Holder; got.Pod != o.leader.Name {
			t.Errorf("got %+v", got)
		}
	})
}

func TestOldHoldersTakeNoPlaceWithinTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCluster(t)
		operators := c.operators(t, 6)
		// The last is the youngest, and fits only because it is expected.
		m := start(t, c.API, config.Exporter{Elections: config.Elections{MaxWorkloads: 5, Expect: []config.LockName{"team-5/lock"}}})
		fakeapi.Pass(20 * time.Second)
		killed := time.Now()
		for _, o := range operators {
			o.stopLock()
		}
		fakeapi.Pass(17 * time.Second)
		for _, o := range operators {
			o.lead(o.standby, 0)
		}
		fakeapi.Pass(2 * time.Second)
		for _, o := range append(operators[:4:4], operators[5]) {
			if got := electionOf(m, o.name).Holder; got.Pod != o.standby.Name {
				t.Errorf("%s: got %+v", o.name, got)
			}
			o.reportExit(killed, 137, "OOMKilled")
			fakeapi.Pass(time.Second)
			expectCause(t, m, o.name, history.OOMKilled)
		}
	})
}

func TestAnOddOwnerCostsOnlyItsWorkload(t *testing.T) {
	for _, owner := range []string{"a/b", "a,b=c-d", "..", "a%b-c", "a.-b"} {
		synctest.Test(t, func(t *testing.T) {
			o := newCluster(t).operator(t, "shop")
			o.leader.OwnerReferences[0].Name = owner
			o.Put(o.leader)
			m := start(t, o.API, config.Exporter{})
			fakeapi.Pass(15 * time.Second)
			if got := electionOf(m, o.name).Holder; got.Pod != o.leader.Name {
				t.Errorf("%s: got %+v, and the sources %+v", owner, got, m.View().Sources)
			}
		})
	}
}

func TestWithdrawnRightsLeaveNoStalePod(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := newCluster(t).operator(t, "shop")
		m := start(t, o.API, config.Exporter{})
		fakeapi.Pass(5 * time.Second)
		if got := electionOf(m, o.name); len(got.Candidates) != 2 {
			t.Fatalf("got %+v", got)
		}
		o.Fail(http.StatusForbidden, "pods")
		fakeapi.Pass(7 * time.Minute) // the stream stays open, so only its check is refused
		if got := electionOf(m, o.name); got.Holder.Pod != "" || len(got.Candidates) != 0 {
			t.Errorf("got %+v", got)
		}
	})
}
