package kube

import (
	"context"
	"errors"
	"time"
)

// maxSingleReads bounds how many objects are read one by one when lists cannot be trusted.
const maxSingleReads = 100

var errStaleCache = errors.New("the API server's cache disagrees with etcd; after restoring etcd, restart the API servers")

// listSpacing is the pause after a list, so that one watch asks for about a page a second at most.
func listSpacing(pages int) time.Duration { return min(time.Duration(pages)*time.Second, slowInterval) }

// relist replaces all that is known, and tells the sink of the differences alone.
func (w *watcher[O]) relist(ctx context.Context) error {
	started := time.Now()
	versions, changes := map[Key]uint64{}, []Change[reduced](nil)
	visit := func(o O) {
		key := keyOf(o)
		versions[key] = Version(o)
		if versions[key] != w.versions[key] {
			changes = append(changes, w.change(o))
		}
	}
	l := lister{client: w.client, query: w.query, timeout: w.timeout()}
	listedAt, err := list(ctx, &l, visit)
	if l.pages > 0 {
		w.nextList = time.Now().Add(listSpacing(l.pages))
	}
	w.checked = false
	if err != nil {
		return err
	}
	latency := time.Since(started) / time.Duration(l.pages)
	if w.policy.Fast && len(versions) > 0 {
		key := newest(versions)
		err = w.verify(ctx, key, versions[key])
	}
	if errors.Is(err, errStaleCache) && len(versions) <= maxSingleReads {
		var gets []Query
		for key := range versions {
			gets = append(gets, w.query.only(key, false))
		}
		versions, changes = map[Key]uint64{}, nil
		err = getAll(ctx, w.getter(w.timeout()), gets, visit)
	}
	if err != nil {
		return err
	}
	for key := range w.versions {
		if _, ok := versions[key]; !ok {
			changes = append(changes, Change[reduced]{Key: key, Gone: true})
		}
	}
	w.versions, w.position, w.mustList, w.freshness.LastFullList = versions, listedAt, false, started
	w.succeeded(started, latency, Update[reduced]{Changes: changes})
	return nil
}

// verify compares a listed object with etcd. An API server that lived through
// a restore of etcd answers even consistent lists from its old cache.
func (w *watcher[O]) verify(ctx context.Context, key Key, listed uint64) error {
	w.getForbidden.Store(false) // the rights may have changed
	object, found, err := get[Object](ctx, w.getter(w.timeout()), w.query.only(key, true))
	if err != nil || found && Version(object) == listed {
		return err
	}
	// It may just have been written or deleted. A sound cache knows that by now.
	ctx, cancel := context.WithTimeout(ctx, w.timeout())
	defer cancel()
	object, found, err = First[Object](ctx, w.client, w.query.only(key, true))
	if found && Version(object) == listed {
		return errStaleCache
	}
	return err
}
