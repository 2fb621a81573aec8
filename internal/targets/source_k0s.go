package targets

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/distribution"
)

// k0sMember is an EtcdMember, and so a controller of k0s, whether or not that is a Node.
type k0sMember struct{ name, address string }

func readK0s(r *readers, c *cluster) {
	c.k0sMembers = poll(r, c.distribution().Name == distribution.K0s, fetchK0sMembers)
}

func fetchK0sMembers(ctx context.Context, client *kube.Client) ([]k0sMember, bool, error) {
	rule := kube.Rule{Resource: kube.Resource{Group: "etcd.k0sproject.io", Name: "etcdmembers"}, Verbs: []string{"list"}}
	body, err := client.GetPath(ctx, "/apis/etcd.k0sproject.io/v1beta1/etcdmembers", "application/json", rule)
	if apierrors.IsNotFound(err) {
		return nil, false, nil
	}
	type condition struct{ Type, Status string }
	var list struct {
		Items []struct {
			Metadata struct{ Name string }
			Status   struct {
				PeerAddress string
				Conditions  []condition
			}
		}
	}
	if err == nil {
		err = json.Unmarshal(body, &list)
	}
	var members []k0sMember
	for _, item := range list.Items {
		if item.Status.PeerAddress != "" && !slices.Contains(item.Status.Conditions, condition{"Joined", "False"}) {
			members = append(members, k0sMember{item.Metadata.Name, netaddr.Canonical(item.Status.PeerAddress)})
		}
	}
	return members, true, err
}

// addK0s lists what each controller runs.
func addK0s(b *builder) {
	if b.Distribution.Name != distribution.K0s {
		return
	}
	for _, controller := range b.k0sMembers {
		at := b.HostOf(controller.address)
		at.Node = cmp.Or(at.Node, b.Nodes.Named(controller.name))
		for _, name := range component.Default {
			flags, _ := b.Distribution.HostProcess(name, distribution.Versions{})
			if name == component.Etcd {
				flags = "--listen-client-urls=https://127.0.0.1:2379"
			}
			// A member is named after its host, and so are the holders of the locks.
			m := &member{Component: name, Hostname: netaddr.Canonical(controller.name), Source: SourceEtcdMembers, Evidence: "EtcdMember " + controller.name}
			b.addWithDefaults(m, flags, at)
		}
	}
}
