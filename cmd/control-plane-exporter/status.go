package main

import (
	"context"
	"log/slog"
	"os"

	"github.com/alecthomas/kingpin/v2"

	"github.com/control-plane-exporter/control-plane-exporter/internal/exporter"
	"github.com/control-plane-exporter/control-plane-exporter/internal/health"
	"github.com/control-plane-exporter/control-plane-exporter/internal/monitor"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
)

func newStatusCommand(app *kingpin.Application, common *commonFlags) command {
	cmd := app.Command("status", "Print leaders, targets and problems once. Exits 0 if healthy, 1 if not, 2 if it could not tell.")
	options := discoveryFlags(cmd)
	cmd.Flag("probe", "Also probe targets and ask relays, from this machine.").BoolVar(&options.Probe)
	output := cmd.Flag("output", "Format: table or json.").Short('o').Default("table").Enum("table", "json")
	exporterURL := cmd.Flag("exporter.url", "Show the view of the exporter that runs there, and do not read the cluster.").PlaceHolder("URL").String()

	return command{cmd.FullCommand(), func(ctx context.Context, _ *slog.Logger) (err error) {
		var report status.Report
		switch {
		case common.configCheck:
			return checkConfig(common.configFile)
		case *exporterURL != "":
			report, err = status.Fetch(ctx, *exporterURL)
		default: // with no log, since the report says it all
			report, err = exporter.Once(ctx, exporter.Options{Kube: common.kube, ConfigFile: common.configFile, Options: monitor.Options{Discovery: *options}}, slog.New(slog.DiscardHandler))
		}
		if err == nil && *output == "json" {
			err = report.WriteJSON(os.Stdout)
		} else if err == nil {
			err = report.WriteText(os.Stdout, status.Brief)
		}
		switch {
		case err == nil && report.Health == health.Healthy:
			return nil
		case err == nil && report.Health == health.Unhealthy:
			return exitError{code: 1}
		default:
			return exitError{2, err}
		}
	}}
}
