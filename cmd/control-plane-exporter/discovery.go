package main

import (
	"errors"
	"fmt"

	"github.com/alecthomas/kingpin/v2"
	promconfig "github.com/prometheus/common/config"

	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

func discoveryFlags(cmd *kingpin.CmdClause) *targets.Options {
	var options targets.Options
	cmd.Flag("discovery.kubelet", "Also list kubelets, for /sd?component=kubelet. This watches every Node.").BoolVar(&options.Kubelets)
	cmd.Flag("discovery.ip-family", "Address to use on a dual-stack Node: ipv4 or ipv6. By default it is the Node's first InternalIP.").PlaceHolder("FAMILY").EnumVar(&options.IPFamily, "ipv4", "ipv6")
	cmd.Flag("relay.namespace", "Namespace of the relay's pods. By default serve uses its own pod's or the context's namespace, and the other commands also try control-plane-exporter.").PlaceHolder("NAME").StringVar(&options.RelayNamespace)
	cmd.Flag("discovery.prefer-relay", "Scrape every target that a relay serves through that relay, even if it can be reached directly.").BoolVar(&options.PreferRelay)

	tls := &options.RelayTLS
	cmd.Flag("relay.tls.ca-file", "CA that signed the certificates of the relay's pods. By default any certificate is accepted.").PlaceHolder("FILE").StringVar(&tls.CAFile)
	cmd.Flag("relay.tls.server-name", "Name in the certificates of the relay's pods. By default it is each pod's IP address.").PlaceHolder("NAME").StringVar(&tls.ServerName)
	cmd.Flag("relay.tls.cert-file", "Client certificate to show to the relay's pods.").PlaceHolder("FILE").StringVar(&tls.CertFile)
	cmd.Flag("relay.tls.key-file", "Key of that client certificate.").PlaceHolder("FILE").StringVar(&tls.KeyFile)
	cmd.Action(func(*kingpin.ParseContext) error {
		if (tls.CertFile == "") != (tls.KeyFile == "") {
			return errors.New("--relay.tls.cert-file and --relay.tls.key-file go together; give both or neither")
		}
		if _, err := promconfig.NewTLSConfig(tls); err != nil {
			return fmt.Errorf("cannot use the --relay.tls files: %w", err)
		}
		return nil
	})
	return &options
}
