package distribution

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cmdline"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

// K3sServer is a server of k3s or RKE2, which write their command line on their Node.
type K3sServer struct {
	Command     cmdline.Command
	EtcdAddress string
	RKE2        bool
}

// k3sFlags holds, for each component, the flag that turns it off and those that pass it arguments.
var k3sFlags = map[string]struct {
	disable string
	args    []string
}{
	component.Scheduler:              {"disable-scheduler", []string{"kube-scheduler-arg"}},
	component.ControllerManager:      {"disable-controller-manager", []string{"kube-controller-manager-arg", "kube-controller-arg"}},
	component.CloudControllerManager: {"disable-cloud-controller", []string{"kube-cloud-controller-manager-arg", "kube-cloud-controller-arg"}},
	component.APIServer:              {"disable-apiserver", []string{"kube-apiserver-arg"}},
	component.Etcd:                   {"disable-etcd", []string{"etcd-arg"}},
}

// k3sVariables gives the flag that each variable of the environment stands for.
var k3sVariables = map[string]string{
	"K3S_URL": "server", "K3S_DATASTORE_ENDPOINT": "datastore-endpoint", "K3S_CLUSTER_INIT": "cluster-init",
	"K3S_DATA_DIR": "data-dir", "RKE2_DATA_DIR": "data-dir",
}

// K3sServerOf returns nil for a Node that is no such server.
func K3sServerOf(n *corev1.Node) *K3sServer {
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
		var fromEnv []string
		for variable, flag := range k3sVariables {
			// k3s sets K3S_DATA_DIR itself, to the folder of its unpacked programs, DATA-DIR/data/HASH.
			if value := env[variable]; value != "" && (flag != "data-dir" || path.Base(path.Dir(value)) != "data" || len(path.Base(value)) != 64) {
				fromEnv = append(fromEnv, "--"+flag+"="+value)
			}
		}
		slices.Sort(fromEnv)
		return &K3sServer{
			Command:     cmdline.Command{Args: append(fromEnv, argv...)},
			EtcdAddress: netaddr.Canonical(n.Annotations["etcd."+product+".cattle.io/node-address"]),
			RKE2:        product == "rke2",
		}
	}
	return nil
}

// On reports whether a switch is on.
func (k *K3sServer) On(flag string) bool {
	value, _ := k.Command.Bool(flag)
	return value
}

// Disables reports whether the server is told not to run a component. A nil server is not.
func (k *K3sServer) Disables(name string) bool {
	flags, known := k3sFlags[name]
	return k != nil && known && k.On(flags.disable)
}

// CommandOf returns the defaults, followed by what the user passes on to a component.
func (k *K3sServer) CommandOf(name, defaults string) cmdline.Command {
	command := cmdline.Command{Args: strings.Fields(defaults)}
	for _, flag := range k3sFlags[name].args {
		for _, value := range k.Command.Values(flag) {
			command.Args = append(command.Args, "--"+strings.TrimLeft(value, "-"))
		}
	}
	return command
}

// Loopback returns the address to which the server binds its components.
func (k *K3sServer) Loopback() string {
	if cidrs := k.Command.List("service-cidr"); len(cidrs) > 0 && strings.Contains(cidrs[0], ":") {
		return "::1"
	}
	return "127.0.0.1"
}

// EtcdKeys returns where the server keeps etcd's client key, if it was told to use another folder.
func (k *K3sServer) EtcdKeys() (KeyFiles, bool) {
	if k == nil {
		return KeyFiles{}, false
	}
	dir := cmp.Or(k.Command.Value("data-dir"), k.Command.Value("d"))
	return rancherKeys(path.Clean(dir)), path.IsAbs(dir)
}
