package kube

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// getter reads single objects from etcd, or by a list where RBAC allows no GET.
type getter struct {
	client    *Client
	timeout   time.Duration
	forbidden *atomic.Bool
}

func (w *watcher[O]) getter(timeout time.Duration) getter {
	return getter{w.client, timeout, &w.getForbidden}
}

func get[O Object](ctx context.Context, g getter, q Query) (object O, found bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, g.timeout)
	defer cancel()
	if !g.forbidden.Load() {
		object, err = Get[O](ctx, g.client, q)
		if apierrors.IsNotFound(err) {
			return object, false, nil
		}
		if !apierrors.IsForbidden(err) {
			return object, err == nil, err
		}
		g.forbidden.Store(true)
	}
	return First[O](ctx, g.client, q)
}

// getAll visits those of the objects that exist. It reads as many at once as one check does.
func getAll[O Object](ctx context.Context, g getter, queries []Query, visit func(O)) error {
	for batch := range slices.Chunk(queries, maxRereads+1) {
		objects, found := make([]O, len(batch)), make([]bool, len(batch))
		var group errgroup.Group
		for i, q := range batch {
			group.Go(func() (err error) {
				objects[i], found[i], err = get[O](ctx, g, q)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		for i, object := range objects {
			if found[i] {
				visit(object)
			}
		}
	}
	return nil
}
