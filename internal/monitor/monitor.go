// Package monitor owns the readers of one cluster. Its loop tells each what the others have found, and its view joins them.
package monitor

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/autoscaler"
	"github.com/control-plane-exporter/control-plane-exporter/internal/checks"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/guard"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/nodes"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
	"github.com/control-plane-exporter/control-plane-exporter/internal/workloads"
)

// saveWait is how long Wait waits for a disk or an API server that hangs.
const saveWait = history.StopTimeout + time.Second/2

// Options are the settings that do not change while a Monitor runs.
type Options struct {
	Discovery targets.Options
	// NoOperators leaves the pods behind operators' locks unread.
	NoOperators bool
	History     history.Options
	// Guard reads the guards' pods.
	Guard bool
}

// checkReader lets a test replay recorded checks.
type checkReader interface {
	Set(context.Context, []checks.Check)
	Snapshot() checks.Snapshot
}

// Monitor follows one cluster.
type Monitor struct {
	client  *kube.Client
	options Options
	config  atomic.Pointer[config.Exporter]
	news    reader.Signal // from any reader

	targets    *targets.Discoverer
	elections  *election.Tracker
	workloads  *workloads.Reader
	nodes      *nodes.Reader
	etcd       *etcd.Watcher
	checks     checkReader
	autoscaler *autoscaler.Watcher
	history    *history.Store
	guards     *guard.Reader

	loop  loopState
	ready atomic.Bool
	saved chan struct{} // closed once the history has been written for the last time
}

// New dials nothing.
func New(client *kube.Client, options Options, logger *slog.Logger) *Monitor {
	news := reader.NewSignal()
	m := &Monitor{
		client: client, options: options, news: news, saved: make(chan struct{}),
		targets:    targets.New(client, options.Discovery, news, logger),
		elections:  election.NewTracker(client, news, logger),
		workloads:  workloads.NewReader(client, news, logger),
		nodes:      nodes.NewReader(client, news),
		etcd:       etcd.NewWatcher(news, logger),
		checks:     checks.NewReader(client, news),
		autoscaler: autoscaler.NewWatcher(client, news, logger),
		history:    history.NewStore(client, options.History, news, logger),
		guards:     guard.NewReader(client, news),
	}
	m.config.Store(&config.Exporter{})
	return m
}

// Configure replaces the config, before or after Start.
func (m *Monitor) Configure(cfg config.Exporter) {
	m.config.Store(&cfg)
	m.news.Notify()
}

// Start runs the readers and the loop in the background until the context ends. Call it once.
func (m *Monitor) Start(ctx context.Context) {
	m.update(ctx) // so that no reader runs without the config
	go m.targets.Run(ctx)
	go m.elections.Run(ctx)
	go m.workloads.Run(ctx)
	go m.etcd.Run(ctx)
	if m.options.Guard {
		go m.guards.Run(ctx)
	}
	// The history outlives the loop, to save what that finishes last.
	saving, stopSaving := context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer close(m.saved)
		m.history.Run(saving)
	}()
	go func() {
		defer stopSaving()
		m.run(ctx)
	}()
}

// Wait returns once the history has been saved. Call it after Start's context has ended.
func (m *Monitor) Wait() {
	select {
	case <-m.saved:
	case <-time.After(saveWait):
	}
}

// View returns what is known now. It calls no API, and does not wait for the loop, so its answers lapse even if that is stuck.
func (m *Monitor) View() view.View { return view.Join(m.read()) }

// read takes a snapshot of every reader.
func (m *Monitor) read() view.Readings {
	return view.Readings{
		Cluster: m.client.Host, Config: m.config.Load(), Options: m.options.Discovery,
		Targets:    m.targets.Snapshot(),
		Pods:       m.pods(),
		Nodes:      m.nodes.Snapshot(),
		Etcd:       m.etcd.Snapshot(),
		Checks:     m.checks.Snapshot(),
		Autoscaler: m.autoscaler.Snapshot(),
		History:    m.history.Snapshot(),
		Guards:     m.guardPods(),
		Locks:      m.elections.Snapshot(), // last, since it gives the time of all
	}
}

func (m *Monitor) pods() *workloads.Snapshot {
	if m.options.NoOperators {
		return workloads.Unread
	}
	return m.workloads.Snapshot()
}

func (m *Monitor) guardPods() guard.Snapshot {
	if !m.options.Guard {
		return guard.Snapshot{}
	}
	return m.guards.Snapshot()
}

// History returns a component's record since a time. An empty component means all.
func (m *Monitor) History(component string, since time.Time) history.Record {
	locks := m.elections.Snapshot()
	return m.history.Record(history.Query{Component: component, Since: since}, locks.Time, locks.Seen)
}

// Ready reports whether the answers are complete, or as complete as RBAC allows. An outage does not undo it.
func (m *Monitor) Ready() bool { return m.ready.Load() }
