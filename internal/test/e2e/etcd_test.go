package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// The members want client certificates, and each host's relay has the only key. The steps build on each other.
func TestEtcdThroughRelays(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	hosts := l.Hosts(3)
	etcd := l.StartEtcd(lab.EtcdOptions{Hosts: hosts, TLS: true})
	api := l.StartAPIServer(hosts[0], etcd)
	var relays []*lab.Process
	for i, host := range hosts {
		api.AddNode(host)
		api.Heartbeats(host.Name)
		api.Patch(api.AddMirrorPod(etcd.Members[i].Component)+"/status", podIsReady)
		api.AddMirrorPod(&lab.Component{Name: api.Name, Host: host, Process: api.Process})
		api.AddRelayPod(host)
		api.AddUnservedElectors(host)
		relays = append(relays, l.Start(lab.Command{Path: lab.Binary(t), Args: []string{
			"relay", "--kubeconfig=" + api.Kubeconfig, "--relay.node=" + host.Name, "--relay.pki-dir=" + l.CA.Dir, "--web.listen-address=" + host.Addr(10291),
		}}))
	}
	exporter := l.StartExporter(api.Kubeconfig, "--relay.namespace=monitoring")
	unprobed := l.StartExporter(api.Kubeconfig, "--relay.namespace=monitoring", "--no-probe")
	role := func(m *lab.EtcdMember, role string) string {
		return fmt.Sprintf(`control_plane_etcd_member_info{component="etcd",target_instance=%q,target_node=%q,role=%q} 1`, m.Addr, m.Host.Name, role)
	}
	tolerates := func(n int) string {
		return fmt.Sprintf(`control_plane_etcd_failures_tolerated{component="etcd"} %d`, n)
	}
	leads := func(m *lab.EtcdMember) string {
		return fmt.Sprintf(`control_plane_leader{component="etcd",holder=%q} 1`, m.Host.Name)
	}

	first := etcd.Leading()
	exporter.WaitMetrics(tolerates(1), role(first, "leader"), leads(first), `control_plane_has_leader{component="etcd"} 1`)
	lab.Must(t, unprobed.WaitMetrics(tolerates(1), role(first, "member")).Lacks(`control_plane_has_leader{component="etcd"}`))

	// The leader's host freezes, while its pod and Node still look ready.
	relays[slices.Index(etcd.Members, first)].Pause()
	first.Pause()
	second := etcd.Leading()
	exporter.WaitMetrics(tolerates(0), role(first, "down"), role(second, "leader"), leads(second))

	// With its relay still gone, the member is read through another.
	first.Resume()
	exporter.WaitMetrics(tolerates(1))

	first.Kill()
	second.Kill()
	api.Kill()
	last := etcd.Members[slices.IndexFunc(etcd.Members, func(m *lab.EtcdMember) bool { return m != first && m != second })]
	exporter.WaitMetrics(tolerates(-2), role(last, "isolated"), role(second, "down"), `control_plane_has_leader{component="etcd"} 0`)
	lab.Must(t, unprobed.WaitMetrics(role(last, "unchecked")).Lacks("control_plane_etcd_failures_tolerated"))
}
