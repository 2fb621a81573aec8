package targets

import (
	"context"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// readerKey is a query, a probe or the name of some other reader.
type readerKey struct {
	query kube.Query
	probe probe
	name  string
}

// reader is a goroutine that fills a cache.
type reader struct {
	cache interface{ Health() kube.Health }
	stop  context.CancelFunc
	used  bool
}

// source is a reader whose health is reported.
type source struct {
	name  string
	cache interface{ Health() kube.Health }
}

// readers runs what each round of discovery reads from, and stops what it no longer does.
type readers struct {
	ctx     context.Context // the lifetime of every reader
	client  *kube.Client
	changed func()
	running map[readerKey]*reader
	synced  bool // some round has found every watch settled

	// What the present round has found.
	sources   []source
	unwatched bool  // a watch has neither synced nor been refused
	forbidden error // pods or Nodes cannot be read
	waiting   bool  // another reader has not answered
}

func (r *readers) beginRound() {
	r.sources, r.unwatched, r.forbidden, r.waiting = nil, false, nil, false
	for _, running := range r.running {
		running.used = false
	}
}

// starting reports whether it is too early to tell what else must be read.
func (r *readers) starting() bool { return r.unwatched && !r.synced }

func (r *readers) endRound() {
	r.synced = !r.starting()
	for key, running := range r.running {
		if !running.used {
			running.stop()
			delete(r.running, key)
		}
	}
}

// cacheOf returns a reader's cache, and starts the reader if need be.
func cacheOf[T any](r *readers, key readerKey, run func(context.Context, *kube.Cache[T])) *kube.Cache[T] {
	if running, ok := r.running[key]; ok {
		if cache, ok := running.cache.(*kube.Cache[T]); ok {
			running.used = true
			return cache
		}
	}
	ctx, stop := context.WithCancel(r.ctx)
	cache := kube.NewCache[T](r.changed)
	r.running[key] = &reader{cache: cache, stop: stop, used: true}
	go run(ctx, cache)
	return cache
}

// watch returns the objects that a query selects. An optional source is reported only if it has objects or trouble.
func watch[O kube.Object, T any](r *readers, name string, q kube.Query, reduce func(O) (T, bool)) []T {
	cache := cacheOf(r, readerKey{query: q}, func(ctx context.Context, cache *kube.Cache[T]) { kube.Watch(ctx, r.client, q, reduce, cache) })
	items, health := cache.Read()
	required := name == "pods" || name == "nodes"
	if _, refused := kube.MissingRule(health.Err); required || refused || len(items) > 0 || !health.Synced() {
		r.sources = append(r.sources, source{name, cache})
	}
	r.unwatched = r.unwatched || !health.SyncedOrForbidden()
	if required && health.SyncedOrForbidden() && !health.Synced() {
		r.forbidden = health.Err
	}
	return items
}

// poll returns what fetch last found. Its failures are reported only where the source is known to apply.
func poll[T any](r *readers, name string, applies bool, fetch func(context.Context, *kube.Client) (T, bool, error)) (found T) {
	cache := cacheOf(r, readerKey{name: name}, func(ctx context.Context, cache *kube.Cache[T]) {
		kube.Poll(ctx, r.client, func(ctx context.Context) (T, bool, error) { return fetch(ctx, r.client) }, cache)
	})
	items, health := cache.Read()
	if len(items) > 0 {
		found = items[0]
	}
	if len(items) > 0 || (applies && health.Err != nil) {
		r.sources = append(r.sources, source{name, cache})
	}
	r.waiting = r.waiting || !health.SyncedOrForbidden()
	return found
}

// maxReaders bounds the probes that a long list of configured targets can start.
const maxReaders = 1000

func (r *readers) look(p probe) finding {
	key := readerKey{probe: p}
	if r.running[key] == nil && len(r.running) >= maxReaders {
		return finding{}
	}
	cache := cacheOf(r, key, func(ctx context.Context, cache *kube.Cache[finding]) { runProbe(ctx, p, cache) })
	if p.kind == askRelay {
		r.sources = append(r.sources, source{"relays", cache})
	}
	findings, _ := cache.Read()
	if len(findings) == 0 {
		r.waiting = true
		return finding{}
	}
	return findings[0]
}
