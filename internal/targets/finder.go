package targets

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	promconfig "github.com/prometheus/common/config"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/reader"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/distribution"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/probe"
)

// Options are the settings that do not change while discovery runs.
type Options struct {
	Probe          bool   // dial more than the API
	Kubelets       bool   // list every Node's kubelet
	IPFamily       string // ipv4, ipv6, or empty for each Node's first address
	RelayNamespace string // empty for the client's own
	File           string // where to keep the list across restarts; empty for nowhere
	PreferRelay    bool   // send every target that a relay announces through it
	// RelayTLS is how to dial the relays that are pods. With no CA and no server name, any certificate is accepted.
	RelayTLS promconfig.TLSConfig
}

func (o Options) verifiesRelays() bool { return o.RelayTLS.CAFile != "" || o.RelayTLS.ServerName != "" }

// finder runs the sources. It is for one goroutine.
type finder struct {
	options  Options
	readers  *readers
	previous state
}

// newFinder starts from a saved list, which may be empty. Its readers live until the
// context ends, and signal changed when a refresh would find news.
func newFinder(ctx context.Context, client *kube.Client, options Options, saved []Target, changed reader.Signal, logger *slog.Logger) *finder {
	options.RelayNamespace = cmp.Or(options.RelayNamespace, client.Namespace)
	return &finder{options: options, readers: newReaders(ctx, client, changed, logger), previous: restore(saved, time.Now())}
}

// findings is what one refresh has found.
type findings struct {
	Targets []Target
	Notes   []Note
	Nodes   []ControlPlaneNode
	// Configured is what the config alone gives. It is set only while the cluster cannot be read.
	Configured   []Target
	Distribution distribution.Distribution
	Readers      []reportedReader

	// The list may be incomplete while a required source is Starting or Forbidden, and before WaitUntil.
	Starting  bool
	Forbidden error
	WaitUntil time.Time

	cluster *cluster
	state   state
}

// Note explains something about the whole cluster.
type Note struct{ Cause, Fix string }

// Refresh returns what the sources show now, without waiting. It starts the readers and probes that it needs, and stops the rest.
func (f *finder) Refresh(cfg config.Exporter) findings {
	r := f.readers
	c := &cluster{options: f.options, config: cfg}
	r.read(c)
	probes := r.probe
	if !f.options.Probe {
		probes = probe.Off
	}
	var result findings
	if r.starting() || r.forbidden != nil {
		// Until the Nodes are known, it is not known whose word may send a probe. The user's own always may.
		result = build(c, f.previous, probe.Off, time.Now()).result()
		onlyConfig := &cluster{options: f.options, config: cfg, configured: c.configured}
		result.Configured = build(onlyConfig, newState(), probes, time.Now()).result().Targets
	} else {
		result = build(c, f.previous, probes, time.Now()).result()
	}
	r.running.Prune()
	result.Readers, result.Starting, result.Forbidden, result.WaitUntil = r.reported, r.starting(), r.forbidden, r.waitUntil()
	return result
}

// Accept makes a result the list that later refreshes build on.
func (f *finder) Accept(result findings) { f.previous = result.state }

// SetStatus brings a target of an earlier list up to date with what this refresh read of its pod and Node.
func (r findings) SetStatus(t *Target) { r.cluster.setStatus(t) }
