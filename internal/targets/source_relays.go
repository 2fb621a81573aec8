package targets

import (
	"cmp"
	"slices"
	"time"

	promconfig "github.com/prometheus/common/config"
	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/probe"
)

const (
	// RelayLabels selects the relay's pods.
	RelayLabels = "app.kubernetes.io/name=control-plane-exporter,app.kubernetes.io/component=relay"
	// relayGrace is how long routes outlast their relay's pod, to tell a rollout from a removal.
	relayGrace = 10 * time.Minute
)

type relayPod struct {
	key      kube.Key
	nodeName string
	ips      []string
	port     int
	status   kube.PodStatus
}

func readRelayPods(r *readers, c *cluster) {
	c.relayPods = watch(r, kube.Query{Resource: kube.Pods, Namespace: c.options.RelayNamespace, Labels: RelayLabels}, reduceRelayPod)
	for _, p := range c.relayPods {
		c.keepPodStatus(component.Relay, p.key, p.status)
	}
}

func reduceRelayPod(p *corev1.Pod) (relayPod, bool) {
	reduced := relayPod{key: kube.Key{Namespace: p.Namespace, Name: p.Name}, nodeName: p.Spec.NodeName, ips: podIPs(p), port: 10291, status: kube.PodStatusOf(p)}
	for _, container := range p.Spec.Containers {
		for _, port := range container.Ports {
			if port.Name == "https" {
				reduced.port = int(port.ContainerPort)
			}
		}
	}
	return reduced, p.Spec.HostNetwork && len(reduced.ips) > 0
}

// relayTLS returns how to dial the relay at host:port. Its entry in the config file wins over the flags for pods.
func (c *cluster) relayTLS(address string) promconfig.TLSConfig {
	tls := c.options.RelayTLS
	tls.InsecureSkipVerify = !c.options.verifiesRelays()
	for _, entry := range c.config.Relays {
		if endpoint, _ := netaddr.ParseEndpoint(string(entry.Address)); endpoint.String() != address {
			continue
		}
		if !c.isRelayPod(address) {
			tls = promconfig.TLSConfig{InsecureSkipVerify: true}
		}
		return cmp.Or(entry.TLS, tls)
	}
	return tls
}

func (c *cluster) isRelayPod(address string) bool {
	return slices.ContainsFunc(c.relayPods, func(p relayPod) bool { return c.relayMember(p).Instance.String() == address })
}

func (c *cluster) relayMember(p relayPod) *member {
	n := cmp.Or(c.nodes.Named(p.nodeName), &node{Name: p.nodeName})
	host := cmp.Or(netaddr.PickIP(n.InternalIPs, c.options.IPFamily), netaddr.PickIP(p.ips, c.options.IPFamily))
	return &member{Instance: netaddr.Endpoint{Host: host, Port: p.port}, Node: n, Pod: p.key.Name, Source: SourcePod, Evidence: "pod " + p.key.String()}
}

func relayKey(address string) Key {
	return Key{Job: component.Job(component.Relay), Instance: address}
}

// addRelays lists the relays themselves, and the members that only they know of.
func addRelays(b *builder) {
	for _, p := range b.relayPods {
		if b.Nodes.Trusts(p.nodeName) {
			b.addRelay(b.relayMember(p))
		}
	}
	for _, t := range b.previous.saved {
		if sourceOf(t) == relayPodsSource && b.unread[relayPodsSource] {
			m := memberOf(t)
			m.Node = b.Nodes.Named(t.Node)
			b.addRelay(m)
		}
	}
	for _, entry := range b.config.Relays {
		address, _ := netaddr.ParseEndpoint(string(entry.Address))
		b.addRelay(&member{Instance: address, Node: b.Nodes.At(address.Host), Source: SourceConfig, Evidence: "the config file's relays"})
	}
	slices.SortFunc(b.Relays, func(x, y *relay) int { return cmp.Compare(x.Address.String(), y.Address.String()) })
	b.findRelaysAway()

	hasMemberList := map[string]bool{}          // by job
	for _, local := range []bool{true, false} { // a member's own host names it best
		for _, r := range b.Relays {
			for _, e := range r.Entries {
				if e.Local == local {
					hasMemberList[e.Job] = hasMemberList[e.Job] || (e.Source == protocol.SourceMemberList && r.Err == nil)
					b.addAnnounced(r, e)
				}
			}
		}
	}
	// Keep the members that only a relay announced, for as long as that relay is away.
	var orphans []Target
	for _, t := range b.Previous {
		if t.Source == SourceRelay && !hasMemberList[t.Job] && b.RelayAway[t.Address] {
			orphans = append(orphans, *t)
		}
	}
	slices.SortFunc(orphans, compareTargets)
	for _, t := range orphans {
		if m := memberOf(t); b.AtEndpoint(m.Job, m.Instance) == nil {
			m.Node = b.Nodes.At(m.Instance.Host)
			b.Add(m)
		}
	}
}

func (b *builder) addRelay(m *member) {
	address := m.Instance.String()
	m.Component, m.Job = component.Relay, component.Job(component.Relay)
	if b.RelayAt(address) != nil {
		return
	}
	answer := b.Probe(probe.Probe{Kind: probe.AskRelay, Scheme: netaddr.HTTPS, Address: address, TLS: b.relayTLS(address)})
	auth := component.AuthToken
	if len(answer.Entries) > 0 {
		auth = answer.Entries[0].Auth
	} else if previous := b.Previous[relayKey(address)]; previous != nil {
		auth = previous.Auth
	}
	m.Listeners = []listener{{Endpoint: m.Instance, Scheme: netaddr.HTTPS, Auth: auth}}
	if m.Source == SourcePod {
		b.next.relayPods[address] = b.Now
	}
	b.Relays = append(b.Relays, &relay{Address: m.Instance, Node: m.Node, Result: answer})
	b.Add(m)
}

// findRelaysAway times each relay on its own. One that has left the config file, or whose Node has left the cluster, is not waited for.
func (b *builder) findRelaysAway() {
	if !b.Probing {
		return
	}
	b.RelayAway = map[string]bool{}
	for address, seen := range b.previous.relayPods {
		endpoint, _ := netaddr.ParseEndpoint(address)
		if b.RelayAt(address) == nil && b.Now.Sub(seen) < relayGrace && (b.Nodes.At(endpoint.Host) != nil || !b.Nodes.HasRoles) {
			b.RelayAway[address], b.next.relayPods[address] = true, seen
		}
	}
	for _, r := range b.Relays {
		b.RelayAway[r.Address.String()] = r.Err != nil || len(r.Entries) == 0
	}
}

func (b *builder) addAnnounced(r *relay, e protocol.Entry) {
	fromMemberList := e.Source == protocol.SourceMemberList
	at, instance, known := b.locate(r, e)
	if known != nil {
		known.MembershipKnown = known.MembershipKnown || fromMemberList
		return
	}
	// A name that matches nothing is most likely a pod's other name, as on kOps.
	hasPods := b.First(func(m *member) bool { return m.Job == e.Job && m.Source == SourcePod }) != nil
	if at.Address == "" || (hasPods && !e.Local && !netaddr.IsIP(at.Address)) {
		return
	}
	b.Add(&member{
		Component: e.Component, Job: e.Job, Instance: instance, Node: at.Node,
		Source: SourceRelay, Evidence: "the relay at " + r.Address.String(), MembershipKnown: fromMemberList,
	})
}

// locate returns where an announced member runs, and the member if it is known.
func (b *builder) locate(r *relay, e protocol.Entry) (at machine, instance netaddr.Endpoint, known *member) {
	instance, _ = netaddr.ParseEndpoint(e.Instance)
	at = b.HostOf(instance.Host)
	if at.Node == nil && netaddr.IsLoopback(at.Address) && (!netaddr.IsLoopback(r.Address.Host) || netaddr.IsLocalhost(at.Address)) {
		switch {
		case e.Local:
			at = b.HostOf(r.Address.Host)
		case !netaddr.IsLoopback(r.Address.Host):
			return machine{}, instance, nil
		}
	}
	if e.Local {
		at.Node = cmp.Or(r.Node, at.Node)
	}
	instance.Host = at.Address
	return at, instance, cmp.Or(b.OnNode(e.Job, at.Node), b.AtEndpoint(e.Job, instance))
}

// attachRelays gives each member its relays in an order that every replica agrees on: its own host's first.
func (b *builder) attachRelays() {
	for _, r := range b.Relays {
		for _, e := range r.Entries {
			offer := relayRoute{Relay: r, Entry: e}
			if _, _, m := b.locate(r, e); m != nil && e.Local {
				m.Relays = slices.Insert(m.Relays, 0, offer)
			} else if m != nil {
				m.Relays = append(m.Relays, offer)
			}
		}
	}
}
