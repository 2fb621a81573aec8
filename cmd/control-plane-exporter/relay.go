package main

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/alecthomas/kingpin/v2"
	"github.com/prometheus/exporter-toolkit/web/kingpinflag"

	"github.com/control-plane-exporter/control-plane-exporter/internal/relay"
)

func newRelayCommand(app *kingpin.Application, common *commonFlags) subcommand {
	cmd := app.Command("relay", "Serve the metrics of this control-plane host's components, which other hosts cannot reach, to authenticated callers.")
	node := cmd.Flag("relay.node", "The name of this host's Node. The relay serves what that Node and its mirror pods describe.").
		Envar("NODE_NAME").PlaceHolder("NAME").String()
	kubeProxy := cmd.Flag("relay.kube-proxy", "The address of this host's kube-proxy metrics, usually 127.0.0.1:10249. The relay then serves only those, at /metrics/kube-proxy.").
		PlaceHolder("HOST:PORT").String()
	auth := cmd.Flag("relay.auth", `Callers must show this to read metrics: "token", "client-cert", "token,client-cert" or "none".`).
		Default("token").Strings()
	pkiDirs := cmd.Flag("relay.pki-dir", "A directory that etcd's client keys may be read from. It can be repeated. Without it, no key is read.").
		PlaceHolder("DIR").Strings()
	stateFile := cmd.Flag("relay.state-file", "A file in which the relay keeps what it serves, so that it can restart while the API server is down.").
		PlaceHolder("FILE").String()
	webFlags := kingpinflag.AddFlags(cmd, ":10291")

	return subcommand{name: cmd.FullCommand(), run: func(ctx context.Context, logger *slog.Logger) error {
		accepted, err := relay.ParseAuth(*auth)
		if err != nil {
			return err
		}
		r, err := relay.New(relay.Options{
			Node: *node, KubeProxy: *kubeProxy, Auth: accepted, PKIDirs: *pkiDirs, StateFile: *stateFile,
			ConfigFile: common.configFile, Kube: common.kube, Web: webFlags,
		}, logger)
		if err != nil {
			return err
		}
		if common.configCheck {
			_, err := fmt.Println("the relay's config is valid")
			return err
		}
		return r.Run(ctx)
	}}
}
