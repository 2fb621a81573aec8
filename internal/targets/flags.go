package targets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cmdline"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

// serving holds a Kubernetes component's default ports.
type serving struct {
	secure      int
	secureSince int // the minor version that brought the secure port
	plain       int
	plainUntil  int // the first minor version without the plain port
}

var servingDefaults = map[string]serving{
	scheduler:              {secure: 10259, secureSince: 13, plain: 10251, plainUntil: 23},
	controllerManager:      {secure: 10257, secureSince: 12, plain: 10252, plainUntil: 22},
	cloudControllerManager: {secure: 10258},
	apiServer:              {secure: 6443},
}

// readFlags fills in a member's instance, listeners and election from its command.
// minor is its Kubernetes version, or 0. It reports false if the member has no listener.
func (m *member) readFlags(at place, minor int) bool {
	switch m.component {
	case etcd:
		return m.readEtcdFlags(at)
	case clusterAutoscaler:
		address := cmp.Or(m.command.Value("address"), ":8085")
		if bind, _ := parseEndpoint(address); bind.port != 0 {
			m.listeners = []listener{at.listen(schemeHTTP, authNone, bind.host, bind.port)}
		}
	default:
		m.listeners = kubernetesListeners(at, m.command, servingDefaults[m.component], minor)
	}
	if len(m.listeners) == 0 {
		return false
	}
	m.instance = m.listeners[0].endpoint
	if len(m.listeners) > 1 && m.listeners[0].loopback && !m.listeners[1].loopback {
		slices.Reverse(m.listeners)
	}
	m.listeners, m.election = m.listeners[:1], electionOf(m.component, m.command)
	return true
}

// kubernetesListeners returns the secure listener, then the old plain one, as far as they exist.
func kubernetesListeners(at place, command cmdline.Command, defaults serving, minor int) []listener {
	var listeners []listener
	secure, set := parsePort(command.Value("secure-port"))
	if !set && (minor == 0 || minor >= defaults.secureSince) {
		secure = defaults.secure
	}
	if secure != 0 {
		listeners = append(listeners, at.listen(schemeHTTPS, authToken, canonical(command.Value("bind-address")), secure))
	}
	plain, set := parsePort(command.Value("port"))
	old := minor < defaults.plainUntil && (minor != 0 || set || command.Value("address") != "")
	if !set {
		plain = defaults.plain
	}
	if old && plain != 0 {
		listeners = append(listeners, at.listen(schemeHTTP, authNone, canonical(command.Value("address")), plain))
	}
	return listeners
}

func electionOf(component string, command cmdline.Command) electionMode {
	on, set := command.Bool("leader-elect")
	moved := cmp.Or(command.Value("leader-elect-resource-name"), command.Value("lock-object-name"), component) != component ||
		cmp.Or(command.Value("leader-elect-resource-namespace"), command.Value("lock-object-namespace"), kubeSystem) != kubeSystem
	switch {
	case component == apiServer:
		return mayElect
	case set && !on:
		return unelected
	case moved || (!set && command.Value("config") != ""):
		return mayElect
	default:
		return elects
	}
}

func (m *member) readEtcdFlags(at place) bool {
	urls := func(flag string) []webURL { return parseURLs(cmdline.Items(m.command.Etcd(flag))) }
	m.instance = endpoint{at.host, 2379}
	if m.opaque = m.command.Etcd("config-file") != ""; m.opaque {
		return true // etcd then ignores every other setting
	}
	advertised := urls("advertise-client-urls")
	for _, u := range advertised {
		if !netaddr.IsLoopback(u.host) {
			m.aliases = append(m.aliases, u.host)
		}
	}
	clientURLs := urls("listen-client-urls")
	if m.command.Etcd("listen-client-urls") == "" {
		clientURLs = []webURL{{schemeHTTP, endpoint{"localhost", 2379}}}
	} else if len(clientURLs) == 0 {
		clientURLs = advertised
	}
	clients := etcdListeners(at, clientURLs, true)
	if len(clients) > 0 {
		m.instance = clients[0].endpoint
	}
	if httpURLs := urls("listen-client-http-urls"); len(httpURLs) > 0 {
		clients = etcdListeners(at, httpURLs, true) // the others now speak only gRPC
	}
	m.listeners = append(etcdListeners(at, urls("listen-metrics-urls"), false), clients...)
	return len(m.listeners) > 0
}

// etcdListeners puts reachable listeners first, then those that need no key, then those at the host's chosen address.
func etcdListeners(at place, urls []webURL, client bool) []listener {
	var listeners []listener
	for _, u := range urls {
		l := at.listen(u.scheme, etcdAuth(u.scheme), u.host, u.port)
		l.client = client
		listeners = append(listeners, l)
	}
	rank := func(l listener) int {
		return 4*btoi(l.loopback) + 2*btoi(l.auth != authNone) + btoi(l.host != at.host)
	}
	slices.SortStableFunc(listeners, func(a, b listener) int { return cmp.Compare(rank(a), rank(b)) })
	return listeners
}

func etcdAuth(scheme string) string {
	if scheme == schemeHTTPS {
		return authClientCert
	}
	return authNone
}

// args makes a command of flags written in one string.
func args(flags string) cmdline.Command { return cmdline.Command{Args: strings.Fields(flags)} }

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}
