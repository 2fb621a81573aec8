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
// etcd behind client certificates, a relay on cp1, an operator, and an autoscaler's status.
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
	c.addOperator()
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

// addOperator adds the pods shop-0 and shop-1, of which the first holds the lock shop/lock.
func (c *cluster) addOperator() {
	c.API.Create(operator)
	c.API.Token("shop", "default")
	for i := range 2 {
		c.API.Create(fmt.Sprintf(operatorPod, i))
	}
	c.API.Hold(lab.Lease{Namespace: "shop", Name: "lock", Identity: "shop-0_6f1c2a34-0b7d-4c58-9e21-3d5a7b9c1e0f", Duration: time.Minute})
}

// handOver stops the leading scheduler cleanly, starts it again, and returns the two holders.
func (c *cluster) handOver(t *testing.T) (from, to string) {
	t.Helper()
	api := c.API.For(t)
	leader := api.Leading(c.Schedulers)
	leader.Stop()
	next := api.Leading(c.standbys(leader))
	leader.Restart()
	return leader.Host.Name, next.Host.Name
}

func (c *cluster) standbys(leader *lab.Component) []*lab.Component {
	return slices.DeleteFunc(slices.Clone(c.Schedulers), func(s *lab.Component) bool { return s == leader })
}

const operator = `
apiVersion: apps/v1
kind: StatefulSet
metadata: {namespace: shop, name: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec: {containers: [{name: shop, image: shop}]}
`

const operatorPod = `
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: shop-%d
  labels: {app: shop}
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: shop, uid: shop, controller: true}]
spec: {nodeName: cp1, containers: [{name: shop, image: shop}]}
`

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
