package targets

import (
	"context"
	"log/slog"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/probe"
)

const (
	// maxReaders bounds the probes that a long list of configured targets can start.
	maxReaders    = 1000
	probeDeadline = 2 * probe.Timeout
)

// reportedReader is a watch, poll or probe whose freshness is reported. Readers may share a name.
type reportedReader struct {
	Name      string
	Freshness func() kube.Freshness
}

// readerKey is a query, a probe or the name of some other reader.
type readerKey struct {
	query  kube.Query
	probe  probe.Probe
	name   string
	source string // for a query, since two sources may keep different parts of its objects
}

// running is a goroutine that fills a cache.
type running struct {
	cache   interface{ Freshness() kube.Freshness }
	started time.Time
}

// awaited is a reader that has not answered.
type awaited struct {
	since    time.Time
	deadline time.Duration
}

// readers runs what a refresh reads from, and stops what it no longer does.
type readers struct {
	ctx      context.Context // the lifetime of every reader
	client   *kube.Client
	changed  reader.Signal
	logger   *slog.Logger
	running  reader.Pool[readerKey, running]
	syncedAt time.Time // when every required watch had first synced or been refused

	refresh
}

// refresh is what the present refresh has learnt of its readers.
type refresh struct {
	source    source // whose turn it is
	reported  []reportedReader
	awaited   []awaited
	unread    map[string]bool // the sources with a reader that has never succeeded
	unsynced  bool            // a required watch has neither synced nor been refused
	forbidden error           // why a required watch was refused
}

func newReaders(ctx context.Context, client *kube.Client, changed reader.Signal, logger *slog.Logger) *readers {
	return &readers{ctx: ctx, client: client, changed: changed, logger: logger}
}

// read begins a refresh. What one source finds decides what the later ones read.
func (r *readers) read(c *cluster) {
	r.refresh = refresh{unread: map[string]bool{}}
	c.unread = r.unread
	for _, r.source = range sources {
		if r.source.read != nil {
			r.source.read(r, c)
		}
	}
	if r.syncedAt.IsZero() && !r.unsynced {
		r.syncedAt = time.Now()
	}
}

// starting reports whether it is too early to tell what else must be read.
func (r *readers) starting() bool { return r.unsynced && r.syncedAt.IsZero() }

func (r *readers) await(key readerKey, deadline time.Duration) {
	one, _ := r.running.Get(key)
	r.awaited = append(r.awaited, awaited{one.started, deadline})
}

// waitUntil returns the last deadline of a reader that has not answered.
// Time in which even the required sources could not be read does not count.
func (r *readers) waitUntil() (until time.Time) {
	for _, a := range r.awaited {
		until = order.Later(until, order.Later(a.since, r.syncedAt).Add(a.deadline))
	}
	return until
}

// cacheOf returns a reader's cache, and starts the reader if need be. A key always has the same type of cache.
func cacheOf[T any](r *readers, key readerKey, run func(context.Context, *kube.Cache[T])) *kube.Cache[T] {
	one := r.running.Use(r.ctx, key, func(ctx context.Context) running {
		cache := kube.NewCache[T](r.changed)
		go run(ctx, cache)
		return running{cache, time.Now()}
	})
	cache, _ := one.cache.(*kube.Cache[T])
	return cache
}

// track notes whether a reader of the API has answered.
func (r *readers) track(key readerKey, freshness kube.Freshness) {
	if !freshness.Synced() {
		r.unread[r.source.name] = true
	}
	if !freshness.Settled() {
		r.await(key, r.source.deadline)
	}
}

// watch returns the objects that a query selects. An optional source is reported only if it has objects or trouble.
func watch[O kube.Object, T any](r *readers, q kube.Query, reduce func(O) (T, bool)) []T {
	key := readerKey{query: q, source: r.source.name}
	cache := cacheOf(r, key, func(ctx context.Context, cache *kube.Cache[T]) { kube.Watch(ctx, r.client, q, reduce, cache) })
	items, freshness := cache.Read()
	r.track(key, freshness)
	if r.source.required || kube.IsRefusal(freshness.Err) || len(items) > 0 || !freshness.Synced() {
		r.reported = append(r.reported, reportedReader{r.source.name, cache.Freshness})
	}
	switch {
	case !r.source.required || freshness.Synced():
	case freshness.Settled():
		r.forbidden = freshness.Err
	default:
		r.unsynced = true
	}
	return items
}

// poll returns what fetch last found. Its failures are reported only where the source is known to apply.
func poll[T any](r *readers, applies bool, fetch func(context.Context, *kube.Client) (T, bool, error)) (found T) {
	key := readerKey{name: r.source.name}
	cache := cacheOf(r, key, func(ctx context.Context, cache *kube.Cache[T]) {
		kube.Poll(ctx, r.client, func(ctx context.Context) (T, bool, error) { return fetch(ctx, r.client) }, cache)
	})
	items, freshness := cache.Read()
	r.track(key, freshness)
	if len(items) > 0 {
		found = items[0]
	}
	if len(items) > 0 || (applies && freshness.Err != nil) {
		r.reported = append(r.reported, reportedReader{r.source.name, cache.Freshness})
	}
	return found
}

// probe is a probe.Results.
func (r *readers) probe(p probe.Probe) probe.Result {
	key := readerKey{probe: p}
	if _, runs := r.running.Get(key); !runs && r.running.Len() >= maxReaders {
		return probe.Result{}
	}
	cache := cacheOf(r, key, func(ctx context.Context, cache *kube.Cache[probe.Result]) { probe.Run(ctx, p, cache) })
	if p.Kind == probe.AskRelay {
		r.reported = append(r.reported, reportedReader{"relays", cache.Freshness})
	}
	results, _ := cache.Read()
	if len(results) == 0 {
		r.await(key, probeDeadline)
		return probe.Result{}
	}
	return results[0]
}
