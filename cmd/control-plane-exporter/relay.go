package main

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/alecthomas/kingpin/v2"
	"github.com/prometheus/exporter-toolkit/web/kingpinflag"

	"github.com/control-plane-exporter/control-plane-exporter/internal/relay"
)

func newRelayCommand(app *kingpin.Application, common *commonFlags) command {
	cmd := app.Command("relay", "Serve this control-plane host's loopback and etcd metrics to authenticated callers.")
	node := cmd.Flag("relay.node", "This host's Node. The relay serves what that Node and its mirror pods describe.").
		Envar("NODE_NAME").PlaceHolder("NAME").String()
	auth := cmd.Flag("relay.auth", `What callers must show: "token", "client-cert", "token,client-cert" or "none".`).
		Default("token").Strings()
	pkiDirs := cmd.Flag("relay.pki-dir", "A directory that etcd's client keys may be read from. Repeatable. Without it, none is read.").
		PlaceHolder("DIR").Strings()
	webFlags := kingpinflag.AddFlags(cmd, ":10291")

	return command{name: cmd.FullCommand(), run: func(ctx context.Context, logger *slog.Logger) error {
		accepted, err := relay.ParseAuth(*auth)
		if err != nil {
			return err
		}
		r, err := relay.New(relay.Options{
			Node: *node, Auth: accepted, PKIDirs: *pkiDirs, ConfigFile: common.configFile, Kube: common.kube, Web: webFlags,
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
