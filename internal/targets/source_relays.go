package targets

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"

	promconfig "github.com/prometheus/common/config"
	"github.com/prometheus/prometheus/discovery/targetgroup"
	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/readiness"
)

const (
	sourceRelay = "relay"
	relayLabels = "app.kubernetes.io/name=control-plane-exporter,app.kubernetes.io/component=relay"
)

type relayPod struct {
	key      kube.Key
	nodeName string
	ips      []string
	port     int
	status   readiness.Pod
}

func reduceRelayPod(p *corev1.Pod) (relayPod, bool) {
	reduced := relayPod{key: kube.Key{Namespace: p.Namespace, Name: p.Name}, nodeName: p.Spec.NodeName, ips: podIPs(p), port: 10291, status: readiness.OfPod(p)}
	for _, container := range p.Spec.Containers {
		for _, port := range container.Ports {
			if port.Name == "https" {
				reduced.port = int(port.ContainerPort)
			}
		}
	}
	return reduced, p.Spec.HostNetwork && len(reduced.ips) > 0
}

// announcement is an entry of a relay's table.
type announcement struct {
	component, job string
	instance       endpoint
	path, auth     string
	local          bool // on the relay's own host
	fromMemberList bool
	failing        bool
}

var (
	relayPath  = regexp.MustCompile(`^/metrics/[\w-]+(/[\w\[\]:%-][\w\[\]:.%-]*)?$`)
	etcdJobs   = regexp.MustCompile(`^kube-etcd(-[\w.-]+)?$`)
	selfSigned = promconfig.TLSConfig{InsecureSkipVerify: true}
)

// parseAnnouncements takes no address from a relay, and only paths and jobs that a relay can have.
func parseAnnouncements(body []byte) ([]announcement, error) {
	var groups []*targetgroup.Group
	if err := json.Unmarshal(body, &groups); err != nil {
		return nil, fmt.Errorf("its /sd is no target list: %w", err)
	}
	var table []announcement
	for _, group := range slices.DeleteFunc(groups, func(g *targetgroup.Group) bool { return g == nil }) {
		t := fromGroup(group)
		instance, _ := parseEndpoint(t.Instance)
		ownJob := t.Job == config.DefaultJob(t.Component) || (t.Component == etcd && etcdJobs.MatchString(t.Job))
		if ownJob && slices.Contains(components, t.Component) && slices.Contains(auths, t.Auth) &&
			relayPath.MatchString(t.Path) && config.Address(t.Instance).Validate() == nil {
			table = append(table, announcement{
				component: t.Component, job: t.Job, instance: instance, path: t.Path, auth: t.Auth,
				local: group.Labels[metaPrefix+"local"] == "true", fromMemberList: t.Source == "member-list", failing: t.Problem != "",
			})
		}
	}
	return table, nil
}

// relayState is a relay, and what it said last.
type relayState struct {
	address endpoint
	node    *node
	tls     promconfig.TLSConfig
	finding
}

// relayRoute is a way to a member through a relay.
type relayRoute struct {
	relay relayState
	announcement
}

// fromRelays lists the relays themselves, and the members that only they know of.
func (s *survey) fromRelays() {
	for _, p := range s.relayPods {
		if s.trusts(p.nodeName) {
			n := cmp.Or(findNode(s.nodes, p.nodeName), &node{name: p.nodeName})
			address := endpoint{cmp.Or(pickIP(n.internalIPs, s.family), pickIP(p.ips, s.family)), p.port}
			s.addRelay(&member{instance: address, node: n, pod: p.key.Name, namespace: p.key.Namespace, source: sourcePod, evidence: "pod " + p.key.String()}, s.relayTLS)
		}
	}
	for _, entry := range s.config.Relays {
		address, _ := parseEndpoint(string(entry.Address))
		s.addRelay(&member{instance: address, node: s.nodeAt(address.host), source: sourceConfig, evidence: "the config file's relays"}, cmp.Or(entry.TLS, selfSigned))
	}
	slices.SortFunc(s.relays, func(a, b relayState) int { return cmp.Compare(a.address.String(), b.address.String()) })

	announced := map[string]bool{}
	for _, local := range []bool{true, false} { // a member's own host names it best
		for _, r := range s.relays {
			for _, a := range r.table {
				if a.local == local {
					announced[a.job] = announced[a.job] || (a.fromMemberList && r.err == nil)
					s.addAnnounced(r, a)
				}
			}
		}
	}
	// While relays are away, so is the only word of some members.
	for _, t := range slices.SortedFunc(maps.Values(s.past.targets), compareTargets) {
		if m := memberOf(t); t.Source == sourceRelay && !announced[t.Job] && s.relayAway(t) && s.atEndpoint(m.job, m.instance) == nil {
			m.node = s.nodeAt(m.instance.host)
			s.add(m)
		}
	}
}

func (s *survey) addRelay(m *member, tls promconfig.TLSConfig) {
	if slices.ContainsFunc(s.relays, func(r relayState) bool { return r.address == m.instance }) {
		return
	}
	r := relayState{m.instance, m.node, tls, s.look(probe{kind: askRelay, scheme: schemeHTTPS, address: m.instance.String(), tls: tls})}
	auth := cmp.Or(s.past.targets[series{config.DefaultJob(relay), m.instance.String()}].Auth, authToken)
	if len(r.table) > 0 {
		auth = r.table[0].auth
	}
	m.component, m.job, m.listeners = relay, config.DefaultJob(relay), []listener{{endpoint: m.instance, scheme: schemeHTTPS, auth: auth}}
	s.relays = append(s.relays, r)
	s.add(m)
}

func (s *survey) addAnnounced(r relayState, a announcement) {
	at, known := s.placeAnnounced(r, a)
	if known != nil {
		known.described = known.described || a.fromMemberList
		return
	}
	// A name that matches nothing is most likely a pod's other name, as on kOps.
	pods := s.first(func(m *member) bool { return m.job == a.job && m.source == sourcePod }) != nil
	if at.host == "" || (pods && !a.local && !isIP(at.host)) {
		return
	}
	s.add(&member{
		component: a.component, job: a.job, instance: endpoint{at.host, a.instance.port}, node: at.node,
		source: sourceRelay, evidence: "the relay at " + r.address.String(), described: a.fromMemberList,
	})
}

// placeAnnounced returns where an announced member runs, and the member if it is known.
func (s *survey) placeAnnounced(r relayState, a announcement) (place, *member) {
	at := s.placeOf(a.instance.host)
	if at.node == nil && netaddr.IsLoopback(at.host) && (!netaddr.IsLoopback(r.address.host) || netaddr.IsLocalhost(at.host)) {
		switch {
		case a.local:
			at = s.placeOf(r.address.host)
		case !netaddr.IsLoopback(r.address.host):
			return place{}, nil
		}
	}
	if a.local {
		at.node = cmp.Or(r.node, at.node)
	}
	return at, cmp.Or(s.onNode(a.job, at.node), s.atEndpoint(a.job, endpoint{at.host, a.instance.port}))
}

// attachRelays gives each member its relays in an order that every replica agrees on: its own host's first.
func (s *survey) attachRelays() {
	for _, r := range s.relays {
		for _, a := range r.table {
			if _, m := s.placeAnnounced(r, a); m != nil && a.local {
				m.relays = slices.Insert(m.relays, 0, relayRoute{r, a})
			} else if m != nil {
				m.relays = append(m.relays, relayRoute{r, a})
			}
		}
	}
}
