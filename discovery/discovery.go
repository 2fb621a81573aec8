// Package discovery finds every scheduler, controller-manager and etcd member of a Kubernetes cluster,
// and chooses how each can be scraped.
//
// [SDConfig] plugs that into Prometheus' discovery manager. [NewForConfig] returns a [Discoverer],
// which gives the list as a [Snapshot] and serves it as Prometheus HTTP SD.
package discovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

// Options are the settings that do not change while a Discoverer runs. The zero value dials only the API server.
type Options struct {
	// Probe also dials the targets and the relays. Without it, no target gets a relay's route, or is found unreachable.
	Probe bool `yaml:"probe,omitempty"`
	// Kubelets lists every Node's kubelet.
	Kubelets bool `yaml:"kubelets,omitempty"`
	// IPFamily is ipv4, ipv6, or empty for each Node's first address.
	IPFamily string `yaml:"ip_family,omitempty"`
	// RelayNamespace is where the relay's pods run. If it is empty, SDConfig takes its own
	// pod's or the kubeconfig's namespace, and NewForConfig takes the namespace default.
	RelayNamespace string `yaml:"relay_namespace,omitempty"`
	// File keeps the list across restarts, unless it is empty.
	File string `yaml:"file,omitempty"`
}

// Discoverer keeps the list of targets, and serves it as HTTP SD. For Prometheus' interface of that name, see [SDConfig].
type Discoverer struct {
	inner *targets.Discoverer
	news  reader.Signal
}

// NewForConfig returns a Discoverer for a cluster. It dials nothing before Run. The logger may be nil.
func NewForConfig(cfg *rest.Config, options Options, logger *slog.Logger) (*Discoverer, error) {
	if cfg == nil {
		return nil, errors.New("the rest.Config is nil; load one from a kubeconfig, or with rest.InClusterConfig")
	}
	if options.IPFamily != "" && options.IPFamily != "ipv4" && options.IPFamily != "ipv6" {
		return nil, fmt.Errorf("IPFamily is %q; use ipv4 or ipv6, or leave it empty", options.IPFamily)
	}
	logger = cmp.Or(logger, slog.New(slog.DiscardHandler))
	client, err := kube.NewForConfig(cfg, metav1.NamespaceDefault, logger)
	if err != nil {
		return nil, err
	}
	news := reader.NewSignal()
	inner := targets.New(client, targets.Options{
		Probe: options.Probe, Kubelets: options.Kubelets, IPFamily: options.IPFamily, RelayNamespace: options.RelayNamespace, File: options.File,
	}, news, logger)
	return &Discoverer{inner, news}, nil
}

// Run discovers until the context ends. Unless detected is nil, Run calls it, from one goroutine,
// with the distribution's name whenever a result has a new one.
func (d *Discoverer) Run(ctx context.Context, detected func(distribution string)) {
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() { d.inner.Run(ctx) })
	known := ""
	for {
		select {
		case <-ctx.Done():
			return
		case <-d.news:
		}
		if name := d.inner.Snapshot().Distribution; name != known && detected != nil {
			known = name
			detected(name)
		}
	}
}

// ServeHTTP answers Prometheus' HTTP SD. Any answer but 200 leaves its targets as they are.
func (d *Discoverer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	d.inner.Snapshot().ServeSD(w, r, nil)
}

// Snapshot returns the last result. It never changes.
func (d *Discoverer) Snapshot() *Snapshot { return snapshotOf(d.inner.Snapshot()) }
