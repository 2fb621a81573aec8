package targets

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	promdiscovery "github.com/prometheus/prometheus/discovery"
	"github.com/prometheus/prometheus/discovery/dns"
	"github.com/prometheus/prometheus/discovery/targetgroup"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// followDNS runs Prometheus' DNS discovery for one name. That leaves a name's group out of a refresh if its lookup has failed.
func followDNS(ctx context.Context, lookup dns.SDConfig, cache *groupCache, logger *slog.Logger) {
	registry := prometheus.NewRegistry()
	discoverer, err := lookup.NewDiscoverer(promdiscovery.DiscovererOptions{
		Logger: logger, Metrics: lookup.NewDiscovererMetrics(registry, promdiscovery.NewRefreshMetrics(registry)),
	})
	interval := time.Duration(lookup.RefreshInterval)
	if err != nil {
		cache.Apply(kube.Update[[]*targetgroup.Group]{Freshness: freshnessAfter(cache, interval, err)})
		return
	}
	refreshes := make(chan []*targetgroup.Group)
	go discoverer.Run(ctx, refreshes)
	for {
		select {
		case <-ctx.Done():
			return
		case groups := <-refreshes:
			update := kube.Update[[]*targetgroup.Group]{Changes: []kube.Change[[]*targetgroup.Group]{{Value: groups}}, Freshness: freshnessAfter(cache, interval, nil)}
			if len(groups) == 0 {
				err := fmt.Errorf("the DNS lookup of %s failed; check the name, and the servers in /etc/resolv.conf", lookup.Names[0])
				update.Changes, update.Freshness = nil, freshnessAfter(cache, interval, err)
			}
			cache.Apply(update)
		}
	}
}
