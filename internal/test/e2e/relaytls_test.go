package e2e

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestExporterVerifiesRelays(t *testing.T) {
	t.Parallel()
	const name = "control-plane-relay"
	l := lab.New(t)
	api, host := l.StartAPI(), l.Host(1)
	api.AddNode(host)
	api.AddMirrorPod(api.Component)
	api.AddRelayPod(host)
	member := api.Etcd.Members[0]

	// The relay wants a client certificate of its own CA, and announces the member under a job.
	startRelay := func(ca *lab.CA, job string) *lab.Process {
		pair := ca.Issue(lab.Subject{Name: name, Hosts: []string{name}})
		web := fmt.Sprintf("tls_server_config: {cert_file: %s, key_file: %s, client_ca_file: %s, client_auth_type: RequireAndVerifyClientCert}", pair.CertFile, pair.KeyFile, ca.CertFile)
		upstreams := fmt.Sprintf("upstreams: [{component: etcd, job: %s, instance: %q, url: %q}]", job, member.Addr, member.ClientURL+"/metrics")
		return l.Start(lab.Command{Path: lab.Binary(t), Args: []string{
			"relay", "--relay.auth=client-cert", "--web.listen-address=" + host.Addr(10291),
			"--web.config.file=" + l.WriteFile("web.yml", web), "--config.file=" + l.WriteFile("relay.yml", upstreams),
		}})
	}
	caFile, certFile, keyFile := l.WriteFile("ca.crt", ""), l.WriteFile("tls.crt", ""), l.WriteFile("tls.key", "")
	trust := func(ca *lab.CA) {
		pair := ca.Issue(lab.Subject{Name: "exporter"})
		for to, from := range map[string]string{caFile: ca.CertFile, certFile: pair.CertFile, keyFile: pair.KeyFile} {
			lab.Replace(t, to, lab.ReadFile(t, from))
		}
	}
	first, second := lab.NewCA(t, "first"), lab.NewCA(t, "second")
	trust(first)
	relay := startRelay(first, "kube-etcd")
	exporter := l.StartExporter(api.Kubeconfig, "--relay.namespace=monitoring", "--discovery.prefer-relay",
		"--relay.tls.server-name="+name, "--relay.tls.ca-file="+caFile, "--relay.tls.cert-file="+certFile, "--relay.tls.key-file="+keyFile)
	relayed := func(job, problem string) target {
		return target{"job": job, "instance": member.Addr, "route": "relay", "auth": "client-cert", "problem": problem}
	}
	waitTargets(t, exporter, "?route=relay", relayed("kube-etcd", ""))
	waitTargets(t, exporter, "?route=direct")

	// To the exporter, a relay of another CA is an impostor.
	relay.Kill()
	startRelay(second, "kube-etcd-events")
	lab.Wait(t, "the refusal", func() error {
		report, err := lab.Client{}.Get(exporter.URL + "/api/v1/status")
		return errors.Join(err, holds(strings.Contains(string(report), "unknown authority"), string(report)))
	})
	waitTargets(t, exporter, "", relayed("kube-etcd", "unreachable"))

	trust(second)
	waitTargets(t, exporter, "?route=relay", relayed("kube-etcd-events", ""))
}
