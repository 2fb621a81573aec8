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
	"github.com/control-plane-exporter/control-plane-exporter/internal/workloads"
)

const (
	// tenantWait is how long Ready waits for other namespaces' locks, and the pods behind them.
	tenantWait = 10 * time.Second
	// saveWait is how long Wait waits for a disk that hangs.
	saveWait = 2 * time.Second
)

// Options are the settings that do not change while a Monitor runs.
type Options struct {
	Discovery targets.Options
	// NoOperators leaves the pods behind operators' locks unread.
	NoOperators bool
	// HistoryFile keeps the handovers across restarts, unless it is empty.
	HistoryFile string
}

// Monitor follows one cluster.
type Monitor struct {
	client  *kube.Client
	options Options

	elections  *election.Tracker
	workloads  *workloads.Reader
	discoverer *targets.Discoverer
	autoscaler *autoscaler.Watcher
	etcd       *etcdMonitor
	history    *history.Store
	handovers  *handovers

	wake     chan struct{}
	last     atomic.Pointer[updated]
	wasReady atomic.Bool
	saved    chan struct{} // closed once the history has been written for the last time

	mu           sync.Mutex      // guards the rest, which together decide what is watched
	ctx          context.Context // the readers' lifetime; nil before Start
	config       config.Exporter
	distribution string
}

// updated is the outcome of an update.
type updated struct {
	config   config.Elections
	pods     *workloads.Snapshot
	synced   time.Time // when the control plane's own locks were first found read; zero until then
	complete bool      // every other lock has been read too, and every holder looked up
}

// New dials nothing.
func New(client *kube.Client, options Options, logger *slog.Logger) *Monitor {
	m := &Monitor{client: client, options: options, wake: make(chan struct{}, 1), saved: make(chan struct{})}
	m.history = history.NewStore(options.HistoryFile, logger)
	m.handovers = &handovers{history: m.history, changed: m.changed, nodes: newNodeWatches(client, m.changed)}
	m.elections = election.NewTracker(client, election.Hooks{HandedOver: m.handovers.ofLock, Changed: m.changed}, logger)
	m.workloads = workloads.NewReader(client, m.changed, logger)
	m.discoverer = targets.New(client, options.Discovery, logger)
	m.autoscaler = autoscaler.NewWatcher(client, logger)
	m.etcd = newEtcdMonitor(options.Discovery, logger, m.handovers.ofEtcd)
	m.last.Store(&updated{pods: &workloads.Snapshot{}})
	return m
}

// Configure replaces the config, before or after Start.
func (m *Monitor) Configure(cfg config.Exporter) { m.reconfigure(func() { m.config = cfg }) }

// Start runs the readers in the background until the context ends. Call it once.
func (m *Monitor) Start(ctx context.Context) {
	m.reconfigure(func() { m.ctx = ctx })
	go m.discoverer.Run(ctx, targets.Hooks{
		Detected: func(distribution string) { m.reconfigure(func() { m.distribution = distribution }) },
		Changed: func(found *targets.Snapshot) {
			m.etcd.follow(ctx, found)
			m.changed()
		},
	})
	go m.workloads.Run(ctx)
	// The history outlives the updates, to save what they finish last.
	saving, stopSaving := context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer close(m.saved)
		m.history.Run(saving, m.changed)
	}()
	go func() {
		defer stopSaving()
		m.keepUpdated(ctx)
	}()
}

// Wait returns once the history has been saved. Call it after Start's context has ended.
func (m *Monitor) Wait() {
	select {
	case <-m.saved:
	case <-time.After(saveWait):
	}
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
	last := m.last.Load()
	r := readings{config: last.config, found: m.discoverer.Snapshot(), pods: last.pods, etcd: m.etcd.clusters(), history: m.history}
	r.locks = m.elections.Snapshot(participations(r.found))
	v := view.View{
		Now:     r.locks.Time, // one reading of the clock, so that a state and its source never disagree
		Cluster: m.client.Host, Probing: m.options.Discovery.Probe,
		Elections: r.join(), Locks: r.locks.Summary, Etcd: r.etcd, Discovery: r.found,
		WorkloadsOverLimit: r.pods.OverLimit, OperatorsRefused: r.pods.Refused(),
	}
	var sources []kube.SourceStatus
	v.Autoscaler, sources = m.autoscaler.Read()
	v.Sources = view.Merge(v.Now, slices.Concat(sources, r.locks.Sources, r.found.Sources(), r.pods.Sources(), m.history.Sources()))
	return v
}

// History returns a component's handovers since a time, newest first. An empty component means all.
func (m *Monitor) History(component string, since time.Time) []history.Handover {
	return m.history.Since(component, since)
}

// Discoverer returns the reader of targets, which serves /sd.
func (m *Monitor) Discoverer() *targets.Discoverer { return m.discoverer }

// Ready reports whether the answers are complete, or as complete as RBAC allows. An outage does not undo it.
func (m *Monitor) Ready() bool {
	if m.wasReady.Load() {
		return true
	}
	found, last := m.discoverer.Snapshot(), m.last.Load()
	_, sources := m.autoscaler.Read()
	ready := found.Settled() && allSynced(sources) && !last.synced.IsZero() && (last.complete || time.Since(last.synced) > tenantWait)
	m.wasReady.CompareAndSwap(false, ready || found.Saved)
	return m.wasReady.Load()
}

// Settled is Ready for a command that reads the cluster once: every etcd member has been asked too.
func (m *Monitor) Settled() bool { return m.Ready() && m.etcd.asked() }

func allSynced(sources []kube.SourceStatus) bool {
	return !slices.ContainsFunc(sources, func(s kube.SourceStatus) bool { return !s.SyncedOrForbidden() })
}
