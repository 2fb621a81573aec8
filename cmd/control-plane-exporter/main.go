// Command control-plane-exporter tells who leads a Kubernetes control plane, and where to scrape it.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kingpin/v2"
	"github.com/prometheus/common/promslog"
	promslogflag "github.com/prometheus/common/promslog/flag"
	"github.com/prometheus/common/version"
	"k8s.io/klog/v2"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/text"
)

// The program has two names. kubectl runs a file called pluginFile as the plugin.
const (
	program    = "control-plane-exporter"
	plugin     = "kubectl control-plane"
	pluginFile = "kubectl-control_plane"
)

type subcommand struct {
	name string
	run  func(ctx context.Context, logger *slog.Logger) error
}

type commonFlags struct {
	kube        kube.Options
	configFile  string
	configCheck bool
}

// exitError ends the program with a code, and with a message only if it has a cause.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string { return fmt.Sprint(e.cause) }

func main() {
	name := program
	if filepath.Base(os.Args[0]) == pluginFile {
		name = plugin
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, name, os.Args[1:])
	stop()
	if err == nil {
		return
	}
	exit := exitError{1, err}
	errors.As(err, &exit)
	if exit.cause != nil {
		fmt.Fprintf(os.Stderr, "%s: %s\n", name, text.Printable(strings.Join(strings.Fields(err.Error()), " ")))
	}
	os.Exit(exit.code)
}

func run(ctx context.Context, name string, args []string) error {
	if build, ok := debug.ReadBuildInfo(); ok && version.Version == "" {
		version.Version = build.Main.Version // as after go install
	}
	app := kingpin.New(name, "")
	app.UsageWriter(os.Stdout).Version(version.Print(name)).HelpFlag.Short('h')
	if len(args) <= 1 {
		app.UsageTemplate(overview)
	}
	var common commonFlags
	app.Flag("kubeconfig", "Use this kubeconfig file. By default a pod uses its own cluster, and anything else uses the same file as kubectl.").PlaceHolder("FILE").StringVar(&common.kube.Kubeconfig)
	app.Flag("context", "Use this context of the kubeconfig.").PlaceHolder("NAME").StringVar(&common.kube.Context)
	app.Flag("config.file", "Use this config file, which is optional. A server reads it again when it changes, and on SIGHUP.").PlaceHolder("FILE").StringVar(&common.configFile)
	commands := []subcommand{newStatusCommand(app, &common), newHistoryCommand(app, &common), newWaitCommand(app, &common), newCanStopCommand(app, &common)}

	var logConfig promslog.Config
	if name == plugin { // it starts no server, and logs nothing
		app.Help = "It tells whether a Kubernetes control plane is healthy, who leads it, why that changed, and whether a Node can stop."
	} else {
		app.Help = "It tells who leads a Kubernetes control plane, why that changed, and where to scrape it. With no command it runs serve, the default."
		app.Flag("config.check", "Check the config file and exit.").BoolVar(&common.configCheck)
		promslogflag.AddFlags(app, &logConfig)
		commands = append(commands, newServeCommand(app, &common), newRelayCommand(app, &common), newGuardCommand(app))
	}

	chosen, err := app.Parse(args)
	if err != nil {
		return exitError{2, fmt.Errorf("%w; see --help", err)}
	}
	klog.SetSlogLogger(slog.New(slog.DiscardHandler)) // client-go logs only what its callers also get as errors
	return commands[slices.IndexFunc(commands, func(c subcommand) bool { return c.name == chosen })].run(ctx, promslog.New(&logConfig))
}
