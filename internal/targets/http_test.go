package targets

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// startFrom returns a Discoverer that has not run, with a saved file of the given content.
func startFrom(t *testing.T, content string) *Discoverer {
	t.Helper()
	path := filepath.Join(t.TempDir(), "targets.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return New(&kube.Client{}, Options{File: path}, nil, slog.New(slog.DiscardHandler))
}

func get(d *Discoverer, query string) (int, string) {
	answer := httptest.NewRecorder()
	d.Snapshot().ServeSD(answer, httptest.NewRequest(http.MethodGet, "/sd?"+query, nil), nil)
	return answer.Code, answer.Body.String()
}

// firstFormat must open, whole, in every release. It is never to be rewritten.
func firstFormat(t *testing.T) string {
	t.Helper()
	content, err := os.ReadFile("../../testdata/saved/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestSavedListOpensWhole(t *testing.T) {
	if _, got := get(startFrom(t, firstFormat(t)), "component=kube-scheduler,kube-controller-manager&component=etcd,relay"); got != firstFormat(t) {
		t.Errorf("got %s", got)
	}
}

func TestCorruptOrUnknownFileIsKeptButNotServed(t *testing.T) {
	good := firstFormat(t)
	for _, content := range []string{good[:len(good)/2], "null?", "[null]", `[{"targets":["192.0.2.1:9100"]}]`, strings.ReplaceAll(good, `"https"`, `"http"`)} {
		d := startFrom(t, content)
		kept, err := os.ReadFile(d.options.File + ".ignored")
		if code, _ := get(d, ""); code != http.StatusServiceUnavailable || string(kept) != content {
			t.Errorf("%.40q: answered %d, and kept %.40q, %v", content, code, kept, err)
		}
	}
}

func TestFilters(t *testing.T) {
	d := startFrom(t, firstFormat(t))
	for query, want := range map[string]int{"": 3, "auth=token": 1, "auth=token,none": 2, "component=relay&auth=token": 1, "auth=client-cert": 0, "route=relay": 1, "route=direct,none": 2, "route=relay&auth=none": 0} {
		if code, body := get(d, query); code != http.StatusOK || strings.Count(body, `"targets"`) != want || (want == 0 && body != "[]\n") {
			t.Errorf("%q: %d %s", query, code, body)
		}
	}
	for query, want := range map[string]string{
		"job=etcd": "component, auth and route", "component=": "kube-scheduler, kube-controller-manager, etcd", "auth=basic": "token, none, client-cert",
		"component=kubelet": "--discovery.kubelet", "route=proxy": "direct, relay, apiserver", "auth=token;x": "component, auth and route",
	} {
		if code, body := get(d, query); code != http.StatusBadRequest || !strings.Contains(body, want) {
			t.Errorf("%q: %d %s", query, code, body)
		}
	}
}

func BenchmarkServeHTTP(b *testing.B) {
	for _, count := range []int{500, 5000} {
		b.Run(fmt.Sprint(count, " targets"), func(b *testing.B) {
			d, snapshot := New(&kube.Client{}, Options{}, nil, slog.New(slog.DiscardHandler)), &Snapshot{Synced: true}
			for i := range count {
				address := fmt.Sprintf("[2001:db8::%x]:2381", i+1)
				snapshot.Targets = append(snapshot.Targets, Target{Component: component.Etcd, Instance: address, Address: address})
			}
			d.snapshot.Store(snapshot)
			for b.Loop() {
				get(d, "")
			}
		})
	}
}
