package drill

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// layout says what a cluster is made of.
type layout struct {
	nodes int
	// oneAPI runs a real API server on cp1 only, for the tests that are about etcd alone.
	oneAPI bool
	// relay puts etcd behind client certificates, which only each node's relay has. Otherwise it has a metrics port.
	relay bool
	// etcd is the path of another etcd than the pinned one.
	etcd      string
	etcdFlags []string
}

// cluster is a stacked control plane behind a load balancer, and an exporter that watches it.
type cluster struct {
	t        *testing.T
	lab      *lab.Lab
	etcd     *lab.Etcd
	nodes    []*node
	balancer *lab.Balancer
	exporter *lab.Exporter
}

func startCluster(t *testing.T, plan layout) *cluster {
	l := lab.New(t)
	lab.Binary(t) // Build it before anything runs that a busy compiler could starve.
	options := lab.EtcdOptions{Hosts: l.Hosts(plan.nodes), Program: plan.etcd, TLS: plan.relay, Partitions: !plan.oneAPI, Flags: func(lab.Host) []string {
		return append([]string{"--unsafe-no-fsync=false"}, plan.etcdFlags...)
	}}
	if !plan.relay {
		options.MetricsPort = 2381
	}
	c := &cluster{t: t, lab: l, etcd: l.StartEtcd(options)}
	var servers []*lab.APIServer
	for i, member := range c.etcd.Members {
		n := &node{host: member.Host, etcd: member}
		n.up.Store(true)
		if i == 0 || !plan.oneAPI {
			// As with kubeadm, it has only the member beside it. A second --etcd-servers would add to the first.
			n.api = l.StartAPIServer(n.host, &lab.Etcd{Members: []*lab.EtcdMember{member}, ClientCert: c.etcd.ClientCert})
			servers = append(servers, n.api)
		}
		c.nodes = append(c.nodes, n)
	}
	c.balancer = l.StartBalancer(servers...)
	for _, n := range c.nodes {
		c.register(n)
		c.beat(n)
		if plan.relay {
			c.startRelay(n)
		}
	}
	c.elect("kube-scheduler")
	c.elect("kube-controller-manager")
	c.exporter = c.startExporter()
	return c
}

// register starts a node's stand-ins, and publishes its Node and its mirror pods.
func (c *cluster) register(n *node) {
	pods := []*lab.Component{n.etcd.Component}
	standIn := func(name string, port int, flags ...string) {
		n.standIns = append(n.standIns, startStandIn(c.t, c.lab, n.host, port))
		flags = slices.Concat(flags, []string{"--bind-address=" + n.host.IP, fmt.Sprint("--secure-port=", port)})
		pods = append(pods, &lab.Component{Name: name, Host: n.host, Process: &lab.Process{Command: lab.Command{Args: flags}}})
	}
	standIn("kube-scheduler", 10259)
	standIn("kube-controller-manager", 10257)
	if first := c.nodes[0]; n.api != nil {
		pods = append(pods, n.api.Component)
	} else {
		var flags []string
		for _, flag := range first.api.Args {
			flags = append(flags, strings.ReplaceAll(flag, first.host.IP, n.host.IP))
		}
		standIn("kube-apiserver", 6443, flags...)
	}
	api := c.balancer.API
	api.AddNode(n.host)
	for _, pod := range pods {
		api.Patch(api.AddMirrorPod(pod)+"/status", `{"status": {"conditions": [{"type": "Ready", "status": "True"}]}}`)
	}
}

func (c *cluster) startRelay(n *node) {
	c.balancer.API.AddRelayPod(n.host)
	c.lab.Start(lab.Command{Path: lab.Binary(c.t), Args: []string{
		"relay", "--kubeconfig=" + c.balancer.API.Kubeconfig, "--relay.node=" + n.host.Name, "--relay.pki-dir=" + c.lab.CA.Dir, "--web.listen-address=" + n.host.Addr(10291),
	}})
}

func (c *cluster) startExporter() *lab.Exporter {
	exporter := c.lab.StartExporter(c.balancer.API.Kubeconfig, "--relay.namespace=monitoring")
	exporter.WaitSynced()
	return exporter
}
