package election

import (
	"context"
	"log/slog"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
)

// Inputs are what a Tracker is told.
type Inputs struct {
	Config       config.Elections
	Distribution string // empty until it is known
	// Participation is by component.
	Participation map[string]Participation
	// HandoversTaken is how many handovers of the last snapshot the caller has dealt with. Later snapshots lack them.
	HandoversTaken int
}

// Tracker is the reader of locks. It runs the watches that feed a Machine.
type Tracker struct {
	client *kube.Client
	owners *ownerReader

	mu      sync.Mutex // guards the rest; the clock is read under it, so that it never runs backwards for the machine
	inputs  Inputs
	machine *Machine
	events  *events
	watches reader.Pool[kube.Query, *sink]
}

// NewTracker returns a tracker that watches nothing until it is set. It signals news at any change but a renewal.
func NewTracker(client *kube.Client, news reader.Signal, logger *slog.Logger) *Tracker {
	t := &Tracker{client: client, events: &events{news: news, logger: logger}}
	t.machine = NewMachine(time.Now(), t.events, NewSelection(config.Elections{}, ""))
	t.owners = &ownerReader{tracker: t, wake: reader.NewSignal()}
	return t
}

// Run reads the pods that lead for life, until the context ends.
func (t *Tracker) Run(ctx context.Context) { t.owners.run(ctx) }

// Set starts and stops watches to suit the inputs. They end with the context.
func (t *Tracker) Set(ctx context.Context, in Inputs) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.events.handovers = slices.Clone(t.events.handovers[in.HandoversTaken:])
	sameSelection := t.watches.Len() > 0 && in.Distribution == t.inputs.Distribution && reflect.DeepEqual(in.Config, t.inputs.Config)
	t.inputs = in
	if sameSelection {
		return
	}
	selection := NewSelection(in.Config, in.Distribution)
	queries := selection.queries()
	t.machine.Configure(time.Now(), selection, queries)
	for query := range queries {
		s := t.watches.Use(ctx, query, func(ctx context.Context) *sink {
			s := &sink{tracker: t, query: query, policyChanged: reader.NewSignal()}
			go lockResources[query.Resource].watch(ctx, t.client, query, s)
			return s
		})
		s.policyChanged.Notify()
	}
	t.watches.Prune()
	t.owners.wake.Notify()
}

// Snapshot evaluates every election now.
func (t *Tracker) Snapshot() Snapshot {
	t.mu.Lock()
	defer t.mu.Unlock()
	snapshot := t.machine.Snapshot(time.Now(), t.inputs.Participation)
	snapshot.Handovers = slices.Clip(t.events.handovers)
	if len(t.machine.LeaderForLifeLocks()) > 0 {
		snapshot.Sources = append(snapshot.Sources, kube.Source{Name: "lock-owners", Freshness: t.owners.freshness})
	}
	return snapshot
}

// sink passes one watch's updates on, unless a reload has replaced that watch.
type sink struct {
	tracker       *Tracker
	query         kube.Query
	policyChanged reader.Signal
}

func (s *sink) Apply(u kube.Update[Lock]) {
	s.tracker.mu.Lock()
	defer s.tracker.mu.Unlock()
	if current, _ := s.tracker.watches.Get(s.query); current != s {
		return
	}
	s.tracker.machine.Apply(time.Now(), s.query, u)
	for _, change := range u.Changes {
		if change.Value.Kind == KindLeaderForLife {
			s.tracker.owners.wake.Notify()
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

// events is the tracker's EventHandler.
type events struct {
	news      reader.Signal
	logger    *slog.Logger
	handovers []Handover
}

func (e *events) HandedOver(h Handover) {
	e.handovers = append(e.handovers, h)
	e.news.Notify()
}

func (e *events) Changed() { e.news.Notify() }

func (e *events) Unreadable(lock Lock) {
	e.logger.Warn("Ignoring an unreadable lock", "kind", lock.Kind, "lock", lock.Key.String(), "reason", lock.Unreadable)
}

func (e *events) OverLimit(count int, names []string) {
	e.logger.Warn("Ignoring locks past the limit; exclude some, or raise elections.max_locks or elections.max_locks_per_namespace",
		"count", count, "among_them", strings.Join(names, ","))
}
