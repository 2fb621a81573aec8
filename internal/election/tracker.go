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

// Tracker runs the watches that feed a Machine.
type Tracker struct {
	client *kube.Client
	owners *ownerReader

	mu      sync.Mutex // guards the rest; the clock is read under it, so that it never runs backwards for the machine
	machine *Machine
	watches map[kube.Query]*sink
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
		watches: map[kube.Query]*sink{},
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
	for query, s := range t.watches {
		if queries[query] {
			signal(s.policyChanged)
		} else {
			s.stop()
			delete(t.watches, query)
		}
	}
	for query := range queries {
		if t.watches[query] == nil {
			watchCtx, stop := context.WithCancel(ctx)
			t.watches[query] = &sink{tracker: t, query: query, stop: stop, policyChanged: make(chan struct{}, 1)}
			go lockResources[query.Resource].watch(watchCtx, t.client, query, t.watches[query])
		}
	}
	signal(t.owners.wake)
}

// Snapshot evaluates every election now.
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
	tracker       *Tracker
	query         kube.Query
	stop          context.CancelFunc
	policyChanged chan struct{}
}

func (s *sink) Apply(u kube.Update[Lock]) {
	s.tracker.mu.Lock()
	defer s.tracker.mu.Unlock()
	if s.tracker.watches[s.query] != s {
		return
	}
	s.tracker.machine.Apply(time.Now(), s.query, u)
	for _, change := range u.Changes {
		if change.Value.Kind == KindLeaderForLife {
			signal(s.tracker.owners.wake)
		}
	}
}

func (s *sink) CheckPolicy() kube.CheckPolicy {
	s.tracker.mu.Lock()
	defer s.tracker.mu.Unlock()
	policy := s.tracker.machine.CheckPolicy(time.Now(), s.query)
	policy.Changed = s.policyChanged
	return policy
}

// signal wakes whoever waits on a channel with a buffer of one.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

type eventLogger struct {
	hooks  Hooks
	logger *slog.Logger
}

func (l eventLogger) HandedOver(component string, h Handover) { l.hooks.HandedOver(component, h) }

func (l eventLogger) Changed() { l.hooks.Changed() }

func (l eventLogger) Unreadable(lock Lock) {
	l.logger.Warn("Ignoring an unreadable lock", "kind", lock.Kind, "lock", lock.Key.String(), "reason", lock.Unreadable)
}

func (l eventLogger) OverLimit(count int, names []string) {
	l.logger.Warn("Ignoring locks past the limit; exclude some, or raise elections.max_locks or elections.max_locks_per_namespace",
		"count", count, "among_them", strings.Join(names, ","))
}
