package election

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

const (
	scheduler     = component.Scheduler
	tick          = 250 * time.Millisecond
	checkInterval = 4 * time.Second
)

var schedulerKey = kube.Key{Namespace: kubeSystem, Name: scheduler}

var systemConfigMaps = kube.Query{Resource: kube.ConfigMaps, Namespace: kubeSystem}

// world is an API server and its watches, on a clock that the test advances.
type world struct {
	*Machine
	now           time.Time
	version       uint64
	stored        map[kube.Resource]map[kube.Key]Lock
	watches       map[kube.Query]*fakeWatch
	blind         bool // no watch can read
	participation Participation
	log           []string
}

type fakeWatch struct {
	query     kube.Query
	sent      map[kube.Key]Lock
	freshness kube.Freshness
	stuck     bool // this one cannot read
}

func newWorld(cfg config.Elections) *world {
	w := &world{now: noon, stored: map[kube.Resource]map[kube.Key]Lock{kube.Leases: {}, kube.ConfigMaps: {}}}
	w.Machine = NewMachine(w.now, w, NewSelection(cfg, ""))
	w.configure(cfg)
	return w
}

// configure runs the selection's watches of Leases, and one of kube-system's ConfigMaps.
func (w *world) configure(cfg config.Elections) {
	selection := NewSelection(cfg, "")
	queries, running := selection.queries(), w.watches
	maps.DeleteFunc(queries, func(query kube.Query, _ bool) bool { return query.Resource != kube.Leases })
	queries[systemConfigMaps], w.watches = true, map[kube.Query]*fakeWatch{}
	for query := range queries {
		w.watches[query] = cmp.Or(running[query], &fakeWatch{query: query})
	}
	w.Configure(w.now, selection, queries)
}

func (w *world) storeOf(kind Kind) map[kube.Key]Lock {
	if kind == KindLease {
		return w.stored[kube.Leases]
	}
	return w.stored[kube.ConfigMaps]
}

// inOrder returns the watches, with those of Leases first.
func (w *world) inOrder() []*fakeWatch {
	return slices.SortedFunc(maps.Values(w.watches), func(a, b *fakeWatch) int {
		return cmp.Or(cmp.Compare(b.query.Resource.Name, a.query.Resource.Name), cmp.Compare(b.query.Namespace, a.query.Namespace))
	})
}

func (w *world) HandedOver(h Handover) {
	w.log = append(w.log, h.Component+": "+h.Old.Holder+" to "+h.New.Holder)
}
func (w *world) Changed()                    {}
func (w *world) Unreadable(lock Lock)        { w.log = append(w.log, "unreadable "+lock.Key.Name) }
func (w *world) OverLimit(n int, _ []string) { w.log = append(w.log, "over by "+strconv.Itoa(n)) }

// write stores a record, and tells the watches that can read.
func (w *world) write(kind Kind, key kube.Key, record Record) {
	w.version++
	lock, exists := w.storeOf(kind)[key]
	if !exists {
		lock = Lock{Kind: kind, Key: key, UID: strconv.FormatUint(w.version, 10), Created: w.now}
	}
	record.Holder = record.Identity
	lock.Record, lock.Version = record, w.version
	w.storeOf(kind)[key] = lock
	w.notify(kind)
}

// hold renews the scheduler's Lease, or takes it.
func (w *world) hold(identity string, transitions int64) {
	w.write(KindLease, schedulerKey, w.record(identity, transitions))
}

func (w *world) record(identity string, transitions int64) Record {
	return Record{Identity: identity, Duration: 15 * time.Second, Renewed: w.now, Transitions: transitions, HasTransitions: true}
}

func (w *world) erase(kind Kind, key kube.Key) {
	delete(w.storeOf(kind), key)
	w.notify(kind)
}

func (w *world) notify(kind Kind) {
	for _, watch := range w.inOrder() {
		if (kind == KindLease) == (watch.query.Resource == kube.Leases) {
			w.flush(watch, kube.Update[Lock]{Freshness: watch.freshness})
		}
	}
}

// flush adds what the watch has not sent to an update, and applies it.
func (w *world) flush(watch *fakeWatch, update kube.Update[Lock]) {
	if w.blind || watch.stuck || !update.Freshness.Synced() {
		return
	}
	selected := maps.Clone(w.stored[watch.query.Resource])
	maps.DeleteFunc(selected, func(key kube.Key, _ Lock) bool {
		return key.Namespace != cmp.Or(watch.query.Namespace, key.Namespace) || key.Name != cmp.Or(watch.query.Name, key.Name)
	})
	for key, lock := range selected {
		if lock != watch.sent[key] {
			update.Changes = append(update.Changes, kube.Change[Lock]{Key: key, Value: lock})
		}
	}
	for key := range watch.sent {
		if _, ok := selected[key]; !ok {
			update.Changes = append(update.Changes, kube.Change[Lock]{Key: key, Gone: true})
		}
	}
	watch.sent, watch.freshness = selected, update.Freshness
	w.Apply(w.now, watch.query, update)
}

// listFirst lets one watch make its first list before the others.
func (w *world) listFirst(query kube.Query) {
	w.flush(w.watches[query], kube.Update[Lock]{Freshness: kube.Freshness{}.Succeeded(w.now, checkInterval)})
}

// check does what the real watches do when a check is due, or when an outage ends.
func (w *world) check(recovered bool) {
	for _, watch := range w.inOrder() {
		policy := w.CheckPolicy(w.now, watch.query)
		list := recovered || !watch.freshness.Synced() || (!policy.ListAt.IsZero() && !policy.ListAt.After(w.now))
		if !list && len(policy.Reread) == 0 && w.now.Sub(watch.freshness.LastCheck) < checkInterval {
			continue
		}
		update := kube.Update[Lock]{Freshness: watch.freshness.Succeeded(w.now, checkInterval), RereadAt: w.now}
		for _, key := range policy.Reread {
			if lock, ok := w.stored[watch.query.Resource][key]; ok {
				update.Reread = append(update.Reread, kube.Change[Lock]{Key: key, Value: lock})
			}
		}
		if list {
			update.Freshness.LastFullList = w.now
		}
		if recovered {
			update.Freshness.Recovered = w.now
		}
		w.flush(watch, update)
	}
}

func (w *world) pass(d time.Duration) {
	for w.check(false); d > 0; d -= tick {
		w.now = w.now.Add(tick)
		w.check(false)
	}
}

func (w *world) endOutage() {
	w.blind = false
	w.check(true)
}

func (w *world) snapshot() Snapshot {
	return w.Snapshot(w.now, map[string]Participation{scheduler: w.participation})
}

// of returns the zero Election for a component that has no series.
func (w *world) of(name string) Election {
	for _, e := range w.snapshot().Elections {
		if e.Component == name {
			return e
		}
	}
	return Election{}
}
