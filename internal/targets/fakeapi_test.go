package targets

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// fakeAPI is a transport, so that discovery runs on synctest's clock and a path can fail or hang.
type fakeAPI struct {
	mu      sync.Mutex    // guards the rest
	writes  []kube.Object // every version, in order
	written chan struct{} // closed and replaced at each write
	faults  map[string]int
}

// hang is a fault, beside the HTTP statuses.
const hang = -1

var kinds = map[string]string{"nodes": "Node", "pods": "Pod", "configmaps": "ConfigMap", "endpoints": "Endpoints", "leases": "Lease"}

// newFakeAPI has one control-plane Node, with a scheduler.
func newFakeAPI() *fakeAPI {
	a := &fakeAPI{written: make(chan struct{}), faults: map[string]int{}}
	a.put(controlPlaneNode(corev1.ConditionTrue))
	a.put(mirrorPod("kube-scheduler"))
	return a
}

func controlPlaneNode(ready corev1.ConditionStatus) *corev1.Node {
	return &corev1.Node{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Node"},
		ObjectMeta: metav1.ObjectMeta{Name: "cp1", Labels: map[string]string{"node-role.kubernetes.io/control-plane": ""}},
		Status: corev1.NodeStatus{
			Addresses:  []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: "192.0.2.1"}},
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready}},
		},
	}
}

func mirrorPod(name string) *corev1.Pod {
	return &corev1.Pod{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: "kube-system", Name: name + "-cp1",
			Labels: map[string]string{"component": name}, Annotations: map[string]string{corev1.MirrorPodAnnotationKey: "x"},
		},
		Spec:   corev1.PodSpec{NodeName: "cp1", HostNetwork: true, Containers: []corev1.Container{{Name: name}}},
		Status: corev1.PodStatus{PodIP: "192.0.2.1"},
	}
}

func (a *fakeAPI) put(object kube.Object) {
	a.mu.Lock()
	defer a.mu.Unlock()
	object.SetResourceVersion(strconv.Itoa(len(a.writes) + 1))
	a.writes = append(a.writes, object)
	close(a.written)
	a.written = make(chan struct{})
}

// fail makes the paths that end in a word answer with a status, or hang. 0 mends them.
func (a *fakeAPI) fail(status int, words ...string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, word := range words {
		a.faults[word] = status
	}
}

// since returns the writes after a version that a request selects, the present version, and a signal of the next.
func (a *fakeAPI) since(r *http.Request, version int) (selected []kube.Object, now int, next <-chan struct{}) {
	a.mu.Lock()
	defer a.mu.Unlock()
	query := r.URL.Query()
	selector, _ := labels.Parse(query.Get("labelSelector"))
	name, byName := strings.CutPrefix(query.Get("fieldSelector"), "metadata.name=")
	for _, o := range a.writes[version:] {
		if o.GetObjectKind().GroupVersionKind().Kind == kinds[path.Base(r.URL.Path)] && selector.Matches(labels.Set(o.GetLabels())) && (!byName || name == o.GetName()) {
			selected = append(selected, o)
		}
	}
	return selected, len(a.writes), a.written
}

func (a *fakeAPI) RoundTrip(r *http.Request) (*http.Response, error) {
	answer := func(status int, body io.ReadCloser) (*http.Response, error) {
		return &http.Response{StatusCode: status, Header: http.Header{"Content-Type": {"application/json"}}, Body: body, Request: r}, nil
	}
	resource := path.Base(r.URL.Path)
	a.mu.Lock()
	fault := a.faults[resource]
	a.mu.Unlock()
	switch {
	case fault == hang:
		<-r.Context().Done()
		return nil, r.Context().Err()
	case fault != 0:
		return answer(fault, http.NoBody)
	case kinds[resource] == "":
		return answer(http.StatusNotFound, http.NoBody)
	case r.URL.Query().Has("watch"):
		return answer(http.StatusOK, a.stream(r))
	}
	writes, version, _ := a.since(r, 0)
	items := []kube.Object{}
	for _, o := range writes {
		items = append(slices.DeleteFunc(items, func(old kube.Object) bool { return old.GetName() == o.GetName() }), o)
	}
	_, group, _ := strings.Cut(r.URL.Path[1:], "/")
	group, _, _ = strings.Cut(group, "v1")
	list, err := json.Marshal(struct {
		metav1.TypeMeta
		Metadata metav1.ListMeta `json:"metadata"`
		Items    []kube.Object   `json:"items"`
	}{metav1.TypeMeta{APIVersion: group + "v1", Kind: kinds[resource] + "List"}, metav1.ListMeta{ResourceVersion: strconv.Itoa(version)}, items})
	if err != nil {
		return nil, err
	}
	return answer(http.StatusOK, io.NopCloser(bytes.NewReader(list)))
}

func (a *fakeAPI) stream(r *http.Request) io.ReadCloser {
	reader, writer := io.Pipe()
	context.AfterFunc(r.Context(), func() { _ = writer.Close() })
	go func() {
		version, _ := strconv.Atoi(r.URL.Query().Get("resourceVersion"))
		for r.Context().Err() == nil {
			writes, now, next := a.since(r, version)
			for _, o := range writes {
				_ = json.NewEncoder(writer).Encode(struct {
					Type   string      `json:"type"`
					Object kube.Object `json:"object"`
				}{"MODIFIED", o})
			}
			select {
			case <-next:
				version = now
			case <-r.Context().Done():
			}
		}
	}()
	return reader
}

// start runs a Discoverer, with probes off, until the test ends or stop is called.
func (a *fakeAPI) start(t *testing.T, options Options, cfg config.Exporter) (d *Discoverer, stop func()) {
	t.Helper()
	logger := slog.New(slog.DiscardHandler)
	client, err := kube.NewForConfig(&rest.Config{Host: "http://127.0.0.1", Transport: a}, "default", logger)
	if err != nil {
		t.Fatal(err)
	}
	d = New(client, options, logger)
	d.Configure(cfg)
	ctx, cancel := context.WithCancel(t.Context())
	go d.Run(ctx, Hooks{})
	stop = func() { cancel(); pass(time.Second) }
	t.Cleanup(stop)
	pass(time.Second)
	return d, stop
}

// pass moves the fake clock on, and lets all that is due happen.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}
