//go:build consumers

package targets

import (
	"fmt"
	"log/slog"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/miekg/dns"
	"golang.org/x/sys/unix"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// Prometheus' DNS discovery asks only port 53 of the servers in /etc/resolv.conf,
// so the test runs itself again with a network and a resolv.conf of its own.
func TestTargetsFromDNS(t *testing.T) {
	if !lab.InOwnNamespaces(t) {
		return
	}
	var failing atomic.Bool
	serveDNS(t, func(w dns.ResponseWriter, question *dns.Msg) {
		answer := new(dns.Msg).SetReply(question)
		record, _ := dns.NewRR(question.Question[0].Name + " SRV 0 0 2381 etcd-1.example.com.")
		if answer.Answer = []dns.RR{record}; failing.Load() {
			answer.Rcode, answer.Answer = dns.RcodeServerFailure, nil
		}
		_ = w.WriteMsg(answer)
	})
	path := t.TempDir() + "/config.yaml"
	lab.Replace(t, path, "targets: [{component: etcd, dns_sd_configs: [{names: [_metrics._tcp.example.com], refresh_interval: 100ms}]}]")
	cfg, err := config.Load[config.Exporter](path)
	if err != nil {
		t.Fatal(err)
	}
	r := newReaders(t.Context(), nil, nil, slog.New(slog.DiscardHandler))
	for _, fails := range []bool{false, true} { // a failed lookup keeps the targets
		failing.Store(fails)
		f := newFixture(0)
		lab.Wait(t, "the lookup", func() error {
			f.cluster = cluster{config: cfg}
			r.refresh = refresh{unread: map[string]bool{}}
			readConfigured(r, &f.cluster)
			if freshness := r.reported[0].Freshness(); len(f.configured) == 0 || (freshness.Err != nil) != fails || freshness.Current(time.Now()) == fails {
				return fmt.Errorf("%d targets, and %+v", len(f.configured), freshness)
			}
			return nil
		})
		f.expect(t, "kube-etcd etcd-1.example.com:2381 direct none http://etcd-1.example.com:2381")
	}
}

func serveDNS(t *testing.T, handler dns.HandlerFunc) {
	t.Helper()
	resolvConf := t.TempDir() + "/resolv.conf"
	lab.Replace(t, resolvConf, "nameserver 127.0.0.1\n")
	lab.Must(t, unix.Mount(resolvConf, "/etc/resolv.conf", "", unix.MS_BIND, ""))
	listener, err := net.ListenPacket("udp", "127.0.0.1:53")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = dns.ActivateAndServe(nil, listener, handler) }()
}
