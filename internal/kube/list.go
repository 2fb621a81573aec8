package kube

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
)

// A page is held in memory whole. The API limits only its number of objects, so that is fitted to their size.
const (
	pageSize     = 250
	maxPageBytes = 4 << 20
	// maxObjectBytes is for a page of one object, and far above what etcd stores.
	maxObjectBytes = 32 << 20
)

var errPageTooLarge = errors.New("the API server's answer is too large")

// lister makes one consistent list, page by page.
type lister struct {
	client  *Client
	query   Query
	timeout time.Duration // for each page

	pages int // read so far
}

// list visits every object, and returns the list's resource version.
func list[O Object](ctx context.Context, l *lister, visit func(O)) (uint64, error) {
	for limit, next := pageSize, ""; ; {
		r := l.client.collection(l.query)
		if next != "" {
			r.Param("continue", next)
		}
		pageCtx, cancel := context.WithTimeout(ctx, l.timeout)
		head, size, err := page(pageCtx, l.client, r, limit, visit)
		cancel()
		if errors.Is(err, errPageTooLarge) && limit > 1 {
			limit = max(1, limit/16)
			continue
		}
		if err != nil {
			return 0, withRule(err, l.query.rule("list", "watch"))
		}
		l.pages++
		next = head.GetContinue()
		if next == "" {
			return strconv.ParseUint(head.GetResourceVersion(), 10, 64)
		}
		limit = max(1, min(pageSize, limit*(maxPageBytes/2)/size))
	}
}

// Names returns the names of all objects of a resource.
func Names(ctx context.Context, c *Client, resource Resource) (names []string, err error) {
	l := lister{client: c, query: Query{Resource: resource, metadataOnly: true}, timeout: slowTimeout}
	_, err = list(ctx, &l, func(o Object) { names = append(names, o.GetName()) })
	return names, err
}

// All reads every object that the query selects, and returns those that match.
func All(ctx context.Context, c *Client, q Query, matches func(Object) bool) (found []Object, err error) {
	_, err = list(ctx, &lister{client: c, query: q, timeout: slowTimeout}, func(o Object) {
		if matches(o) {
			found = append(found, o)
		}
	})
	return found, err
}

// First reads the first object that the query selects, or reports that there is none.
func First[O Object](ctx context.Context, c *Client, q Query) (first O, found bool, err error) {
	_, _, err = page(ctx, c, c.collection(q), 1, func(o O) { first, found = o, true })
	return first, found, withRule(err, q.rule("list"))
}

// page visits up to limit objects, and returns the list's metadata and its size in bytes.
func page[O Object](ctx context.Context, c *Client, r *rest.Request, limit int, visit func(O)) (metav1.ListInterface, int, error) {
	stream, err := r.Param("limit", strconv.Itoa(limit)).Stream(ctx)
	if err != nil {
		return nil, 0, err
	}
	defer stream.Close()
	maxBytes := maxPageBytes
	if limit == 1 {
		maxBytes = maxObjectBytes
	}
	body, err := io.ReadAll(io.LimitReader(stream, int64(maxBytes)+1))
	if err != nil {
		return nil, 0, err
	}
	if len(body) > maxBytes {
		return nil, 0, fmt.Errorf("%w: over %d MiB", errPageTooLarge, maxBytes>>20)
	}
	answer, err := runtime.Decode(c.decoder, body)
	if err != nil {
		return nil, 0, fmt.Errorf("the API server's answer is no list: %.200w", err)
	}
	err = meta.EachListItem(answer, func(item runtime.Object) error {
		object, err := as[O](item)
		if err == nil {
			visit(object)
		}
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	head, err := meta.ListAccessor(answer)
	return head, len(body), err
}
