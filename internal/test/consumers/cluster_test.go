package consumers

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// cluster is a real control plane with something for every panel to show: an
// etcd behind client certificates, a relay on cp1, and an autoscaler's status.
type cluster struct {
	*lab.ControlPlane
	lab      *lab.Lab
	exporter *lab.Exporter
	relay    string // host:port
	token    string // may read /metrics
}

func startCluster(t *testing.T) *cluster {
	t.Helper()
	l := lab.New(t)
	c := &cluster{lab: l, ControlPlane: l.StartControlPlane(lab.ControlPlaneOptions{
		Etcd:               lab.EtcdOptions{Hosts: l.Hosts(3), TLS: true, MetricsPort: 2381},
		Schedulers:         3,
		ControllerManagers: 1,
	})}
	c.token = c.API.MetricsToken()
	c.API.Create(fmt.Sprintf(autoscalerStatus, time.Now().UTC()))
	c.startRelay(lab.Binary(t))
	c.exporter = l.StartExporter(c.API.Kubeconfig, "--relay.namespace=monitoring")
	c.exporter.WaitSynced()
	return c
}

func (c *cluster) startRelay(binary string) {
	host := c.lab.Host(1)
	c.relay = host.Addr(10291)
	c.API.AddRelayPod(host)
	token := c.API.Token("monitoring", "relay")
	c.API.Grant("relay", "monitoring", "relay", `[
		{apiGroups: [""], resources: [nodes, pods], verbs: [list, watch]},
		{apiGroups: [authentication.k8s.io, authorization.k8s.io], resources: [tokenreviews, subjectaccessreviews], verbs: [create]},
		{nonResourceURLs: [/metrics], verbs: [get]}]`)
	c.lab.Start(lab.Command{
		Path: binary,
		Args: []string{
			"relay",
			"--kubeconfig=" + c.lab.TokenKubeconfig(c.API.URL, c.lab.WriteFile("token", token)),
			"--relay.node=" + host.Name,
			"--relay.pki-dir=" + c.lab.CA.Dir,
			"--web.listen-address=" + c.relay,
		},
		Ready: lab.Client{TLS: lab.AnyServer()}.Answers("https://" + c.relay + "/-/ready"),
	})
}

func (c *cluster) standbys(leader *lab.Component) []*lab.Component {
	return slices.DeleteFunc(slices.Clone(c.Schedulers), func(s *lab.Component) bool { return s == leader })
}

const autoscalerStatus = `
apiVersion: v1
kind: ConfigMap
metadata: {namespace: kube-system, name: cluster-autoscaler-status}
data:
  status: |
    time: %s
    autoscalerStatus: Running
    nodeGroups:
    - name: blue
      health:
        status: Healthy
        nodeCounts: {registered: {total: 3, ready: 3, notStarted: 0}, longUnregistered: 0, unregistered: 2}
        cloudProviderTarget: 5
      scaleUp: {status: InProgress}
`

// run returns what a program prints, and fails the test if the program does.
func run(t *testing.T, stdin, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Stdin, command.Stderr = lab.Root(t), strings.NewReader(stdin), &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", program, err, stdout, &stderr)
	}
	return string(stdout)
}
