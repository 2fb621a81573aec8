package wanted

import (
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

func TestFirstRuleThatFitsDecides(t *testing.T) {
	renewed := time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
	short, long := renewed.Add(-time.Minute), renewed.Add(-time.Hour)
	pod := func(state kube.Readiness, since ...time.Time) kube.PodStatus {
		p := kube.PodStatus{UID: "1", State: state, Containers: []kube.Container{{Init: true}}}
		for _, started := range since {
			p.Containers = append(p.Containers, kube.Container{RunningSince: started})
		}
		return p
	}
	const ccm = component.CloudControllerManager
	ready, busy := &Workload{Replicas: 2, Ready: 1}, &Workload{Replicas: 2, Ready: 2, OtherLock: "a/new"}
	for _, c := range []struct {
		lock   Lock
		want   Answer
		reason string
	}{
		{Lock{State: Live, Workload: &Workload{Job: true}}, Yes, "has a leader"},
		{Lock{Component: component.Scheduler, State: Released}, Yes, "cannot work"},
		{Lock{Expected: true, State: Released, Workload: &Workload{Gone: true}}, Yes, "expect"},
		{Lock{State: Unread, Workload: &Workload{Gone: true}}, Unknown, "not been read"},
		{Lock{Component: ccm, State: RanOut, Workload: &Workload{Gone: true}}, Unknown, "outside"},
		{Lock{Component: ccm, State: RanOut, Workload: &Workload{}}, No, "zero"},
		{Lock{Component: ccm, State: Released, Workload: ready}, Unknown, ""},
		{Lock{State: Stuck, Workload: &Workload{Gone: true, Replicas: 1}}, No, "no longer"},
		{Lock{State: RanOut, Workload: &Workload{Job: true, Replicas: 1}}, No, "not meant"},
		{Lock{State: Released, Workload: &Workload{Replicas: 2}}, Yes, "0 of 2"},
		{Lock{State: Released, Workload: ready}, No, "mutex"},
		{Lock{State: Released}, No, "mutex"},
		{Lock{State: RanOut, Acquired: short, Pod: pod(kube.Ready, long), Workload: ready}, No, "5 minutes"},
		{Lock{State: RanOut, Acquired: short, Pod: pod(kube.NotReady, long), Workload: ready}, Yes, "hung"},
		{Lock{State: RanOut, Pod: pod(kube.Ready, long), Workload: ready}, Yes, "hung"},
		{Lock{State: RanOut, Acquired: long, Pod: pod(kube.Ready, long), Workload: busy}, Yes, "hung"},
		{Lock{State: RanOut, Acquired: long, Pod: pod(kube.Ready, long, renewed.Add(time.Second)), Workload: busy}, No, "a/new"},
		{Lock{State: RanOut, Acquired: short, Workload: ready}, Unknown, "do not show"},
		{Lock{State: RanOut, Acquired: short}, Unknown, "no known pod"},
	} {
		c.lock.Renewed = renewed
		if got := Decide(c.lock); got.Answer != c.want || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%+v with %+v: got %+v, want %d with %q", c.lock, c.lock.Workload, got, c.want, c.reason)
		}
	}
}
