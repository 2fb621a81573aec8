// Package exporter puts the config file and the HTTP routes around one monitor.
package exporter

import (
	"context"
	"log/slog"
	"path/filepath"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/monitor"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// Options are the flags that the commands share.
type Options struct {
	Kube       kube.Options
	ConfigFile string
	monitor.Options
}

// Exporter is a monitor that follows a config file.
type Exporter struct {
	*monitor.Monitor
	client    *kube.Client
	logger    *slog.Logger
	file      *config.File[config.Exporter]
	configDir string
}

// New reads files, but dials nothing.
func New(options Options, logger *slog.Logger) (*Exporter, error) {
	file, cfg, err := config.Open[config.Exporter](options.ConfigFile)
	if err != nil {
		return nil, err
	}
	client, err := kube.NewClient(options.Kube, logger)
	if err != nil {
		return nil, err
	}
	e := &Exporter{monitor.New(client, options.Options, logger), client, logger, file, filepath.Dir(options.ConfigFile)}
	return e, e.apply(cfg)
}

func (e *Exporter) apply(cfg config.Exporter) error {
	cfg.SetDirectory(e.configDir)
	e.Configure(cfg)
	return nil
}

// Start runs everything in the background until the context ends.
func (e *Exporter) Start(ctx context.Context) {
	e.Monitor.Start(ctx)
	go e.file.Follow(ctx, e.logger, e.apply)
}

// View returns what is known now.
func (e *Exporter) View() view.View {
	v := e.Monitor.View()
	v.ConfigErr = e.file.Err()
	return v
}
