package targets

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cmdline"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/distribution"
)

// flagz is what an API server that is no pod says of its own flags.
type flagz struct {
	command    cmdline.Command
	advertised string
}

func readFlagz(r *readers, c *cluster) {
	isAPIServer := func(p *pod) bool { return p.component == component.APIServer && c.nodes.Trusts(p.nodeName) }
	// A cloud's /flagz would name an etcd that nobody else can reach.
	if d := c.distribution(); !r.starting() && !d.Managed() && !c.anyPod(isAPIServer) {
		c.flagz = poll(r, d.Name == distribution.Unknown, fetchFlagz)
	}
}

func fetchFlagz(ctx context.Context, client *kube.Client) (*flagz, bool, error) {
	const accept = "application/json;v=v1beta1;g=config.k8s.io;as=Flagz,application/json;v=v1alpha1;g=config.k8s.io;as=Flagz,text/plain"
	body, err := client.GetPath(ctx, "/flagz", accept, kube.Rule{Path: "/flagz", Verbs: []string{"get"}})
	if apierrors.IsNotFound(err) {
		return nil, false, nil // off by default before Kubernetes 1.36
	}
	return parseFlagz(body), true, err
}

// The text form picks its separator at random, to keep programs like this one from relying on it.
var flagzLine = regexp.MustCompile(`(?m)^([a-z-]+)(?:: |[:= ])(.*)$`)

func parseFlagz(body []byte) *flagz {
	var page struct{ Flags map[string]string }
	if json.Unmarshal(body, &page) != nil {
		page.Flags = map[string]string{}
		for _, match := range flagzLine.FindAllStringSubmatch(string(body), -1) {
			page.Flags[match[1]] = strings.TrimSpace(match[2])
		}
	}
	f := &flagz{advertised: netaddr.Canonical(page.Flags["advertise-address"])}
	for _, name := range []string{"etcd-servers", "etcd-servers-overrides"} {
		list := page.Flags[name]
		if strings.HasPrefix(list, "[") {
			list = strings.TrimSuffix(list[1:], "]")
		}
		f.command.Args = append(f.command.Args, "--"+name+"="+list)
	}
	return f
}

// flagzHosts returns the hosts to which a loopback address in /flagz leads, or one zero Host.
// Any API server may have answered, so each is taken to be like that one.
func (b *builder) flagzHosts() (hosts []machine) {
	addresses := []string{b.flagz.advertised}
	if slices.ContainsFunc(b.apiEndpoints, func(e netaddr.Endpoint) bool { return e.Host == b.flagz.advertised }) {
		for _, e := range b.apiEndpoints {
			addresses = append(addresses, e.Host)
		}
	}
	for _, address := range addresses {
		if netaddr.IsDialableIP(address) && (!netaddr.IsLoopback(address) || b.Nodes.At(address) != nil) {
			hosts = append(hosts, b.HostOf(address))
		}
	}
	if len(hosts) == 0 {
		return []machine{{}}
	}
	return hosts
}
