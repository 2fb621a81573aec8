package autoscaler

import (
	"cmp"
	"context"
	"log/slog"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
)

const defaultConfigMap = "kube-system/cluster-autoscaler-status"

// Snapshot is the autoscaler's last status.
type Snapshot struct {
	Status
	Sources []kube.Source // none if the cluster has no autoscaler
}

// Watcher is the reader of the autoscaler's status.
type Watcher struct {
	client *kube.Client
	news   reader.Signal
	logger *slog.Logger

	watches reader.Pool[config.ObjectName, *kube.Cache[Status]] // only Set touches it
	cache   atomic.Pointer[kube.Cache[Status]]
	warned  atomic.Bool
}

// NewWatcher returns a watcher that reads nothing until it is set.
func NewWatcher(client *kube.Client, news reader.Signal, logger *slog.Logger) *Watcher {
	w := &Watcher{client: client, news: news, logger: logger}
	w.cache.Store(kube.NewCache[Status](nil))
	return w
}

// Set watches the ConfigMap that the config names, until the context ends.
func (w *Watcher) Set(ctx context.Context, cfg config.Autoscaler) {
	name := cmp.Or(cfg.StatusConfigMap, defaultConfigMap)
	w.cache.Store(w.watches.Use(ctx, name, func(ctx context.Context) *kube.Cache[Status] {
		query := kube.Query{Resource: kube.ConfigMaps}
		query.Namespace, query.Name = name.Split()
		return kube.WatchInto(ctx, w.client, query, w.read, 0, w.news)
	}))
	w.watches.Prune()
}

// read logs an unknown format once.
func (w *Watcher) read(configMap *corev1.ConfigMap) (Status, bool) {
	status, ok := FromConfigMap(configMap)
	warned := w.warned.Swap(status.Err != nil)
	if status.Err != nil && !warned {
		w.logger.Warn("Ignoring the autoscaler's status", "err", status.Err)
	}
	return status, ok
}

// Snapshot returns the last status.
func (w *Watcher) Snapshot() (s Snapshot) {
	statuses, freshness := w.cache.Load().Read()
	if len(statuses) > 0 {
		s.Status = statuses[0]
	} else if freshness.Synced() {
		return s
	}
	if s.Err != nil {
		freshness = kube.Freshness{LastCheck: freshness.LastCheck, Err: s.Err}
	}
	s.Sources = []kube.Source{{Name: "autoscaler-status", Freshness: freshness}}
	return s
}
