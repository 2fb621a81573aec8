package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const podIsReady = `{"status": {"conditions": [{"type": "Ready", "status": "True"}]}}`

func instanceIs(c *lab.Component, healthy int) string {
	return fmt.Sprintf(`control_plane_target_healthy{component=%q,target_node=%q} %d`, c.Name, c.Host.Name, healthy)
}

// No kubelet runs here, so every pod and Node looks ready throughout. The steps build on each other.
func TestInstancesAreJudgedByTheirOwnChecks(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	cp1, cp2 := l.Host(1), l.Host(2)
	etcd := l.StartEtcd(lab.EtcdOptions{Hosts: l.Hosts(2), MetricsPort: 2381})
	// Both certificates name the address that the exporter dials, as they do the Service's in a cluster.
	expiry := time.Now().Add(time.Hour).Truncate(time.Second)
	serving := func(notAfter time.Time) []string {
		cert := l.CA.Issue(lab.Subject{Name: "kube-apiserver", Hosts: []string{cp1.IP, cp2.IP, "kubernetes"}, NotAfter: notAfter})
		return []string{"--tls-cert-file=" + cert.CertFile, "--tls-private-key-file=" + cert.KeyFile}
	}
	first := l.StartAPIServer(cp1, etcd, serving(expiry)...)
	second := l.StartAPIServer(cp2, etcd, append(serving(time.Time{}), "--anonymous-auth=false")...)
	direct := second.StartScheduler(cp1)
	relayed := second.StartScheduler(cp2, "--bind-address=127.0.0.1", fmt.Sprint("--secure-port=", lab.FreePort(t)))
	for _, host := range []lab.Host{cp1, cp2} {
		second.AddNode(host)
		second.Heartbeats(host.Name)
		second.AddMirrorPod(&lab.Component{Name: "kube-controller-manager", Host: host, Process: &lab.Process{Command: lab.Command{Args: []string{"--secure-port=0"}}}})
	}
	for _, c := range []*lab.Component{etcd.Members[0].Component, etcd.Members[1].Component, first.Component, second.Component, direct, relayed} {
		second.Patch(second.AddMirrorPod(c)+"/status", podIsReady)
	}
	second.Hold(lab.Lease{Namespace: "kube-system", Name: "kube-controller-manager", Identity: "cp1", Duration: time.Minute})
	second.AddRelayPod(cp2)
	l.Start(lab.Command{Path: lab.Binary(t), Args: []string{
		"relay", "--kubeconfig=" + second.Kubeconfig, "--relay.node=cp2", "--web.listen-address=" + cp2.Addr(10291),
	}})
	exporter := l.StartExporter(first.Kubeconfig, "--relay.namespace=monitoring")

	// The second API server answers 401 to a check without credentials, so only they can make it pass.
	lab.Wait(t, "every check to pass", func() error {
		output, _ := run(t, l, "status", "--exporter.url="+exporter.URL, "--output=json")
		return holds(strings.Count(output, `"state_code": "check_passes"`) == 6, output)
	})
	exporter.WaitMetrics("control_plane_healthy 1",
		fmt.Sprintf(`control_plane_target_cert_expiry_timestamp_seconds{component="kube-apiserver",target_node="cp1"} %d`, expiry.Unix()))

	relayed.Pause()
	exporter.WaitMetrics("control_plane_healthy 0", instanceIs(relayed, 0), instanceIs(direct, 1))
	relayed.Resume()

	// The connection to a paused server stays open, so only a move to the other lets the exporter read again.
	first.Pause()
	defer first.Resume()
	second.Hold(lab.Lease{Namespace: "kube-system", Name: "made-meanwhile", Identity: "a", Duration: time.Minute})
	exporter.WaitMetrics("control_plane_healthy 0", instanceIs(first.Component, 0), instanceIs(second.Component, 1),
		`control_plane_exporter_source_up{source_name="leases"} 1`, `control_plane_leader{component="kube-system/made-meanwhile"} 1`)
	t.Log(exporter.Metrics().Select("control_plane_exporter_blind_seconds_total"))
}

func TestConfiguredEtcdIsAskedWhenTheExporterStartsInAnOutage(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	etcd := l.StartEtcd(lab.EtcdOptions{Hosts: l.Hosts(3)})
	etcd.Members[2].Kill()
	config := fmt.Sprintf("targets: [{component: etcd, scheme: http, auth: none, static_configs: [{targets: [%q, %q, %q]}]}]",
		etcd.Members[0].Addr, etcd.Members[1].Addr, etcd.Members[2].Addr)
	exporter := l.StartExporter(unreachableAPI(l), "--config.file="+l.WriteFile("config.yaml", config))
	exporter.WaitMetrics("control_plane_healthy 0", `control_plane_etcd_failures_tolerated{component="etcd"} 0`, `control_plane_has_leader{component="etcd"} 1`)
}
