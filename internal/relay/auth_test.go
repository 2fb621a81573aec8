package relay

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestParseAuth(t *testing.T) {
	for values, want := range map[string]Auth{
		"token": {token: true}, "none": {none: true}, "client-cert": {clientCert: true},
		"token,client-cert": {token: true, clientCert: true}, "client-cert token": {token: true, clientCert: true},
		"": {}, "Token": {}, "token,": {}, "none,token": {}, "client-cert none": {},
	} {
		if got, err := ParseAuth(strings.Fields(values)); got != want || (err == nil) != (want != Auth{}) {
			t.Errorf("%q: got %+v, %v; want %+v", values, got, err, want)
		}
	}
}

func TestClientCertificatesNeedNoAPI(t *testing.T) {
	t.Parallel()
	ca := lab.NewCA(t, "callers")
	prometheus := lab.Subject{Hosts: []string{"prometheus.example.com"}}
	opts := configured(t, etcdYAML("kube-etcd", fake(t, nil, says("up 1"))))
	opts.Auth, opts.Web = Auth{clientCert: true}, webFlags(writeFile(t, fmt.Sprintf(`
tls_server_config: {client_auth_type: VerifyClientCertIfGiven, client_ca_file: %q, client_allowed_sans: [prometheus.example.com]}
http_server_config: {headers: {X-Frame-Options: deny}}`, ca.CertFile)))
	r := startReady(t, opts)

	r.expect("/metrics/kube-etcd", http.StatusUnauthorized, "client certificate")
	r.as(t, "a-token").expect("/metrics", http.StatusUnauthorized)
	r.expect("/sd", http.StatusOK, `"__meta_control_plane_auth":"client-cert"`)
	if got := r.send("GET /-/healthy").Header.Get("X-Frame-Options"); got != "deny" {
		t.Errorf("the configured header is %q", got)
	}

	scrapeWith := func(pair lab.KeyPair) error {
		r.caller.TLS.Certificates = ca.TLSConfig(pair).Certificates
		return r.answers("/metrics/kube-etcd", http.StatusOK, "up 1")
	}
	lab.Must(t, scrapeWith(ca.Issue(prometheus)))
	for name, pair := range map[string]lab.KeyPair{
		"another CA's": lab.NewCA(t, "callers").Issue(prometheus),
		"another name": ca.Issue(lab.Subject{Hosts: []string{"other.example.com"}}),
		"an expired":   ca.Issue(lab.Subject{Hosts: prometheus.Hosts, NotAfter: time.Now().Add(-time.Hour)}),
	} {
		if scrapeWith(pair) == nil {
			t.Errorf("%s certificate was admitted", name)
		}
	}
}

func TestAWebConfigThatWouldAdmitStrangersIsRefused(t *testing.T) {
	ca := lab.NewCA(t, "callers")
	for file, want := range map[string]string{
		"": "client-cert needs",
		"tls_server_config: {client_auth_type: RequireAndVerifyClientCert}":                                "client-cert needs",
		"tls_server_config: {client_auth_type: RequireAndVerifyClientCert, client_ca: nonsense}":           "client-cert needs",
		"tls_server_config: {client_auth_type: RequireAnyClientCert, client_ca_file: " + ca.CertFile + "}": "client-cert needs",
		"tls_server_config: {cert_file: " + ca.CertFile + "}":                                              "missing one of key",
		"basic_auth_users: {a: b}": "choose callers with --relay.auth",
		"tls_config: {}":           "line 1",
	} {
		_, err := newWebConfig(writeFile(t, file), Auth{clientCert: true}, discard)
		mustFail(t, err, want)
	}
}

func TestTheRelayAlwaysSpeaksTLSAndItsCertificateRotates(t *testing.T) {
	t.Parallel()
	old, next, dir := lab.NewCA(t, "old"), lab.NewCA(t, "next"), t.TempDir()
	install := func(ca *lab.CA, between func()) {
		pair := ca.Issue(lab.Subject{Hosts: []string{"127.0.0.1"}})
		rotations["rename"](t, dir, map[string]string{"crt": lab.ReadFile(t, pair.CertFile), "key": lab.ReadFile(t, pair.KeyFile)}, between)
	}
	install(old, func() {})
	lab.Replace(t, dir+"/web.yml", "tls_server_config: {cert_file: crt, key_file: key}")
	opts := configured(t, etcdYAML("kube-etcd", fake(t, nil, says("up 1"))))
	opts.Web = webFlags(dir + "/web.yml")
	r := startReady(t, opts)

	lab.Must(t, lab.Client{TLS: old.TLSConfig()}.Answers(r.url+"/metrics/kube-etcd")())
	install(next, r.load("/metrics/kube-etcd"))
	lab.Must(t, lab.Client{TLS: next.TLSConfig()}.Answers(r.url+"/metrics/kube-etcd")())

	lab.Replace(t, dir+"/web.yml", "")
	if (lab.Client{}).Answers(strings.Replace(r.url, "https", "http", 1)+"/metrics/kube-etcd")() == nil {
		t.Error("the relay answered in plain HTTP")
	}
}

func TestTheCallersCARotates(t *testing.T) {
	t.Parallel()
	old, next := lab.NewCA(t, "old"), lab.NewCA(t, "next")
	caFile := writeFile(t, lab.ReadFile(t, old.CertFile))
	opts := configured(t, etcdYAML("kube-etcd", fake(t, nil, says("up 1"))))
	opts.Auth, opts.Web = Auth{clientCert: true}, webFlags(writeFile(t,
		fmt.Sprintf("tls_server_config: {client_auth_type: VerifyClientCertIfGiven, client_ca_file: %q}", caFile)))
	r := startReady(t, opts)
	admits := func(ca *lab.CA) bool {
		r.caller.TLS.Certificates = ca.TLSConfig(ca.Issue(lab.Subject{Name: "prometheus"})).Certificates
		return r.answers("/metrics/kube-etcd", http.StatusOK) == nil
	}
	if !admits(old) || admits(next) {
		t.Fatal("before the rotation, only the old CA should be trusted")
	}
	lab.Replace(t, caFile, lab.ReadFile(t, next.CertFile))
	if admits(old) || !admits(next) {
		t.Error("after the rotation, only the next CA should be trusted")
	}
}
