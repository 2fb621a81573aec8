package e2e

import (
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// No pod describes these members: the API server's flags give their addresses, and probes their metrics port.
func TestEtcdAsHostProcesses(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	hosts := l.Hosts(3)
	etcd := l.StartEtcd(lab.EtcdOptions{Hosts: hosts, TLS: true, Flags: func(host lab.Host) []string {
		return map[string][]string{
			"cp1": {"--listen-metrics-urls=http://" + host.Addr(2381)},
			"cp2": {"--listen-metrics-urls=http://" + host.Addr(2391)},
		}[host.Name]
	}})
	events := l.StartEtcd(lab.EtcdOptions{TLS: true, ClientPort: 2383})
	// On cp3, something that is not etcd has the usual port.
	decoy, err := net.Listen("tcp", hosts[2].Addr(2381))
	lab.Must(t, err)
	t.Cleanup(func() { _ = decoy.Close() })
	go func() {
		_ = http.Serve(decoy, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "node_load1 0.5\n") }))
	}()

	api := l.StartAPIServer(hosts[0], etcd, "--etcd-servers-overrides=/events#"+strings.Join(events.ClientURLs(), ";"))
	for _, host := range hosts {
		api.AddNode(host)
	}
	api.AddMirrorPod(api.Component)

	behindCerts := func(job string, m *lab.EtcdMember) target {
		return target{"job": job, "instance": m.Addr, "url": m.ClientURL + "/metrics", "route": "direct", "auth": "client-cert", "problem": ""}
	}
	onPort := func(m *lab.EtcdMember, port int) target {
		return target{"job": "kube-etcd", "instance": m.Addr, "url": "http://" + m.Host.Addr(port) + "/metrics", "route": "direct", "auth": "none", "problem": ""}
	}
	cp1, cp2, cp3 := onPort(etcd.Members[0], 2381), behindCerts("kube-etcd", etcd.Members[1]), behindCerts("kube-etcd", etcd.Members[2])
	eventsMember := behindCerts("kube-etcd-events", events.Members[0])

	unprobed := l.StartExporter(api.Kubeconfig, "--no-probe")
	config := l.WriteFile("config.yaml", "")
	exporter := l.StartExporter(api.Kubeconfig, "--config.file="+config)
	for _, found := range waitTargets(t, exporter, "", cp1, cp2, cp3, eventsMember) {
		client := lab.Client{}
		if found.Meta("auth") == "client-cert" {
			client = etcd.Client
		}
		samples, err := client.Scrape(found.URL())
		lab.Must(t, err)
		lab.Must(t, samples.Has("etcd_server_has_leader 1"))
	}

	lab.Replace(t, config, "etcd: {metrics_ports: [2381, 2391]}")
	cp2 = onPort(etcd.Members[1], 2391)
	waitTargets(t, exporter, "", cp1, cp2, cp3, eventsMember)
	waitTargets(t, exporter, "?auth=none", cp1, cp2)
	waitTargets(t, unprobed, "", behindCerts("kube-etcd", etcd.Members[0]), behindCerts("kube-etcd", etcd.Members[1]), cp3, eventsMember)

	// Dead members keep their place and their route, even once quorum and the API have gone.
	etcd.Members[1].Kill()
	etcd.Members[2].Kill()
	api.Kill()
	cp2["problem"], cp3["problem"] = "unreachable", "unreachable"
	waitTargets(t, exporter, "", cp1, cp2, cp3, eventsMember)

	etcd.Members[1].Restart()
	cp2["problem"] = ""
	waitTargets(t, exporter, "", cp1, cp2, cp3, eventsMember)
}
