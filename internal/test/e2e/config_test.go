package e2e

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestConfigFile(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	api := l.StartAPI("--feature-gates=ComponentFlagz=false")
	t.Run("reload", func(t *testing.T) { testReload(t, l.For(t), api.For(t)) })
	t.Run("targets", func(t *testing.T) { testConfiguredTargets(t, l.For(t), api.For(t)) })
}

func testReload(t *testing.T, l *lab.Lab, api *lab.APIServer) {
	const reloaded = "control_plane_exporter_config_last_reload_successful"
	api.Hold(lab.Lease{Namespace: "shop", Name: "4f1c.example.com", Identity: "shop-0", Duration: time.Minute})
	config := l.WriteFile("config.yaml", "# nothing yet\n")
	exporter := l.StartExporter(api.Kubeconfig, "--no-probe", "--config.file="+config)
	exporter.WaitMetrics(reloaded+" 1", `control_plane_has_leader{component="shop/4f1c.example.com"} 1`)

	lab.Replace(t, config, "elections:\n  names: {shop/4f1c.example.com: shop-operator}\n  expect: [shop/gone]\n")
	inForce := []string{`control_plane_has_leader{component="shop-operator"} 1`, `control_plane_has_leader{component="shop/gone"} 0`}
	lab.Must(t, exporter.WaitMetrics(inForce...).Lacks(`control_plane_has_leader{component="shop/4f1c.example.com"}`))

	lab.Replace(t, config, "elections:\n  exclude: []\n  expetc: []\n")
	lab.Must(t, exporter.WaitMetrics(reloaded+" 0").Has(inForce...))
	lab.Wait(t, "the bad line to be logged", logs(exporter, "line 3"))

	lab.Replace(t, config, "elections: {exclude: [^shop/]}\n")
	exporter.Signal(syscall.SIGHUP)
	lab.Wait(t, "the lock to be excluded", func() error {
		samples := exporter.Metrics()
		return errors.Join(samples.Has(reloaded+" 1"), samples.Lacks("control_plane_leader", `control_plane_has_leader{component="shop/gone"}`))
	})
}

func testConfiguredTargets(t *testing.T, l *lab.Lab, api *lab.APIServer) {
	members := l.WriteFile("members.json", `[{"targets": ["192.0.2.21:2381"]}]`)
	config := l.WriteFile("config.yaml", fmt.Sprintf(`
targets:
  - component: kube-scheduler
    scheme: https
    auth: token
    static_configs: [{targets: ["192.0.2.11:10259", "[2001:db8::12]:10259"]}]
  - component: etcd
    scheme: http
    file_sd_configs: [{files: [%q]}]
`, filepath.Join(filepath.Dir(members), "*.json")))
	exporter := l.StartExporter(api.Kubeconfig, "--no-probe", "--config.file="+config)
	schedulers := []target{
		{"job": "kube-scheduler", "url": "https://192.0.2.11:10259/metrics", "route": "direct", "auth": "token"},
		{"job": "kube-scheduler", "url": "https://[2001:db8::12]:10259/metrics", "route": "direct", "auth": "token"},
	}
	member := func(addr string) target {
		return target{"job": "kube-etcd", "instance": addr, "url": "http://" + addr + "/metrics", "auth": "none"}
	}

	// Even the first answer is whole.
	exporter.WaitSynced()
	first, err := exporter.Targets("")
	lab.Must(t, err)
	lab.Must(t, sameTargets(first, append(schedulers, member("192.0.2.21:2381"))))

	lab.Replace(t, members, `[{"targets": ["192.0.2.21:2381", "192.0.2.22:2381"]}]`)
	waitTargets(t, exporter, "?component=etcd", member("192.0.2.21:2381"), member("192.0.2.22:2381"))
	waitTargets(t, exporter, "?auth=token", schedulers...)

	lab.Replace(t, config, "")
	waitTargets(t, exporter, "")
}

func logs(exporter *lab.Exporter, text string) func() error {
	return func() error { return holds(strings.Contains(exporter.Log(), text), "the log does not mention "+text) }
}
