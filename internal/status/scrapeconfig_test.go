package status

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestScrapeConfigIsValidAndAgreesWithTheExample(t *testing.T) {
	generated := ScrapeConfig(&targets.Snapshot{Targets: []targets.Target{
		{Component: "etcd", Route: "direct", Auth: "client-cert", SharedRegistry: true},
		{Component: "relay", Route: "direct", Auth: "token"},
	}}, ServiceIn("control-plane-exporter"))
	mustBeValid(t, generated)
	type rule struct {
		Action, Regex string
		SourceLabels  []string `yaml:"source_labels"`
	}
	var got, shipped struct {
		Jobs []struct {
			Name          string                 `yaml:"job_name"`
			SD            []struct{ URL string } `yaml:"http_sd_configs"`
			Relabel       []rule                 `yaml:"relabel_configs"`
			MetricRelabel []rule                 `yaml:"metric_relabel_configs"`
		} `yaml:"scrape_configs"`
	}
	if err := errors.Join(yaml.Unmarshal([]byte(generated), &got), yaml.Unmarshal([]byte(lab.ReadFile(t, "deploy/examples/prometheus/prometheus.yml")), &shipped)); err != nil {
		t.Fatal(err)
	}
	shipped.Jobs = append(shipped.Jobs[:2], shipped.Jobs[3]) // no target here is scraped without a credential
	if !reflect.DeepEqual(got, shipped) {
		t.Errorf("got  %+v\nwant %+v", got, shipped)
	}
}

func TestTheAddressIsOneThatPrometheusCanUse(t *testing.T) {
	const service = "control-plane-exporter.mon.svc:10290"
	for _, c := range []struct {
		namespace, host, header, value, want string
		guessed                              bool
	}{
		{"", "localhost:1", "", "", "localhost:1", false},
		{"", "proxy.example.com", "X-Forwarded-For", "192.0.2.1", "192.0.2.9:10290", true},
		{"", `a"b`, "", "", "192.0.2.9:10290", true},
		{"mon", "exporter.example.com", "", "", "exporter.example.com", false},
		{"mon", "localhost:1", "", "", service, true},
		{"mon", "localhost", "", "", service, true},
		{"mon", "[::1]:1", "", "", service, true},
		{"mon", "ingress.example.com", "X-Forwarded-Host", "ingress.example.com", service, true},
		{"mon", "192.0.2.1:6443", "X-Forwarded-Uri", "/api/v1/namespaces/mon/pods/a:10290/proxy/", service, true},
		{"mon", "192.0.2.1:6443", "X-Forwarded-Uri", "/api/v1/namespaces/a/services/b:http/proxy/", "b.a.svc:10290", true},
		{"mon", "localhost:8001", "X-Forwarded-Uri", "/api/v1/namespaces/a/services/https:b:443/proxy/", "b.a.svc:443", false},
	} {
		ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(192, 0, 2, 9), Port: 10290})
		r := httptest.NewRequestWithContext(ctx, http.MethodGet, "/", nil)
		r.Host = c.host
		r.Header.Set(c.header, c.value)
		got := ScrapeConfig(&targets.Snapshot{}, LocationOf(r, c.namespace))
		if !strings.Contains(got, `["`+c.want+`"]`) || strings.Contains(got, "CHECK") != c.guessed {
			t.Errorf("%+v: got\n%s", c, got)
		}
	}
}

func TestEveryJobVerifiesUnderTheChartsTLS(t *testing.T) {
	r := httptest.NewRequest(http.MethodGet, "https://localhost/", nil)
	r.TLS = &tls.ConnectionState{}
	r.SetBasicAuth("user", "hunter2")
	got := ScrapeConfig(&targets.Snapshot{Targets: []targets.Target{
		{Component: "etcd", Route: "relay", Auth: "client-cert"},
		{Component: "etcd", Route: "direct", Auth: "client-cert"},
		{Component: "etcd", Route: "direct", Auth: "none"},
		{Component: "kube-scheduler", Route: "direct", Auth: "token"},
		{Component: "kube-scheduler", Route: "apiserver", Auth: "token"},
	}}, LocationOf(r, "mon"))
	mustBeValid(t, got)
	const calls = 7 // the exporter's own scrape, and six lists
	for text, want := range map[string]int{
		"server_name: control-plane-exporter": calls, "basic_auth: ": calls, "server_name: control-plane-relay": 1, "insecure_skip_verify": 0, "hunter2": 0, "http://": 0,
	} {
		if n := strings.Count(got, text); n != want {
			t.Errorf("%q is there %d times, want %d:\n%s", text, n, want, got)
		}
	}
}

func TestPrometheusRunsThePrintedConfigUnderTLSAndAPassword(t *testing.T) {
	l := lab.New(t)
	etcd := l.StartEtcd(lab.EtcdOptions{MetricsPort: 2381})
	api, addr := l.StartAPIServer(l.Host(1), etcd), l.FreeAddr()
	host, _, _ := net.SplitHostPort(addr)
	pair := l.CA.Issue(lab.Subject{Name: "exporter", Hosts: []string{host}})
	web := fmt.Sprintf("tls_server_config: {cert_file: %s, key_file: %s}\nbasic_auth_users: {prometheus: %q}", pair.CertFile, pair.KeyFile, "$2b$04$uTbbMn8Sx6CX90P/.lLhTu1ouIvboBFeBV/HyJE2t692t42gviEoW")
	config := fmt.Sprintf("targets: [{component: etcd, scheme: http, static_configs: [{targets: [%q]}]}]", l.Host(1).Addr(2381))
	client, url := lab.Client{TLS: l.CA.TLSConfig()}, "https://prometheus:secret@"+addr
	l.Start(lab.Command{Path: lab.Binary(t), Ready: client.Answers(url + "/-/ready"), Args: []string{
		"--kubeconfig=" + api.Kubeconfig, "--web.listen-address=" + addr, "--web.config.file=" + l.WriteFile("web.yml", web), "--config.file=" + l.WriteFile("config.yml", config),
	}})
	var report struct {
		Config string `json:"scrape_config"`
	}
	lab.Must(t, client.GetJSON(url+"/api/v1/status", &report))
	filled := strings.NewReplacer("/etc/prometheus/control-plane-tls/ca.crt", l.CA.CertFile, "FILL_IN", "prometheus",
		"/etc/prometheus/control-plane-password", l.WriteFile("password", "secret"), "15s", "1s",
		lab.ScraperTokenFile, l.WriteFile("token", api.MetricsToken())).Replace(report.Config)
	prometheus := l.StartPrometheus(lab.PrometheusOptions{Config: "global: {scrape_interval: 1s}\n" + filled})
	prometheus.WaitQuery(t, `up{job="control-plane-exporter"} == 1 and on() up{job="kube-etcd"} == 1`)
}

func mustBeValid(t *testing.T, config string) {
	t.Helper()
	path := t.TempDir() + "/prometheus.yml"
	lab.Replace(t, path, config)
	if output, err := exec.CommandContext(t.Context(), lab.Program(t, "promtool"), "check", "config", "--syntax-only", path).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s\n%s", err, output, config)
	}
}
