package kube

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"
)

// Cache is a Sink that keeps the last state of each object, through any outage.
type Cache[T any] struct {
	changed func()

	mu     sync.Mutex // guards the rest
	items  map[Key]T
	health Health
}

// NewCache returns an empty cache. It calls changed, which must not block, when
// an item changes, or the reader syncs, fails or recovers.
func NewCache[T any](changed func()) *Cache[T] {
	return &Cache[T]{changed: changed, items: map[Key]T{}}
}

// Apply implements Sink.
func (c *Cache[T]) Apply(u Update[T]) {
	c.mu.Lock()
	differs := u.Health.Synced() != c.health.Synced() || u.Health.SyncedOrForbidden() != c.health.SyncedOrForbidden() || (u.Health.Err == nil) != (c.health.Err == nil)
	c.health = u.Health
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
		c.changed()
	}
}

// CheckPolicy implements Sink.
func (c *Cache[T]) CheckPolicy() CheckPolicy { return CheckPolicy{} }

// Read returns the items, by namespace and name, and the health of their reader.
func (c *Cache[T]) Read() ([]T, Health) {
	c.mu.Lock()
	defer c.mu.Unlock()
	items := make([]T, 0, len(c.items))
	for _, key := range slices.SortedFunc(maps.Keys(c.items), Key.Compare) {
		items = append(items, c.items[key])
	}
	return items, c.health
}

// Health returns the health of the reader.
func (c *Cache[T]) Health() Health {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.health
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
			cache.Apply(Update[T]{Changes: []Change[T]{{Value: value, Gone: !found}}, Health: cache.Health().Succeeded(started, slowInterval)})
			retries = 0
		} else {
			cache.Apply(Update[T]{Health: cache.Health().Failed(time.Now(), err)})
			pause = retries.next(err, false)
		}
		if !sleep(ctx, retryAfter(err), pause, recovery) {
			return
		}
	}
}
