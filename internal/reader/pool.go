package reader

import (
	"context"
	"iter"
)

// Pool keeps something running for each key that its owner still uses, such as a watch for each query.
// The zero value is empty. It is not safe for concurrent use.
type Pool[K comparable, V any] struct {
	members map[K]*member[V]
}

type member[V any] struct {
	value V
	stop  context.CancelFunc
	used  bool // since the last Prune
}

// Use returns the key's value. If there is none, start makes it, with a context that ends once the key is pruned.
func (p *Pool[K, V]) Use(ctx context.Context, key K, start func(context.Context) V) V {
	m := p.members[key]
	if m == nil {
		if p.members == nil {
			p.members = map[K]*member[V]{}
		}
		m = &member[V]{}
		ctx, m.stop = context.WithCancel(ctx)
		m.value = start(ctx)
		p.members[key] = m
	}
	m.used = true
	return m.value
}

// Prune stops all that has not been used since the last Prune.
func (p *Pool[K, V]) Prune() {
	for key, m := range p.members {
		if !m.used {
			m.stop()
			delete(p.members, key)
		}
		m.used = false
	}
}

// Get returns the key's value, if it has one. That does not count as a use.
func (p *Pool[K, V]) Get(key K) (value V, ok bool) {
	if m := p.members[key]; m != nil {
		return m.value, true
	}
	return value, false
}

// All yields each key and its value, in no order.
func (p *Pool[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for key, m := range p.members {
			if !yield(key, m.value) {
				return
			}
		}
	}
}

// Len returns the number of keys.
func (p *Pool[K, V]) Len() int { return len(p.members) }
