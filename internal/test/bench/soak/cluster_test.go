package soak

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const (
	scheduler         = "kube-scheduler"
	controllerManager = "kube-controller-manager"
)

var components = []string{scheduler, controllerManager}

// cluster is three etcd members, two of each other component, and two replicas.
// As under kubeadm, each candidate talks to its own host's API server.
type cluster struct {
	etcd, apis []*lab.Component
	candidates map[string][]*lab.Component
	replicas   []*replica
	record     *record
	tenants    *tenants
	held       map[*lab.Process]bool // a fault keeps these down
}

func startCluster(b *testing.B) *cluster {
	if !lab.HostnamesWork() {
		b.Fatal("the soak tells leaders apart by host name, so it needs user namespaces")
	}
	l := lab.New(b)
	etcd := l.StartEtcd(lab.EtcdOptions{Hosts: l.Hosts(3), MetricsPort: 2381})
	c := &cluster{candidates: map[string][]*lab.Component{}, record: startRecord(b, etcd), held: map[*lab.Process]bool{}}
	for _, member := range etcd.Members {
		c.etcd = append(c.etcd, member.Component)
	}

	balancer := l.Host(100)
	var api *lab.APIServer
	var apis []*lab.APIServer
	for _, host := range l.Hosts(2) {
		cert := l.CA.Issue(lab.Subject{Name: "kube-apiserver", Hosts: []string{host.IP, balancer.IP}})
		api = l.StartAPIServer(host, etcd, "--tls-cert-file="+cert.CertFile, "--tls-private-key-file="+cert.KeyFile)
		api.AddNode(host)
		apis, c.apis = append(apis, api), append(c.apis, api.Component)
		api.AddMirrorPod(api.Component)
		for _, candidate := range []*lab.Component{api.StartScheduler(host), api.StartControllerManager(host)} {
			api.AddMirrorPod(candidate)
			c.candidates[candidate.Name] = append(c.candidates[candidate.Name], candidate)
		}
	}

	api.AddNode(l.Host(3))
	c.tenants = startTenants(b, apis)

	token := l.WriteFile("token", api.Token("monitoring", "exporter"))
	api.Grant("exporter", "monitoring", "exporter", `[{apiGroups: ["*"], resources: ["*"], verbs: [get, list, watch]}]`)
	for i := range 2 {
		link := startLink(b, balancer.Addr(6443+i), c.apis[i].Addr, c.apis[1-i].Addr)
		c.replicas = append(c.replicas, startReplica(l, fmt.Sprint("replica ", i+1), link, token))
	}
	lab.Wait(b, "the replicas to agree with etcd", c.agreement)
	return c
}

// revive starts what has ended, as a kubelet would. Replicas are left out: none may end by itself.
func (c *cluster) revive() {
	for _, p := range slices.Concat(c.etcd, c.apis, c.candidates[scheduler], c.candidates[controllerManager]) {
		if !c.held[p.Process] && !p.Running() {
			p.Launch()
		}
	}
}

// leader returns the candidate that holds the lock, or else the first.
func (c *cluster) leader(component string) []*lab.Component {
	identity := c.record.holder(component)
	i := slices.IndexFunc(c.candidates[component], func(p *lab.Component) bool { return strings.HasPrefix(identity, p.Host.Name+"_") })
	return c.candidates[component][max(i, 0):][:1]
}

// targets returns the instance labels that every list must have, sorted.
// The third host runs no candidate, so two of its targets are listed as missing.
func (c *cluster) targets() []string {
	var instances []string
	for _, member := range c.etcd {
		instances = append(instances, member.Addr, member.Host.Addr(10257), member.Host.Addr(10259))
	}
	slices.Sort(instances)
	return instances
}

// agreement holds when each replica lists every target and shows etcd's holders as leaders.
func (c *cluster) agreement() error {
	for _, r := range c.replicas {
		seen := r.look()
		if !slices.Equal(seen.targets, c.targets()) {
			return fmt.Errorf("%s lists %v, want %v", r.name, seen.targets, c.targets())
		}
		for _, component := range components {
			if got, want := seen.claims[component], c.record.holder(component); got.verdict != led || got.identity != want {
				return fmt.Errorf("%s says of %s %+v, but %q holds it", r.name, component, got, want)
			}
		}
	}
	return nil
}
