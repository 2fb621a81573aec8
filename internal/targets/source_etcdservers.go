package targets

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cmdline"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

const sourceEtcdServers = "etcd-servers"

// etcdClient is an API server, as far as it tells where etcd is.
type etcdClient struct {
	command          cmdline.Command
	at               place // where a loopback address leads; zero if unknown
	source, evidence string
}

// etcdClients returns the best account there is: the API servers' pods, else kubeadm's config, else /flagz.
func (s *survey) etcdClients() (clients []etcdClient) {
	for _, m := range s.all(func(m *member) bool { return m.component == apiServer && m.source == sourcePod }) {
		if len(m.command.List("etcd-servers")) > 0 {
			at := place{cmp.Or(m.node.address(s.family), m.instance.host), m.node}
			clients = append(clients, etcdClient{m.command, at, sourceEtcdServers, "the etcd flags of the API server on " + m.nodeName()})
		}
	}
	switch {
	case len(clients) > 0:
		return clients
	case s.kubeadm != nil && len(s.kubeadm.command.List("etcd-servers")) > 0:
		return []etcdClient{{command: s.kubeadm.command, source: "kubeadm-config", evidence: "ConfigMap kube-system/kubeadm-config"}}
	case s.flagz != nil:
		client := etcdClient{command: s.flagz.command, source: "flagz", evidence: "the API server's /flagz"}
		if dialableIP(s.flagz.advertised) && (!netaddr.IsLoopback(s.flagz.advertised) || s.nodeAt(s.flagz.advertised) != nil) {
			client.at = s.placeOf(s.flagz.advertised)
		}
		return []etcdClient{client}
	}
	return nil
}

// etcdClusters returns an API server's etcd servers by job. Overrides that name the same servers are one cluster.
func etcdClusters(command cmdline.Command) map[string][]webURL {
	clusters := map[string][]webURL{etcdJob: parseURLs(command.List("etcd-servers"))}
	overrides := map[string][]webURL{}
	for _, override := range command.List("etcd-servers-overrides") {
		resource, servers, _ := strings.Cut(override, "#")
		name := resource[strings.LastIndex(resource, "/")+1:]
		overrides[name] = append(overrides[name], parseURLs(strings.Split(servers, ";"))...)
	}
	eventsFirst := func(a, b string) int { return cmp.Or(btoi(b == "events")-btoi(a == "events"), cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(overrides), eventsFirst) {
		job := etcdJob + "-" + name
		for _, known := range slices.Sorted(maps.Keys(clusters)) {
			if slices.ContainsFunc(clusters[known], func(u webURL) bool { return slices.Contains(overrides[name], u) }) {
				job = known
			}
		}
		clusters[job] = append(clusters[job], overrides[name]...)
	}
	return clusters
}

// etcdJobOf tells a second etcd pod from the main one by the override that names it.
func (s *survey) etcdJobOf(m *member) string {
	if m.job != etcdJob {
		return m.job
	}
	for _, p := range s.pods {
		if p.component != apiServer || !s.trustsPod(p) {
			continue
		}
		clusters := etcdClusters(p.command)
		for _, job := range slices.Sorted(maps.Keys(clusters)) {
			if slices.ContainsFunc(clusters[job], func(u webURL) bool {
				return u.port == m.instance.port && (m.at(u.host) || (netaddr.IsLoopback(u.host) && p.nodeName == m.nodeName()))
			}) {
				return job
			}
		}
	}
	return m.job
}

func (s *survey) fromEtcdServers() {
	for _, client := range s.etcdClients() {
		clusters := etcdClusters(client.command)
		for _, job := range slices.Sorted(maps.Keys(clusters)) {
			if job == etcdJob && s.behindBalancer(clusters[job]) {
				continue
			}
			for _, u := range clusters[job] {
				s.addEtcdServer(client, job, u)
			}
		}
	}
}

// behindBalancer reports whether kubespray's Endpoints list the members, and the API server names none of them.
func (s *survey) behindBalancer(servers []webURL) bool {
	return len(s.etcdMetrics) > 0 && !slices.ContainsFunc(servers, func(u webURL) bool {
		hosts := append(s.resolve(u.host), s.placeOf(u.host).host)
		return netaddr.IsLoopback(u.host) || slices.ContainsFunc(s.etcdMetrics, func(e endpoint) bool { return slices.Contains(hosts, e.host) })
	})
}

func (s *survey) addEtcdServer(client etcdClient, job string, u webURL) {
	at, bind := s.placeOf(u.host), u.host
	if netaddr.IsLoopback(u.host) && at.node == nil {
		if at = client.at; at.host == "" {
			s.note("etcd listens at "+u.String()+" on a host that "+client.evidence+" does not name.", "Give its address under targets: in the config file.")
			return
		}
	} else if !isIP(bind) {
		bind = at.host
	}
	l := at.listen(u.scheme, etcdAuth(u.scheme), bind, u.port)
	l.client = true
	m := cmp.Or(s.onNode(job, at.node), s.atEndpoint(job, l.endpoint))
	if m == nil {
		// Another job may know it under a better name, as with kOps' own clusters.
		twin := s.first(func(o *member) bool {
			return o.component == etcd && o.described && o.instance.port == l.port && o.at(l.host)
		})
		if twin != nil || s.isDescribed(job) {
			return
		}
		m = s.add(&member{component: etcd, job: job, instance: l.endpoint, node: at.node, source: client.source, evidence: client.evidence})
	}
	if m.described && m.source != sourceRelay && !m.opaque {
		return // it knows its own listeners
	}
	if separate, split := s.kubeadm.httpListener(s, job, m); split {
		m.listeners = separate
	} else if !slices.Contains(m.listeners, l) {
		m.listeners = append(m.listeners, l)
	}
	if m.opaque {
		m.instance.port = l.port
	}
}

// guessOpaque gives etcd pods whose config file cannot be seen the usual client port.
func (s *survey) guessOpaque() {
	for _, m := range s.all(func(m *member) bool { return m.opaque }) {
		if !slices.ContainsFunc(m.listeners, func(l listener) bool { return !l.loopback }) {
			m.listeners = append(m.listeners, etcdListeners(place{m.instance.host, m.node}, []webURL{{schemeHTTPS, m.instance}}, true)...)
		}
	}
}
