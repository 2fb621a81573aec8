package targets

import (
	"encoding/json"
	"errors"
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
)

// expectList compares the instances in /sd. Nil means a 503.
func expectList(t *testing.T, d *Discoverer, query string, want []string) {
	t.Helper()
	code, body := get(d, query)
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
		t.Fatalf("/sd?%s: want %v, got %d %s from %+v", query, want, code, body, d.Snapshot().Sources())
	}
}

func expectSource(t *testing.T, d *Discoverer, name, failure string) {
	t.Helper()
	for _, s := range d.Snapshot().Sources() {
		if s.Name == name && s.Up(time.Now()) == (failure == "") && strings.Contains(fmt.Sprint(s.Err), failure) {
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
		for _, fault := range []int{http.StatusInternalServerError, http.StatusForbidden, hang} {
			synctest.Test(t, func(t *testing.T) {
				api := newFakeAPI()
				api.fail(fault, resource)
				d, _ := api.start(t, Options{}, config.Exporter{})
				pass(2 * time.Minute)
				expectList(t, d, "", nil)
				if d.Snapshot().Settled() != (fault == http.StatusForbidden) {
					t.Errorf("%s with %d: settled is %t", resource, fault, d.Snapshot().Settled())
				}
				api.fail(0, resource)
				pass(2 * time.Minute)
				expectList(t, d, "", onlyScheduler)
			})
		}
	}
}

func TestOptionalSourceHoldsTheListOnlyUntilItsDeadline(t *testing.T) {
	for _, word := range []string{"configmaps", "endpoints", "leases", "flagz", "etcdmembers"} {
		for _, fault := range []int{http.StatusInternalServerError, hang} {
			synctest.Test(t, func(t *testing.T) {
				api := newFakeAPI()
				api.fail(fault, word)
				d, _ := api.start(t, Options{}, config.Exporter{})
				pass(8 * time.Second)
				expectList(t, d, "", nil)
				pass(2 * time.Second)
				expectList(t, d, "", onlyScheduler)
			})
		}
	}
}

func TestOutageDoesNotUseUpADeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := newFakeAPI()
		api.fail(http.StatusServiceUnavailable, "pods", "configmaps")
		d, _ := api.start(t, Options{}, config.Exporter{})
		pass(time.Minute)
		api.fail(0, "pods")
		for slices.ContainsFunc(d.Snapshot().Sources(), func(s kube.SourceStatus) bool { return s.Name == "pods" && !s.Synced() }) {
			pass(time.Second)
		}
		pass(5 * time.Second)
		expectList(t, d, "", nil)
		pass(6 * time.Second)
		expectList(t, d, "", onlyScheduler)
	})
}

func TestSilentSourceLeavesLaterOnesTheirWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := newFakeAPI()
		api.fail(hang, "etcdmembers")
		d, _ := api.start(t, Options{}, config.Exporter{})
		pass(time.Minute)

		// A pod on a Node that is not watched yet starts a reader.
		api.fail(hang, "nodes")
		replica := mirrorPod("kube-controller-manager")
		replica.Annotations, replica.Spec.NodeName, replica.Status.PodIP = nil, "w1", "192.0.2.2"
		api.put(replica)
		pass(time.Second)
		expectList(t, d, "", onlyScheduler)

		// Statuses are not held back.
		crashed := mirrorPod("kube-scheduler")
		crashed.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse}}
		api.put(crashed)
		api.put(controlPlaneNode(corev1.ConditionUnknown))
		pass(time.Second)
		s := d.Snapshot()
		if got := s.Targets[0]; len(s.Targets) != 1 || got.Namespace != "kube-system" || got.PodStatus.State != kube.NotReady || !got.NodeStatus.Silent {
			t.Errorf("got %+v", s)
		}
		pass(10 * time.Second)
		expectList(t, d, "", []string{"192.0.2.1:10259", "192.0.2.2:10257"})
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
			pass(2 * time.Second)
			expectList(t, d, "", want)
			expectSource(t, d, "config-targets", failure)
		}
		d, stop := api.start(t, options, cfg)
		step(func() {}, d, onlyScheduler, "") // a pattern that matches nothing has answered
		step(func() { write(t, path, content) }, d, withEtcd, "")
		step(func() { write(t, path, "") }, d, withEtcd, "etcd.json")
		step(func() { write(t, path, content) }, d, withEtcd, "")

		write(t, path, content[:9])
		for range 2 {
			stop()
			d, stop = api.start(t, options, cfg)
			step(func() { pass(time.Hour) }, d, withEtcd, "etcd.json")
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
		d, _ := newFakeAPI().start(t, Options{File: path}, config.Exporter{})
		expectList(t, d, "", onlyScheduler)
		expectSource(t, d, "sd-file", "not a regular file")
	})
}

func TestHungFileSystemCostsOnlyTheFile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, release := newSavedList(t.TempDir()+"/saved.json", slog.New(slog.DiscardHandler)), make(chan struct{})
		if err := f.within(loadTimeout, func() error { <-release; return nil }); !errors.Is(err, errBlocked) {
			t.Fatal(err)
		}
		if f.save(nil); !errors.Is(f.health.Err, errBlocked) {
			t.Errorf("while a read hangs: %v", f.health.Err)
		}
		close(release)
		synctest.Wait()
		if f.save(nil); f.health.Err != nil {
			t.Errorf("afterwards: %v", f.health.Err)
		}
	})
}
