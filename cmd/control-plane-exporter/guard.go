package main

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/alecthomas/kingpin/v2"

	"github.com/control-plane-exporter/control-plane-exporter/internal/guard"
)

func newGuardCommand(app *kingpin.Application) subcommand {
	cmd := app.Command("guard", "Run as a pod that is ready while the exporter says so, under a disruption budget that holds back unsafe drains.")
	var options guard.Options
	cmd.Flag("guard.node", "The name of this pod's Node.").Envar("NODE_NAME").PlaceHolder("NAME").StringVar(&options.Node)
	cmd.Flag("guard.address", "Answer --check at this address.").Default("127.0.0.1:10289").StringVar(&options.Address)
	cmd.Flag("exporter.url", "Ask the exporter at this URL. It must run with --guard.").PlaceHolder("URL").StringVar(&options.URL)
	cmd.Flag("exporter.ca-file", "Verify the certificate of --exporter.url with this CA.").PlaceHolder("FILE").StringVar(&options.TLS.CAFile)
	cmd.Flag("exporter.server-name", "Expect this name in the certificate of --exporter.url.").PlaceHolder("NAME").StringVar(&options.TLS.ServerName)
	check := cmd.Flag("check", "Ask the guard that is running, print its reason, and exit 0 if it is ready. This is the pod's readiness probe.").Bool()

	return subcommand{cmd.FullCommand(), func(ctx context.Context, logger *slog.Logger) error {
		if !*check {
			return guard.Serve(ctx, options, logger)
		}
		ready, reason, err := guard.Check(ctx, options.Address)
		if err != nil {
			return err
		}
		if _, err := fmt.Println(reason); err != nil || ready {
			return err
		}
		return exitError{code: 1}
	}}
}
