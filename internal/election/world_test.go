package election

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

const (
	tick          = 250 * time.Millisecond
	checkInterval = 4 * time.Second
)

var schedulerKey = kube.Key{Namespace: kubeSystem, Name: scheduler}

// world is an API server and its watches, on a clock that the test turns.
type world struct {
	*Machine
	now           time.Time
	version       uint64
	watches       map[Kind]*fakeWatch
	blind         bool
	participation Participation
	log           []string
}

type fakeWatch struct {
	query        kube.Query
	stored, sent map[kube.Key]Lock
	health       kube.Health
}

func newWorld(cfg config.Elections) *world {
	w := &world{now: noon, watches: map[Kind]*fakeWatch{}}
	queries := map[kube.Query]bool{}
	for kind, query := range map[Kind]kube.Query{KindLease: leases, KindConfigMap: {Resource: kube.ConfigMaps, Namespace: kubeSystem}} {
		w.watches[kind], queries[query] = &fakeWatch{query: query, stored: map[kube.Key]Lock{}, sent: map[kube.Key]Lock{}}, true
	}
	w.watches[KindLeaderForLife] = w.watches[KindConfigMap]
	w.Machine = NewMachine(w.now, w, NewSelection(cfg, ""))
	w.Configure(w.now, NewSelection(cfg, ""), queries)
	return w
}

func (w *world) HandedOver(component string, h Handover) {
	w.log = append(w.log, component+": "+h.Old.Holder+" to "+h.New.Holder)
}
func (w *world) Changed()                    {}
func (w *world) Unreadable(lock Lock)        { w.log = append(w.log, "unreadable "+lock.Key.Name) }
func (w *world) OverLimit(n int, _ []string) { w.log = append(w.log, "over by "+strconv.Itoa(n)) }

// write stores a record, and tells the watch unless that is blind or has not started.
func (w *world) write(kind Kind, key kube.Key, record Record) {
	watch := w.watches[kind]
	w.version++
	lock, exists := watch.stored[key]
	if !exists {
		lock = Lock{Kind: kind, Key: key, UID: strconv.FormatUint(w.version, 10), Created: w.now}
	}
	record.Holder = record.Identity
	lock.Record, lock.Version = record, w.version
	watch.stored[key] = lock
	w.flush(watch, watch.health)
}

// hold renews the scheduler's Lease, or takes it.
func (w *world) hold(identity string, transitions int64) {
	w.write(KindLease, schedulerKey, w.record(identity, transitions))
}

func (w *world) record(identity string, transitions int64) Record {
	return Record{Identity: identity, Duration: 15 * time.Second, Renewed: w.now, Transitions: transitions, HasTransitions: true}
}

func (w *world) erase(kind Kind, key kube.Key) {
	delete(w.watches[kind].stored, key)
	w.flush(w.watches[kind], w.watches[kind].health)
}

func (w *world) flush(watch *fakeWatch, health kube.Health) {
	if w.blind || !health.Synced() {
		return
	}
	update := kube.Update[Lock]{Health: health}
	for _, key := range slices.SortedFunc(maps.Keys(watch.stored), kube.Key.Compare) {
		if lock := watch.stored[key]; lock != watch.sent[key] {
			update.Changes = append(update.Changes, kube.Change[Lock]{Key: key, Value: lock})
		}
	}
	for key := range watch.sent {
		if _, ok := watch.stored[key]; !ok {
			update.Changes = append(update.Changes, kube.Change[Lock]{Key: key, Gone: true})
		}
	}
	watch.sent, watch.health = maps.Clone(watch.stored), health
	w.Apply(w.now, watch.query, update)
}

// check does what the real watches do when a check or a confirmation is due, or when they can see again.
func (w *world) check(recovered bool) {
	for _, watch := range []*fakeWatch{w.watches[KindLease], w.watches[KindConfigMap]} {
		confirmAt := w.CheckPolicy(watch.query).ConfirmAt
		whole := recovered || !watch.health.Synced() || (!confirmAt.IsZero() && !confirmAt.After(w.now))
		if !whole && w.now.Sub(watch.health.LastCheck) < checkInterval {
			continue
		}
		health := watch.health.Succeeded(w.now, checkInterval)
		if whole {
			health.LastFullList = w.now
		}
		if recovered {
			health.Recovered = w.now
		}
		w.flush(watch, health)
	}
}

func (w *world) pass(d time.Duration) {
	for w.check(false); d > 0; d -= tick {
		w.now = w.now.Add(tick)
		w.check(false)
	}
}

func (w *world) seeAgain() {
	w.blind = false
	w.check(true)
}

func (w *world) snapshot() Snapshot {
	return w.Snapshot(w.now, func(component string) Participation {
		if component == scheduler {
			return w.participation
		}
		return NoInstances
	})
}

// of returns the zero Election for a component that has no series.
func (w *world) of(component string) Election {
	for _, e := range w.snapshot().Elections {
		if e.Component == component {
			return e
		}
	}
	return Election{}
}
