package discovery_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	promdiscovery "github.com/prometheus/prometheus/discovery"

	"github.com/control-plane-exporter/control-plane-exporter/discovery"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// The program in testdata/consumer can import nothing internal.
func TestAnotherModuleUsesBothPackages(t *testing.T) {
	program := filepath.Join(t.TempDir(), "consumer")
	build := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", program, ".")
	build.Dir, build.Env = filepath.Join(lab.Root(t), "testdata", "consumer"), append(os.Environ(), "CGO_ENABLED=0", "GOWORK=")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	l := lab.New(t)
	api := l.StartAPI()
	node := api.AddNode(l.Host(1))
	api.AddMirrorPod(api.Component)
	scheduler := api.StartScheduler(l.Host(1))
	pod := api.AddMirrorPod(scheduler)
	address := l.FreeAddr()
	l.Start(lab.Command{Path: program, Args: []string{api.Kubeconfig, address}})

	waitFor := func(want ...string) {
		t.Helper()
		slices.Sort(want)
		lab.Wait(t, "the manager's targets", func() error {
			got, err := lab.Client{}.Get("http://" + address + "/targets")
			if err == nil && string(got) != fmt.Sprint(want) {
				err = fmt.Errorf("got %s, want %v", got, want)
			}
			return err
		})
	}
	others := []string{"api=" + api.Addr, "all=" + api.Etcd.Members[0].Addr}
	waitFor(slices.Concat(others, []string{"all=" + scheduler.Addr, "token=" + scheduler.Addr})...)
	lab.Wait(t, "the collector's leader", func() error {
		samples, err := lab.Client{}.Scrape("http://" + address + "/metrics")
		return errors.Join(err, samples.Has(`control_plane_has_leader{component="kube-scheduler"} 1`))
	})

	// With no role the Node is not expected to run a scheduler, so the target goes.
	api.Patch(node, `{"metadata": {"labels": {"node-role.kubernetes.io/control-plane": null}}}`)
	api.Delete(pod)
	waitFor(others...)
}

func TestBadSDConfigNamesTheFix(t *testing.T) {
	kubeconfig := lab.New(t).TokenKubeconfig("https://127.0.0.1:1", os.DevNull)
	for want, cfg := range map[string]discovery.SDConfig{
		"kube-scheduler, kube-controller-manager": {Components: []string{"scheduler"}},
		"token, none, client-cert":                {Auth: []string{"basic"}},
		"Kubelets":                                {Components: []string{discovery.ComponentKubelet}},
		"absent":                                  {KubeConfig: filepath.Join(t.TempDir(), "absent")},
		"ipv4 or ipv6":                            {KubeConfig: kubeconfig, Options: discovery.Options{IPFamily: "6"}},
	} {
		if _, err := cfg.NewDiscoverer(promdiscovery.DiscovererOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v", cfg, err)
		}
	}
}
