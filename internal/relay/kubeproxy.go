package relay

import (
	"errors"
	"fmt"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
)

const kubeProxyJob = "kube-proxy"

// kubeProxyService is all that a relay on a worker serves. Its access holds no credential, and reaches only this host.
func kubeProxyService(opts Options) (service, error) {
	if opts.Node != "" || opts.ConfigFile != "" {
		return service{}, errors.New("with --relay.kube-proxy the relay serves nothing else; leave out --relay.node, $NODE_NAME and --config.file")
	}
	if err := config.Address(opts.KubeProxy).Validate(); err != nil {
		return service{}, fmt.Errorf("--relay.kube-proxy: %w", err)
	}
	return service{own: entry{
		component: kubeProxyJob, job: kubeProxyJob, instance: opts.KubeProxy,
		url: "http://" + opts.KubeProxy + "/metrics", local: true, scrapeOnly: true,
	}}, nil
}
