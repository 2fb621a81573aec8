package election

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// Tracker runs the watches that watch a Machine.
type Tracker struct {
	client *kube.Client
	owners *ownerReader

	mu      sync.Mutex // guards the rest; the clock is read under it, so that it never runs backwards for the state
	machine *Machine
	watches map[kube.Query]context.CancelFunc
}

// Hooks are EventHandler's methods of the same names. They run under the tracker's mutex, so they must not block or call it.
type Hooks struct {
	HandedOver func(component string, h Handover)
	Changed    func()
}

// NewTracker returns a tracker that watches nothing until it is configured.
func NewTracker(client *kube.Client, hooks Hooks, logger *slog.Logger) *Tracker {
	t := &Tracker{
		client:  client,
		machine: NewMachine(time.Now(), eventLogger{hooks, logger}, NewSelection(config.Elections{}, "")),
		watches: map[kube.Query]context.CancelFunc{},
	}
	t.owners = &ownerReader{tracker: t, wake: make(chan struct{}, 1)}
	return t
}

// Configure starts and stops watches to suit the config. They end with the context.
func (t *Tracker) Configure(ctx context.Context, cfg config.Elections, distribution string) {
	selection := NewSelection(cfg, distribution)
	queries := selection.queries()
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.watches) == 0 {
		go t.owners.run(ctx)
	}
	t.machine.Configure(time.Now(), selection, queries)
	for query, stop := range t.watches {
		if !queries[query] {
			stop()
			delete(t.watches, query)
		}
	}
	for query := range queries {
		if t.watches[query] == nil {
			watchCtx, stop := context.WithCancel(ctx)
			t.watches[query] = stop
			go sink{t, query, t.machine.watches[query]}.run(watchCtx)
		}
	}
	t.owners.nudge()
}

// Snapshot judges every election now.
func (t *Tracker) Snapshot(participation func(component string) Participation) Snapshot {
	t.mu.Lock()
	defer t.mu.Unlock()
	snapshot := t.machine.Snapshot(time.Now(), participation)
	if len(t.machine.LeaderForLifeLocks()) > 0 {
		snapshot.Sources = append(snapshot.Sources, kube.SourceStatus{Name: "lock-owners", Health: t.owners.health})
	}
	return snapshot
}

// sink passes one watch's updates on, unless a reload has replaced that watch.
type sink struct {
	tracker *Tracker
	query   kube.Query
	watch   *watchState
}

func (s sink) run(ctx context.Context) {
	switch client := s.tracker.client; s.query.Resource {
	case kube.Endpoints:
		kube.Watch(ctx, client, s.query, FromEndpoints, s)
	case kube.ConfigMaps:
		kube.Watch(ctx, client, s.query, FromConfigMap, s)
	default:
		kube.Watch(ctx, client, s.query, FromLease, s)
	}
}

func (s sink) Apply(u kube.Update[Lock]) {
	s.tracker.mu.Lock()
	defer s.tracker.mu.Unlock()
	if s.tracker.machine.watches[s.query] != s.watch {
		return
	}
	s.tracker.machine.Apply(time.Now(), s.query, u)
	for _, change := range u.Changes {
		if change.Value.Kind == KindLeaderForLife {
			s.tracker.owners.nudge()
		}
	}
}

func (s sink) CheckPolicy() kube.CheckPolicy {
	s.tracker.mu.Lock()
	defer s.tracker.mu.Unlock()
	return s.tracker.machine.CheckPolicy(s.query)
}

type eventLogger struct {
	hooks  Hooks
	logger *slog.Logger
}

func (j eventLogger) HandedOver(component string, h Handover) { j.hooks.HandedOver(component, h) }

func (j eventLogger) Changed() { j.hooks.Changed() }

func (j eventLogger) Unreadable(lock Lock) {
	j.logger.Warn("Ignoring an unreadable lock", "kind", lock.Kind, "lock", lock.Key.String(), "reason", lock.Unreadable)
}

func (j eventLogger) OverLimit(count int, names []string) {
	j.logger.Warn("Ignoring locks past the limit; exclude some, or raise elections.max_locks or elections.max_locks_per_namespace",
		"count", count, "among_them", strings.Join(names, ","))
}
