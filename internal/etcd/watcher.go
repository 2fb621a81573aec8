package etcd

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// askInterval lets a change show within 15 s, even one that takes two rounds to see and makes each time out.
const askInterval = 4 * time.Second

// Watcher asks every member in rounds, so that the answers it compares are of one moment.
type Watcher struct {
	logger     *slog.Logger
	onHandover func(Handover)
	changed    chan struct{}

	mu       sync.Mutex          // guards the rest
	targets  map[string][]Target // by component; replaced, never changed
	asked    map[Endpoint]answer // in the last round
	trackers map[string]*tracker
}

// NewWatcher takes a function to call at each change of leader, which must not block.
func NewWatcher(logger *slog.Logger, onHandover func(Handover)) *Watcher {
	return &Watcher{logger: logger, onHandover: onHandover, changed: make(chan struct{}, 1)}
}

// SetTargets replaces the members to ask. A new one is asked at once.
func (w *Watcher) SetTargets(targets []Target) {
	byComponent := map[string][]Target{}
	for _, t := range targets {
		if !slices.ContainsFunc(byComponent[t.Component], func(other Target) bool { return other.Instance == t.Instance }) {
			byComponent[t.Component] = append(byComponent[t.Component], t)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.targets = byComponent; !w.askedAll() {
		select {
		case w.changed <- struct{}{}:
		default:
		}
	}
}

// Asked reports whether waiting would bring nothing: every target was asked, and twice if a member did not answer.
func (w *Watcher) Asked() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, t := range w.trackers {
		if !t.settled() {
			return false
		}
	}
	return w.askedAll()
}

func (w *Watcher) askedAll() bool {
	for _, endpoint := range endpoints(w.targets) {
		if _, ok := w.asked[endpoint]; !ok {
			return false
		}
	}
	return true
}

// Clusters returns each cluster's state, by name. The targets' readiness counts only if it is up to date.
func (w *Watcher) Clusters(readinessUpToDate bool) (clusters []Cluster) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(w.targets)) {
		targets := slices.Clone(w.targets[name])
		for i := range targets {
			if !readinessUpToDate {
				targets[i].Readiness = kube.Unreported
			}
		}
		c, _ := cmp.Or(w.trackers[name], &tracker{}).evaluate(targets)
		clusters = append(clusters, c)
	}
	return clusters
}

// Run asks until the context ends.
func (w *Watcher) Run(ctx context.Context) {
	askers := map[Endpoint]*asker{}
	defer keepOnly(askers, nil)
	ticker := time.NewTicker(askInterval)
	defer ticker.Stop()
	for {
		woken := false
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-w.changed:
			woken = true
		}
		w.mu.Lock()
		targets, askedAll := w.targets, w.askedAll()
		w.mu.Unlock()
		if woken && askedAll {
			continue
		}
		started := time.Now()
		answers := askAll(ctx, askers, endpoints(targets))
		if ctx.Err() != nil {
			return
		}
		for _, h := range w.record(targets, answers, started) {
			w.onHandover(h)
		}
	}
}

func (w *Watcher) record(targets map[string][]Target, answers map[Endpoint]answer, now time.Time) (handovers []Handover) {
	w.mu.Lock()
	defer w.mu.Unlock()
	trackers := map[string]*tracker{}
	for name, members := range targets {
		own := make([]answer, len(members))
		for i, m := range members {
			if own[i] = answers[m.Endpoint]; own[i].err != nil && w.asked[m.Endpoint].err == nil {
				w.logger.Info("Cannot read an etcd member's state", "instance", m.Instance, "url", m.Endpoint.URL, "err", own[i].err)
			}
		}
		trackers[name] = cmp.Or(w.trackers[name], &tracker{})
		if h := trackers[name].record(members, own, now); h != nil {
			handovers = append(handovers, *h)
		}
	}
	w.trackers, w.asked = trackers, answers
	return handovers
}

func askAll(ctx context.Context, askers map[Endpoint]*asker, endpoints []Endpoint) map[Endpoint]answer {
	keepOnly(askers, endpoints)
	var (
		wg      sync.WaitGroup
		mu      sync.Mutex
		answers = map[Endpoint]answer{}
	)
	for _, a := range askers {
		wg.Go(func() {
			summary, err := a.ask(ctx)
			mu.Lock()
			defer mu.Unlock()
			answers[a.Endpoint] = answer{summary, err, time.Now()}
		})
	}
	wg.Wait()
	return answers
}

// keepOnly leaves one asker for each endpoint.
func keepOnly(askers map[Endpoint]*asker, endpoints []Endpoint) {
	for endpoint, a := range askers {
		if !slices.Contains(endpoints, endpoint) {
			a.close()
			delete(askers, endpoint)
		}
	}
	for _, endpoint := range endpoints {
		askers[endpoint] = cmp.Or(askers[endpoint], &asker{Endpoint: endpoint})
	}
}

func endpoints(targets map[string][]Target) (all []Endpoint) {
	for _, members := range targets {
		for _, m := range members {
			if m.Endpoint != (Endpoint{}) {
				all = append(all, m.Endpoint)
			}
		}
	}
	return all
}
