package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/alecthomas/kingpin/v2"
	"github.com/prometheus/exporter-toolkit/web/kingpinflag"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/exporter"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/monitor"
)

func newServeCommand(app *kingpin.Application, common *commonFlags) subcommand {
	cmd := app.Command("serve", "Export leaders at /metrics and targets at /sd.").Default()
	options := discoveryFlags(cmd)
	cmd.Flag("probe", "Probe targets and ask relays. With --no-probe, only the API is dialled.").Default("true").BoolVar(&options.Probe)
	cmd.Flag("sd.file", "File that keeps the targets across a restart in an outage.").PlaceHolder("FILE").StringVar(&options.File)
	historyFile := cmd.Flag("history.file", "Keep the handovers in this file, so that they outlast a restart.").PlaceHolder("FILE").String()
	historyConfigMap := cmd.Flag("history.configmap", "Keep the newest handovers in this ConfigMap, which must exist, so that they outlast the pod.").
		PlaceHolder("NAMESPACE/NAME").String()
	operators := cmd.Flag("operators", "Read the pods and workloads behind operators' locks. Use --no-operators where RBAC does not allow that.").Default("true").Bool()
	guard := cmd.Flag("guard", "Watch the guards' pods in the exporter's namespace, and tell each whether to be ready.").Bool()
	webFlags := kingpinflag.AddFlags(cmd, ":10290")
	return subcommand{cmd.FullCommand(), func(ctx context.Context, logger *slog.Logger) error {
		if common.configCheck {
			return checkConfig(common.configFile)
		}
		keep := history.Options{File: *historyFile}
		if name := config.ObjectName(*historyConfigMap); name != "" {
			if err := name.Validate(); err != nil {
				return fmt.Errorf("--history.configmap: %w", err)
			}
			keep.ConfigMap.Namespace, keep.ConfigMap.Name = name.Split()
		}
		return exporter.Serve(ctx, exporter.Options{Kube: common.kube, ConfigFile: common.configFile, Options: monitor.Options{
			Discovery: *options, NoOperators: !*operators, History: keep, Guard: *guard,
		}}, webFlags, logger)
	}}
}

func checkConfig(path string) error {
	if path == "" {
		return errors.New("--config.check has nothing to check; add --config.file")
	}
	if _, err := config.Load[config.Exporter](path); err != nil {
		return err
	}
	_, err := fmt.Printf("%s is valid\n", path)
	return err
}
