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

// Member is an instance of a component as the sources describe it, before a route is chosen.
type Member struct {
	Component, Job string
	Instance       netaddr.Endpoint
	Aliases        []string // other hosts at which clients reach it
	Hostname       string   // what its host calls itself, if that is no Node
	Node           *Node
	Pod            string
	Listeners      []Listener // best first
	Relays         []RelayRoute

	Source, Evidence string
	Election         Election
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

// Election is what a member's flags say of leader election.
type Election int

// The kinds.
const (
	MayElect Election = iota // its flags are unknown, or name another lock
	Elects
	Unelected
)

// Listener is a port that serves metrics.
type Listener struct {
	netaddr.Endpoint        // as other hosts would dial it
	Local            string // the host to dial from the member's own
	Scheme, Auth     string
	Path             string // empty for the usual one

	Loopback        bool
	LoopbackAssumed bool // that is only the distribution's default, so a probe may prove it wrong
	ClientPort      bool // etcd's: the last resort, since it usually takes a key to the whole cluster
	Proxied         bool // the API server answers in the component's place
}

// PlainListener is an HTTP listener that wants no credential.
func PlainListener(host string, port int) Listener {
	return Listener{Endpoint: netaddr.Endpoint{Host: host, Port: port}, Local: host, Scheme: netaddr.HTTP, Auth: component.AuthNone}
}

// LocalURL returns where the listener is from its own host.
func (l Listener) LocalURL() netaddr.URL {
	return netaddr.Endpoint{Host: l.Local, Port: l.Port}.URL(l.Scheme)
}

// Probe returns a probe of the listener.
func (l Listener) Probe(kind probe.Kind) probe.Probe {
	return probe.Probe{Kind: kind, Scheme: l.Scheme, Address: l.String()}
}

// Relay is a relay, and what it said last.
type Relay struct {
	Address netaddr.Endpoint
	Node    *Node
	probe.Result
}

// RelayRoute is a relay's offer to serve a member.
type RelayRoute struct {
	Relay *Relay
	protocol.Entry
}

// Host is where a process runs: the address at which others reach its wildcard listeners, and its Node if known.
type Host struct {
	Address string
	Node    *Node
}

// Listen describes a listener that is bound to an address, which may be a wildcard or unknown.
func (h Host) Listen(scheme, auth, bind string, port int) Listener {
	l := Listener{Endpoint: netaddr.Endpoint{Host: h.Address, Port: port}, Local: bind, Scheme: scheme, Auth: auth}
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
func (m *Member) RunsOn(host string) bool {
	return m.Instance.Host == host || slices.Contains(m.Aliases, host) || (!m.Replica && m.Node.Owns(host))
}

// NodeName is empty for a member with no Node.
func (m *Member) NodeName() string {
	if m.Node == nil {
		return ""
	}
	return m.Node.Name
}

// PreferListener puts a listener before the member's others.
func (m *Member) PreferListener(l Listener) {
	m.Listeners = append([]Listener{l}, m.Listeners...)
}

// OpenListener returns the best listener that other hosts can reach.
func (m *Member) OpenListener() (Listener, bool) {
	if i := slices.IndexFunc(m.Listeners, func(l Listener) bool { return !l.Loopback }); i >= 0 {
		return m.Listeners[i], true
	}
	return Listener{}, false
}
