package election

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

func TestEveryQueryHasAReader(t *testing.T) {
	selection := NewSelection(config.Elections{Expect: []config.LockName{"shop/a"}}, openShift)
	for query := range selection.queries() {
		if resource := lockResources[query.Resource]; resource.watch == nil || resource.source == "" {
			t.Errorf("lockResources has no row for %s", query)
		}
	}
	for key, name := range wellKnownOnOpenShift {
		if selection.queries()[leaseNamed(key)] != component.IsCore(name) {
			t.Errorf("%s should have a watch of its own if, and only if, it is core", key)
		}
	}
}

func TestCoreLocksNeedNoOtherNamespace(t *testing.T) {
	for _, lock := range []config.LockName{"kube-system/kube-scheduler", "batch/scheduler"} {
		w := newWorld(config.Elections{Names: config.Names{lock: scheduler}, Expect: []config.LockName{"shop/operator"}})
		w.participation, w.watches[allLeases].stuck = Elects, true
		w.write(KindLease, keyOf(lock), w.record("a", 0))
		w.pass(time.Second)
		w.expect(t, scheduler, Live, "a", 0, 0)
		w.pass(14 * time.Second)
		w.expect(t, scheduler, Vacant, "a", 0, 15*time.Second)
		w.erase(KindLease, keyOf(lock))
		w.pass(time.Minute)
		w.expect(t, scheduler, Vacant, "", 0, 75*time.Second)
		w.expect(t, "shop/operator", Unknown, "", 0, 0)
		if s := w.snapshot(); s.Blind != 0 || len(s.FailedReads) != 0 {
			t.Errorf("blind for %s, with the outages %v", s.Blind, s.FailedReads)
		}
	}
}

func TestExpiryIsProvenByReadingThatLock(t *testing.T) {
	w := led()
	w.now = w.now.Add(15 * time.Second)
	if policy := w.CheckPolicy(w.now, systemLeases); !slices.Equal(policy.Reread, []kube.Key{schedulerKey}) {
		t.Errorf("got %+v", policy)
	}
	if policy := w.CheckPolicy(w.now, allLeases); len(policy.Reread) > 0 || !policy.ListAt.IsZero() {
		t.Errorf("the watch of all Leases got %+v", policy)
	}
}

func TestRenewalThatAListFindsIsNotFresh(t *testing.T) {
	w := led()
	w.blind = true
	w.pass(time.Second)
	w.hold("a", 5) // its last
	w.pass(5 * time.Second)
	w.endOutage()
	w.pass(10 * time.Second)
	if state := w.of(scheduler).State; state != Vacant {
		t.Errorf("it is %s one duration after its last renewal", state)
	}
}

func TestLeaseThatLastsOverADay(t *testing.T) {
	const day = 24 * time.Hour
	for age, want := range map[time.Duration]State{2 * day: Live, 8 * day: Vacant} {
		w := newWorld(config.Elections{})
		w.write(KindLease, schedulerKey, Record{Identity: "a", Duration: 7 * day, Renewed: w.now.Add(-age)})
		w.pass(0)
		w.expect(t, scheduler, want, "a", 0, 0)
		w.now = w.now.Add(6 * day)
		w.pass(0)
		if state := w.of(scheduler).State; state != Vacant {
			t.Errorf("renewed %s before the start, it is %s six days later", age, state)
		}
	}
}

func TestLocksLeftOutAreNotKeptButReadAgain(t *testing.T) {
	w := newWorld(config.Elections{MaxLocks: 2, Exclude: []config.Pattern{"^ci/"}})
	for i := range 5 {
		w.write(KindLease, kube.Key{Namespace: "shop", Name: fmt.Sprint(i)}, w.record("a", 0))
		w.write(KindLease, kube.Key{Namespace: "ci", Name: fmt.Sprint(i)}, w.record("a", 0))
	}
	w.pass(0)
	w.write(KindLease, keyOf("shop/4"), w.record("b", 1))
	if kept, over := len(w.Machine.watches[allLeases].entries), w.snapshot().OverLimit; kept != 2 || over != 3 {
		t.Errorf("kept %d locks, and counted %d past the limit", kept, over)
	}
	w.configure(config.Elections{})
	w.pass(0)
	w.expect(t, "shop/4", Live, "b", 0, 0)
	if shown, over := len(w.components()), w.snapshot().OverLimit; shown != 10 || over != 0 || w.quota.total != 10 {
		t.Errorf("%d are shown, %d are past the limit, and the quota is %+v", shown, over, w.quota)
	}
}
