package kube

import (
	"context"
	"time"
)

// WatchSet runs the watches that its owner reads from, and stops those that it no longer does. It is not safe for concurrent use.
type WatchSet[O Object, T any] struct {
	client   *Client
	reduce   func(O) (T, bool)
	interval time.Duration
	changed  func()
	watches  map[Query]*runningWatch[T]
}

type runningWatch[T any] struct {
	*Cache[T]
	interval time.Duration
	stop     context.CancelFunc
	used     bool
}

func (w *runningWatch[T]) CheckPolicy() CheckPolicy { return CheckPolicy{Interval: w.interval} }

// NewWatchSet returns a set whose watches are checked at the interval, and call changed as a Cache does.
func NewWatchSet[O Object, T any](c *Client, reduce func(O) (T, bool), interval time.Duration, changed func()) *WatchSet[O, T] {
	return &WatchSet[O, T]{c, reduce, interval, changed, map[Query]*runningWatch[T]{}}
}

// Cache returns the cache of a query, and starts its watch if need be.
func (s *WatchSet[O, T]) Cache(ctx context.Context, q Query) *Cache[T] {
	w := s.watches[q]
	if w == nil {
		w = &runningWatch[T]{Cache: NewCache[T](s.changed), interval: s.interval}
		ctx, w.stop = context.WithCancel(ctx)
		s.watches[q] = w
		go Watch(ctx, s.client, q, s.reduce, w)
	}
	w.used = true
	return w.Cache
}

// Prune stops the watches that have not been asked for since the last Prune.
func (s *WatchSet[O, T]) Prune() {
	for q, w := range s.watches {
		if !w.used {
			w.stop()
			delete(s.watches, q)
		}
		w.used = false
	}
}
