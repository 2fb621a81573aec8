package relay

import (
	"log/slog"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestABadConfigNamesItsCause(t *testing.T) {
	ca := lab.NewCA(t, "etcd")
	pair, other := ca.Issue(lab.Subject{}), ca.Issue(lab.Subject{})
	const (
		etcd  = "upstreams:\n- component: etcd\n  instance: 192.0.2.1:2379\n  "
		https = etcd + "url: https://127.0.0.1:2379\n  "
		cert  = https + "auth: client-cert\n  "
	)
	for _, c := range []struct{ file, want string }{
		{"", "lists no upstreams"},
		{"relays: []", `line 1: unknown key "relays"`},
		{"upstreams: [{component: ectd}]", `component is "ectd"`},
		{etcd, "no url"},
		{"upstreams: [{component: etcd, url: 'http://127.0.0.1:2381'}]", "url and instance go together"},
		{etcd + "url: 127.0.0.1:2379", "line 4: url: write it as in"},
		{etcd + "url: https://root:secret@127.0.0.1:2379", "no user or query"},
		{etcd + "url: https://127.0.0.1", "is not host:port"},
		{etcd + "url: http://[fe80::1]:2381", "link-local"},
		{etcd + "url: http://127.0.0.1:2381\n  auth: token", "line 5: an item of upstreams: auth token needs an https url"},
		{https + "job: a/b", `job is "a/b"`},
		{"upstreams: [{component: kube-scheduler, job: kube-etcd-events}]", "leave it out"},
		{https + "auth: basic", `auth is "basic"`},
		{https + "member_list: {}", "no urls"},
		{https + tlsYAML(ca.CertFile, pair), "set auth: client-cert"},
		{cert, "needs cert_file and key_file"},
		{cert + "tls_config: {insecure_skip_verify: true}", `line 6: unknown key "insecure_skip_verify"`},
		{cert + "tls_config: {cert_file: /a}", "go together"},
		{cert + "tls_config: {ca_file: ca.crt}", "relative path"},
		{cert + tlsYAML(writeFile(t, "x"), pair), "outside --relay.pki-dir"},
		{cert + tlsYAML(pair.KeyFile, pair), "holds no PEM certificate"},
		{cert + tlsYAML(ca.CertFile, lab.KeyPair{CertFile: pair.CertFile, KeyFile: other.KeyFile}), "name a matching pair"},
		{https + "\n" + strings.TrimPrefix(https, "upstreams:\n"), "two upstreams have the job kube-etcd"},
	} {
		_, err := New(Options{ConfigFile: writeFile(t, c.file), PKIDirs: []string{ca.Dir}, Web: webFlags("")}, slog.New(slog.DiscardHandler))
		mustFail(t, err, c.want)
		if strings.Contains(err.Error(), "secret") {
			t.Errorf("the error quotes a password: %v", err)
		}
	}
}

func TestTheManualsConfigIsValid(t *testing.T) {
	examples := regexp.MustCompile("(?s)```yaml\n(upstreams:.*?)```").FindAllStringSubmatch(lab.ReadFile(t, "docs/configuration.md"), -1)
	if len(examples) == 0 {
		t.Fatal("docs/configuration.md shows no config")
	}
	for _, example := range examples {
		_, err := config.Load[configFile](writeFile(t, example[1]))
		lab.Must(t, err)
	}
}

func TestTheConfigReloadsAndABadOneChangesNothing(t *testing.T) {
	t.Parallel()
	upstream := fake(t, nil, says("up 1"))
	opts := configured(t, etcdYAML("kube-etcd-first", upstream))
	r := startReady(t, opts)

	lab.Replace(t, opts.ConfigFile, "upstreams: [{component: ectd}]")
	r.await("/metrics", http.StatusOK, "control_plane_exporter_config_last_reload_successful 0")
	r.expect("/metrics/kube-etcd-first", http.StatusOK, "up 1")

	lab.Replace(t, opts.ConfigFile, "upstreams: ["+etcdYAML("kube-etcd-second", upstream)+"]")
	r.await("/metrics/kube-etcd-second", http.StatusOK, "up 1")
	r.expect("/metrics/kube-etcd-first", http.StatusNotFound)
	r.await("/metrics", http.StatusOK, "control_plane_exporter_config_last_reload_successful 1")
	mustFail(t, r.answers("/metrics", http.StatusOK, `upstream="kube-etcd-first"`), "want 200 with")
}
