package e2e

import (
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// run runs the binary to its end, and returns all that it wrote and its exit code.
func run(t *testing.T, l *lab.Lab, args ...string) (string, int) {
	t.Helper()
	process := l.For(t).Start(lab.Command{Path: lab.Binary(t), Args: args})
	code := process.Wait()
	return process.Log(), code
}

func TestBadStartIsOneLineThatNamesTheCause(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	taken, err := net.Listen("tcp", l.FreeAddr())
	lab.Must(t, err)
	defer taken.Close()
	kubeconfig, listen := "--kubeconfig="+unreachableAPI(l), "--web.listen-address="+l.FreeAddr()
	absent := filepath.Join(l.Dir, "absent")

	for name, c := range map[string]struct{ args, want []string }{
		"unknown flag":       {[]string{"--no-such-flag"}, []string{"no-such-flag", "--help"}},
		"unknown command":    {[]string{"sevre"}, []string{"sevre", "--help"}},
		"bad value":          {[]string{kubeconfig, listen, "--discovery.ip-family=ipx"}, []string{"ipx"}},
		"no cluster":         {[]string{listen}, []string{"--kubeconfig"}},
		"missing kubeconfig": {[]string{listen, "--kubeconfig=" + absent}, []string{absent, "--kubeconfig"}},
		"broken kubeconfig":  {[]string{listen, "--kubeconfig=" + l.WriteFile("torn", "clusters: [{")}, []string{"torn", "--kubeconfig"}},
		"empty kubeconfig":   {[]string{listen, "--kubeconfig=" + l.WriteFile("blank", "")}, []string{"blank"}},
		"unknown context":    {[]string{kubeconfig, listen, "--context=elsewhere"}, []string{"elsewhere", "--context"}},
		"port in use":        {[]string{kubeconfig, "--web.listen-address=" + taken.Addr().String()}, []string{taken.Addr().String(), "--web.listen-address"}},
		"missing web config": {[]string{kubeconfig, listen, "--web.config.file=" + absent}, []string{absent}},
		"missing config":     {[]string{kubeconfig, listen, "--config.file=" + absent}, []string{absent}},
		"misspelt config":    {[]string{kubeconfig, listen, "--config.file=" + l.WriteFile("c.yaml", "elections:\n  exclud: []\n")}, []string{"exclud", "line 2"}},
	} {
		t.Run(name, func(t *testing.T) {
			output, code := run(t, l, c.args...)
			if code <= 0 || strings.Count(output, "\n") != 1 {
				t.Errorf("want one line and a failing exit code, got %d and:\n%s", code, output)
			}
			mustMention(t, output, c.want...)
		})
	}
}

func mustMention(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("no mention of %q in:\n%s", word, text)
		}
	}
}

func TestVersionAndConfigCheckNeedNoCluster(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	check := func(config string) []string {
		return []string{"--config.check", "--config.file=" + l.WriteFile("config.yaml", config)}
	}
	for name, c := range map[string]struct {
		args    []string
		succeed bool
		want    string
	}{
		"version":     {[]string{"--version"}, true, "control-plane-exporter, version"},
		"help":        {[]string{"--help"}, true, "status"},
		"good config": {check("\ufeffelections:\r\n  exclude: ['^ci-']\r\n"), true, "config.yaml"},
		"bad config":  {check("elections:\n  exclude: ['(']\n"), false, "line 2"},
	} {
		t.Run(name, func(t *testing.T) {
			output, code := run(t, l, c.args...)
			if (code == 0) != c.succeed {
				t.Errorf("exit code %d", code)
			}
			mustMention(t, output, c.want)
		})
	}
}

func TestServesWithNoAPIAndStopsCleanly(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	exporter := l.StartExporter(unreachableAPI(l))

	samples := exporter.Metrics()
	lab.Must(t, samples.Has("control_plane_exporter_build_info 1", `control_plane_exporter_source_up{source_name="leases"} 0`))
	lab.Must(t, samples.Lacks("control_plane_has_leader", "control_plane_exporter_source_last_success_timestamp_seconds"))
	for route, want := range map[string]int{
		"/":                   http.StatusOK,
		"/api/v1/status":      http.StatusOK,
		"/-/ready":            http.StatusServiceUnavailable,
		"/sd":                 http.StatusServiceUnavailable,
		"/sd?component=etdc":  http.StatusBadRequest,
		"/sd?auth=password":   http.StatusBadRequest,
		"/sd?components=etcd": http.StatusBadRequest,
		"/nothing":            http.StatusNotFound,
	} {
		if _, err := (lab.Client{}).Get(exporter.URL + route); !lab.HasStatus(err, want) && (err != nil || want != http.StatusOK) {
			t.Errorf("%s: want %d, got %v", route, want, err)
		}
	}
	if code := exporter.Stop(); code != 0 {
		t.Errorf("exit code %d after SIGTERM", code)
	}
}

func TestWebConfigTurnsOnTLS(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	addr, cert := l.Host(1).Addr(10290), l.CA.Issue(lab.Subject{Name: "exporter", Hosts: []string{l.Host(1).IP}})
	config := l.WriteFile("web.yaml", fmt.Sprintf(
		"tls_server_config: {cert_file: %q, key_file: %q, client_ca_file: %q, client_auth_type: RequireAndVerifyClientCert}",
		cert.CertFile, cert.KeyFile, l.CA.CertFile))
	trusted := lab.Client{TLS: l.CA.TLSConfig(l.CA.Issue(lab.Subject{Name: "prometheus"}))}
	l.Start(lab.Command{
		Path:  lab.Binary(t),
		Args:  []string{"--kubeconfig=" + unreachableAPI(l), "--web.listen-address=" + addr, "--web.config.file=" + config},
		Ready: trusted.Answers("https://" + addr + "/metrics"),
	})
	for _, url := range []string{"http://" + addr, "https://" + addr} {
		if _, err := (lab.Client{TLS: l.CA.TLSConfig()}).Get(url + "/metrics"); err == nil {
			t.Errorf("%s answers a client with no certificate", url)
		}
	}
}
