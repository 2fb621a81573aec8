package targets

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cmdline"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// flagz is what an API server that is no pod says of its own flags.
type flagz struct {
	command    cmdline.Command
	advertised string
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
	f := &flagz{advertised: canonical(page.Flags["advertise-address"])}
	for _, name := range []string{"etcd-servers", "etcd-servers-overrides"} {
		list := page.Flags[name]
		if strings.HasPrefix(list, "[") {
			list = strings.TrimSuffix(list[1:], "]")
		}
		f.command.Args = append(f.command.Args, "--"+name+"="+list)
	}
	return f
}
