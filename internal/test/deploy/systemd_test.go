package deploy

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// The unit's command line and both its files, with only addresses and directories replaced.
func TestSystemdExampleRelaysARealEtcd(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	etcd, scrapers := l.StartEtcd(lab.EtcdOptions{TLS: true}), lab.NewCA(t, "scrapers")
	member := etcd.Members[0].Addr
	moved := strings.NewReplacer("/etc/", l.Dir+"/etc/", "192.0.2.21:2379", member, "127.0.0.1:2379", member)
	for path, source := range map[string]string{
		"ssl/etcd/ssl/ca.pem":                    l.CA.CertFile,
		"ssl/etcd/ssl/admin-etcd1.pem":           etcd.ClientCert.CertFile,
		"ssl/etcd/ssl/admin-etcd1-key.pem":       etcd.ClientCert.KeyFile,
		"control-plane-exporter/scrapers-ca.crt": scrapers.CertFile,
		"control-plane-exporter/relay.yml":       "deploy/examples/systemd/relay.yml",
		"control-plane-exporter/web.yml":         "deploy/examples/systemd/web.yml",
	} {
		lab.Replace(t, filepath.Join(l.Dir, "etc", path), moved.Replace(lab.ReadFile(t, source)))
	}
	unit := strings.ReplaceAll(lab.ReadFile(t, "deploy/examples/systemd/control-plane-relay.service"), "\\\n", "")
	command := strings.Fields(moved.Replace(regexp.MustCompile(`(?m)^ExecStart=.*`).FindString(unit)))
	addr := l.FreeAddr()
	l.Start(lab.Command{Path: lab.Binary(t), Args: append(command[1:], "--web.listen-address="+addr)})

	anonymous := lab.Client{TLS: lab.AnyServer()}
	prometheus := lab.Client{TLS: scrapers.TLSConfig(scrapers.Issue(lab.Subject{Name: "prometheus"}))}
	prometheus.TLS.InsecureSkipVerify = true
	metrics := "https://" + addr + "/metrics/kube-etcd"
	lab.Wait(t, "etcd's metrics", func() error {
		samples, err := prometheus.Scrape(metrics)
		if err != nil {
			return err
		}
		return samples.Has("etcd_server_has_leader 1")
	})
	targets, err := anonymous.Targets("https://" + addr + "/sd")
	lab.Must(t, err)
	if len(targets) != 1 || targets[0].Labels["instance"] != member {
		t.Errorf("it announces %v, want %s alone", targets, member)
	}
	if _, err := anonymous.Get(metrics); !lab.HasStatus(err, 401) {
		t.Errorf("without a certificate: %v, want 401", err)
	}
}
