// Package targets finds every scheduler, controller-manager and etcd member,
// chooses how each can be scraped, and serves the result as Prometheus HTTP SD.
//
// This package decides when a list is complete enough to publish, and keeps and serves it. Its sub-packages make the list:
// source reads the evidence, merge makes one member of all that describes it, and route makes a Target of each member.
// They ask probe about the network, and distribution about installers.
package targets

import (
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

const (
	// debounce lets a burst of changes make one refresh.
	debounce = 50 * time.Millisecond
	// idleRefresh makes rules that depend on time take effect.
	idleRefresh = 15 * time.Second
	// maxHold bounds the wait when one new reader follows another.
	maxHold = 30 * time.Second
)

// Discoverer keeps the list of targets, and serves it as HTTP SD.
type Discoverer struct {
	client  *kube.Client
	options Options
	logger  *slog.Logger

	changed   chan struct{}
	config    atomic.Pointer[config.Exporter]
	snapshot  atomic.Pointer[Snapshot]
	operators atomic.Pointer[[]Operator]
	file      *savedList
}

// New returns a Discoverer that serves the saved list, if there is one, until it has run.
func New(client *kube.Client, options Options, logger *slog.Logger) *Discoverer {
	d := &Discoverer{client: client, options: options, logger: logger, changed: make(chan struct{}, 1), file: newSavedList(options.File, logger)}
	d.config.Store(&config.Exporter{})
	d.SetOperators(nil)
	saved := d.file.load()
	d.snapshot.Store(&Snapshot{Targets: saved, Saved: len(saved) > 0})
	return d
}

// Configure replaces the config.
func (d *Discoverer) Configure(cfg config.Exporter) {
	d.config.Store(&cfg)
	d.wake()
}

// Snapshot returns the last result. It never changes.
func (d *Discoverer) Snapshot() *Snapshot { return d.snapshot.Load() }

func (d *Discoverer) wake() {
	select {
	case d.changed <- struct{}{}:
	default:
	}
}

// Hooks are told what Run finds, from one goroutine. They must not block, and may be nil.
type Hooks struct {
	Detected func(distribution string) // before each snapshot that has a new one
	Changed  func(*Snapshot)
}

// Run discovers until the context ends.
func (d *Discoverer) Run(ctx context.Context, hooks Hooks) {
	finder := NewFinder(ctx, d.client, d.options, d.Snapshot().Targets, d.wake, d.logger)
	var heldSince time.Time
	for {
		found, next := finder.Refresh(*d.config.Load()), *d.Snapshot()
		// An incomplete list would remove targets from Prometheus, so the last one stands while a reader has yet to answer.
		if found.Starting || time.Until(found.WaitUntil) <= 0 {
			heldSince = time.Time{}
		} else if heldSince.IsZero() {
			heldSince = time.Now()
		}
		pause := idleRefresh
		switch hold := min(time.Until(found.WaitUntil), time.Until(heldSince.Add(maxHold))); {
		case found.Starting:
			next.setStatus(found)
		case hold > 0:
			pause = hold
			next.setStatus(found)
		case found.Forbidden != nil:
			next.refusal = found.Forbidden
			next.setStatus(found)
		default:
			if found.Distribution.Name != next.Distribution && hooks.Detected != nil {
				hooks.Detected(found.Distribution.Name)
			}
			finder.Accept(found)
			d.file.save(found.Targets)
			next = snapshotOf(found)
		}
		next.readers = slices.Concat(found.Readers, d.file.readers())
		d.snapshot.Store(&next)
		if hooks.Changed != nil {
			hooks.Changed(&next)
		}

		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		case <-d.changed:
			time.Sleep(debounce)
		}
	}
}
