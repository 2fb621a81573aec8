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

type exporter struct {
	*monitor.Monitor
	client    *kube.Client
	logger    *slog.Logger
	file      *config.File[config.Exporter]
	configDir string
}

// newExporter reads files, but dials nothing.
func newExporter(options Options, logger *slog.Logger) (*exporter, error) {
	file, cfg, err := config.Open[config.Exporter](options.ConfigFile)
	if err != nil {
		return nil, err
	}
	client, err := kube.NewClient(options.Kube, logger)
	if err != nil {
		return nil, err
	}
	e := &exporter{monitor.New(client, options.Options, logger), client, logger, file, filepath.Dir(options.ConfigFile)}
	return e, e.apply(cfg)
}

func (e *exporter) apply(cfg config.Exporter) error {
	cfg.SetDirectory(e.configDir)
	e.Configure(cfg)
	return nil
}

// start runs everything in the background until the context ends.
func (e *exporter) start(ctx context.Context) {
	e.Start(ctx)
	go e.file.Follow(ctx, e.logger, e.apply)
}

func (e *exporter) view() view.View {
	v := e.View()
	v.ConfigErr = e.file.Err()
	return v
}
