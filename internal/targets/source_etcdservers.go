package targets

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cmdline"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

// etcdClient is an API server, as far as it tells where etcd is.
type etcdClient struct {
	command          cmdline.Command
	at               machine // where a loopback address leads; zero if unknown
	source, evidence string
}

// etcdClients returns the best account there is: the API servers' own flags, else kubeadm's config, else /flagz.
func (b *builder) etcdClients() (clients []etcdClient) {
	add := func(command cmdline.Command, at machine, source, evidence string) {
		if len(command.List("etcd-servers")) > 0 {
			clients = append(clients, etcdClient{command, at, source, evidence})
		}
	}
	for _, m := range b.All(func(m *member) bool { return m.Component == component.APIServer && m.Source == SourcePod }) {
		at := machine{Address: cmp.Or(m.Node.Address(b.Family), m.Instance.Host), Node: m.Node}
		add(m.Command, at, SourceEtcdServers, "the etcd flags of the API server on "+m.NodeName())
	}
	for _, n := range b.Nodes.Trusted {
		if b.runsK3sControlPlane(n) {
			add(n.K3s.CommandOf(component.APIServer, ""), b.HostOfNode(n), SourceEtcdServers, k3sEvidence(n))
		}
	}
	if len(clients) == 0 && b.kubeadm != nil {
		add(b.kubeadm.command, machine{}, SourceKubeadm, "ConfigMap kube-system/kubeadm-config")
	}
	if len(clients) == 0 && b.flagz != nil {
		for _, at := range b.flagzHosts() {
			add(b.flagz.command, at, SourceFlagz, "the API server's /flagz")
		}
	}
	return clients
}

// etcdClusters returns an API server's etcd servers by job. Overrides that name the same servers are one cluster.
func etcdClusters(command cmdline.Command) map[string][]netaddr.URL {
	clusters := map[string][]netaddr.URL{component.EtcdJob: netaddr.ParseURLs(command.List("etcd-servers"))}
	overrides := map[string][]netaddr.URL{}
	for _, override := range command.List("etcd-servers-overrides") {
		resource, servers, _ := strings.Cut(override, "#")
		name := resource[strings.LastIndex(resource, "/")+1:]
		overrides[name] = append(overrides[name], netaddr.ParseURLs(strings.Split(servers, ";"))...)
	}
	eventsFirst := func(a, b string) int { return cmp.Or(order.TrueFirst(a == "events", b == "events"), cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(overrides), eventsFirst) {
		job := component.EtcdJob + "-" + name
		for _, known := range slices.Sorted(maps.Keys(clusters)) {
			if slices.ContainsFunc(clusters[known], func(u netaddr.URL) bool { return slices.Contains(overrides[name], u) }) {
				job = known
			}
		}
		clusters[job] = append(clusters[job], overrides[name]...)
	}
	return clusters
}

// etcdJobOf tells a second etcd pod from the main one by the override that names it.
func (b *builder) etcdJobOf(m *member) string {
	if m.Job != component.EtcdJob {
		return m.Job
	}
	for _, p := range b.pods {
		if p.component != component.APIServer || !b.trustsPod(p) {
			continue
		}
		clusters := etcdClusters(p.command)
		for _, job := range slices.Sorted(maps.Keys(clusters)) {
			if slices.ContainsFunc(clusters[job], func(u netaddr.URL) bool {
				return u.Port == m.Instance.Port && (m.RunsOn(u.Host) || (netaddr.IsLoopback(u.Host) && p.nodeName == m.NodeName()))
			}) {
				return job
			}
		}
	}
	return m.Job
}

// addEtcdServers lists the members that the API servers are told to use.
func addEtcdServers(b *builder) {
	for _, client := range b.etcdClients() {
		clusters := etcdClusters(client.command)
		for _, job := range slices.Sorted(maps.Keys(clusters)) {
			if job == component.EtcdJob && b.behindBalancer(clusters[job]) {
				continue
			}
			for _, u := range clusters[job] {
				b.addEtcdServer(client, job, u)
			}
		}
	}
}

// behindBalancer reports whether kubespray's Endpoints list the members, and the API server names none of them.
func (b *builder) behindBalancer(servers []netaddr.URL) bool {
	return len(b.etcdMetrics) > 0 && !slices.ContainsFunc(servers, func(u netaddr.URL) bool {
		hosts := append(b.Resolve(u.Host), b.HostOf(u.Host).Address)
		return netaddr.IsLoopback(u.Host) || slices.ContainsFunc(b.etcdMetrics, func(e netaddr.Endpoint) bool { return slices.Contains(hosts, e.Host) })
	})
}

func (b *builder) addEtcdServer(client etcdClient, job string, u netaddr.URL) {
	at, bind := b.HostOf(u.Host), u.Host
	if netaddr.IsLoopback(u.Host) && at.Node == nil {
		at = client.at
		if at.Address == "" {
			b.note("etcd listens at "+u.String()+" on a host that "+client.evidence+" does not name.", "Give its address under targets: in the config file.")
			return
		}
	} else if !netaddr.IsIP(bind) {
		bind = at.Address
	}
	l := at.Listen(u.Scheme, etcdAuth(u.Scheme), bind, u.Port)
	l.ClientPort = true
	m := cmp.Or(b.OnNode(job, at.Node), b.AtEndpoint(job, l.Endpoint))
	if m == nil {
		// Another job may know it under a better name, as with kOps' own clusters.
		hasTwin := slices.ContainsFunc(b.OnHost(l.Host), func(o *member) bool {
			return o.Component == component.Etcd && o.MembershipKnown && o.Instance.Port == l.Port
		})
		if hasTwin || b.MembershipKnown(job) {
			return
		}
		m = b.Add(&member{
			Component: component.Etcd, Job: job, Instance: l.Endpoint, Node: at.Node, Source: client.source, Evidence: client.evidence,
			Unconfirmed: client.source != SourceEtcdServers && at.Node == nil && b.mayBeHosted(u.Host),
		})
	}
	if m.MembershipKnown && m.Source != SourceRelay && !m.FlagsUnknown {
		return // it knows its own listeners
	}
	if separate, split := b.kubeadmHTTPListener(job, m); split {
		m.Listeners = separate
	} else if !slices.Contains(m.Listeners, l) {
		m.Listeners = append(m.Listeners, l)
	}
	if m.FlagsUnknown {
		m.Instance.Port = l.Port
	}
}

// guessClientPorts gives etcd pods whose config file cannot be seen the usual client port.
func (b *builder) guessClientPorts() {
	for _, m := range b.All(func(m *member) bool { return m.FlagsUnknown }) {
		if _, ok := m.OpenListener(); !ok {
			at := machine{Address: m.Instance.Host, Node: m.Node}
			m.Listeners = append(m.Listeners, etcdListeners(at, []netaddr.URL{m.Instance.URL(netaddr.HTTPS)}, true)...)
		}
	}
}
