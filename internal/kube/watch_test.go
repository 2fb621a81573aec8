package kube

import (
	"fmt"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// fastCache asks for fast checks, and remembers any failure but a time-out, which a busy machine can cause.
type fastCache struct {
	*Cache[string]
	failure atomic.Pointer[error]
}

func (c *fastCache) Apply(u Update[string]) {
	if err := u.Freshness.Err; err != nil && !timedOut(err) {
		c.failure.Store(&err)
	}
	c.Cache.Apply(u)
}

func (*fastCache) CheckPolicy() CheckPolicy { return CheckPolicy{Fast: true} }

func TestWatch(t *testing.T) {
	l := lab.New(t)
	api := l.StartAPI()
	// One Lease more than a page holds.
	for i := range pageSize + 1 {
		api.Create(fmt.Sprintf("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {namespace: shop, name: l%d}}", i))
	}
	start := func(t *testing.T, account, verbs string) *fastCache {
		l, api := l.For(t), api.For(t)
		token := l.WriteFile(account, api.Token("shop", account))
		api.Grant(account, "shop", account, "[{apiGroups: [coordination.k8s.io], resources: [leases], verbs: "+verbs+"}]")
		client, err := NewClient(Options{Kubeconfig: l.TokenKubeconfig(api.URL, token)}, slog.New(slog.DiscardHandler))
		if err != nil {
			t.Fatal(err)
		}
		cache := &fastCache{Cache: NewCache[string](nil)}
		go Watch(t.Context(), client, Query{Resource: Leases, Namespace: "shop"}, func(lease *coordinationv1.Lease) (string, bool) { return lease.Name, true }, cache)
		return cache
	}
	waitChecked := func(t *testing.T, cache *fastCache, since time.Time) Freshness {
		lab.Wait(t, "a check", func() error {
			if items, freshness := cache.Read(); len(items) != pageSize+1 || !freshness.LastCheck.After(since) {
				return fmt.Errorf("%d items, and %+v", len(items), freshness)
			}
			return nil
		})
		return cache.Freshness()
	}

	for name, verbs := range map[string]string{"reader": "[get, list, watch]", "lister": "[list, watch]"} {
		t.Run("passes its checks with "+verbs, func(t *testing.T) {
			t.Parallel()
			cache := start(t, name, verbs)
			first := waitChecked(t, cache, time.Time{})
			waitChecked(t, cache, first.LastCheck)
			// A relist would give a newer check too, but only after a failure.
			if err := cache.failure.Load(); err != nil {
				t.Error(*err)
			}
		})
	}
	t.Run("names the rule that it lacks", func(t *testing.T) {
		cache := start(t, "getter", "[get]")
		lab.Wait(t, "a refusal", func() error {
			const want = `a Role in shop: {apiGroups: ["coordination.k8s.io"], resources: [leases], verbs: [list, watch]}`
			if rule, _ := MissingRule(cache.Freshness().Err); rule.String() != want {
				return fmt.Errorf("got %s", rule)
			}
			return nil
		})
	})
}
