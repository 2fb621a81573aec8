package targets

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cmdline"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

// etcdClientPort is the usual one.
const etcdClientPort = 2379

// serving holds a Kubernetes component's default ports.
type serving struct {
	secure      int
	secureSince int // the minor version that brought the secure port
	plain       int
	plainUntil  int // the first minor version without the plain port
}

var servingDefaults = map[string]serving{
	component.Scheduler:              {secure: 10259, secureSince: 13, plain: 10251, plainUntil: 23},
	component.ControllerManager:      {secure: 10257, secureSince: 12, plain: 10252, plainUntil: 22},
	component.CloudControllerManager: {secure: 10258},
	component.APIServer:              {secure: 6443},
}

// ReadFlags fills in a member's instance, listeners and election from its command.
// minor is its Kubernetes version, or 0.
func (m *member) ReadFlags(at machine, minor int) {
	switch m.Component {
	case component.Etcd:
		m.readEtcdFlags(at)
		return
	case component.ClusterAutoscaler:
		address := cmp.Or(m.Command.Value("address"), ":8085")
		if bind, _ := netaddr.ParseEndpoint(address); bind.Port != 0 {
			m.Listeners = []listener{at.Listen(netaddr.HTTP, component.AuthNone, bind.Host, bind.Port)}
		}
	default:
		m.Listeners = kubernetesListeners(at, m.Command, servingDefaults[m.Component], minor)
	}
	m.NoListener = len(m.Listeners) == 0
	if m.NoListener {
		return
	}
	m.Instance = m.Listeners[0].Endpoint
	if len(m.Listeners) > 1 && m.Listeners[0].Loopback && !m.Listeners[1].Loopback {
		slices.Reverse(m.Listeners)
	}
	m.Listeners, m.Election = m.Listeners[:1], electionOf(m.Component, m.Command)
}

// kubernetesListeners returns the secure listener, then the old plain one, as far as they exist.
func kubernetesListeners(at machine, command cmdline.Command, defaults serving, minor int) []listener {
	var listeners []listener
	secure, set := netaddr.ParsePort(command.Value("secure-port"))
	if !set && (minor == 0 || minor >= defaults.secureSince) {
		secure = defaults.secure
	}
	if secure != 0 {
		listeners = append(listeners, at.Listen(netaddr.HTTPS, component.AuthToken, netaddr.Canonical(command.Value("bind-address")), secure))
	}
	plain, set := netaddr.ParsePort(command.Value("port"))
	old := minor < defaults.plainUntil && (minor != 0 || set || command.Value("address") != "")
	if !set {
		plain = defaults.plain
	}
	if old && plain != 0 {
		listeners = append(listeners, at.Listen(netaddr.HTTP, component.AuthNone, netaddr.Canonical(command.Value("address")), plain))
	}
	return listeners
}

func electionOf(name string, command cmdline.Command) electionMode {
	on, set := command.Bool("leader-elect")
	switch {
	case name == component.APIServer:
		return mayElect
	case set && !on:
		return unelected
	case !hasUsualLock(name, command) || (!set && command.Value("config") != ""):
		return mayElect
	default:
		return elects
	}
}

func (m *member) readEtcdFlags(at machine) {
	urls := func(flag string) []netaddr.URL { return netaddr.ParseURLs(cmdline.Items(m.Command.Etcd(flag))) }
	m.Instance = netaddr.Endpoint{Host: at.Address, Port: etcdClientPort}
	m.FlagsUnknown = m.Command.Etcd("config-file") != ""
	if m.FlagsUnknown {
		return // etcd then ignores every other setting
	}
	advertised := urls("advertise-client-urls")
	for _, u := range advertised {
		if !netaddr.IsLoopback(u.Host) {
			m.Aliases = append(m.Aliases, u.Host)
		}
	}
	clientURLs := urls("listen-client-urls")
	if m.Command.Etcd("listen-client-urls") == "" {
		clientURLs = []netaddr.URL{netaddr.Endpoint{Host: "localhost", Port: etcdClientPort}.URL(netaddr.HTTP)}
	} else if len(clientURLs) == 0 {
		clientURLs = advertised
	}
	clients := etcdListeners(at, clientURLs, true)
	if len(clients) > 0 {
		m.Instance = clients[0].Endpoint
	}
	if httpURLs := urls("listen-client-http-urls"); len(httpURLs) > 0 {
		clients = etcdListeners(at, httpURLs, true) // the others now speak only gRPC
	}
	m.Listeners = append(etcdListeners(at, urls("listen-metrics-urls"), false), clients...)
	m.NoListener = len(m.Listeners) == 0
}

// etcdListeners puts reachable listeners first, then those that need no key, then those at the host's chosen address.
func etcdListeners(at machine, urls []netaddr.URL, client bool) []listener {
	var listeners []listener
	for _, u := range urls {
		l := at.Listen(u.Scheme, etcdAuth(u.Scheme), u.Host, u.Port)
		l.ClientPort = client
		listeners = append(listeners, l)
	}
	slices.SortStableFunc(listeners, func(a, b listener) int {
		return cmp.Or(order.TrueFirst(!a.Loopback, !b.Loopback), order.TrueFirst(a.Auth == component.AuthNone, b.Auth == component.AuthNone), order.TrueFirst(a.Host == at.Address, b.Host == at.Address))
	})
	return listeners
}

// etcdAuth returns what an etcd listener is taken to want.
func etcdAuth(scheme string) string {
	if scheme == netaddr.HTTPS {
		return component.AuthClientCert
	}
	return component.AuthNone
}

// hasUsualLock reports whether a command leaves the component's lock under its usual name.
func hasUsualLock(name string, command cmdline.Command) bool {
	return cmp.Or(command.Value("leader-elect-resource-name"), command.Value("lock-object-name"), name) == name &&
		cmp.Or(command.Value("leader-elect-resource-namespace"), command.Value("lock-object-namespace"), metav1.NamespaceSystem) == metav1.NamespaceSystem
}

// HasUsualPort reports whether a Kubernetes component listens on one of its default ports.
func (m *member) HasUsualPort() bool {
	defaults := servingDefaults[m.Component]
	return !m.NoListener && (m.Instance.Port == defaults.secure || m.Instance.Port == defaults.plain)
}
