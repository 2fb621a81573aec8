package targets

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cmdline"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets/probe"
)

// member is an instance of a component as the sources describe it, before a route is chosen.
type member struct {
	Component, Job string
	Instance       netaddr.Endpoint
	Aliases        []string // other hosts at which clients reach it
	Hostname       string   // what its host calls itself, if that is no Node
	Node           *node
	Pod            string
	Listeners      []listener // best first
	Relays         []relayRoute

	Source, Evidence string
	Election         electionMode
	Command          cmdline.Command
	UserLabels       map[string]string

	Static          bool // it is, or was, a static pod
	Replica         bool // it is a pod that may share its Node with another
	Missing         bool // its static pod should exist, and does not
	NoListener      bool // it is known, but cannot be listed
	MembershipKnown bool // its source lists a whole etcd cluster
	FlagsUnknown    bool // it is etcd, and its listeners are in a file that cannot be seen
	PortsAssumed    bool // nothing shows its flags, so its listeners are the defaults
	Unconfirmed     bool // it may be a hosting provider's, which this cluster can never reach

	order int // in its Set
}

// electionMode is what a member's flags say of leader election.
type electionMode int

// The kinds.
const (
	mayElect electionMode = iota // its flags are unknown, or name another lock
	elects
	unelected
)

// listener is a port that serves metrics.
type listener struct {
	netaddr.Endpoint        // as other hosts would dial it
	Local            string // the host to dial from the member's own
	Scheme, Auth     string
	Path             string // empty for the usual one

	Loopback        bool
	LoopbackAssumed bool // that is only the distribution's default, so a probe may prove it wrong
	ClientPort      bool // etcd's: the last resort, since it usually takes a key to the whole cluster
	Proxied         bool // the API server answers in the component's place
}

// plainListener is an HTTP listener that wants no credential.
func plainListener(host string, port int) listener {
	return listener{Endpoint: netaddr.Endpoint{Host: host, Port: port}, Local: host, Scheme: netaddr.HTTP, Auth: component.AuthNone}
}

// LocalURL returns where the listener is from its own host.
func (l listener) LocalURL() netaddr.URL {
	return netaddr.Endpoint{Host: l.Local, Port: l.Port}.URL(l.Scheme)
}

// Probe returns a probe of the listener.
func (l listener) Probe(kind probe.Kind) probe.Probe {
	return probe.Probe{Kind: kind, Scheme: l.Scheme, Address: l.String()}
}

// relay is a relay, and what it said last.
type relay struct {
	Address netaddr.Endpoint
	Node    *node
	probe.Result
}

// relayRoute is a relay's offer to serve a member.
type relayRoute struct {
	Relay *relay
	protocol.Entry
}

// machine is where a process runs: the address at which others reach its wildcard listeners, and its Node if known.
type machine struct {
	Address string
	Node    *node
}

// Listen describes a listener that is bound to an address, which may be a wildcard or unknown.
func (h machine) Listen(scheme, auth, bind string, port int) listener {
	l := listener{Endpoint: netaddr.Endpoint{Host: h.Address, Port: port}, Local: bind, Scheme: scheme, Auth: auth}
	switch ip, _ := netip.ParseAddr(bind); {
	case bind == h.Address:
	case netaddr.IsLoopback(bind) && !h.Node.Owns(bind):
		l.Loopback = true
	case ip.IsValid() && !ip.IsUnspecified():
		l.Host = bind
	case strings.Contains(h.Address, ":"):
		l.Local = "::1"
	default:
		l.Local = "127.0.0.1"
	}
	return l
}

// RunsOn reports whether the member runs on a host, by name or address.
func (m *member) RunsOn(host string) bool {
	return m.Instance.Host == host || slices.Contains(m.Aliases, host) || (!m.Replica && m.Node.Owns(host))
}

// NodeName is empty for a member with no Node.
func (m *member) NodeName() string {
	if m.Node == nil {
		return ""
	}
	return m.Node.Name
}

// PreferListener puts a listener before the member's others.
func (m *member) PreferListener(l listener) {
	m.Listeners = append([]listener{l}, m.Listeners...)
}

// OpenListener returns the best listener that other hosts can reach.
func (m *member) OpenListener() (listener, bool) {
	if i := slices.IndexFunc(m.Listeners, func(l listener) bool { return !l.Loopback }); i >= 0 {
		return m.Listeners[i], true
	}
	return listener{}, false
}
