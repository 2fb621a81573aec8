package targets

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/common/model"
	"github.com/prometheus/prometheus/discovery/file"
	"github.com/prometheus/prometheus/discovery/targetgroup"
	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/fakeapi"
)

// newFakeAPI has one control-plane Node, with a scheduler.
func newFakeAPI() *fakeapi.API {
	api := fakeapi.New()
	api.Put(fakeapi.Node(1, corev1.ConditionTrue))
	api.Put(fakeapi.MirrorPod(1, "kube-scheduler"))
	return api
}

// start runs a Discoverer, with probes off, until the test ends or stop is called.
func start(t *testing.T, api *fakeapi.API, options Options, cfg config.Exporter) (d *Discoverer, stop func()) {
	t.Helper()
	d = New(api.Client(t), options, nil, slog.New(slog.DiscardHandler))
	d.Set(&cfg)
	ctx, cancel := context.WithCancel(t.Context())
	go d.Run(ctx)
	stop = func() { cancel(); fakeapi.Pass(time.Second) }
	t.Cleanup(stop)
	fakeapi.Pass(time.Second)
	return d, stop
}

// expectList compares the instances in /sd. Nil means a 503.
func expectList(t *testing.T, d *Discoverer, want []string) {
	t.Helper()
	code, body := get(d, "")
	if want == nil && code == http.StatusServiceUnavailable {
		return
	}
	var groups []*targetgroup.Group
	err := json.Unmarshal([]byte(body), &groups)
	var got []string
	for _, group := range groups {
		got = append(got, string(group.Labels["instance"]))
	}
	if err != nil || want == nil || !slices.Equal(got, want) {
		t.Fatalf("/sd: want %v, got %d %s from %+v", want, code, body, d.Snapshot().Sources())
	}
}

func expectSource(t *testing.T, d *Discoverer, name, failure string) {
	t.Helper()
	for _, s := range d.Snapshot().Sources() {
		if s.Name == name && s.Current(time.Now()) == (failure == "") && strings.Contains(fmt.Sprint(s.Err), failure) {
			return
		}
	}
	t.Fatalf("want %s with the failure %q, got %+v", name, failure, d.Snapshot().Sources())
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func fromFiles(pattern string) config.Exporter {
	files := file.SDConfig{Files: []string{pattern}, RefreshInterval: model.Duration(5 * time.Minute)}
	return config.Exporter{Targets: []config.Targets{{Component: component.Etcd, Files: []file.SDConfig{files}}}}
}

var onlyScheduler = []string{"192.0.2.1:10259"}

func TestNoListWithoutPodsAndNodes(t *testing.T) {
	for _, resource := range []string{"pods", "nodes"} {
		for _, fault := range []int{http.StatusInternalServerError, http.StatusForbidden, fakeapi.Hang} {
			synctest.Test(t, func(t *testing.T) {
				api := newFakeAPI()
				api.Fail(fault, resource)
				d, _ := start(t, api, Options{}, config.Exporter{})
				fakeapi.Pass(2 * time.Minute)
				expectList(t, d, nil)
				if d.Snapshot().Settled() != (fault == http.StatusForbidden) {
					t.Errorf("%s with %d: settled is %t", resource, fault, d.Snapshot().Settled())
				}
				api.Fail(0, resource)
				fakeapi.Pass(2 * time.Minute)
				expectList(t, d, onlyScheduler)
			})
		}
	}
}

func TestOptionalSourceHoldsTheListOnlyUntilItsDeadline(t *testing.T) {
	for _, word := range []string{"configmaps", "endpoints", "leases", "flagz", "etcdmembers"} {
		for _, fault := range []int{http.StatusInternalServerError, fakeapi.Hang} {
			synctest.Test(t, func(t *testing.T) {
				api := newFakeAPI()
				api.Fail(fault, word)
				d, _ := start(t, api, Options{}, config.Exporter{})
				fakeapi.Pass(8 * time.Second)
				expectList(t, d, nil)
				fakeapi.Pass(2 * time.Second)
				expectList(t, d, onlyScheduler)
			})
		}
	}
}

func TestOutageDoesNotUseUpADeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := newFakeAPI()
		api.Fail(http.StatusServiceUnavailable, "pods", "configmaps")
		d, _ := start(t, api, Options{}, config.Exporter{})
		fakeapi.Pass(time.Minute)
		api.Fail(0, "pods")
		for slices.ContainsFunc(d.Snapshot().Sources(), func(s kube.Source) bool { return s.Name == "pods" && !s.Synced() }) {
			fakeapi.Pass(time.Second)
		}
		fakeapi.Pass(5 * time.Second)
		expectList(t, d, nil)
		fakeapi.Pass(6 * time.Second)
		expectList(t, d, onlyScheduler)
	})
}

func TestSilentSourceLeavesLaterOnesTheirWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := newFakeAPI()
		api.Fail(fakeapi.Hang, "etcdmembers")
		d, _ := start(t, api, Options{}, config.Exporter{})
		fakeapi.Pass(time.Minute)

		// A pod on a Node that is not watched yet starts a reader.
		api.Fail(fakeapi.Hang, "nodes")
		replica := fakeapi.MirrorPod(1, "kube-controller-manager")
		replica.Annotations, replica.Spec.NodeName, replica.Status.PodIP = nil, "w1", "192.0.2.2"
		api.Put(replica)
		fakeapi.Pass(time.Second)
		expectList(t, d, onlyScheduler)

		// Statuses are not held back.
		crashed := fakeapi.MirrorPod(1, "kube-scheduler")
		crashed.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse}}
		api.Put(crashed)
		api.Put(fakeapi.Node(1, corev1.ConditionUnknown))
		fakeapi.Pass(time.Second)
		s := d.Snapshot()
		if got := s.Targets[0]; len(s.Targets) != 1 || got.Namespace != "kube-system" || got.PodStatus.State != kube.NotReady || !got.NodeStatus.Silent {
			t.Errorf("got %+v", s)
		}
		fakeapi.Pass(10 * time.Second)
		expectList(t, d, []string{"192.0.2.1:10259", "192.0.2.2:10257"})
	})
}

func TestFilesOfTargets(t *testing.T) {
	const content = `[{"targets": ["192.0.2.7:2381"]}]`
	withEtcd := []string{"192.0.2.1:10259", "192.0.2.7:2381"}
	synctest.Test(t, func(t *testing.T) {
		api, dir := newFakeAPI(), t.TempDir()
		options, cfg, path := Options{File: t.TempDir() + "/saved.json"}, fromFiles(dir+"/*.json"), dir+"/etcd.json"
		step := func(change func(), d *Discoverer, want []string, failure string) {
			t.Helper()
			change()
			fakeapi.Pass(2 * time.Second)
			expectList(t, d, want)
			expectSource(t, d, "config-targets", failure)
		}
		d, stop := start(t, api, options, cfg)
		step(func() {}, d, onlyScheduler, "") // a pattern that matches nothing has answered
		step(func() { write(t, path, content) }, d, withEtcd, "")
		step(func() { write(t, path, "") }, d, withEtcd, "etcd.json")
		step(func() { write(t, path, content) }, d, withEtcd, "")

		write(t, path, content[:9])
		for range 2 {
			stop()
			d, stop = start(t, api, options, cfg)
			step(func() { fakeapi.Pass(time.Hour) }, d, withEtcd, "etcd.json")
			if !d.Snapshot().Synced {
				t.Fatal("it still serves the saved list")
			}
		}
		step(func() { _ = os.Remove(path) }, d, onlyScheduler, "")
	})
}

func TestSavedFileThatIsAPipeIsLeftAlone(t *testing.T) {
	path := t.TempDir() + "/pipe"
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		d, _ := start(t, newFakeAPI(), Options{File: path}, config.Exporter{})
		expectList(t, d, onlyScheduler)
		expectSource(t, d, "sd-file", "not a regular file")
	})
}
