package targets

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	promconfig "github.com/prometheus/common/config"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

const (
	// answerWait is how long a source other than a watch can hold back a list.
	answerWait = 10 * time.Second
	// gatherDelay lets a burst of changes make one round.
	gatherDelay = 50 * time.Millisecond
	// idleRound makes rules that depend on time take effect.
	idleRound = 15 * time.Second
)

// Options are the settings that do not change while a Discoverer runs.
type Options struct {
	Probe          bool   // dial more than the API
	Kubelets       bool   // list every Node's kubelet
	IPFamily       string // ipv4, ipv6, or empty for each Node's first address
	RelayNamespace string // empty for the client's own
	File           string // where to keep the list across restarts; empty for nowhere
	PreferRelay    bool   // send every target that a relay announces through it
	// RelayTLS is how to dial the relays that are pods. With no CA and no server name, any certificate is accepted.
	RelayTLS promconfig.TLSConfig
}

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
	past      memory // only Run touches it
}

// New returns a Discoverer that serves the saved list, if there is one, until it has run.
func New(client *kube.Client, options Options, logger *slog.Logger) *Discoverer {
	options.RelayNamespace = cmp.Or(options.RelayNamespace, client.Namespace)
	options.RelayTLS.InsecureSkipVerify = options.RelayTLS.CAFile == "" && options.RelayTLS.ServerName == ""
	d := &Discoverer{client: client, options: options, logger: logger, changed: make(chan struct{}, 1)}
	d.config.Store(&config.Exporter{})
	d.SetOperators(nil)
	d.file = &savedList{path: options.File, logger: logger}
	saved := d.file.load()
	d.past = recall(saved)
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

// Hooks are told what Run finds, from one goroutine. They must not block.
type Hooks struct {
	Detected func(distribution string) // before each snapshot that has a new one
	Changed  func(*Snapshot)
}

// Run discovers until the context ends.
func (d *Discoverer) Run(ctx context.Context, hooks Hooks) {
	r := &readers{ctx: ctx, client: d.client, changed: d.wake, running: map[readerKey]*reader{}}
	var holdingSince time.Time
	for {
		next := *d.Snapshot()
		c, found := d.round(r)
		if r.starting() || (!r.unwatched && !r.waiting) {
			holdingSince = time.Time{}
		} else if holdingSince.IsZero() {
			holdingSince = time.Now()
		}
		pause := idleRound
		// A short list would wipe Prometheus' targets, so the last one stands while a source has yet to answer.
		switch hold := answerWait - time.Since(holdingSince); {
		case hold > 0:
			pause = hold
		case r.starting():
		case r.forbidden != nil:
			next.refusal = r.forbidden
		default:
			if found.distribution.name != next.Distribution && hooks.Detected != nil {
				hooks.Detected(found.distribution.name)
			}
			d.past = found.memory
			d.file.save(found.targets)
			next = Snapshot{
				Targets: found.targets, Notes: found.notes, Synced: true,
				Distribution: found.distribution.name, Managed: found.distribution.hidden != "",
			}
		}
		next.setStatus(c)
		next.sources = slices.Concat(r.sources, d.file.sources())
		d.snapshot.Store(&next)
		if hooks.Changed != nil {
			hooks.Changed(&next)
		}

		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		case <-d.changed:
			time.Sleep(gatherDelay)
		}
	}
}

func (d *Discoverer) round(r *readers) (*cluster, result) {
	r.beginRound()
	defer r.endRound()
	c := d.gather(r, *d.config.Load())
	look := r.look
	// Until the Nodes are known, it is not known whose word may send a probe.
	if !c.probing || r.starting() || r.forbidden != nil {
		look = func(probe) finding { return finding{} }
	}
	return c, surveyOf(c, d.past, look, time.Now()).result()
}
