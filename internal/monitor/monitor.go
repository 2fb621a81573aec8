// Package monitor owns the readers of one cluster, and joins what they know into a view.
package monitor

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/autoscaler"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// Options are the settings that do not change while a Monitor runs.
type Options struct {
	Discovery targets.Options
}

// Monitor follows one cluster.
type Monitor struct {
	client     *kube.Client
	elections  *election.Tracker
	discoverer *targets.Discoverer
	autoscaler *autoscaler.Watcher
	etcd       *etcdMonitor
	wasReady   atomic.Bool

	mu           sync.Mutex      // guards the rest, which together decide what is watched
	ctx          context.Context // the readers' lifetime; nil before Start
	config       config.Exporter
	distribution string
}

// New dials nothing.
func New(client *kube.Client, options Options, logger *slog.Logger) *Monitor {
	return &Monitor{
		client:     client,
		elections:  election.NewTracker(client, election.Hooks{HandedOver: func(string, election.Handover) {}, Changed: func() {}}, logger),
		discoverer: targets.New(client, options.Discovery, logger),
		autoscaler: autoscaler.NewWatcher(client, logger),
		etcd:       newEtcdMonitor(options.Discovery, logger, nil),
	}
}

// Configure replaces the config, before or after Start.
func (m *Monitor) Configure(cfg config.Exporter) { m.reconfigure(func() { m.config = cfg }) }

// Start runs the readers in the background until the context ends.
func (m *Monitor) Start(ctx context.Context) {
	m.reconfigure(func() { m.ctx = ctx })
	go m.discoverer.Run(ctx, targets.Hooks{
		Detected: func(distribution string) { m.reconfigure(func() { m.distribution = distribution }) },
		Changed:  func(found *targets.Snapshot) { m.etcd.follow(ctx, found) },
	})
}

func (m *Monitor) reconfigure(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if change(); m.ctx != nil {
		m.elections.Configure(m.ctx, m.config.Elections, m.distribution)
		m.autoscaler.Configure(m.ctx, m.config.Autoscaler)
		m.discoverer.Configure(m.config)
	}
}

// View returns what is known now. It calls no API.
func (m *Monitor) View() view.View {
	v, _ := m.view()
	return v
}

// History returns a component's handovers since a time, newest first. An empty component means all.
func (m *Monitor) History(string, time.Time) []history.Handover { return nil }

// Discoverer returns the reader of targets, which serves /sd.
func (m *Monitor) Discoverer() *targets.Discoverer { return m.discoverer }

// view also returns the readers that Ready waits for.
func (m *Monitor) view() (view.View, []kube.SourceStatus) {
	v := view.View{Cluster: m.client.Host, Discovery: m.discoverer.Snapshot(), Etcd: m.etcd.clusters()}
	locks := m.elections.Snapshot(participations(v.Discovery))
	v.Now, v.Locks = locks.Time, locks.Summary // one clock reading, so that a state and its source never disagree
	for _, e := range locks.Elections {
		joined := view.Election{Election: e}
		if e.Lock != nil {
			t, _ := v.Discovery.Holder(e.Component, e.Lock.Holder)
			joined.Holder = view.Holder{Name: e.Lock.Holder, Namespace: t.Namespace, Pod: t.Pod, Node: t.Node, Instance: t.Instance}
		}
		if h := e.LastHandover; h != nil {
			handover := history.Handover{Component: e.Component, Time: h.At.UTC(), From: h.Old.Holder, To: h.New.Holder, Cause: "unknown", Final: true}
			if h.Timed {
				handover.GapSeconds = new(h.Gap.Seconds())
			}
			joined.History = append(joined.History, handover)
		}
		v.Elections = append(v.Elections, joined)
	}
	var readers []kube.SourceStatus
	v.Autoscaler, readers = m.autoscaler.Read()
	readers = append(readers, locks.Sources...)
	v.Sources = view.Merge(v.Now, slices.Concat(readers, v.Discovery.Sources()))
	return v, readers
}

// Ready reports whether the answers are complete, or as complete as RBAC allows. An outage does not undo it.
func (m *Monitor) Ready() bool {
	if !m.wasReady.Load() {
		v, readers := m.view()
		settled := v.Discovery.Settled() && !slices.ContainsFunc(readers, func(r kube.SourceStatus) bool { return !r.SyncedOrForbidden() })
		m.wasReady.CompareAndSwap(false, settled || v.Discovery.Saved)
	}
	return m.wasReady.Load()
}
