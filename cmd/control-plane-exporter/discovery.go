package main

import (
	"github.com/alecthomas/kingpin/v2"

	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

func discoveryFlags(cmd *kingpin.CmdClause) *targets.Options {
	var options targets.Options
	cmd.Flag("discovery.kubelet", "Also list kubelets, for /sd?component=kubelet. This watches every Node.").BoolVar(&options.Kubelets)
	cmd.Flag("discovery.ip-family", "Address to use on a dual-stack Node: ipv4 or ipv6. Default: its first.").PlaceHolder("FAMILY").EnumVar(&options.IPFamily, "ipv4", "ipv6")
	cmd.Flag("relay.namespace", "Namespace of the relay's pods. Default: this pod's own, else the context's.").PlaceHolder("NAME").StringVar(&options.RelayNamespace)
	return &options
}
