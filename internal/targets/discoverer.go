// Package targets finds every scheduler, controller-manager and etcd member,
// chooses how each can be scraped, and serves the result as Prometheus HTTP SD.
//
// Each refresh makes a whole new list, in three steps: the sources read their evidence (sources.go), all that
// describes one member is merged (merge.go), and each member gets its route, which makes it a Target (route.go).
// The steps ask probe about the network, and distribution about installers.
package targets

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
)

const (
	// debounce lets a burst of changes make one refresh.
	debounce = 50 * time.Millisecond
	// idleRefresh makes rules that depend on time take effect.
	idleRefresh = 15 * time.Second
	// maxHold bounds the wait when one new reader follows another.
	maxHold = 30 * time.Second
)

// Discoverer is the reader of targets.
type Discoverer struct {
	client  *kube.Client
	options Options
	news    reader.Signal
	logger  *slog.Logger

	changed  reader.Signal // a refresh would find something new
	config   atomic.Pointer[config.Exporter]
	snapshot atomic.Pointer[Snapshot]
	file     *savedList
}

// New returns a Discoverer that has the saved list, if there is one, until it has run. It signals news at each snapshot.
func New(client *kube.Client, options Options, news reader.Signal, logger *slog.Logger) *Discoverer {
	d := &Discoverer{client: client, options: options, news: news, logger: logger, changed: reader.NewSignal()}
	d.config.Store(&config.Exporter{})
	d.file = newSavedList(options.File, logger)
	saved := d.file.load()
	d.snapshot.Store(&Snapshot{Targets: saved, Saved: len(saved) > 0, kubelets: options.Kubelets})
	return d
}

// Set replaces the config, which must not change afterwards.
func (d *Discoverer) Set(cfg *config.Exporter) {
	if d.config.Swap(cfg) != cfg {
		d.changed.Notify()
	}
}

// Snapshot returns the last result. It never changes.
func (d *Discoverer) Snapshot() *Snapshot { return d.snapshot.Load() }

// Run discovers until the context ends.
func (d *Discoverer) Run(ctx context.Context) {
	go d.file.Run(ctx)
	saved := d.Snapshot().Targets
	finder := newFinder(ctx, d.client, d.options, saved, d.changed, d.logger)
	var held hold
	for {
		found := finder.Refresh(*d.config.Load())
		wait := held.remaining(found)
		next := *d.Snapshot()
		if !next.Synced && (found.Starting || found.Forbidden != nil) {
			next.standIn(saved, found.Configured)
		}
		// An incomplete list would remove targets from Prometheus, so the last one stands while a reader has yet to answer.
		switch {
		case found.Starting || wait > 0:
			next.setStatus(found)
		case found.Forbidden != nil:
			next.refusal = found.Forbidden
			next.setStatus(found)
		default:
			finder.Accept(found)
			d.file.save(found.Targets)
			next.accept(found)
		}
		next.readers = append(slices.Clone(found.Readers), reportedReader{savedListSource, d.file.Freshness})
		d.snapshot.Store(&next)
		d.news.Notify()

		select {
		case <-ctx.Done():
			return
		case <-time.After(cmp.Or(wait, idleRefresh)):
		case <-d.changed:
			time.Sleep(debounce)
		}
	}
}

// hold times the wait for optional readers.
type hold struct{ since time.Time }

// remaining returns how much longer the findings must be held back.
func (h *hold) remaining(found findings) time.Duration {
	wait := time.Until(found.WaitUntil)
	if found.Starting || wait <= 0 {
		h.since = time.Time{}
		return 0
	}
	if h.since.IsZero() {
		h.since = time.Now()
	}
	return max(0, min(wait, time.Until(h.since.Add(maxHold))))
}
