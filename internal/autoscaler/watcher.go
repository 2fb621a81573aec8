package autoscaler

import (
	"cmp"
	"context"
	"log/slog"
	"sync"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

const defaultConfigMap = "kube-system/cluster-autoscaler-status"

// Watcher keeps the autoscaler's last status.
type Watcher struct {
	client *kube.Client
	logger *slog.Logger

	mu    sync.Mutex // guards the rest
	name  config.ObjectName
	cache *kube.Cache[Status]
	stop  context.CancelFunc
}

// NewWatcher returns a watcher that reads nothing until it is configured.
func NewWatcher(client *kube.Client, logger *slog.Logger) *Watcher {
	return &Watcher{client: client, logger: logger, cache: kube.NewCache[Status](func() {}), stop: func() {}}
}

// Configure watches the ConfigMap that the config names, until the context ends.
func (w *Watcher) Configure(ctx context.Context, cfg config.Autoscaler) {
	w.mu.Lock()
	defer w.mu.Unlock()
	name := cmp.Or(cfg.StatusConfigMap, defaultConfigMap)
	if name == w.name {
		return
	}
	w.stop()
	ctx, w.stop = context.WithCancel(ctx)
	var cache *kube.Cache[Status]
	warned := false
	cache = kube.NewCache[Status](func() {
		statuses, _ := cache.Read()
		unknown := len(statuses) > 0 && statuses[0].Err != nil
		if unknown && !warned {
			w.logger.Warn("Ignoring the autoscaler's status", "err", statuses[0].Err)
		}
		warned = unknown
	})
	w.name, w.cache = name, cache
	query := kube.Query{Resource: kube.ConfigMaps}
	query.Namespace, query.Name = name.Split()
	go kube.Watch(ctx, w.client, query, FromConfigMap, cache)
}

// Read returns the last status, and the health of its source unless the cluster has no autoscaler.
func (w *Watcher) Read() (Status, []kube.SourceStatus) {
	w.mu.Lock()
	defer w.mu.Unlock()
	statuses, health := w.cache.Read()
	if len(statuses) == 0 && health.Synced() {
		return Status{}, nil
	}
	var status Status
	if len(statuses) > 0 {
		status = statuses[0]
	}
	if status.Err != nil {
		health = kube.Health{LastCheck: health.LastCheck, Err: status.Err}
	}
	return status, []kube.SourceStatus{{Name: "autoscaler-status", Health: health}}
}
