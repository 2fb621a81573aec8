package targets

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

const sourceEtcdMembers = "etcd-members"

// k0sMember is an EtcdMember, and so a controller of k0s, whether or not that is a Node.
type k0sMember struct{ name, address string }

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
			members = append(members, k0sMember{item.Metadata.Name, canonical(item.Status.PeerAddress)})
		}
	}
	return members, true, err
}

func (s *survey) fromK0s() {
	if s.distribution.name != "k0s" {
		return
	}
	for _, controller := range s.k0sMembers {
		at := s.placeOf(controller.address)
		at.node = cmp.Or(at.node, findNode(s.nodes, controller.name))
		hosted := s.distribution.hosted(at.node)
		hosted[etcd] = "--listen-client-urls=https://127.0.0.1:2379"
		for _, component := range defaultComponents {
			m := &member{component: component, command: args(hosted[component]), source: sourceEtcdMembers, evidence: "EtcdMember " + controller.name}
			s.addHosted(m, at, 0)
		}
	}
}
