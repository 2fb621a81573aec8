package command

import (
	"context"
	"errors"
	"slices"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// host is the machine that the user has named: a Node, or an etcd host that is none.
type host struct {
	view.Node
	// labelled says that its labels put it in the control plane.
	labelled bool
}

// findHost never lets a misspelt name pass. The report knows the control plane, and any other Node is read from the API.
func (r *reader) findHost(ctx context.Context, report status.Report, name string) (host, error) {
	if i := slices.IndexFunc(report.Nodes, func(n view.Node) bool { return n.Name == name }); i >= 0 {
		return host{Node: report.Nodes[i]}, nil
	}
	client, err := r.clientFor(ctx, report)
	var node *corev1.Node
	if err == nil {
		node, err = getNode(ctx, client, name)
	}
	if err == nil {
		return hostOf(node), nil
	}
	matching := slices.DeleteFunc(slices.Clone(report.Nodes), func(n view.Node) bool { return !n.IsCalled(name) })
	switch {
	case len(matching) == 1:
		return host{Node: matching[0]}, nil
	case errors.Is(err, errNotFound):
		return host{}, unknownName("Node", name, knownNodes(ctx, client, report), "kubectl get nodes lists them")
	case slices.Contains(nodesIn(report), name):
		return host{Node: view.Node{Name: name, Registered: true}}, nil
	default:
		return host{}, unknownName("control-plane Node or etcd host", name, nodesIn(report), "other Nodes cannot be read: "+status.PlainError(err))
	}
}

func hostOf(node *corev1.Node) host {
	h := host{Node: view.Node{Name: node.Name, Registered: true}, labelled: targets.HasControlPlaneLabel(node)}
	for _, address := range node.Status.Addresses {
		h.Addresses = append(h.Addresses, address.Address)
	}
	return h
}

// entryIn finds the host among a report's Nodes. A worker is there if an etcd member runs at its address.
func (h host) entryIn(report status.Report) (view.Node, bool) {
	for _, n := range report.Nodes {
		if n.Name == h.Name || (!n.Registered && h.IsCalled(n.Name)) {
			return n, true
		}
	}
	return view.Node{}, false
}

func (h host) stopIn(report status.Report) view.Stop {
	if entry, ok := h.entryIn(report); ok {
		return entry.Stop
	}
	// What is said of other Nodes holds only for one that is known to be a worker.
	if h.Registered && !h.labelled && h.Checks == nil {
		return report.OtherNodes
	}
	return view.Stop{Verdict: view.StopUnknown, Checks: []view.StopCheck{{
		Verdict: view.StopUnknown, Reason: h.Name + " belongs to the control plane, but is not listed as a part of it now. The status command says why.",
	}}}
}

func (h host) leadersIn(report status.Report) []string {
	leaders := []string{}
	for _, e := range report.Elections {
		if e.State == string(election.Live) && h.Runs(e.HolderNode, e.Holder) {
			leaders = append(leaders, e.Component)
		}
	}
	return leaders
}

// nodesIn returns every Node that a report names.
func nodesIn(report status.Report) (names []string) {
	for _, n := range report.Nodes {
		names = append(names, n.Name)
	}
	for _, t := range report.Targets {
		names = append(names, t.Node)
	}
	for _, e := range report.Elections {
		for _, c := range e.Candidates {
			names = append(names, c.Node)
		}
		names = append(names, e.HolderNode)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// knownNodes adds the cluster's other Nodes, as far as they can be listed in time. They serve only as suggestions.
func knownNodes(ctx context.Context, client *kube.Client, report status.Report) []string {
	ctx, cancel := context.WithTimeout(ctx, proxyTimeout)
	defer cancel()
	listed, _ := kube.Names(ctx, client, kube.Nodes)
	return append(nodesIn(report), listed...)
}

// clientFor returns a client with the user's own kubeconfig, if that is for the report's cluster.
func (r *reader) clientFor(ctx context.Context, report status.Report) (*kube.Client, error) {
	client, err := r.client()
	if err == nil && r.Address.URL != "" && !sameCluster(ctx, client, report) {
		return nil, errors.New("the kubeconfig's cluster could not be shown to be the exporter's")
	}
	return client, err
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

var errNotFound = errors.New("it does not exist")

func getNode(ctx context.Context, client *kube.Client, name string) (*corev1.Node, error) {
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return nil, errNotFound
	}
	return get[*corev1.Node](ctx, client, kube.Query{Resource: kube.Nodes, Name: name})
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
