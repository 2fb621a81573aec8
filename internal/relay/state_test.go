package relay

import (
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

var discard = slog.New(slog.DiscardHandler)

func TestAStateFileThatDoesNotFitIsIgnored(t *testing.T) {
	const good = `{"version": 1, "node": "cp1", "host": {"addresses": ["192.0.2.1"]}}`
	for content, wantLoaded := range map[string]bool{
		good: true, good[:30]: false, "null": false,
		strings.Replace(good, "cp1", "cp2", 1): false, strings.Replace(good, "1,", "2,", 1): false,
	} {
		var log logBuffer
		file := newStateFile(writeFile(t, content), "cp1", slog.New(slog.NewTextHandler(&log, nil)))
		if loaded := file.load().Host != nil; loaded != wantLoaded || strings.Contains(log.String(), "Ignoring") == wantLoaded {
			t.Errorf("%s: loaded is %t, and the log says %s", content, loaded, &log)
		}
	}
}

func TestAStateFileThatCannotBeWrittenStopsNothing(t *testing.T) {
	t.Parallel()
	opts := configured(t, etcdYAML("kube-etcd", fake(t, nil, says("up 1"))))
	opts.StateFile = opts.ConfigFile + "/state.json"
	r := startReady(t, opts)
	lab.Wait(t, "a warning", func() error { return holds(strings.Contains(r.log.String(), "Cannot write --relay.state-file")) })
	r.expect("/metrics/kube-etcd", http.StatusOK)
}

func TestAGuessDoesNotReplaceAPodThatVanished(t *testing.T) {
	describe := func(u targets.Upstream) *hostDescription {
		return &hostDescription{Upstreams: map[string][]targets.Upstream{"kube-scheduler": {u}}}
	}
	pod := targets.Upstream{Source: "pod", MetricsURL: "https://127.0.0.1:20259/metrics"}
	guess := targets.Upstream{Source: "node", MetricsURL: "https://127.0.0.1:10259/metrics", Guessed: true}
	for _, order := range [][2]targets.Upstream{{pod, guess}, {guess, pod}} {
		next := describe(order[1])
		if next.keepVanished(describe(order[0])); next.Upstreams["kube-scheduler"][0] != pod {
			t.Errorf("from %+v: got %+v", order, next.Upstreams)
		}
	}
}

// stateOptions are those of a relay that keeps a state file, and admits the lab's certificates.
func (p *plane) stateOptions(t *testing.T) Options {
	t.Helper()
	opts := p.options(t, p.lab.CA.Dir)
	opts.StateFile, opts.Auth = t.TempDir()+"/state.json", Auth{clientCert: true}
	opts.Web = webFlags(writeFile(t, fmt.Sprintf("tls_server_config: {client_auth_type: VerifyClientCertIfGiven, client_ca_file: %q}", p.lab.CA.CertFile)))
	return opts
}
