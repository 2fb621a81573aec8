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
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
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
	// Leaderless asks for the present state of its workload too.
	Leaderless bool
}

// Limits bound the holders that are looked up, and the candidates of all locks together. Zero means the default.
type Limits struct{ Workloads, Candidates int }

// Reader keeps the pods behind a list of locks.
type Reader struct {
	client  *kube.Client
	logger  *slog.Logger
	changed func()
	wake    chan struct{}

	// Only Update touches these.
	pods      *kube.WatchSet[*corev1.Pod, Pod]
	workloads *kube.WatchSet[kube.Object, Workload]
	last      *Snapshot

	mu        sync.Mutex // guards the rest
	lookups   map[Holder]*lookup
	lookupErr error
}

// NewReader takes a function that it calls when Update has something new. That must not block.
func NewReader(client *kube.Client, changed func(), logger *slog.Logger) *Reader {
	return &Reader{
		client: client, logger: logger, changed: changed, wake: make(chan struct{}, 1), last: &Snapshot{},
		pods:      kube.NewWatchSet(client, reducePod, checkInterval, changed),
		workloads: kube.NewWatchSet(client, reduceWorkload, checkInterval, changed),
	}
}

// Update takes the locks, the most important first, and returns what is known of them now. One goroutine must make all calls.
func (r *Reader) Update(ctx context.Context, locks []Lock, limits Limits) *Snapshot {
	r.mu.Lock()
	defer r.mu.Unlock()
	next := &Snapshot{matches: map[Holder]Match{}, standbys: map[Holder]Match{}, caches: map[healthReporter]bool{}}
	lookups, candidates := map[Holder]*lookup{}, cmp.Or(limits.Candidates, defaultMaxCandidates)
	leaderless := map[Holder]bool{}
	for _, lock := range locks {
		leaderless[lock.Holder] = leaderless[lock.Holder] || lock.Leaderless
	}
	for rank, lock := range locks {
		match, known := next.matches[lock.Holder]
		if !known {
			if len(lookups) >= cmp.Or(limits.Workloads, defaultMaxWorkloads) {
				next.OverLimit++
				continue
			}
			l := r.lookupOf(lock.Holder)
			l.rank, lookups[lock.Holder] = rank, l
			match = r.match(ctx, lock.Holder, l, leaderless[lock.Holder], candidates, next)
		}
		// Each lock has series of its own for its candidates, so a holder of many locks counts many times.
		if candidates -= len(match.Candidates); candidates < 0 && len(match.Candidates) > 1 {
			candidates += len(match.Candidates)
			match = match.withoutStandbys()
		}
		if match.limited {
			next.OverLimit++
		}
		next.add(lock.Holder, match)
	}
	r.pods.Prune()
	r.workloads.Prune()
	if len(lookups) == 0 {
		r.lookupErr = nil
	}
	if next.OverLimit > 0 && r.last.OverLimit == 0 {
		r.logger.Warn("The pods behind some locks are not read; exclude some locks, or raise elections.max_workloads or elections.max_candidates", "count", next.OverLimit)
	}
	r.lookups, next.lookupErr, r.last = lookups, r.lookupErr, next
	select {
	case r.wake <- struct{}{}:
	default:
	}
	return next
}

// lookupOf needs no request for a standby that has taken over, or for a holder that can be no pod.
func (r *Reader) lookupOf(holder Holder) *lookup {
	if l := r.lookups[holder]; l != nil {
		return l
	}
	if match := r.last.Match(holder); match.Pod != nil && match.Workload != nil {
		return &lookup{found: found{match.Pod.Key, new(*match.Workload)}, done: true}
	}
	return &lookup{done: len(podNames(holder.Name)) == 0}
}

// match reads the watches that a lookup calls for, which starts them.
func (r *Reader) match(ctx context.Context, holder Holder, l *lookup, leaderless bool, room int, next *Snapshot) (m Match) {
	if !l.done {
		m.State = stateOf(kube.Health{Err: r.lookupErr})
		return m
	}
	m.State = Read
	w := l.workload
	if w != nil && w.Namespace != "" && leaderless {
		cache := r.workloads.Cache(ctx, kube.Query{Resource: w.resource, Namespace: w.Namespace, Name: w.Name})
		present, health := cache.Read()
		if len(present) > 0 {
			*w = present[0]
		}
		w.Gone = w.Gone || len(present) == 0 && health.Synced()
		next.caches[cache], m.State = true, stateOf(health)
	}

	var pods []Pod
	query := kube.Query{Resource: kube.Pods, Namespace: l.pod.Namespace, Name: l.pod.Name}
	whole := w != nil && w.selector != "" && w.Replicas <= room
	if whole {
		query = kube.Query{Resource: kube.Pods, Namespace: w.Namespace, Labels: w.selector}
	}
	if query.Namespace != "" {
		cache := r.pods.Cache(ctx, query)
		var health kube.Health
		pods, health = cache.Read()
		next.caches[cache], m.State = true, min(m.State, stateOf(health))
	}
	names := podNames(holder.Name)
	for _, pod := range pods {
		if slices.Contains(names, pod.Name) {
			m.Pod = &pod
		}
		if !pod.Status.Finished && (!whole || w.owns(pod)) {
			m.Candidates = append(m.Candidates, pod)
		}
	}
	if w == nil {
		if m.Pod == nil && l.pod.Name != "" && m.State == Read { // the pod has gone, so now only its name can tell
			*l, m.State = lookup{rank: l.rank}, Pending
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
		if pod.Status.State == kube.Ready && pod.Status.Deleted.IsZero() {
			ready++
		}
	}
	return ready
}
