package targets

import (
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/probe"
)

// mayBeHosted reports whether an etcd host may be that of a provider who runs this control plane in another cluster.
// A tenant has workers but no Node with a role, and knows its etcd by an address that is not its API server's.
func (b *builder) mayBeHosted(host string) bool {
	selfRun := b.Nodes.HasRoles || slices.ContainsFunc(b.Nodes.Trusted, (*node).IsControlPlane)
	isAPIServer := slices.ContainsFunc(b.apiEndpoints, func(e netaddr.Endpoint) bool { return e.Host == host })
	return !selfRun && !isAPIServer && (len(b.Nodes.Trusted) > 0 || !netaddr.IsIP(host))
}

// dropUnconfirmed leaves out an etcd cluster that may be a provider's, until one of its members has answered.
func (b *builder) dropUnconfirmed() {
	isUnconfirmed := func(m *member) bool { return m.Unconfirmed && !b.next.etcdAnswered[m.Job] }
	if b.First(isUnconfirmed) == nil {
		return
	}
	for _, m := range b.All(func(m *member) bool { return m.Component == component.Etcd }) {
		// A listener other than the client port was found by a probe, or given by the user.
		l, open := m.OpenListener()
		if !m.Unconfirmed || len(m.Relays) > 0 || (b.Probing && b.previous.etcdAnswered[m.Job]) ||
			open && (!l.ClientPort || !b.excludes(m) && b.Probe(l.Probe(probe.Reach)).Answered) {
			b.next.etcdAnswered[m.Job] = true
		}
	}
	if m := b.First(isUnconfirmed); m != nil {
		b.note("The control plane seems to be hosted: no Node has a control-plane role, and its etcd at "+m.Instance.String()+
			" has not answered a probe, so that is not listed. Leaders still work.",
			"If you run that etcd yourself, let the exporter probe it, or list it under targets: in the config file.")
		b.Remove(isUnconfirmed)
	}
}
