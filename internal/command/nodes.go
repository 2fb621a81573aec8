package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
)

// nodeReader reads Nodes and their heartbeats with the user's own kubeconfig.
type nodeReader struct {
	client *kube.Client
	err    error // why there is no client
}

func (r *reader) nodes(ctx context.Context, report status.Report) nodeReader {
	client, err := r.client()
	if err == nil && r.Address.URL != "" && !sameCluster(ctx, client, report) {
		err = errors.New("the kubeconfig's cluster could not be shown to be the exporter's")
	}
	return nodeReader{client, err}
}

// sameCluster looks for a lock that both show with one holder. Node names alone repeat from cluster to cluster.
func sameCluster(ctx context.Context, client *kube.Client, report status.Report) bool {
	return slices.ContainsFunc(report.Elections, func(e status.Election) bool {
		if !component.IsCore(e.Component) || e.LockKind != string(election.KindLease) {
			return false
		}
		lease, err := get[*coordinationv1.Lease](ctx, client, kube.Query{Resource: kube.Leases, Namespace: e.LockNamespace, Name: e.LockName})
		return err == nil && ptr.Deref(lease.Spec.HolderIdentity, "") == e.Identity
	})
}

// get reads one object by a list, which needs no right beyond those of the exporter.
func get[O kube.Object](ctx context.Context, client *kube.Client, query kube.Query) (O, error) {
	ctx, cancel := context.WithTimeout(ctx, proxyTimeout)
	defer cancel()
	object, found, err := kube.First[O](ctx, client, query)
	if err == nil && !found {
		err = errNotFound
	}
	return object, err
}

var errNotFound = errors.New("it does not exist")

// find falls back on the report, which knows the Nodes of the control plane.
func (n nodeReader) find(ctx context.Context, name string, report status.Report) (Node, error) {
	found, err := Node{Name: name}, n.err
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return found, fmt.Errorf("%q is not the name of a Node; kubectl get nodes lists them", name)
	}
	var node *corev1.Node
	if err == nil {
		node, err = get[*corev1.Node](ctx, n.client, kube.Query{Resource: kube.Nodes, Name: name})
	}
	switch {
	case err == nil:
		found.ControlPlane = targets.HasControlPlaneLabel(node)
		for _, address := range node.Status.Addresses {
			found.Addresses = append(found.Addresses, address.Address)
		}
		return found, nil
	case errors.Is(err, errNotFound):
		return found, fmt.Errorf("there is no Node %q; kubectl get nodes lists them", name)
	case slices.ContainsFunc(report.Targets, func(t status.Target) bool { return t.Node == name }):
		found.ControlPlane = true
		return found, nil
	default:
		return found, fmt.Errorf("no target is on a Node named %q, and that Node cannot be read: %s", name, status.PlainError(err))
	}
}

// heartbeats returns the time in the Lease of each Node of the control plane. Only a change in it means anything, since clocks differ.
func (n nodeReader) heartbeats(ctx context.Context, report status.Report) map[string]time.Time {
	var names []string
	for _, t := range report.Targets {
		if n.err == nil && t.Node != "" && (t.Component == component.APIServer || slices.Contains(component.Default, t.Component)) {
			names = append(names, t.Node)
		}
	}
	renewed := map[string]time.Time{}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		lease, err := get[*coordinationv1.Lease](ctx, n.client, kube.Query{Resource: kube.Leases, Namespace: corev1.NamespaceNodeLease, Name: name})
		if err == nil && lease.Spec.RenewTime != nil {
			renewed[name] = lease.Spec.RenewTime.Time
		}
	}
	return renewed
}
