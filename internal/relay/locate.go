package relay

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"slices"

	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

// location is where to find one member of etcd.
type location struct {
	id       uint64
	instance string
	aliases  []string // every host:port that others may know it by
	client   url.URL
	local    bool
	guessed  bool
}

// locations finds each member. The scheme is always that by which the list came,
// so a list that was verified leads only to servers that will be.
func (l memberList) locations(ownHosts []string) (locations []location) {
	for _, m := range l.members {
		p, ok := l.locate(m, ownHosts)
		if !ok {
			continue
		}
		// Another host's list must not point the relay at its own loopback.
		askedHere := netaddr.IsLoopback(l.asked.Hostname()) || slices.Contains(ownHosts, l.asked.Hostname())
		if host := p.client.Hostname(); netaddr.MayBeDialable(host) && (!netaddr.IsLoopback(host) || askedHere || p.local) {
			locations = append(locations, p)
		}
	}
	slices.SortFunc(locations, func(a, b location) int { return cmp.Compare(a.instance, b.instance) })
	return locations
}

// locate takes a client URL that can only mean this member. Many advertise
// loopback, a wildcard or a load balancer: then the peer URL gives the host.
func (l memberList) locate(m member, ownHosts []string) (p location, ok bool) {
	clients, peers := parseURLs(m.clientURLs), parseURLs(m.peerURLs)
	if len(clients) == 0 || len(peers) == 0 {
		return p, false // added, but never started
	}
	if slices.ContainsFunc(clients, func(u *url.URL) bool { return u.Scheme == l.asked.Scheme }) {
		clients = slices.DeleteFunc(clients, func(u *url.URL) bool { return u.Scheme != l.asked.Scheme })
	}
	host := peers[0].Hostname()
	if len(l.members) == 1 && netaddr.IsLocalhost(host) {
		host = l.asked.Hostname() // a lone member needs no real peer URL
	}
	p = location{id: m.id, instance: net.JoinHostPort(host, clients[0].Port()), guessed: true}
	p.aliases = []string{p.instance}
	for _, u := range clients {
		if !netaddr.MayBeDialable(u.Hostname()) || (netaddr.IsLocalhost(u.Hostname()) && !netaddr.IsLocalhost(host)) || l.advertisers(u.Host) > 1 {
			continue
		}
		p.aliases = append(p.aliases, u.Host)
		if p.guessed {
			p.instance, p.guessed = u.Host, false
		}
	}
	p.client = url.URL{Scheme: l.asked.Scheme, Host: p.instance}
	p.local = slices.Contains(ownHosts, host) || slices.Contains(ownHosts, p.client.Hostname())
	if p.guessed && p.local && netaddr.IsLocalhost(clients[0].Hostname()) {
		p.client.Host, p.guessed = clients[0].Host, false
	}
	return p, true
}

func (l memberList) advertisers(address string) (n int) {
	for _, m := range l.members {
		if slices.ContainsFunc(parseURLs(m.clientURLs), func(u *url.URL) bool { return u.Host == address }) {
			n++
		}
	}
	return n
}

// parseURLs keeps the HTTP URLs, and puts those with an IP before those with a name.
func parseURLs(raw []string) []*url.URL {
	var addresses, names []*url.URL
	for _, s := range raw {
		u, err := url.Parse(s)
		if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" || u.Port() == "" {
			continue
		}
		if ip, err := netip.ParseAddr(u.Hostname()); err == nil {
			u.Host = net.JoinHostPort(ip.Unmap().String(), u.Port())
			addresses = append(addresses, u)
		} else {
			names = append(names, u)
		}
	}
	return append(addresses, names...)
}
