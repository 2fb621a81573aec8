package kube

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
)

// Cache is a Sink that keeps the last state of each object, through any outage.
type Cache[T any] struct {
	news     reader.Signal
	interval time.Duration // between the checks of its watch; zero for the usual one

	mu        sync.Mutex // guards the rest
	items     map[Key]T
	freshness Freshness
}

// NewCache returns an empty cache. It signals news when an item changes, or when its reader syncs, fails or recovers.
func NewCache[T any](news reader.Signal) *Cache[T] {
	return &Cache[T]{news: news, items: map[Key]T{}}
}

// WatchInto returns a cache that a watch fills until the context ends. The watch is checked at the interval, or each minute if that is zero.
func WatchInto[O Object, T any](ctx context.Context, c *Client, q Query, reduce func(O) (T, bool), interval time.Duration, news reader.Signal) *Cache[T] {
	cache := NewCache[T](news)
	cache.interval = interval
	go Watch(ctx, c, q, reduce, cache)
	return cache
}

// Apply implements Sink.
func (c *Cache[T]) Apply(u Update[T]) {
	c.mu.Lock()
	was, is := c.freshness, u.Freshness
	differs := is.Synced() != was.Synced() || is.Settled() != was.Settled() || (is.Err == nil) != (was.Err == nil)
	c.freshness = u.Freshness
	for _, change := range u.Changes {
		old, had := c.items[change.Key]
		if change.Gone {
			delete(c.items, change.Key)
			differs = differs || had
		} else if !had || !reflect.DeepEqual(old, change.Value) {
			c.items[change.Key] = change.Value
			differs = true
		}
	}
	c.mu.Unlock()
	if differs {
		c.news.Notify()
	}
}

// CheckPolicy implements Sink.
func (c *Cache[T]) CheckPolicy() CheckPolicy { return CheckPolicy{Interval: c.interval} }

// Read returns the items, by namespace and name, and the freshness of their reader.
func (c *Cache[T]) Read() ([]T, Freshness) {
	c.mu.Lock()
	defer c.mu.Unlock()
	items := make([]T, 0, len(c.items))
	for _, key := range slices.SortedFunc(maps.Keys(c.items), Key.Compare) {
		items = append(items, c.items[key])
	}
	return items, c.freshness
}

// Freshness returns the freshness of the reader.
func (c *Cache[T]) Freshness() Freshness {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.freshness
}

// Compare orders keys by namespace, then name.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Namespace, other.Namespace), cmp.Compare(k.Name, other.Name))
}

// Poll keeps one item in the cache for what cannot be watched. It fetches once a
// minute, and sooner after a failure. fetch reports false where there is no such thing.
func Poll[T any](ctx context.Context, c *Client, fetch func(context.Context) (T, bool, error), cache *Cache[T]) {
	var retries backoff
	for {
		started, recovery := time.Now(), c.recovery()
		fetchCtx, cancel := context.WithTimeout(ctx, slowTimeout)
		value, found, err := fetch(fetchCtx)
		cancel()
		pause := slowInterval
		if err == nil {
			cache.Apply(Update[T]{Changes: []Change[T]{{Value: value, Gone: !found}}, Freshness: cache.Freshness().Succeeded(started, slowInterval)})
			retries = 0
		} else {
			cache.Apply(Update[T]{Freshness: cache.Freshness().Failed(time.Now(), err)})
			pause = retries.next(err, false)
		}
		if !sleep(ctx, retryAfter(err), pause, recovery) {
			return
		}
	}
}
