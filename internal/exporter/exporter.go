// Package exporter wires the watches to the views, for the commands serve and status.
package exporter

import (
	"context"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/control-plane-exporter/control-plane-exporter/internal/autoscaler"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// Options are the flags that serve and status share.
type Options struct {
	Kube       kube.Options
	ConfigFile string
	Discovery  targets.Options
}

type exporter struct {
	client     *kube.Client
	logger     *slog.Logger
	file       *config.File[config.Exporter]
	configDir  string
	elections  *election.Tracker
	discoverer *targets.Discoverer
	autoscaler *autoscaler.Watcher
	wasReady   atomic.Bool

	mu           sync.Mutex // guards the rest, which together decide what is watched
	config       config.Exporter
	distribution string
}

// newExporter reads files, but dials nothing.
func newExporter(options Options, logger *slog.Logger) (*exporter, error) {
	file, cfg, err := config.Open[config.Exporter](options.ConfigFile)
	if err != nil {
		return nil, err
	}
	client, err := kube.NewClient(options.Kube, logger)
	if err != nil {
		return nil, err
	}
	e := &exporter{
		client: client, logger: logger, file: file, configDir: filepath.Dir(options.ConfigFile), config: cfg,
		elections:  election.NewTracker(client, logger),
		discoverer: targets.New(client, options.Discovery, logger),
		autoscaler: autoscaler.NewWatcher(client, logger),
	}
	e.config.SetDirectory(e.configDir)
	return e, nil
}

// start runs everything in the background until the context ends. It must come before any view.
func (e *exporter) start(ctx context.Context) {
	reconfigure := func(change func()) {
		e.mu.Lock()
		defer e.mu.Unlock()
		change()
		e.elections.Configure(ctx, e.config.Elections, e.distribution)
		e.autoscaler.Configure(ctx, e.config.Autoscaler)
		e.discoverer.Configure(e.config)
	}
	reconfigure(func() {})
	go e.discoverer.Run(ctx, func(distribution string) {
		reconfigure(func() { e.distribution = distribution })
	})
	go e.file.Follow(ctx, e.logger, func(cfg config.Exporter) error { //nolint:unparam // the relay's reload can fail
		cfg.SetDirectory(e.configDir)
		reconfigure(func() { e.config = cfg })
		return nil
	})
}

func (e *exporter) view() view.View {
	v, _ := e.look()
	return v
}

// look returns the view, and the readers behind its sources.
func (e *exporter) look() (view.View, []kube.SourceStatus) {
	v := view.View{Discovery: e.discoverer.Snapshot(), ConfigErr: e.file.Err()}
	v.Elections = e.elections.Snapshot(view.Participations(v.Discovery))
	v.Now = v.Elections.Time // so that a verdict and its source never disagree
	var readers []kube.SourceStatus
	v.Autoscaler, readers = e.autoscaler.Read()
	readers = append(readers, v.Elections.Sources...)
	v.Sources = view.Merge(v.Now, slices.Concat(readers, v.Discovery.Sources()))
	return v, readers
}

// ready reports whether the answers are whole, or as whole as RBAC allows. An outage does not undo it.
func (e *exporter) ready() bool {
	if !e.wasReady.Load() {
		v, readers := e.look()
		settled := v.Discovery.Settled() && !slices.ContainsFunc(readers, func(r kube.SourceStatus) bool { return !r.SyncedOrForbidden() })
		e.wasReady.CompareAndSwap(false, settled || v.Discovery.Saved)
	}
	return e.wasReady.Load()
}
