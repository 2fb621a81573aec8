package kube

import (
	"context"
	"errors"
	"time"
)

var errDiverged = errors.New("the watch disagrees with a consistent read")

// check is a consistent read that the stream must agree with.
type check struct {
	// The plan.
	started  time.Time
	timeout  time.Duration
	get      []Key
	list     bool
	reread   map[Key]bool   // the sink wants these objects
	position uint64         // the stream's, at the start
	known    map[Key]uint64 // the stream's versions then, of the objects that the read covers

	// The result.
	highest  uint64 // of the versions read
	missing  []Key  // known objects that the read did not find
	objects  []versioned
	pages    int
	latency  time.Duration
	err      error
	deadline time.Time // for the stream to catch up
}

type versioned struct {
	Change[reduced]
	version uint64
}

// read runs beside the stream, so it changes nothing but the check.
func (w *watcher[O]) read(ctx context.Context, k *check) error {
	found, diverged := map[Key]bool{}, false
	visit := func(object Object) {
		key, version := keyOf(object), Version(object)
		k.highest = max(k.highest, version)
		// The stream had passed this write, and should have shown it as the object's last.
		diverged = diverged || version <= k.position && version != k.known[key]
		if whole, ok := object.(O); ok && k.reread[key] && !found[key] {
			k.objects = append(k.objects, versioned{w.change(whole), version})
		}
		found[key] = true
	}
	var gets []Query
	for _, key := range k.get {
		gets = append(gets, w.query.only(key, !k.reread[key]))
	}
	if err := getAll(ctx, w.getter(k.timeout), gets, visit); err != nil {
		return err
	}
	k.latency = time.Since(k.started)
	for _, key := range k.get {
		if !found[key] { // whatever the list says, since that may come from a stale cache
			k.missing, found[key] = append(k.missing, key), true
		}
	}
	if k.list {
		l := lister{client: w.client, query: w.query, timeout: k.timeout}
		l.query.metadataOnly = len(k.reread) <= maxRereads
		listedAt, err := list(ctx, &l, visit)
		k.pages = l.pages
		if err != nil {
			return err
		}
		if len(k.get) == 0 {
			k.latency = time.Since(k.started) / time.Duration(l.pages)
		}
		diverged = diverged || listedAt < k.position // etcd was restored
		for key := range k.known {
			if !found[key] {
				k.missing = append(k.missing, key)
			}
		}
	}
	if diverged {
		return errDiverged
	}
	return nil
}

// reachedBy reports whether a stream has shown all that the check read.
func (k *check) reachedBy(position uint64, versions map[Key]uint64) bool {
	for _, key := range k.missing {
		if version, present := versions[key]; present && version == k.known[key] {
			return false
		}
	}
	return position >= k.highest
}

// newest returns the object that was written last.
func newest(versions map[Key]uint64) (found Key) {
	var highest uint64
	for key, version := range versions {
		if version > highest {
			found, highest = key, version
		}
	}
	return found
}
