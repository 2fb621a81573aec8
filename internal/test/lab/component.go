package lab

import (
	"encoding/json"
	"fmt"
	"net"
	"slices"
	"strings"
)

// Component is a control-plane process on a host.
type Component struct {
	*Process
	Name string // such as kube-scheduler
	Host Host
	Addr string // where it listens
}

// AddNode registers a host as a ready control-plane Node and returns its API path.
func (a *APIServer) AddNode(host Host) string {
	a.lab.t.Helper()
	return a.Create(fmt.Sprintf(`
apiVersion: v1
kind: Node
metadata:
  name: %[1]s
  labels: {kubernetes.io/hostname: %[1]s, node-role.kubernetes.io/control-plane: ""}
status:
  addresses: [{type: InternalIP, address: %[2]q}, {type: Hostname, address: %[1]s}]
  conditions: [{type: Ready, status: "True"}]
  nodeInfo: {kubeletVersion: v%[3]s}
`, host.Name, host.IP, a.Version))[0]
}

// AddMirrorPod does what a kubelet does for a static pod: it publishes the
// component's true command line. It returns the pod's API path.
func (a *APIServer) AddMirrorPod(c *Component) string {
	a.lab.t.Helper()
	command, err := json.Marshal(slices.Concat([]string{c.Name}, c.Args))
	Must(a.lab.t, err)
	image := "example.invalid/" + c.Name
	if c.Name != "etcd" {
		image += ":v" + a.Version.String()
	}
	return a.Create(fmt.Sprintf(`
apiVersion: v1
kind: Pod
metadata:
  namespace: kube-system
  name: %[1]s-%[2]s
  labels: {component: %[1]s, tier: control-plane}
  annotations: {kubernetes.io/config.mirror: lab, kubernetes.io/config.source: file}
spec:
  nodeName: %[2]s
  hostNetwork: true
  containers: [{name: %[1]s, image: %[4]q, command: %[5]s}]
status: {phase: Running, hostIP: %[3]q, podIP: %[3]q}
`, c.Name, c.Host.Name, c.Host.IP, image, command))[0]
}

// AddRelayPod publishes the pod by which an exporter finds a host's relay, in the namespace monitoring.
func (a *APIServer) AddRelayPod(host Host) {
	a.lab.t.Helper()
	a.Create(fmt.Sprintf(`
apiVersion: v1
kind: Pod
metadata:
  namespace: monitoring
  name: relay-%[1]s
  labels: {app.kubernetes.io/name: control-plane-exporter, app.kubernetes.io/component: relay}
spec: {nodeName: %[1]s, hostNetwork: true, containers: [{name: relay, image: example.invalid/relay}]}
status: {phase: Running, hostIP: %[2]q, podIP: %[2]q}
`, host.Name, host.IP))
}

// StartScheduler starts a scheduler on port 10259 of host. The given flags come
// last, so they win; --bind-address and --secure-port move the listener.
func (a *APIServer) StartScheduler(host Host, flags ...string) *Component {
	a.lab.t.Helper()
	return a.startElector("kube-scheduler", host, "10259", flags)
}

// StartControllerManager is StartScheduler for a controller-manager, on port 10257.
// It runs one harmless controller: the others would evict pods that no kubelet reports on.
func (a *APIServer) StartControllerManager(host Host, flags ...string) *Component {
	a.lab.t.Helper()
	return a.startElector("kube-controller-manager", host, "10257", slices.Concat([]string{"--controllers=serviceaccount"}, flags))
}

func (a *APIServer) startElector(name string, host Host, port string, extra []string) *Component {
	l := a.lab
	l.t.Helper()
	cert := l.servingCert(name, host)
	flags := []string{
		"--bind-address=" + host.IP,
		"--secure-port=" + port,
		"--tls-cert-file=" + cert.CertFile,
		"--tls-private-key-file=" + cert.KeyFile,
		"--kubeconfig=" + a.Kubeconfig,
		"--authentication-kubeconfig=" + a.Kubeconfig,
		"--authorization-kubeconfig=" + a.Kubeconfig,
		"--authentication-skip-lookup=true",
		"--leader-elect=true",
		// Quicker than the defaults, yet slow enough to be kept on a busy machine.
		"--leader-elect-lease-duration=10s",
		"--leader-elect-renew-deadline=9s",
		"--leader-elect-retry-period=1s",
	}
	if a.Version.Minor() < 23 {
		flags = append(flags, "--port=0") // The plain port would listen on every address.
	}
	flags = append(flags, extra...)
	addr := net.JoinHostPort(lastFlag(flags, "--bind-address="), lastFlag(flags, "--secure-port="))
	return &Component{Name: name, Host: host, Addr: addr, Process: l.Start(Command{
		Path:     l.kubernetesProgram(name),
		Args:     flags,
		Hostname: host.Name,
		Ready:    Client{TLS: l.CA.TLSConfig()}.Answers("https://" + addr + "/healthz"),
	})}
}

// Leading waits until exactly one of the running candidates says in its own metrics that it leads.
func (a *APIServer) Leading(candidates []*Component) *Component {
	a.lab.t.Helper()
	client := Client{TLS: a.lab.CA.TLSConfig(), Token: a.MetricsToken()}
	var leaders []*Component
	Wait(a.lab.t, "a leading "+candidates[0].Name, func() error {
		leaders = nil
		for _, c := range candidates {
			if !c.Running() {
				continue
			}
			samples, err := client.Scrape("https://" + c.Addr + "/metrics")
			if err != nil {
				return err
			}
			if samples.Has(fmt.Sprintf(`leader_election_master_status{name=%q} 1`, c.Name)) == nil {
				leaders = append(leaders, c)
			}
		}
		if len(leaders) != 1 {
			return fmt.Errorf("%d claim to lead", len(leaders))
		}
		return nil
	})
	return leaders[0]
}

func lastFlag(flags []string, prefix string) string {
	for _, flag := range slices.Backward(flags) {
		if value, ok := strings.CutPrefix(flag, prefix); ok {
			return value
		}
	}
	return ""
}
