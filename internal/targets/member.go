package targets

import (
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cmdline"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

// member is an instance of a component as the cluster describes it, before a route is chosen.
type member struct {
	component, job string
	instance       endpoint
	aliases        []string // other hosts that it goes by
	node           *node
	pod, namespace string
	listeners      []listener // best first
	relays         []relayRoute

	source, evidence string
	election         electionMode
	command          cmdline.Command
	userLabels       map[string]string

	static    bool // it is, or was, a static pod
	replica   bool // it is a pod that may share its Node with another
	missing   bool
	silent    bool // it has no listener, so it is known but not listed
	described bool // its source lists a whole etcd cluster
	opaque    bool // it is etcd, and its listeners are in a file that cannot be seen
}

type electionMode int

const (
	mayElect electionMode = iota // its flags are hidden, or name another lock
	elects
	unelected
)

// listener is a port that serves metrics.
type listener struct {
	endpoint            // as other hosts would dial it
	local        string // the host to dial from the member's own
	scheme, auth string
	path         string // empty for the usual one

	loopback bool
	assumed  bool // loopback is only the distribution's default, so a probe may prove it wrong
	client   bool // etcd's client port: the last resort, since it usually takes a key to the whole cluster
	proxied  bool // the API server answers in the component's place
}

type endpoint struct {
	host string
	port int
}

func (e endpoint) String() string { return net.JoinHostPort(e.host, strconv.Itoa(e.port)) }

func parseEndpoint(address string) (endpoint, bool) {
	host, port, _ := net.SplitHostPort(address)
	number, ok := parsePort(port)
	return endpoint{canonical(host), number}, ok && number != 0 && host != ""
}

func parsePort(s string) (int, bool) {
	port, err := strconv.ParseUint(s, 10, 16)
	return int(port), err == nil
}

// webURL is an http or https URL's scheme and address.
type webURL struct {
	scheme string
	endpoint
}

func (u webURL) String() string { return u.scheme + "://" + u.endpoint.String() }

// parseURLs leaves out Unix sockets and whatever has no readable port.
func parseURLs(items []string) []webURL {
	var urls []webURL
	for _, item := range items {
		if !strings.Contains(item, "://") {
			item = "http://" + item // the API server takes a bare host:port
		}
		u, err := url.Parse(item)
		if err != nil || (u.Scheme != schemeHTTP && u.Scheme != schemeHTTPS) {
			continue
		}
		port, ok := parsePort(u.Port())
		if u.Port() == "" {
			port, ok = map[string]int{schemeHTTP: 80, schemeHTTPS: 443}[u.Scheme], true
		}
		if ok && port != 0 {
			urls = append(urls, webURL{u.Scheme, endpoint{canonical(u.Hostname()), port}})
		}
	}
	return urls
}

// canonical gives every spelling of one host the same one.
func canonical(host string) string {
	if ip, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return ip.Unmap().String()
	}
	return strings.ToLower(strings.TrimSuffix(host, "."))
}

func isIP(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}

func dialableIP(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return netaddr.Dialable(ip)
}

// place is where a process runs: the address at which others reach its wildcard listeners, and its Node if known.
type place struct {
	host string
	node *node
}

// listen describes a listener that is bound to an address, which may be a wildcard or unknown.
func (p place) listen(scheme, auth, bind string, port int) listener {
	l := listener{endpoint: endpoint{p.host, port}, local: bind, scheme: scheme, auth: auth}
	switch ip, _ := netip.ParseAddr(bind); {
	case bind == p.host:
	case netaddr.IsLoopback(bind) && !p.node.owns(bind):
		l.loopback = true
	case ip.IsValid() && !ip.IsUnspecified():
		l.host = bind
	case strings.Contains(p.host, ":"):
		l.local = "::1"
	default:
		l.local = "127.0.0.1"
	}
	return l
}

// at reports whether the member runs on a host.
func (m *member) at(host string) bool {
	return m.instance.host == host || slices.Contains(m.aliases, host) || (!m.replica && m.node.owns(host))
}

func (m *member) nodeName() string {
	if m.node == nil {
		return ""
	}
	return m.node.name
}
