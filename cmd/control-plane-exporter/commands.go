package main

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"reflect"

	"github.com/alecthomas/kingpin/v2"

	"github.com/control-plane-exporter/control-plane-exporter/internal/command"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

func newStatusCommand(app *kingpin.Application, common *commonFlags) subcommand {
	cmd := app.Command("status", "Print the verdict, the problems, the leaders and the targets. It exits 0 if the control plane is healthy, 1 if it is not, and 2 if it could not tell.")
	var selection command.Selection
	cmd.Flag("node", "Show only what runs on this Node. The verdict stays that of the whole cluster.").PlaceHolder("NAME").StringVar(&selection.Node)
	cmd.Flag("component", "Show only this component, such as etcd, kube-scheduler or NAMESPACE/LOCK.").PlaceHolder("NAME").StringVar(&selection.Component)
	cmd.Flag("verbose", "Show every lock, candidate, handover, target, note and source.").Short('v').BoolVar(&selection.Verbose)
	return reading(cmd, common, func(ctx context.Context, options command.Options) (command.Result, error) {
		return command.Status(ctx, options, selection)
	})
}

func newHistoryCommand(app *kingpin.Application, common *commonFlags) subcommand {
	cmd := app.Command("history", "Print each handover that a running exporter has recorded, with its cause and gap. It exits 2 if there is no exporter to ask.")
	name := cmd.Flag("component", "Show only this component, such as etcd, kube-scheduler or NAMESPACE/LOCK.").PlaceHolder("NAME").String()
	since := cmd.Flag("since", "Go back this far. Give a duration such as 90m or 7d, or an RFC 3339 time.").Default("24h").String()
	return reading(cmd, common, func(ctx context.Context, options command.Options) (command.Result, error) {
		return command.History(ctx, options, *name, *since)
	})
}

func newWaitCommand(app *kingpin.Application, common *commonFlags) subcommand {
	cmd := app.Command("wait", "Wait until a component has a live leader, or with --node until a Node is back. "+
		"It exits 0 once that is so, 1 if the time runs out, and 2 if it could not tell.")
	name := cmd.Arg("component", "The component to wait for, such as etcd, kube-scheduler or NAMESPACE/LOCK.").String()
	node := cmd.Flag("node", "Wait until this Node or etcd host has sent a heartbeat, and each of its instances has passed a check.").PlaceHolder("NAME").String()
	notOn := cmd.Flag("not-on", "Do not accept a leader that runs on this Node.").PlaceHolder("NODE").String()
	timeout := cmd.Flag("timeout", "Give up after this long.").Default("2m").Duration()
	return reading(cmd, common, func(ctx context.Context, options command.Options) (command.Result, error) {
		switch {
		case *node != "" && *name == "" && *notOn == "":
			return command.WaitNode(ctx, options, *node, *timeout)
		case *node == "" && *name != "":
			return command.Wait(ctx, options, *name, *notOn, *timeout)
		default:
			return nil, errors.New("give wait either a component, with or without --not-on, or --node alone")
		}
	})
}

func newCanStopCommand(app *kingpin.Application, common *commonFlags) subcommand {
	cmd := app.Command("can-stop", "Say whether the control plane survives if a Node stops. A yes waits for fresh proof, which takes 5 to 15 seconds. "+
		"It exits 0 if that is safe, 1 if it is not, and 2 if it could not check.")
	node := cmd.Arg("node", "The Node that you want to stop, or the name or address of an etcd host that is no Node.").Required().String()
	return reading(cmd, common, func(ctx context.Context, options command.Options) (command.Result, error) {
		return command.CanStop(ctx, options, *node)
	})
}

// reading adds what the commands that read a cluster share: their flags, their output and their exit codes.
func reading(cmd *kingpin.CmdClause, common *commonFlags, run func(context.Context, command.Options) (command.Result, error)) subcommand {
	var options command.Options
	output := cmd.Flag("output", "Print a table, or json.").Short('o').Default("table").Enum("table", "json")
	cmd.Flag("exporter.service", "Read the exporter behind this Service, through the API server. By default control-plane-exporter/control-plane-exporter is tried, and then the cluster itself.").
		PlaceHolder("NAMESPACE/NAME").SetValue(&options.Service)
	cmd.Flag("exporter.url", "Read the exporter at this URL, which also works while the API server is down.").PlaceHolder("URL").StringVar(&options.Address.URL)
	cmd.Flag("exporter.ca-file", "Verify the certificate of --exporter.url with this CA.").PlaceHolder("FILE").StringVar(&options.Address.CAFile)
	cmd.Flag("exporter.server-name", "Expect this name in the certificate of --exporter.url.").PlaceHolder("NAME").StringVar(&options.Address.ServerName)
	cmd.Flag("exporter.http-config-file", "Take a password, token or client certificate for --exporter.url from this file, which has the format of Prometheus' http_config.").
		PlaceHolder("FILE").StringVar(&options.Address.HTTPConfigFile)
	discovery := discoveryFlags(cmd)
	cmd.Flag("probe", "Read the cluster, and probe its targets and relays from this machine.").BoolVar(&discovery.Probe)

	return subcommand{cmd.FullCommand(), func(ctx context.Context, _ *slog.Logger) error {
		if common.configCheck {
			return checkConfig(common.configFile)
		}
		options.Kube, options.ConfigFile, options.Discovery = common.kube, common.configFile, *discovery
		options.Direct = common.configFile != "" || !reflect.DeepEqual(*discovery, targets.Options{})
		result, err := run(ctx, options)
		if err == nil && *output == "json" {
			err = status.WriteJSON(os.Stdout, result)
		} else if err == nil {
			err = result.WriteText(os.Stdout)
		}
		if err != nil {
			return exitError{command.ExitUnknown, err}
		}
		return exitError{code: result.ExitCode()}
	}}
}
