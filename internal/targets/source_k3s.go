package targets

import (
	"cmp"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/distribution"
)

// addK3s lists what the servers of k3s and RKE2 run, by the command lines on their Nodes.
func addK3s(b *builder) {
	for _, n := range b.Nodes.Trusted {
		if n.K3s == nil {
			continue
		}
		add := func(name, defaults string, at machine) *member {
			m := &member{Component: name, Command: n.K3s.CommandOf(name, defaults), Source: SourceNode, Evidence: k3sEvidence(n)}
			if !n.K3s.Disables(name) {
				b.addProcess(m, at)
			}
			return m
		}
		at := b.HostOfNode(n)
		if b.runsK3sControlPlane(n) {
			election := b.k3sElection(n)
			for _, name := range []string{component.Scheduler, component.ControllerManager, component.CloudControllerManager} {
				m := add(name, k3sDefaults(n, name), at)
				if _, set := m.Command.Bool("leader-elect"); !set && (m.Election == elects || election == unelected) {
					m.Election = election
				}
			}
		}
		if n.HasRole(roleEtcd) {
			if netaddr.IsDialableIP(n.K3s.EtcdAddress) {
				at.Address = n.K3s.EtcdAddress
			}
			add(component.Etcd, k3sEtcdDefaults(n.K3s, at.Address), at)
		}
	}
}

func k3sEvidence(n *node) string { return "the node-args annotation of Node " + n.Name }

// runsK3sControlPlane is false for RKE2, which runs pods, and for a server that is only an etcd member.
func (b *builder) runsK3sControlPlane(n *node) bool {
	return n.K3s != nil && !n.K3s.RKE2 && (n.HasRole(controlPlaneRoles...) || !b.Nodes.HasRoles)
}

// k3sElection follows the datastore: k3s holds elections unless that is SQLite.
func (b *builder) k3sElection(n *node) electionMode {
	command := n.K3s.Command
	hasPeer := slices.ContainsFunc(b.Nodes.Trusted, func(other *node) bool { return other != n && other.K3s != nil })
	switch {
	case n.K3s.On("cluster-init") || cmp.Or(command.Value("server"), command.Value("s")) != "" || b.Nodes.AnyHas(roleEtcd):
		return elects
	case command.Value("datastore-endpoint") == "":
		return unelected
	case hasPeer:
		return elects
	default:
		return mayElect // k3s masks the endpoint, which may be SQLite too
	}
}

func k3sDefaults(n *node, name string) string {
	if minor := n.Versions.Kubelet; component.IsCore(name) && minor != 0 && minor < 22 {
		return "--secure-port=0 --address=127.0.0.1"
	}
	return "--bind-address=" + n.K3s.Loopback() + " --port=0"
}

func k3sEtcdDefaults(k *distribution.K3sServer, host string) string {
	at := func(scheme, host string, port int) string {
		return netaddr.Endpoint{Host: host, Port: port}.URL(scheme).String()
	}
	metrics := at(netaddr.HTTP, k.Loopback(), 2381)
	if k.On("etcd-expose-metrics") {
		metrics += "," + at(netaddr.HTTP, host, 2381)
	}
	return "--listen-client-urls=" + at(netaddr.HTTPS, k.Loopback(), 2379) + "," + at(netaddr.HTTPS, host, 2379) +
		" --listen-client-http-urls=" + at(netaddr.HTTPS, k.Loopback(), 2382) + " --listen-metrics-urls=" + metrics
}
