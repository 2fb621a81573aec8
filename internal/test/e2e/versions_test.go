//go:build versions

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func TestVersions(t *testing.T) {
	dirs := filepath.SplitList(os.Getenv("KUBERNETES_DIRS"))
	if len(dirs) == 0 {
		t.Fatal("KUBERNETES_DIRS is empty: run `make test-versions`")
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(filepath.Dir(dir)), func(t *testing.T) {
			l := lab.New(t)
			l.KubernetesDir = dir
			api := l.StartAPI()
			lockKind, flags := "Lease", []string(nil)
			if api.Version.Minor() == 22 {
				lockKind, flags = "Endpoints", []string{"--leader-elect-resource-lock=endpoints"}
			}
			t.Logf("Kubernetes %s, with a lock of kind %s", api.Version, lockKind)

			plane := &lab.ControlPlane{API: api}
			for _, host := range l.Hosts(2) {
				api.AddNode(host)
				scheduler := api.StartScheduler(host, flags...)
				api.AddMirrorPod(scheduler)
				plane.Schedulers = append(plane.Schedulers, scheduler)
			}
			exporter := l.StartExporter(api.Kubeconfig)
			waitTargets(t, exporter, "?component=kube-scheduler",
				target{"url": "https://" + plane.Schedulers[0].Addr + "/metrics", "problem": ""},
				target{"url": "https://" + plane.Schedulers[1].Addr + "/metrics", "problem": ""})

			// The API server has no pod, so only /flagz can name its etcd.
			var etcd []target
			if api.Version.Minor() >= 36 {
				etcd = []target{{"instance": api.Etcd.Members[0].Addr, "route": "direct", "auth": "none"}}
			}
			waitTargets(t, exporter, "?component=etcd", etcd...)

			failOver(t, plane, exporter, lockKind)
		})
	}
}
