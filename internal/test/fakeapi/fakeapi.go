// Package fakeapi is an API server inside an http.RoundTripper, for tests on synctest's clock, where no real one can run.
package fakeapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"path"
	"reflect"
	"regexp"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

// Hang is a fault, beside the HTTP statuses.
const Hang = -1

// API keeps every version of every object, in order.
type API struct {
	mu      sync.Mutex // guards the rest
	writes  []write
	latest  map[string]kube.Object // by kind, namespace and name
	written chan struct{}          // closed and replaced at each write
	faults  map[string]int         // by the last word of a path; "" is for all
}

type write struct {
	Type   watch.EventType `json:"type"`
	Object kube.Object     `json:"object"`
}

var kinds = map[string]metav1.TypeMeta{
	"nodes": {APIVersion: "v1", Kind: "Node"}, "pods": {APIVersion: "v1", Kind: "Pod"},
	"configmaps": {APIVersion: "v1", Kind: "ConfigMap"}, "endpoints": {APIVersion: "v1", Kind: "Endpoints"},
	"leases":      {APIVersion: "coordination.k8s.io/v1", Kind: "Lease"},
	"deployments": {APIVersion: "apps/v1", Kind: "Deployment"}, "replicasets": {APIVersion: "apps/v1", Kind: "ReplicaSet"},
}

// New returns an API with no objects.
func New() *API {
	return &API{latest: map[string]kube.Object{}, written: make(chan struct{}), faults: map[string]int{}}
}

// Client returns a client of the API. It dials nothing.
func (a *API) Client(t *testing.T) *kube.Client {
	t.Helper()
	client, err := kube.NewForConfig(&rest.Config{Host: "http://127.0.0.1", Transport: a}, "default", slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// Put makes or replaces an object.
func (a *API) Put(object kube.Object) { a.write(watch.Modified, object) }

// Delete removes an object.
func (a *API) Delete(object kube.Object) { a.write(watch.Deleted, object) }

func (a *API) write(event watch.EventType, object kube.Object) {
	a.mu.Lock()
	defer a.mu.Unlock()
	stored, _ := object.DeepCopyObject().(kube.Object)
	for _, kind := range kinds {
		if kind.Kind == reflect.TypeOf(object).Elem().Name() {
			stored.GetObjectKind().SetGroupVersionKind(kind.GroupVersionKind())
		}
	}
	stored.SetResourceVersion(strconv.Itoa(len(a.writes) + 1))
	a.writes = append(a.writes, write{event, stored})
	key := fmt.Sprintf("%T/%s/%s", stored, stored.GetNamespace(), stored.GetName())
	if event == watch.Deleted {
		delete(a.latest, key)
	} else {
		a.latest[key] = stored
	}
	close(a.written)
	a.written = make(chan struct{})
}

// Fail makes the paths that end in a word answer with a status, or hang. 0 mends them, and the word "" means every path.
// Streams that are open stay open.
func (a *API) Fail(status int, words ...string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, word := range words {
		a.faults[word] = status
	}
}

// Pass moves the fake clock on, and lets all that is due happen.
func Pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// selection is what a request asks for.
type selection struct {
	kind            metav1.TypeMeta
	namespace, name string
	single          bool // the name is in the path
	labels          labels.Selector
	fields          fields.Selector
}

var resourcePath = regexp.MustCompile(`/v1(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+))?$`)

func selectionOf(r *http.Request) (s selection, ok bool) {
	parts := resourcePath.FindStringSubmatch(r.URL.Path)
	if parts == nil {
		return s, false
	}
	s.kind, ok = kinds[parts[2]]
	s.namespace, s.name, s.single = parts[1], parts[3], parts[3] != ""
	s.labels, _ = labels.Parse(r.URL.Query().Get("labelSelector"))
	s.fields = fields.ParseSelectorOrDie(r.URL.Query().Get("fieldSelector"))
	return s, ok
}

func (s selection) matches(o kube.Object) bool {
	return o.GetObjectKind().GroupVersionKind().Kind == s.kind.Kind &&
		cmp.Or(s.namespace, o.GetNamespace()) == o.GetNamespace() && cmp.Or(s.name, o.GetName()) == o.GetName() &&
		s.labels.Matches(labels.Set(o.GetLabels())) &&
		s.fields.Matches(fields.Set{"metadata.name": o.GetName(), "metadata.namespace": o.GetNamespace()})
}

// since returns the selected writes after a version, the present version, and a signal of the next.
func (a *API) since(s selection, version int) (selected []write, now int, next <-chan struct{}) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, w := range a.writes[version:] {
		if s.matches(w.Object) {
			selected = append(selected, w)
		}
	}
	return selected, len(a.writes), a.written
}

// RoundTrip implements http.RoundTripper.
func (a *API) RoundTrip(r *http.Request) (*http.Response, error) {
	a.mu.Lock()
	fault := cmp.Or(a.faults[""], a.faults[path.Base(r.URL.Path)])
	a.mu.Unlock()
	s, known := selectionOf(r)
	switch {
	case fault == Hang:
		<-r.Context().Done()
		return nil, r.Context().Err()
	case fault != 0:
		return answer(r, fault, http.NoBody), nil
	case !known:
		return answer(r, http.StatusNotFound, http.NoBody), nil
	case r.URL.Query().Has("watch"):
		return answer(r, http.StatusOK, a.stream(r, s)), nil
	}
	items, version := a.list(s)
	switch {
	case s.single && len(items) == 0:
		return answer(r, http.StatusNotFound, http.NoBody), nil
	case s.single:
		return answerJSON(r, items[0])
	}
	s.kind.Kind += "List"
	return answerJSON(r, struct {
		metav1.TypeMeta
		Metadata metav1.ListMeta `json:"metadata"`
		Items    []kube.Object   `json:"items"`
	}{s.kind, metav1.ListMeta{ResourceVersion: strconv.Itoa(version)}, items})
}

func (a *API) list(s selection) (items []kube.Object, version int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, object := range a.latest {
		if s.matches(object) {
			items = append(items, object)
		}
	}
	return items, len(a.writes)
}

func (a *API) stream(r *http.Request, s selection) io.ReadCloser {
	body, writer := io.Pipe()
	context.AfterFunc(r.Context(), func() { _ = writer.Close() })
	go func() {
		version, _ := strconv.Atoi(r.URL.Query().Get("resourceVersion"))
		for r.Context().Err() == nil {
			writes, now, next := a.since(s, version)
			for _, w := range writes {
				_ = json.NewEncoder(writer).Encode(w) // it fails only once the stream is closed
			}
			select {
			case <-next:
				version = now
			case <-r.Context().Done():
			}
		}
	}()
	return body
}

func answer(r *http.Request, status int, body io.ReadCloser) *http.Response {
	return &http.Response{StatusCode: status, Header: http.Header{"Content-Type": {"application/json"}}, Body: body, Request: r}
}

func answerJSON[T any](r *http.Request, value T) (*http.Response, error) {
	body, err := json.Marshal(value)
	return answer(r, http.StatusOK, io.NopCloser(bytes.NewReader(body))), err
}
