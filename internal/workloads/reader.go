// Package workloads finds the pods behind locks: each holder's pod, its workload, and that workload's other pods.
//
// It looks each holder up once, by name, and then watches only that workload's pods.
package workloads

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
)

// checkInterval is long because there are many of these watches, on a connection that the locks' watch checks all the time.
const checkInterval = 5 * time.Minute

// The defaults of Limits.
const (
	defaultMaxWorkloads  = 500
	defaultMaxCandidates = 2000
)

// Holder is a lock's holder. Namespace is the lock's, which is where its pod is looked for first.
type Holder struct{ Namespace, Name string }

// Lock asks for the pods behind a holder.
type Lock struct {
	Holder
	// Former held the lock lately. They have the same place within the limits.
	Former   []Holder
	Claimant order.Claimant
	// Leaderless asks for the present state of its workload too.
	Leaderless bool
}

// Limits bound the holders that are looked up, and the candidates of all locks together. Zero means the default.
type Limits struct{ Workloads, Candidates int }

// Inputs are what a Reader is told.
type Inputs struct {
	Locks []Lock // the most important first
	Limits
}

// Reader keeps the pods behind a list of locks.
type Reader struct {
	client *kube.Client
	logger *slog.Logger
	news   reader.Signal
	wake   reader.Signal // for Run
	last   atomic.Pointer[Snapshot]

	// Only Set touches these.
	pods      reader.Pool[kube.Query, *kube.Cache[Pod]]
	workloads reader.Pool[kube.Query, *kube.Cache[Workload]]

	mu      sync.Mutex // guards the rest
	lookups map[Holder]*lookup
	// served has the number of each claimant's last lookup.
	served   map[order.Claimant]int
	finished int
	refused  bool // a refusal has been logged, and no lookup has worked since
}

// NewReader returns a reader that signals news when another Set would bring a new snapshot.
func NewReader(client *kube.Client, news reader.Signal, logger *slog.Logger) *Reader {
	r := &Reader{client: client, logger: logger, news: news, wake: reader.NewSignal()}
	r.last.Store(&Snapshot{})
	return r
}

// Snapshot returns what was known at the last Set.
func (r *Reader) Snapshot() *Snapshot { return r.last.Load() }

// Set starts the lookups and watches that the locks need, stops the rest, and makes the next snapshot. The watches end with the context.
func (r *Reader) Set(ctx context.Context, in Inputs) {
	r.mu.Lock()
	defer r.mu.Unlock()
	next := &Snapshot{matches: map[Holder]Match{}, standbys: map[Holder]Match{}, caches: map[freshnessReporter]bool{}}
	leaderless := map[Holder]bool{}
	for _, lock := range in.Locks {
		leaderless[lock.Holder] = leaderless[lock.Holder] || lock.Leaderless
	}
	admitted := r.keepLookups(in)
	next.lookupErr = r.lookupErr()

	room := cmp.Or(in.Candidates, defaultMaxCandidates)
	for _, lock := range in.Locks {
		l := r.lookups[lock.Holder]
		if !admitted[lock.Holder] {
			next.OverLimit++
			continue
		}
		for _, holder := range lock.Former {
			if _, isPresent := leaderless[holder]; !isPresent {
				next.matches[holder] = r.match(ctx, holder, r.lookups[holder], false, room, next).withoutStandbys()
			}
		}
		match, known := next.matches[lock.Holder]
		if !known {
			match = r.match(ctx, lock.Holder, l, leaderless[lock.Holder], room, next)
		}
		// Each lock has series of its own for its candidates, so a holder of many locks counts many times.
		if len(match.Candidates) > max(room, 1) {
			match = match.withoutStandbys()
		} else {
			room -= len(match.Candidates)
		}
		if match.limited {
			next.OverLimit++
		}
		next.add(lock.Holder, match)
	}
	r.pods.Prune()
	r.workloads.Prune()
	if next.OverLimit > 0 && r.Snapshot().OverLimit == 0 {
		r.logger.Warn("The pods behind some locks are not read; exclude some locks, or raise elections.max_workloads or elections.max_candidates",
			"count", next.OverLimit)
	}
	r.last.Store(next)
	r.wake.Notify()
}

// keepLookups returns the holders that the limit allows, and leaves one lookup for each of them and their predecessors.
func (r *Reader) keepLookups(in Inputs) (admitted map[Holder]bool) {
	kept, served := map[Holder]*lookup{}, map[order.Claimant]int{}
	admitted = map[Holder]bool{}
	for rank, lock := range in.Locks {
		if !admitted[lock.Holder] && len(admitted) >= cmp.Or(in.Workloads, defaultMaxWorkloads) {
			continue
		}
		admitted[lock.Holder], served[lock.Claimant] = true, r.served[lock.Claimant]
		for _, holder := range append([]Holder{lock.Holder}, lock.Former...) {
			if kept[holder] == nil {
				kept[holder] = r.lookupOf(holder)
				kept[holder].rank, kept[holder].claimant = rank, lock.Claimant
			}
		}
	}
	r.lookups, r.served = kept, served
	return admitted
}

// lookupErr returns a failure of a lookup that is still needed: a refusal if there is one, else that of the most important.
func (r *Reader) lookupErr() error {
	var failed []*lookup
	for _, l := range r.lookups {
		if l.err != nil {
			failed = append(failed, l)
		}
	}
	if len(failed) == 0 {
		return nil
	}
	return slices.MinFunc(failed, func(a, b *lookup) int {
		return cmp.Or(order.TrueFirst(kube.IsRefusal(a.err), kube.IsRefusal(b.err)), cmp.Compare(a.rank, b.rank))
	}).err
}

// lookupOf needs no request for a standby that has taken over, or for a holder that can be no pod.
func (r *Reader) lookupOf(holder Holder) *lookup {
	if l := r.lookups[holder]; l != nil {
		return l
	}
	if match := r.Snapshot().standby(holder); match.Pod != nil && match.Workload != nil {
		return &lookup{found: found{pod: match.Pod.Key, workload: new(*match.Workload)}, done: true}
	}
	return &lookup{done: len(podNames(holder.Name)) == 0}
}

// match reads the watches that a lookup calls for, which starts them.
func (r *Reader) match(ctx context.Context, holder Holder, l *lookup, leaderless bool, room int, next *Snapshot) (m Match) {
	if !l.done {
		m.State = stateOf(kube.Freshness{Err: next.lookupErr})
		return m
	}
	m.State, m.Node = Read, l.node
	w := l.workload
	if w != nil && w.Namespace != "" && leaderless {
		query := kube.Query{Resource: w.resource, Namespace: w.Namespace, Name: w.Name}
		cache := r.workloads.Use(ctx, query, func(ctx context.Context) *kube.Cache[Workload] {
			reduce := func(object kube.Object) (Workload, bool) { return reduceWorkload(query.Resource, object) }
			return kube.WatchInto(ctx, r.client, query, reduce, checkInterval, r.news)
		})
		present, freshness := cache.Read()
		if len(present) > 0 {
			*w = present[0]
		}
		w.Gone = w.Gone || len(present) == 0 && freshness.Synced()
		next.caches[cache], m.State = true, stateOf(freshness)
	}

	var pods []Pod
	query := kube.Query{Resource: kube.Pods, Namespace: l.pod.Namespace, Name: l.pod.Name}
	whole := w != nil && w.selector != "" && w.Replicas <= room
	if whole {
		query = kube.Query{Resource: kube.Pods, Namespace: w.Namespace, Labels: w.selector}
	}
	if query.Namespace != "" {
		cache := r.pods.Use(ctx, query, func(ctx context.Context) *kube.Cache[Pod] {
			return kube.WatchInto(ctx, r.client, query, reducePod, checkInterval, r.news)
		})
		var freshness kube.Freshness
		pods, freshness = cache.Read()
		next.caches[cache], m.State = true, min(m.State, stateOf(freshness))
	}
	if m.State == Unavailable { // the rights were withdrawn, so the caches are stale
		return Match{}
	}
	names := podNames(holder.Name)
	for _, pod := range pods {
		if slices.Contains(names, pod.Name) {
			m.Pod, m.Node = &pod, pod.Node
		}
		if !pod.Status.Finished && (!whole || w.owns(pod)) {
			m.Candidates = append(m.Candidates, pod)
		}
	}
	if w == nil {
		if m.Pod == nil && l.pod.Name != "" && m.State == Read { // the pod has gone, so now only its name can tell
			*l, m.State = lookup{rank: l.rank, claimant: l.claimant}, Pending
		}
		return m
	}
	m.Workload, m.limited = new(*w), !whole && w.selector != ""
	if whole {
		m.Workload.Ready = countReady(m.Candidates)
	}
	if w.resource == kube.DaemonSets { // it has only a status to say how many it wants, which may trail
		m.Workload.Replicas = max(w.Replicas, len(m.Candidates))
	}
	return m
}

func countReady(pods []Pod) (ready int) {
	for _, pod := range pods {
		if pod.Status.State == kube.Ready && pod.Stays() {
			ready++
		}
	}
	return ready
}
