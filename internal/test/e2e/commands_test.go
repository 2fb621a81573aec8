package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// expect runs a command, and checks its exit code and what it says.
func expect(t *testing.T, l *lab.Lab, wantCode int, args []string, words ...string) {
	t.Helper()
	output, code := run(t, l, args...)
	if code != wantCode {
		t.Errorf("%v: want exit code %d, got %d and:\n%s", args, wantCode, code, output)
	}
	mustMention(t, output, words...)
}

// together runs subtests at once, since each yes of can-stop takes some seconds.
func together(t *testing.T, subtests map[string]func(*testing.T)) {
	var running sync.WaitGroup
	for name, subtest := range subtests {
		running.Go(func() { t.Run(name, subtest) })
	}
	running.Wait()
}

// stackedCluster is three Nodes, each with a real etcd member and a heartbeat. Only cp1's API server is a process;
// the other components are ready pods that listen on loopback, as kubeadm's do.
type stackedCluster struct {
	*lab.Lab
	api        *lab.APIServer
	etcd       *lab.Etcd
	network    *lab.PodNetwork
	heartbeats map[string]func() // each stops a Node's
}

func startStackedCluster(t *testing.T) stackedCluster {
	l := lab.New(t)
	c := stackedCluster{Lab: l, network: l.StartPodNetwork(), heartbeats: map[string]func(){}}
	c.etcd = l.StartEtcd(lab.EtcdOptions{Hosts: l.Hosts(3), MetricsPort: 2381})
	c.api = l.StartAPIServer(l.Host(1), c.etcd, c.network.Flag)
	for i, host := range l.Hosts(3) {
		c.api.AddNode(host)
		c.heartbeats[host.Name] = c.api.Heartbeats(host.Name)
		onLoopback := func(name string) *lab.Component {
			return &lab.Component{Name: name, Host: host, Process: &lab.Process{Command: lab.Command{Args: []string{"--bind-address=127.0.0.1"}}}}
		}
		apiServer := c.api.Component
		if i > 0 {
			apiServer = onLoopback("kube-apiserver")
		}
		for _, pod := range []*lab.Component{c.etcd.Members[i].Component, apiServer, onLoopback("kube-scheduler"), onLoopback("kube-controller-manager")} {
			c.api.Patch(c.api.AddMirrorPod(pod)+"/status", podIsReady)
		}
	}
	for _, name := range []string{"kube-scheduler", "kube-controller-manager"} {
		c.api.Hold(lab.Lease{Namespace: "kube-system", Name: name, Identity: "cp1", Duration: time.Minute})
	}
	return c
}

// The steps build on each other: a healthy cluster gets worse.
func TestCommands(t *testing.T) {
	t.Parallel()
	c := startStackedCluster(t)
	l, api := c.Lab, c.api
	as := func(kubeconfig string, args ...string) []string { return append(args, "--kubeconfig="+kubeconfig) }
	admin := func(args ...string) []string { return as(api.Kubeconfig, args...) }
	const fromExporter, fromCluster = "Read from the exporter control-plane-exporter/control-plane-exporter, for the cluster https://", "Read from the cluster https://"

	t.Run("with no exporter", func(t *testing.T) {
		expect(t, l, 0, admin("status"), fromCluster)
		expect(t, l, 0, admin("wait", "etcd"), "etcd is led by cp")
		expect(t, l, 2, admin("history"), "only a running exporter", "--exporter.url")
		expect(t, l, 2, admin("status", "--exporter.service=no/such"), "no Service no/such")
		expect(t, l, 2, admin("status", "--exporter.service=../x"), "NAMESPACE/NAME")
	})

	t.Run("an exporter under TLS", c.testTLS)

	exporter, unprobing := l.StartExporter(api.Kubeconfig), l.StartExporter(api.Kubeconfig, "--no-probe")
	c.network.Expose(api, "control-plane-exporter", "control-plane-exporter", "http", exporter.Addr)
	exporter.WaitMetrics(`control_plane_etcd_failures_tolerated{component="etcd"} 1`)
	unprobing.WaitSynced()

	together(t, map[string]func(*testing.T){
		"status finds the exporter": func(t *testing.T) {
			expect(t, l, 0, admin("status"), fromExporter, "etcd can lose 1 member", "ok, leader")
			expect(t, l, 0, admin("status", "--node=cp2", "-o", "json"), `"kind": "exporter"`, `"failures_tolerated": 1`, `"state": "ok"`)
			expect(t, l, 0, admin("status", "--discovery.ip-family=ipv4"), fromCluster)
			expect(t, l, 2, admin("status", "--component=etdc"), `no component "etdc"`)
		},
		"a refused proxy": func(t *testing.T) {
			token := api.For(t).Token("default", "reader")
			api.For(t).Grant("reader", "default", "reader", `[{apiGroups: ["", coordination.k8s.io], resources: [pods, nodes, leases, endpoints, configmaps, services], verbs: [get, list, watch]}]`)
			expect(t, l, 0, as(l.TokenKubeconfig(api.URL, l.WriteFile("token", token)), "status"), fromCluster, "services/proxy")
		},
		"can-stop through the proxy": func(t *testing.T) {
			expect(t, l, 0, admin("can-stop", "cp1"), "Yes", fromExporter, "2 of 3 voters", "would move: kube-controller-manager, kube-scheduler")
		},
		"can-stop from the cluster": func(t *testing.T) {
			expect(t, l, 0, admin("can-stop", "cp2", "--probe", "--output=json"), `"verdict": "safe"`, `"kind": "cluster"`)
		},
		"can-stop cannot check": func(t *testing.T) {
			expect(t, l, 2, admin("can-stop", "cp1", "--exporter.url="+unprobing.URL), "--no-probe")
		},
		"can-stop needs no kubeconfig beside an exporter": func(t *testing.T) {
			expect(t, l, 0, []string{"can-stop", "cp1", "--exporter.url=" + exporter.URL}, "Yes")
		},
		"a misspelt name": func(t *testing.T) {
			for _, args := range [][]string{{"can-stop", "cp22"}, {"wait", "--node=cp22"}, {"wait", "etcd", "--not-on=cp22"}, {"status", "--node=cp22"}} {
				expect(t, l, 2, admin(args...), `"cp22"`, "the nearest names are cp2")
			}
			expect(t, l, 2, admin("history", "--component=kube-sheduler"), "the nearest names are kube-scheduler")
		},
		"an interrupted wait": func(t *testing.T) {
			l := l.For(t)
			asked := make(chan struct{}, 1)
			away := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				select {
				case asked <- struct{}{}:
				default:
				}
				w.WriteHeader(http.StatusServiceUnavailable)
			}))
			defer away.Close()
			waiting := l.Start(lab.Command{Path: lab.Binary(t), Args: []string{"wait", "kube-scheduler", "--not-on=cp1", "--exporter.url=" + away.URL}})
			<-asked
			if code := waiting.Stop(); code != 2 || !strings.Contains(waiting.Log(), "interrupted") {
				t.Errorf("got exit code %d and:\n%s", code, waiting.Log())
			}
		},
		"wait, and bad input": func(t *testing.T) {
			expect(t, l, 0, admin("wait", "kube-scheduler", "--not-on=cp2"), "led by cp1")
			expect(t, l, 1, admin("wait", "kube-scheduler", "--not-on=cp1", "--timeout=5s"), "still led from cp1")
			expect(t, l, 2, admin("wait", "shop/none"), "no component")
			expect(t, l, 2, admin("history", "--since=soon"), "--since", "RFC 3339")
		},
	})

	t.Run("a handover ends a wait, and is in the history", func(t *testing.T) {
		waiting := l.For(t).Start(lab.Command{Path: lab.Binary(t), Args: admin("wait", "kube-scheduler", "--not-on=cp1", "--output=json")})
		api.For(t).Patch("/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/kube-scheduler",
			fmt.Sprintf(`{"spec": {"holderIdentity": "cp2", "leaseTransitions": 1, "acquireTime": %q}}`, time.Now().UTC().Format("2006-01-02T15:04:05.000000Z")))
		if code := waiting.Wait(); code != 0 {
			t.Errorf("exit code %d", code)
		}
		mustMention(t, waiting.Log(), `"holder_node": "cp2"`)
		expect(t, l, 0, admin("history"), "TIME (UTC)", "kube-scheduler", "cp1 to cp2")
		expect(t, l, 0, admin("history", "--component=kube-controller-manager", "--output=json"), `"handovers": []`)
	})

	t.Run("a cordoned peer does not count", func(t *testing.T) {
		api.For(t).Patch("/api/v1/nodes/cp3", `{"spec": {"unschedulable": true}}`)
		defer api.For(t).Patch("/api/v1/nodes/cp3", `{"spec": {"unschedulable": false}}`)
		expect(t, l, 1, admin("can-stop", "cp2"), "cp3 is cordoned")
	})

	t.Run("a member that died a moment ago", func(t *testing.T) {
		api.Etcd.Members[2].Kill()
		together(t, map[string]func(*testing.T){
			"cp1": func(t *testing.T) { expect(t, l, 1, admin("can-stop", "cp1"), "Too few voters", "cp3 is failing") },
			"cp3": func(t *testing.T) { expect(t, l, 0, admin("can-stop", "cp3")) },
			"wait": func(t *testing.T) {
				expect(t, l, 1, admin("wait", "--node=cp3", "--timeout=12s"), "cp3 is not back", "kube-etcd is failing")
			},
		})
		expect(t, l, 1, admin("status"), "cp3 is down. One more failure loses the quorum")
	})
	api.Etcd.Members[2].Restart()
	expect(t, l, 0, admin("wait", "--node=cp3"), "cp3 is back")

	t.Run("a Node that died a moment ago still looks ready", func(t *testing.T) {
		lab.Wait(t, "health", func() error { output, code := run(t, l, admin("status")...); return holds(code == 0, output) })
		c.heartbeats["cp3"]()
		together(t, map[string]func(*testing.T){
			"can-stop": func(t *testing.T) {
				expect(t, l, 1, admin("can-stop", "cp2"), "cp3 is failing: its Node has stopped sending heartbeats")
			},
			"wait": func(t *testing.T) {
				expect(t, l, 1, admin("wait", "--node=cp3", "--timeout=10s"), "no heartbeat since")
			},
		})
	})

	t.Run("an exporter that is down", func(t *testing.T) {
		unprobing.Kill()
		c.network.Expose(api.For(t), "shop", "dead", "http", unprobing.Addr)
		expect(t, l, 2, admin("status", "--exporter.service=shop/dead"), "shop/dead cannot be read")
		exporter.Pause()
		defer exporter.Resume()
		expect(t, l, 0, admin("wait", "kube-scheduler"), fromCluster, "does not answer in time")
	})

	t.Run("quorum lost", func(t *testing.T) {
		api.Etcd.Members[1].Kill()
		api.Etcd.Members[2].Kill()
		lab.Wait(t, "status to name the quorum", func() error {
			output, code := run(t, l, "status", "--exporter.url="+exporter.URL)
			return holds(code == 1 && strings.Contains(output, "lost its quorum"), output)
		})
		expect(t, l, 1, []string{"can-stop", "cp2", "--exporter.url=" + exporter.URL}, "no quorum now")
	})
}

func (c stackedCluster) testTLS(t *testing.T) {
	l, api, network := c.For(t), c.api.For(t), c.network
	cert := l.CA.Issue(lab.Subject{Name: "exporter", Hosts: []string{"control-plane-exporter"}})
	start := func(clientAuth string) (addr string) {
		addr = l.FreeAddr()
		web := fmt.Sprintf("tls_server_config: {cert_file: %q, key_file: %q, client_ca_file: %q, client_auth_type: %s}", cert.CertFile, cert.KeyFile, l.CA.CertFile, clientAuth)
		config := l.CA.TLSConfig(cert)
		config.ServerName = "control-plane-exporter"
		l.Start(lab.Command{
			Path: lab.Binary(t), Args: []string{"--kubeconfig=" + api.Kubeconfig, "--web.listen-address=" + addr, "--web.config.file=" + l.WriteFile("web.yaml", web)},
			Ready: lab.Client{TLS: config}.Answers("https://" + addr + "/-/ready"),
		})
		return addr
	}
	network.Expose(api, "monitoring", "exporter", "https", start("VerifyClientCertIfGiven"))
	expect(t, l, 0, []string{"history", "--kubeconfig=" + api.Kubeconfig, "--exporter.service=monitoring/exporter"}, "no handover")

	args := []string{"history", "--exporter.url=https://" + start("RequireAndVerifyClientCert")}
	expect(t, l, 2, args, "--exporter.ca-file")
	args = append(args, "--exporter.ca-file="+l.CA.CertFile, "--exporter.server-name=control-plane-exporter")
	expect(t, l, 2, args, "cannot read the exporter")
	credentials := l.WriteFile("http.yaml", fmt.Sprintf("tls_config: {cert_file: %q, key_file: %q}", cert.CertFile, cert.KeyFile))
	expect(t, l, 0, append(args, "--exporter.http-config-file="+credentials), "no handover")
}

func TestCommandsRefuseAnOlderExporter(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	routes := http.NewServeMux()
	routes.HandleFunc("/api/v1/status", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"health": "healthy", "version": "0.1.0", "distribution": "kubeadm", "problems": [], "unelected": [], "sources": [],
			"elections": [{"component": "kube-scheduler", "state": "live", "holder": "cp1", "handovers": []}], "targets": [{"component": "etcd", "node": "cp1"}]}`)
	})
	server := httptest.NewServer(routes)
	defer server.Close()
	url := "--exporter.url=" + strings.Replace(server.URL, "//", "//user:hunter2@", 1)

	for _, args := range [][]string{{"status"}, {"history"}, {"can-stop", "cp1"}, {"wait", "kube-scheduler"}} {
		expect(t, l, 2, append(args, url), "upgrade it", "user:xxxxx@")
	}
}
