package kube

import (
	"context"
	"errors"
	"maps"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

const (
	// catchUp is how long the stream may trail a consistent read.
	catchUp = time.Second
	// confirmSpacing makes one list serve expiries that fall close together.
	confirmSpacing = time.Second
	// maxSingleReads bounds how many objects are read one by one when lists cannot be trusted.
	maxSingleReads = 100
)

var (
	errDisagrees  = errors.New("the watch disagrees with a consistent read")
	errStaleCache = errors.New("the API server's cache disagrees with etcd; after restoring etcd, restart the API servers")
)

// check is a consistent read that the stream must agree with.
//
// Events come in order, so one object that changes often, the canary, vouches
// for all. Where nothing changes, or an expiry needs proof, it takes a list.
type check struct {
	started time.Time
	timeout time.Duration
	whole   bool // it covers every object

	canary              Key
	canaryWas, canaryIs uint64 // in the stream at the start, and as read; 0 if absent

	needsList bool
	streamWas uint64
	listed    map[Key]uint64
	listedAt  uint64

	err error
}

// untilCheck returns how long to wait before asking again. Zero or less means that a check is due.
func (w *watcher[O, T]) untilCheck() time.Duration {
	w.policy = w.sink.CheckPolicy()
	if !w.policy.Fast { // the last check was a close one if the last lock has just gone, and then lapses sooner
		return min(time.Until(w.health.LastCheck.Add(w.interval())), time.Until(w.health.ValidUntil.Add(-margin)))
	}
	wait := time.Until(w.health.LastCheck.Add(fastInterval))
	if !w.policy.ConfirmAt.IsZero() {
		wait = min(wait, max(time.Until(w.policy.ConfirmAt), time.Until(w.health.LastFullList.Add(confirmSpacing))))
	}
	return min(wait, fastInterval/2) // a new lock may expire before the next check
}

func (w *watcher[O, T]) planCheck() check {
	c := check{started: time.Now(), timeout: w.timeout(), streamWas: w.version}
	if w.policy.Fast && !w.listsOnly {
		c.canary, c.canaryWas = w.newest, w.versions[w.newest]
	}
	hasCanary := c.canaryWas != 0
	expiring := !w.policy.ConfirmAt.IsZero() && !w.policy.ConfirmAt.After(c.started)
	c.whole = !hasCanary || !w.heard || expiring || w.query.Name != ""
	c.needsList = c.whole && (!hasCanary || w.query.Name == "")
	w.heard = false
	return c
}

// read runs beside the session, so it touches none of the watcher's state.
func (w *watcher[O, T]) read(ctx context.Context, c check) check {
	if c.canaryWas != 0 {
		var object O
		var found bool
		if object, found, c.err = w.get(ctx, c.canary); c.err != nil {
			return c
		}
		if found {
			c.canaryIs = Version(object)
		}
	}
	if c.needsList {
		c.listed = map[Key]uint64{}
		c.listedAt, c.err = list(ctx, w.client, w.query, c.timeout, func(o O) { c.listed[keyOf(o)] = Version(o) })
	}
	rewound := (c.canaryIs != 0 && c.canaryIs < c.canaryWas) || (c.needsList && c.listedAt < c.streamWas)
	if c.err == nil && rewound {
		c.err = errDisagrees
	}
	return c
}

// agrees reports whether the stream has reached what the check read.
func (w *watcher[O, T]) agrees(c *check) bool {
	if version, present := w.versions[c.canary]; present && c.canaryWas != 0 {
		if version < c.canaryIs || (c.canaryIs == 0 && version == c.canaryWas) {
			return false
		}
	}
	return !c.needsList || w.version > max(c.listedAt, c.streamWas) || maps.Equal(w.versions, c.listed)
}

// relist replaces all that is known, and tells the sink of the differences alone.
func (w *watcher[O, T]) relist(ctx context.Context) error {
	started := time.Now()
	versions, changes := map[Key]uint64{}, []Change[T](nil)
	visit := func(o O) {
		key := keyOf(o)
		if versions[key] = Version(o); versions[key] != w.versions[key] {
			changes = append(changes, w.change(o))
		}
	}
	version, err := list(ctx, w.client, w.query, w.timeout(), visit)
	if err == nil && w.policy.Fast {
		err = w.verify(ctx, versions, version)
	}
	if errors.Is(err, errStaleCache) && len(versions) <= maxSingleReads {
		listed := versions
		versions, changes = map[Key]uint64{}, nil
		err = w.getEach(ctx, listed, visit)
	}
	if err != nil {
		return err
	}
	for key := range w.versions {
		if _, ok := versions[key]; !ok {
			changes = append(changes, Change[T]{Key: key, Gone: true})
		}
	}
	w.versions, w.version, w.newest, w.heard = versions, version, newest(versions), false
	w.succeeded(started, true, changes)
	return nil
}

// verify compares a list's newest object with etcd. An API server that lived
// through a restore of etcd answers even consistent lists from its old cache.
func (w *watcher[O, T]) verify(ctx context.Context, versions map[Key]uint64, listedAt uint64) error {
	if len(versions) == 0 {
		return nil
	}
	key := newest(versions)
	object, found, err := w.get(ctx, key)
	if w.listsOnly = apierrors.IsForbidden(err); w.listsOnly {
		return nil
	}
	if err == nil && (!found || (Version(object) != versions[key] && Version(object) <= listedAt)) {
		return errStaleCache
	}
	return err
}

func (w *watcher[O, T]) getEach(ctx context.Context, keys map[Key]uint64, visit func(O)) error {
	for key := range keys {
		object, found, err := w.get(ctx, key)
		if err != nil {
			return err
		}
		if found {
			visit(object)
		}
	}
	return nil
}

func (w *watcher[O, T]) get(ctx context.Context, key Key) (object O, found bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, fastTimeout)
	defer cancel()
	object, err = Get[O](ctx, w.client, Query{Resource: w.query.Resource, Namespace: key.Namespace, Name: key.Name})
	if apierrors.IsNotFound(err) {
		return object, false, nil
	}
	return object, err == nil, err
}

func (w *watcher[O, T]) timeout() time.Duration {
	if w.policy.Fast {
		return fastTimeout
	}
	return slowTimeout
}

func newest(versions map[Key]uint64) (found Key) {
	var highest uint64
	for key, version := range versions {
		if version > highest {
			found, highest = key, version
		}
	}
	return found
}
