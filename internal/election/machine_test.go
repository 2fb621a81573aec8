package election

import (
	"go/scanner"
	"slices"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// led returns a world in which a has just renewed the scheduler's Lease, while it was watched.
func led() *world {
	w := newWorld(config.Elections{})
	w.hold("a", 5)
	w.pass(time.Second)
	w.hold("a", 5)
	return w
}

func (w *world) expect(t *testing.T, component string, state State, holder string, observed int64, leaderless time.Duration) {
	t.Helper()
	got, gotHolder := w.of(component), ""
	if got.Lock != nil {
		gotHolder = got.Lock.Holder
	}
	if got.State != state || gotHolder != holder || got.Observed != observed || got.Leaderless != leaderless {
		t.Fatalf("got %q, holder %q, %d transitions, %s leaderless; want %q, %q, %d, %s",
			got.State, gotHolder, got.Observed, got.Leaderless, state, holder, observed, leaderless)
	}
}

func TestExpiryThenHandover(t *testing.T) {
	w := led()
	w.pass(15*time.Second - tick)
	w.expect(t, scheduler, Live, "a", 0, 0)
	w.pass(tick)
	w.expect(t, scheduler, Vacant, "a", 0, 15*time.Second)
	w.pass(2 * time.Second)
	w.hold("b", 6)
	w.expect(t, scheduler, Live, "b", 1, 17*time.Second)
	if got := w.of(scheduler).LastHandover; got.At != w.now || got.Gap != 17*time.Second || !got.Timed || !slices.Equal(w.log, []string{"kube-scheduler: a to b"}) {
		t.Errorf("got %v, and logged %q", got, w.log)
	}
}

func TestGapRunsFromTheRelease(t *testing.T) {
	w := led()
	w.pass(time.Second)
	w.hold("", 5)
	w.expect(t, scheduler, Vacant, "a", 0, 0)
	w.pass(3 * time.Second)
	w.hold("a", 6)
	w.expect(t, scheduler, Live, "a", 1, 3*time.Second)
}

func TestHolderThatReturnsIsNoHandover(t *testing.T) {
	w := led()
	w.pass(20 * time.Second)
	w.hold("a", 5)
	w.expect(t, scheduler, Live, "a", 0, 20*time.Second)
}

func TestNewIdentityCountsWithoutTheCounter(t *testing.T) {
	w := led()
	w.hold("b", 5)
	w.hold("c", 5)
	w.expect(t, scheduler, Live, "c", 2, 0)
}

func TestFirstSight(t *testing.T) {
	for age, want := range map[time.Duration]State{
		14 * time.Second: Live, -14 * time.Second: Live, time.Hour: Unknown, -time.Hour: Unknown, -48 * time.Hour: Unknown, 25 * time.Hour: Vacant,
	} {
		w := newWorld(config.Elections{})
		record := w.record("a", 0)
		record.Renewed = w.now.Add(-age)
		w.write(KindLease, schedulerKey, record)
		w.pass(0)
		w.expect(t, scheduler, want, "a", 0, 0)
		w.pass(15 * time.Second)
		w.expect(t, scheduler, Vacant, "a", 0, 15*time.Second)
		record.Renewed = record.Renewed.Add(time.Second) // however wrong its clock, it is alive
		w.write(KindLease, schedulerKey, record)
		w.expect(t, scheduler, Live, "a", 0, 15*time.Second)
	}
}

func TestSilenceIsNotExpiry(t *testing.T) {
	w := led()
	w.blind = true
	w.pass(time.Minute)
	w.expect(t, scheduler, Unknown, "a", 0, 0)
	if blind := w.snapshot().Blind; blind != 52*time.Second {
		t.Errorf("blind for %s", blind)
	}
	// The holder could not write either, and gets time to.
	w.endOutage()
	w.pass(grace - tick)
	w.expect(t, scheduler, Unknown, "a", 0, 0)
	w.pass(tick)
	w.expect(t, scheduler, Vacant, "a", 0, 8*time.Second+grace)
}

func TestRepeatedFailureIsBlindFromTheFirst(t *testing.T) {
	w := newWorld(config.Elections{})
	for range 3 { // a slice as the error, since errors need not be comparable
		w.Apply(w.now, systemLeases, kube.Update[Lock]{Freshness: kube.Freshness{Err: scanner.ErrorList{}}})
		w.now = w.now.Add(time.Second)
	}
	if blind := w.snapshot().Blind; blind != 3*time.Second {
		t.Errorf("blind for %s", blind)
	}
}

func TestRenewalFromAnOutageIsNotFresh(t *testing.T) {
	w := led()
	w.blind = true
	w.pass(2 * time.Second)
	w.hold("a", 5) // its last
	w.pass(time.Minute)
	w.endOutage()
	w.expect(t, scheduler, Unknown, "a", 0, 0)
	w.pass(grace)
	w.expect(t, scheduler, Vacant, "a", 0, grace)
}

func TestHandoversInAnOutageAreCountedButNotTimed(t *testing.T) {
	w := led()
	w.blind = true
	w.pass(time.Minute)
	w.hold("b", 6)
	w.hold("c", 7)
	w.endOutage()
	w.expect(t, scheduler, Live, "c", 2, 0)
	if h := w.of(scheduler).LastHandover; len(w.log) != 1 || h.Timed || !h.Late {
		t.Errorf("got %v", h)
	}
}

func TestRestoredRecordIsNoRenewal(t *testing.T) {
	w := led()
	saved := w.storeOf(KindLease)[schedulerKey]
	w.pass(time.Minute)
	w.hold("b", 6)
	w.storeOf(KindLease)[schedulerKey] = saved
	w.endOutage()
	w.expect(t, scheduler, Unknown, "a", 1, time.Minute)
}

func TestMultilockCountsOnce(t *testing.T) {
	w := newWorld(config.Elections{})
	both := func(identity string, transitions int64) {
		w.write(KindConfigMap, schedulerKey, w.record(identity, transitions))
		w.hold(identity, transitions)
	}
	both("a", 0)
	w.pass(20 * time.Second)
	both("b", 1)
	both("", 1)
	both("b", 2)
	w.expect(t, scheduler, Live, "b", 2, 20*time.Second)
	if kind := w.of(scheduler).Lock.Kind; kind != KindLease || len(w.log) != 2 {
		t.Errorf("the %s counts, and the log is %q", kind, w.log)
	}
}

func TestTwoLiveLocksDoNotTakeTurns(t *testing.T) {
	w := newWorld(config.Elections{})
	for range 5 {
		w.hold("a", 0)
		w.pass(time.Second)
		w.write(KindLease, openShiftScheduler, w.record("b", 0))
		w.pass(time.Second)
	}
	w.expect(t, scheduler, Live, "b", 1, time.Second)
}

func TestDeletedLock(t *testing.T) {
	w := led()
	w.erase(KindLease, schedulerKey)
	w.expect(t, scheduler, "", "", 0, 0)
	w.participation = MayElect
	w.expect(t, scheduler, Unknown, "", 0, 0)
	w.pass(15 * time.Second)
	w.expect(t, scheduler, Vacant, "", 0, 15*time.Second)
	w.pass(time.Hour)
	w.hold("b", 0)
	w.expect(t, scheduler, Live, "b", 1, time.Hour+15*time.Second)
}

func TestCoreLockThatWasNeverSeen(t *testing.T) {
	w := newWorld(config.Elections{})
	w.participation = Elects
	w.pass(14 * time.Second)
	w.expect(t, scheduler, Unknown, "", 0, 0)
	w.pass(time.Second)
	w.expect(t, scheduler, Vacant, "", 0, 15*time.Second)
	w.participation = MayElect
	w.expect(t, scheduler, "", "", 0, 0)
}

func TestExpectedLockIsUnknownUntilEveryKindWasRead(t *testing.T) {
	w := newWorld(config.Elections{Expect: []config.LockName{"kube-system/shop"}})
	w.listFirst(systemLeases)
	w.expect(t, "kube-system/shop", Unknown, "", 0, 0)
	w.pass(0)
	w.expect(t, "kube-system/shop", Vacant, "", 0, 0)
}

func TestLeftoverThatIsReadFirstCostsNothing(t *testing.T) {
	w := newWorld(config.Elections{})
	w.hold("", 0)
	w.write(KindConfigMap, schedulerKey, w.record("a", 0))
	w.listFirst(systemLeases)
	w.now = w.now.Add(time.Second)
	w.expect(t, scheduler, Unknown, "", 0, 0)
	w.pass(0)
	w.expect(t, scheduler, Live, "a", 0, 0)
}

func TestLeaderForLifeHandsOverByDeletion(t *testing.T) {
	w, key := newWorld(config.Elections{}), kube.Key{Namespace: kubeSystem, Name: "life"}
	lead := func(pod string) {
		w.write(KindLeaderForLife, key, Record{Identity: pod, OwnerUID: pod})
		w.pass(0)
		w.SetOwner(w.now, w.LeaderForLifeLocks()[0], Owner{Alive: true, ValidUntil: w.now.Add(9 * time.Second)})
	}
	lead("a")
	w.pass(time.Second)
	w.erase(KindLeaderForLife, key)
	w.pass(3 * time.Second)
	lead("b")
	w.expect(t, key.String(), Live, "b", 1, 3*time.Second)
	w.pass(9 * time.Second)
	w.expect(t, key.String(), Unknown, "b", 1, 3*time.Second)
}

func TestUnreadableLockIsNamedOnceAndCostsNoOther(t *testing.T) {
	w := led()
	for version := range uint64(3) {
		broken := Lock{Kind: KindConfigMap, Key: schedulerKey, Version: version, Unreadable: "corrupt"}
		w.storeOf(KindConfigMap)[schedulerKey] = broken
		w.pass(5 * time.Second)
	}
	w.expect(t, scheduler, Vacant, "a", 0, 15*time.Second)
	if n := len(w.snapshot().Unreadable); n != 1 || !slices.Equal(w.log, []string{"unreadable kube-scheduler"}) {
		t.Errorf("counted %d, and logged %q", n, w.log)
	}
}

func (w *world) components() (names []string) {
	for _, e := range w.snapshot().Elections {
		names = append(names, e.Component)
	}
	return names
}

func TestLimitsKeepTheFirstAndTheWellKnown(t *testing.T) {
	w := newWorld(config.Elections{MaxLocks: 3, MaxLocksPerNamespace: 2, Exclude: []config.Pattern{"kube"}})
	for _, name := range []config.LockName{"b/3", "b/2", "b/1", "c/1", "a/1", "kube-system/other", "kube-system/kube-scheduler"} {
		w.write(KindLease, keyOf(name), w.record("a", 0))
		w.now = w.now.Add(time.Second)
	}
	w.pass(0)
	if got := w.components(); !slices.Equal(got, []string{scheduler, "b/2", "b/3", "c/1"}) || w.snapshot().OverLimit != 2 {
		t.Errorf("tracked %q, and left out %d", got, w.snapshot().OverLimit)
	}
	w.erase(KindLease, keyOf("b/3"))
	w.pass(checkInterval + tick)
	if got := w.components(); !slices.Equal(got, []string{scheduler, "a/1", "b/2", "c/1"}) || !slices.Equal(w.log, []string{"over by 2"}) {
		t.Errorf("tracked %q, and logged %q", got, w.log)
	}
}

func TestReloadKeepsCounters(t *testing.T) {
	w := led()
	w.hold("b", 6)
	w.write(KindLease, keyOf("shop/1"), w.record("a", 0))
	w.write(KindLease, keyOf("ci/1"), w.record("a", 0))
	w.configure(config.Elections{Include: []config.Pattern{"^shop/"}, Names: config.Names{"shop/1": "shop"}})
	w.expect(t, scheduler, Live, "b", 1, 0)
	if got := w.components(); !slices.Equal(got, []string{scheduler, "shop"}) {
		t.Errorf("tracked %q", got)
	}
}
