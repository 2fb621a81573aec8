package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestSDFile(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	api := startFaultAPI(l)
	member := target{"job": "kube-etcd", "instance": api.Etcd.Members[0].Addr, "route": "direct", "auth": "none"}
	saved := func(file string, want ...target) func() error {
		return func() error {
			content, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			got, err := lab.ParseTargets(content)
			// The file serves every query after a restart, so it has the opt-in components too.
			return errors.Join(err, sameTargets(got, append([]target{{"job": "apiserver"}}, want...)))
		}
	}
	// start returns an exporter that has saved its first list.
	start := func(t *testing.T, flags ...string) (*lab.Exporter, string) {
		file := filepath.Join(t.TempDir(), "targets.json")
		exporter := l.For(t).StartExporter(api.Kubeconfig, append(flags, "--no-probe", "--sd.file="+file)...)
		lab.Wait(t, "the list to be saved", saved(file, member))
		return exporter, file
	}

	t.Run("a torn or foreign file is ignored, and then replaced", func(t *testing.T) {
		first, file := start(t)
		first.Kill()
		whole := lab.ReadFile(t, file)
		for _, content := range []string{whole[:len(whole)/2], `[{"targets": ["192.0.2.9:9100"], "labels": {"job": "node"}}]`, `{"a": 1}`} {
			lab.Replace(t, file, content)
			exporter := l.For(t).StartExporter(unreachableAPI(l), "--no-probe", "--sd.file="+file)
			lab.Wait(t, "a warning", logs(exporter, file))
			if got, err := exporter.Targets(""); !lab.HasStatus(err, http.StatusServiceUnavailable) {
				t.Errorf("with the file %q: want 503, got %v, %v", content, got, err)
			}
			exporter.Kill()
		}
		first.Restart()
		lab.Wait(t, "the list to be saved", saved(file, member))
	})

	t.Run("a full disk costs only the file", func(t *testing.T) {
		config := l.WriteFile("config.yaml", "")
		exporter, file := start(t, "--config.file="+config)
		// With no root there is no disk to fill, but this too fails a write part of the way through.
		limit := func(bytes uint64) {
			lab.Must(t, unix.Prlimit(exporter.Pid(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
		}
		limit(16 << 10)
		all, addrs := []target{member}, []string(nil)
		for i := 1; i <= 100; i++ {
			addr := fmt.Sprintf("192.0.2.%d:10259", i)
			all, addrs = append(all, target{"instance": addr}), append(addrs, strconv.Quote(addr))
		}
		lab.Replace(t, config, "targets: [{component: kube-scheduler, static_configs: [{targets: ["+strings.Join(addrs, ",")+"]}]}]")
		waitTargets(t, exporter, "", all...)
		exporter.WaitMetrics(`control_plane_exporter_source_up{source_name="sd-file"} 0`)
		lab.Must(t, saved(file, member)())
		lab.Wait(t, "no half-written file to be left", func() error {
			entries, err := os.ReadDir(filepath.Dir(file))
			return errors.Join(err, holds(len(entries) == 1, fmt.Sprint(entries)))
		})

		limit(unix.RLIM_INFINITY)
		lab.Wait(t, "the list to be saved once there is room", saved(file, all...))
	})

	t.Run("the list outlives a restart in an outage", func(t *testing.T) {
		exporter, _ := start(t)
		api.Kill()
		exporter.Restart()
		lab.Must(t, lab.Client{}.Answers(exporter.URL+"/-/ready")())
		for query, want := range map[string][]target{"": {member}, "?auth=none": {member}, "?auth=token": nil} {
			got, err := exporter.Targets(query)
			lab.Must(t, err)
			lab.Must(t, sameTargets(got, want))
		}

		api.Restart()
		api.For(t).Delete("/api/v1/namespaces/kube-system/pods/kube-apiserver-cp1")
		moved := *api.Component
		moved.Process = &lab.Process{Command: lab.Command{Args: []string{"--etcd-servers=http://192.0.2.21:2379"}}}
		api.For(t).AddMirrorPod(&moved)
		waitTargets(t, exporter, "", target{"instance": "192.0.2.21:2379"})
	})
}
