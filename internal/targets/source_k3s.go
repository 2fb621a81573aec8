package targets

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cmdline"
)

// k3sServer is a server of k3s or RKE2, which write their command line on their Node.
type k3sServer struct {
	command     cmdline.Command
	etcdAddress string
	rke2        bool
}

// k3sFlags holds, for each component, the flag that turns it off and then those that pass it arguments.
var k3sFlags = map[string][]string{
	scheduler:              {"disable-scheduler", "kube-scheduler-arg"},
	controllerManager:      {"disable-controller-manager", "kube-controller-manager-arg", "kube-controller-arg"},
	cloudControllerManager: {"disable-cloud-controller", "kube-cloud-controller-manager-arg", "kube-cloud-controller-arg"},
	apiServer:              {"disable-apiserver"},
	etcd:                   {"disable-etcd", "etcd-arg"},
}

func readK3sServer(n *corev1.Node) *k3sServer {
	for _, product := range []string{"k3s", "rke2"} {
		var argv []string
		if json.Unmarshal([]byte(n.Annotations[product+".io/node-args"]), &argv) != nil || slices.Index(argv, "agent") == 0 {
			continue
		}
		// The annotation splits --flag=value in two, even for a switch.
		for i := len(argv) - 1; i > 0; i-- {
			if (argv[i] == "true" || argv[i] == "false") && strings.HasPrefix(argv[i-1], "--") {
				argv = slices.Replace(argv, i-1, i+1, argv[i-1]+"="+argv[i])
			}
		}
		var env map[string]string
		_ = json.Unmarshal([]byte(n.Annotations[product+".io/node-env"]), &env) // without it, the arguments are all there is
		for variable, flag := range map[string]string{"K3S_URL": "server", "K3S_DATASTORE_ENDPOINT": "datastore-endpoint", "K3S_CLUSTER_INIT": "cluster-init"} {
			if env[variable] != "" {
				argv = slices.Insert(argv, 0, "--"+flag+"="+env[variable])
			}
		}
		return &k3sServer{
			command:     cmdline.Command{Args: argv},
			etcdAddress: canonical(n.Annotations["etcd."+product+".cattle.io/node-address"]),
			rke2:        product == "rke2",
		}
	}
	return nil
}

func (k *k3sServer) on(flag string) bool {
	value, _ := k.command.Bool(flag)
	return value
}

func (k *k3sServer) disables(component string) bool {
	return k != nil && len(k3sFlags[component]) > 0 && k.on(k3sFlags[component][0])
}

// commandOf returns the defaults, followed by what the user passes on to the component.
func (k *k3sServer) commandOf(component, defaults string) cmdline.Command {
	command := args(defaults)
	for _, flag := range k3sFlags[component][1:] {
		for _, value := range k.command.Values(flag) {
			command.Args = append(command.Args, "--"+strings.TrimLeft(value, "-"))
		}
	}
	return command
}

func (k *k3sServer) loopback() string {
	if cidrs := k.command.List("service-cidr"); len(cidrs) > 0 && strings.Contains(cidrs[0], ":") {
		return "::1"
	}
	return "127.0.0.1"
}

func (s *survey) fromK3s() {
	for _, n := range s.nodes {
		if n.k3s == nil {
			continue
		}
		add := func(component, defaults string, at place) {
			if !n.k3s.disables(component) {
				m := &member{component: component, command: n.k3s.commandOf(component, defaults), source: sourceNode, evidence: "the node-args annotation of Node " + n.name}
				s.addProcess(m, at, n.minor)
			}
		}
		at := place{n.address(s.family), n}
		// RKE2 runs these as pods. A server that is only an etcd member has no other role.
		if !n.k3s.rke2 && (n.hasRole(controlPlaneRoles...) || !s.hasRoles()) {
			add(scheduler, s.k3sDefaults(n, true), at)
			add(controllerManager, s.k3sDefaults(n, true), at)
			add(cloudControllerManager, s.k3sDefaults(n, false), at)
		}
		if n.hasRole(roleEtcd) {
			if dialableIP(n.k3s.etcdAddress) {
				at.host = n.k3s.etcdAddress
			}
			add(etcd, n.k3s.etcdDefaults(at.host), at)
		}
	}
}

func (s *survey) k3sDefaults(n *node, hadPlainPort bool) string {
	defaults := "--bind-address=" + n.k3s.loopback() + " --port=0"
	if hadPlainPort && n.minor != 0 && n.minor < 22 {
		defaults = "--secure-port=0 --address=127.0.0.1"
	}
	shared := n.k3s.on("cluster-init") || cmp.Or(n.k3s.command.Value("server"), n.k3s.command.Value("s"), n.k3s.command.Value("datastore-endpoint")) != ""
	if !shared && !slices.ContainsFunc(s.nodes, func(n *node) bool { return n.hasRole(roleEtcd) }) {
		defaults += " --leader-elect=false" // on SQLite
	}
	return defaults
}

func (k *k3sServer) etcdDefaults(host string) string {
	url := func(scheme, host string, port int) string { return webURL{scheme, endpoint{host, port}}.String() }
	metrics := url(schemeHTTP, k.loopback(), 2381)
	if k.on("etcd-expose-metrics") {
		metrics += "," + url(schemeHTTP, host, 2381)
	}
	return "--listen-client-urls=" + url(schemeHTTPS, k.loopback(), 2379) + "," + url(schemeHTTPS, host, 2379) +
		" --listen-client-http-urls=" + url(schemeHTTPS, k.loopback(), 2382) + " --listen-metrics-urls=" + metrics
}
