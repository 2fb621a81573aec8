package etcd

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
)

// askInterval lets a change show within 15 s, even one that takes two rounds to see and makes each time out.
const askInterval = 4 * time.Second

// validity is how long the last round's answers stand if no other follows.
const validity = 5 * askInterval

// Inputs are what a Watcher is told.
type Inputs struct {
	Targets []Target
	// HandoversTaken is how many handovers of the last snapshot the caller has dealt with. Later snapshots lack them.
	HandoversTaken int
}

// Snapshot is what the members last said. It never changes.
type Snapshot struct {
	Clusters  []Observed // by name
	Handovers []Handover // oldest first
	// Settled says that waiting would bring nothing: every target was asked, and again if its answer left a doubt.
	Settled bool
}

// Watcher is the reader of etcd. It asks every member in rounds, so that the answers it compares are of one moment.
type Watcher struct {
	news   reader.Signal
	logger *slog.Logger
	added  reader.Signal // there is a target that has not been asked

	clients reader.Pool[Endpoint, *netaddr.Client] // only Run touches it

	mu        sync.Mutex          // guards the rest
	targets   map[string][]Target // by component; replaced, never changed
	asked     map[Endpoint]answer // in the last round
	askedAt   time.Time
	trackers  map[string]*tracker
	handovers []Handover
}

// NewWatcher returns a watcher that signals news when the leader or the alarms change.
func NewWatcher(news reader.Signal, logger *slog.Logger) *Watcher {
	return &Watcher{news: news, logger: logger, added: reader.NewSignal()}
}

// Set replaces the members to ask. A new one is asked at once.
func (w *Watcher) Set(in Inputs) {
	byComponent := map[string][]Target{}
	for _, t := range in.Targets {
		if !slices.ContainsFunc(byComponent[t.Component], func(other Target) bool { return other.Instance == t.Instance }) {
			byComponent[t.Component] = append(byComponent[t.Component], t)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.targets = byComponent
	w.handovers = slices.Clone(w.handovers[in.HandoversTaken:])
	if !w.askedAll() {
		w.added.Notify()
	}
}

// Snapshot returns the last answers.
func (w *Watcher) Snapshot() Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	s := Snapshot{Handovers: slices.Clip(w.handovers), Settled: w.askedAll()}
	for _, name := range slices.Sorted(maps.Keys(w.targets)) {
		t := w.trackers[name]
		if t == nil || time.Since(w.askedAt) > validity {
			t = &tracker{}
		}
		s.Clusters = append(s.Clusters, t.observed(w.targets[name]))
		s.Settled = s.Settled && t.settled()
	}
	return s
}

func (w *Watcher) askedAll() bool {
	for _, endpoint := range endpoints(w.targets) {
		if _, ok := w.asked[endpoint]; !ok {
			return false
		}
	}
	return true
}

// Run asks until the context ends.
func (w *Watcher) Run(ctx context.Context) {
	ticker := time.NewTicker(askInterval)
	defer ticker.Stop()
	for {
		due := false
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			due = true
		case <-w.added:
		}
		w.mu.Lock()
		targets, askedAll := w.targets, w.askedAll()
		w.mu.Unlock()
		if !due && askedAll {
			continue
		}
		started := time.Now()
		answers := w.askAll(ctx, endpoints(targets))
		if ctx.Err() != nil {
			return
		}
		w.record(targets, answers, started)
	}
}

func (w *Watcher) record(targets map[string][]Target, answers map[Endpoint]answer, now time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	trackers := map[string]*tracker{}
	for name, members := range targets {
		own := make([]answer, len(members))
		for i, m := range members {
			own[i] = answers[m.Endpoint]
			if own[i].err != nil && w.asked[m.Endpoint].err == nil {
				w.logger.Info("Cannot read an etcd member's state", "instance", m.Instance, "url", m.Endpoint.URL, "err", own[i].err)
			}
		}
		t := cmp.Or(w.trackers[name], &tracker{})
		trackers[name] = t
		before := t.observed(members).Evaluate(nil)
		h := t.record(members, own, now)
		if h != nil {
			w.handovers = append(w.handovers, *h)
		}
		if h != nil || !sameState(before, t.observed(members).Evaluate(nil)) {
			w.news.Notify()
		}
	}
	w.trackers, w.asked, w.askedAt = trackers, answers, now
}

// sameState leaves out what changes in every round.
func sameState(a, b Cluster) bool {
	sameMember := func(a, b Member) bool {
		return a.Role == b.Role && a.Check.Outcome == b.Check.Outcome && a.SlowSync == b.SlowSync
	}
	return a.Leader == b.Leader && slices.Equal(a.Alarms, b.Alarms) && slices.EqualFunc(a.Members, b.Members, sameMember)
}

func (w *Watcher) askAll(ctx context.Context, endpoints []Endpoint) map[Endpoint]answer {
	for _, endpoint := range endpoints {
		w.clients.Use(ctx, endpoint, func(ctx context.Context) *netaddr.Client { return netaddr.NewClient(ctx, endpoint.TLS) })
	}
	w.clients.Prune()
	var (
		wg      sync.WaitGroup
		mu      sync.Mutex
		answers = map[Endpoint]answer{}
	)
	for endpoint, client := range w.clients.All() {
		wg.Go(func() {
			summary, err := endpoint.ask(ctx, client)
			mu.Lock()
			defer mu.Unlock()
			answers[endpoint] = answer{summary, err, time.Now()}
		})
	}
	wg.Wait()
	return answers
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
