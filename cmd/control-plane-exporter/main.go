// Command control-plane-exporter tells who leads a Kubernetes control plane, and where to scrape it.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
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

const program = "control-plane-exporter"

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
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if err == nil {
		return
	}
	exit := exitError{1, err}
	errors.As(err, &exit)
	if exit.cause != nil {
		fmt.Fprintf(os.Stderr, "%s: %s\n", program, text.Printable(strings.Join(strings.Fields(err.Error()), " ")))
	}
	os.Exit(exit.code)
}

func run(ctx context.Context, args []string) error {
	if build, ok := debug.ReadBuildInfo(); ok && version.Version == "" {
		version.Version = build.Main.Version // as after go install
	}
	app := kingpin.New(program, "It tells who leads a Kubernetes control plane, why that changed, and where to scrape it. With no command it runs serve, the default.")
	app.UsageWriter(os.Stdout).Version(version.Print(program)).HelpFlag.Short('h')
	if len(args) == 1 {
		app.UsageTemplate(overview)
	}
	var common commonFlags
	app.Flag("kubeconfig", "Use this kubeconfig file. By default a pod uses its own cluster, and anything else uses the same file as kubectl.").PlaceHolder("FILE").StringVar(&common.kube.Kubeconfig)
	app.Flag("context", "Use this context of the kubeconfig.").PlaceHolder("NAME").StringVar(&common.kube.Context)
	app.Flag("config.file", "Use this config file, which is optional. It is read again when it changes, and on SIGHUP.").PlaceHolder("FILE").StringVar(&common.configFile)
	app.Flag("config.check", "Check the config file and exit.").BoolVar(&common.configCheck)
	var logConfig promslog.Config
	promslogflag.AddFlags(app, &logConfig)
	commands := []subcommand{
		newServeCommand(app, &common), newStatusCommand(app, &common), newHistoryCommand(app, &common),
		newWaitCommand(app, &common), newCanStopCommand(app, &common), newRelayCommand(app, &common), newGuardCommand(app),
	}

	name, err := app.Parse(args)
	if err != nil {
		return exitError{2, fmt.Errorf("%w; see --help", err)}
	}
	klog.SetSlogLogger(slog.New(slog.DiscardHandler)) // client-go logs only what its callers also get as errors
	return commands[slices.IndexFunc(commands, func(c subcommand) bool { return c.name == name })].run(ctx, promslog.New(&logConfig))
}
