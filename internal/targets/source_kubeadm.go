package targets

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cmdline"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

// kubeadmConfig is what kubeadm's ClusterConfiguration says of etcd, and of the API's address.
type kubeadmConfig struct {
	command       cmdline.Command // the API server's etcd flags
	httpEndpoints []netaddr.URL   // if any, the client ports speak only gRPC
	kubespray     bool
	endpoint      string // the host of controlPlaneEndpoint
}

// extraArgs is a list of names and values from v1beta4 on, and a map before.
type extraArgs []string

func (a *extraArgs) UnmarshalYAML(node *yaml.Node) error {
	var list []struct{ Name, Value string }
	if node.Decode(&list) == nil {
		for _, arg := range list {
			*a = append(*a, "--"+arg.Name+"="+arg.Value)
		}
		return nil
	}
	for i := 1; i < len(node.Content); i += 2 {
		*a = append(*a, "--"+node.Content[i-1].Value+"="+node.Content[i].Value)
	}
	return nil
}

func readKubeadmConfig(r *readers, c *cluster) {
	for _, found := range watch(r, kube.Query{Resource: kube.ConfigMaps, Namespace: metav1.NamespaceSystem, Name: "kubeadm-config"}, reduceKubeadmConfig) {
		c.kubeadm = found
	}
}

func reduceKubeadmConfig(configMap *corev1.ConfigMap) (*kubeadmConfig, bool) {
	var written struct {
		CertificatesDir string `yaml:"certificatesDir"`
		Endpoint        string `yaml:"controlPlaneEndpoint"`
		APIServer       struct {
			ExtraArgs extraArgs `yaml:"extraArgs"`
		} `yaml:"apiServer"`
		Etcd struct {
			External struct {
				Endpoints     []string `yaml:"endpoints"`
				HTTPEndpoints []string `yaml:"httpEndpoints"`
			} `yaml:"external"`
		} `yaml:"etcd"`
	}
	// Whatever could be read still counts, and the pods say the same.
	_ = yaml.Unmarshal([]byte(configMap.Data["ClusterConfiguration"]), &written)
	external := written.Etcd.External
	reduced := &kubeadmConfig{
		command:   cmdline.Command{Args: written.APIServer.ExtraArgs},
		kubespray: written.CertificatesDir == "/etc/kubernetes/ssl",
	}
	if reduced.command.Value("etcd-servers") == "" {
		reduced.command.Args = append(reduced.command.Args, "--etcd-servers="+strings.Join(external.Endpoints, ","))
	}
	for _, u := range netaddr.ParseURLs([]string{written.Endpoint}) { // the port is optional
		reduced.endpoint = u.Host
	}
	reduced.httpEndpoints = netaddr.ParseURLs(external.HTTPEndpoints)
	return reduced, true
}

// kubeadmHTTPListener returns where a member of an external cluster serves HTTP, if kubeadm was told.
func (b *builder) kubeadmHTTPListener(job string, m *member) ([]listener, bool) {
	if b.kubeadm == nil || job != component.EtcdJob {
		return nil, false
	}
	for _, u := range b.kubeadm.httpEndpoints {
		if m.RunsOn(u.Host) {
			return etcdListeners(b.HostOf(u.Host), []netaddr.URL{u}, true), true
		}
	}
	return nil, false
}

// isOnlyEndpoint reports whether the address that every kubelet is given for the API leads to this Node alone.
func (b *builder) isOnlyEndpoint(n *node) bool {
	// kubespray writes its first Node there, but gives each kubelet a local proxy to all API servers.
	if b.kubeadm == nil || b.kubeadm.endpoint == "" || b.kubeadm.kubespray || netaddr.IsLocalhost(b.kubeadm.endpoint) {
		return false
	}
	addresses := b.Resolve(b.kubeadm.endpoint)[1:]
	elsewhere := func(address string) bool { return !n.Owns(address) }
	return n.Owns(b.kubeadm.endpoint) || (len(addresses) > 0 && !slices.ContainsFunc(addresses, elsewhere))
}
