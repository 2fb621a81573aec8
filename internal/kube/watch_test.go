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

// closeCache wants close checks for as long as the test says so.
type closeCache struct {
	*Cache[string]
	close atomic.Bool
}

func (c *closeCache) CheckPolicy() CheckPolicy { return CheckPolicy{Fast: c.close.Load()} }

func TestWatch(t *testing.T) {
	l := lab.New(t)
	api := l.StartAPI()
	// The one more Lease than a page holds makes the list take two.
	for i := range pageSize + 1 {
		api.Create(fmt.Sprintf("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {namespace: shop, name: l%d}}", i))
	}
	start := func(t *testing.T, account, verbs string) *closeCache {
		token := l.WriteFile(account, api.Token("shop", account))
		api.Grant(account, "shop", account, "[{apiGroups: [coordination.k8s.io], resources: [leases], verbs: "+verbs+"}]")
		client, err := NewClient(Options{Kubeconfig: l.TokenKubeconfig(api.URL, token)}, slog.New(slog.DiscardHandler))
		if err != nil {
			t.Fatal(err)
		}
		cache := &closeCache{Cache: NewCache[string](func() {})}
		cache.close.Store(true)
		go Watch(t.Context(), client, Query{Resource: Leases, Namespace: "shop"}, func(lease *coordinationv1.Lease) (string, bool) { return lease.Name, true }, cache)
		return cache
	}
	waitChecked := func(t *testing.T, cache *closeCache, since time.Time) Health {
		lab.Wait(t, "a check", func() error {
			if items, health := cache.Read(); len(items) != pageSize+1 || !health.LastCheck.After(since) {
				return fmt.Errorf("%d items, and %+v", len(items), health)
			}
			return nil
		})
		return cache.Health()
	}

	t.Run("works without get", func(t *testing.T) {
		cache := start(t, "lister", "[list, watch]")
		first := waitChecked(t, cache, time.Time{})
		if second := waitChecked(t, cache, first.LastCheck); second.Err != nil {
			t.Error(second.Err)
		}
	})
	t.Run("is checked again when it stops being close", func(t *testing.T) {
		cache := start(t, "reader", "[get, list, watch]")
		first := waitChecked(t, cache, time.Time{})
		cache.close.Store(false)
		if second := waitChecked(t, cache, first.LastCheck); second.LastCheck.Sub(first.LastCheck) >= slowInterval {
			t.Errorf("blind from %s to %s", first.ValidUntil, second.LastCheck)
		}
	})
	t.Run("names the rule that it lacks", func(t *testing.T) {
		cache := start(t, "getter", "[get]")
		lab.Wait(t, "a refusal", func() error {
			const want = `a Role in shop: {apiGroups: ["coordination.k8s.io"], resources: [leases], verbs: [list, watch]}`
			if rule, _ := MissingRule(cache.Health().Err); rule.String() != want {
				return fmt.Errorf("got %s", rule)
			}
			return nil
		})
	})
}
