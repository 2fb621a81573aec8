package relay

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// movesMembers runs the real binary: two relays, and an exporter that chooses between them.
func (p *plane) movesMembers(t *testing.T) {
	l, api := p.lab.For(t), p.api.For(t)
	caller := lab.Client{TLS: lab.AnyServer(), Token: p.token}
	var relays []*lab.Process
	for _, host := range l.Hosts(2) {
		relays = append(relays, l.Start(lab.Command{
			Path: lab.Binary(t),
			Args: []string{
				"relay", "--kubeconfig=" + p.options(t).Kube.Kubeconfig, "--relay.pki-dir=" + l.CA.Dir, "--web.listen-address=" + host.Addr(10291),
			},
			Env:   []string{"NODE_NAME=" + host.Name},
			Ready: caller.Answers("https://" + host.Addr(10291) + "/-/ready"),
		}))
		api.AddRelayPod(host)
	}
	exporter := l.StartExporter(p.api.Kubeconfig, "--relay.namespace=monitoring")

	scrapedThrough := func(first, second lab.Host) {
		t.Helper()
		want := map[string]string{p.etcd.Members[0].Addr: first.Addr(10291), p.etcd.Members[1].Addr: second.Addr(10291)}
		lab.Wait(t, "each member to be scraped through its relay", func() error {
			targets, err := exporter.Targets("?component=etcd&auth=token")
			got := map[string]string{}
			for _, target := range targets {
				if got[target.Labels["instance"]] = target.Address; err == nil {
					err = caller.Answers(target.URL())()
				}
			}
			if err == nil && (len(targets) != len(want) || !maps.Equal(got, want)) {
				err = fmt.Errorf("got %v, want %v", targets, want)
			}
			return err
		})
	}
	scrapedThrough(l.Host(1), l.Host(2))
	relays[1].Kill()
	scrapedThrough(l.Host(1), l.Host(1))
	if code := relays[0].Stop(); code != 0 {
		t.Errorf("after SIGTERM the relay exited with %d", code)
	}
}

func TestTheCommandChecksItsSettingsWithNoCluster(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	good := "--config.file=" + configured(t, etcdYAML("kube-etcd", "http://127.0.0.1:2381")).ConfigFile
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{"--config.check", good}, 0, "valid"},
		{[]string{"--config.check", "--config.file=" + writeFile(t, "\nupstream: []")}, 1, `line 2: unknown key "upstream"`},
		{[]string{"--config.check", good, "--relay.auth=client-cert"}, 1, "client_ca_file"},
		{[]string{"--relay.auth=both"}, 1, "token,client-cert"},
		{nil, 1, "nothing to serve"},
		{[]string{good}, 1, "to work with no API server"},
		{[]string{good, "--relay.auth=none", "--web.systemd-socket"}, 1, "systemd passed no socket"},
	} {
		process := l.Start(lab.Command{Path: lab.Binary(t), Args: append([]string{"relay", "--web.listen-address=" + l.FreeAddr()}, c.args...)})
		if code := process.Wait(); code != c.code || !strings.Contains(process.Log(), c.says) {
			t.Errorf("%q: got %d and %q, want %d and %q", c.args, code, process.Log(), c.code, c.says)
		}
	}
}
