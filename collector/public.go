package collector

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/monitor"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

// Options are the settings of a [Collector]. With the zero value it reads only the API, and logs nothing.
type Options struct {
	// Logger takes the line for each handover, and warnings.
	Logger *slog.Logger
	// ConfigFile is a file in the form of the exporter's --config.file. It is read once.
	ConfigFile string
	// HistoryFile keeps the handovers across restarts.
	HistoryFile string
	// Probe also dials targets, relays and etcd's metrics ports. Without it, etcd's leader is unknown.
	Probe bool
	// RelayNamespace is where the relay's pods run. The default is "default".
	RelayNamespace string
	// NoOperators leaves the pods behind operators' locks unread.
	NoOperators bool
}

// Collector is a [prometheus.Collector] of the exporter's metrics for one cluster, and a controller-runtime Runnable.
// It needs the same RBAC rules as the exporter. A scrape never calls the API.
type Collector struct {
	metrics prometheus.Collector
	monitor *monitor.Monitor
	started atomic.Bool
}

// NewForConfig returns a Collector that knows nothing until it is started. It dials nothing.
func NewForConfig(restConfig *rest.Config, options Options) (*Collector, error) {
	if restConfig == nil {
		return nil, errors.New("the rest.Config is nil; pass one, such as rest.InClusterConfig returns")
	}
	logger := cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	client, err := kube.NewForConfig(restConfig, metav1.NamespaceDefault, logger)
	if err != nil {
		return nil, err
	}
	m := monitor.New(client, monitor.Options{
		Discovery:   targets.Options{Probe: options.Probe, RelayNamespace: options.RelayNamespace},
		NoOperators: options.NoOperators, History: history.Options{File: options.HistoryFile},
	}, logger)
	if options.ConfigFile != "" {
		cfg, err := config.Load[config.Exporter](options.ConfigFile)
		if err != nil {
			return nil, fmt.Errorf("cannot use Options.ConfigFile: %w", err)
		}
		cfg.SetDirectory(filepath.Dir(options.ConfigFile))
		m.Configure(cfg)
	}
	return &Collector{metrics: New(m.View), monitor: m}, nil
}

// Start reads the cluster until the context ends, and then returns nil. It outlasts any outage of the API server.
func (c *Collector) Start(ctx context.Context) error {
	if c.started.Swap(true) {
		return errors.New("this Collector has been started before; make a new one")
	}
	c.monitor.Start(ctx)
	<-ctx.Done()
	c.monitor.Wait()
	return nil
}

// NeedLeaderElection tells controller-runtime to start the Collector in every replica, not only in the leader.
func (c *Collector) NeedLeaderElection() bool { return false }

// Ready reports whether the cluster has been read, as far as RBAC allows.
func (c *Collector) Ready() bool { return c.monitor.Ready() }

// Describe implements [prometheus.Collector].
func (c *Collector) Describe(descs chan<- *prometheus.Desc) { c.metrics.Describe(descs) }

// Collect implements [prometheus.Collector].
func (c *Collector) Collect(out chan<- prometheus.Metric) { c.metrics.Collect(out) }
