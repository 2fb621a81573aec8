package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
)

// fakeAPI serves one namespace's Leases over in-memory connections, so that it runs on synctest's clock.
type fakeAPI struct {
	t      *testing.T
	client *Client
	conns  chan net.Conn

	mu       sync.Mutex // guards the rest
	version  uint64
	leases   map[string]*coordinationv1.Lease
	cache    map[string]*coordinationv1.Lease // unless nil, lists come from here
	events   []fakeEvent
	written  chan struct{} // closed and replaced at each event
	hung     bool          // streams deliver nothing
	before   func(verb string, w http.ResponseWriter) (answered bool)
	requests map[string]int // by verb: get, list, metadata (a list of that alone) or watch
	logged   strings.Builder
}

type fakeEvent struct {
	Type   watch.EventType       `json:"type"`
	Object *coordinationv1.Lease `json:"object"`
}

func newFakeAPI(t *testing.T) *fakeAPI {
	a := &fakeAPI{t: t, conns: make(chan net.Conn), leases: map[string]*coordinationv1.Lease{}, written: make(chan struct{}), requests: map[string]int{}}
	server := &http.Server{Handler: a}
	go func() { _ = server.Serve(a) }()
	t.Cleanup(func() {
		time.Sleep(time.Minute) // lets delayed answers end
		_ = server.Close()
	})
	var err error
	a.client, err = NewForConfig(&rest.Config{Host: "http://127.0.0.1", Dial: a.dial}, "", slog.New(slog.NewTextHandler(a, nil)))
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func (a *fakeAPI) dial(context.Context, string, string) (net.Conn, error) {
	client, server := net.Pipe()
	a.conns <- server
	return client, nil
}

func (a *fakeAPI) Accept() (net.Conn, error) {
	if conn, ok := <-a.conns; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (a *fakeAPI) Close() error   { close(a.conns); return nil }
func (a *fakeAPI) Addr() net.Addr { return &net.TCPAddr{} }

// Write takes the client's log.
func (a *fakeAPI) Write(line []byte) (int, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.logged.Write(line)
}

func (a *fakeAPI) locked(f func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	f()
}

// intercept runs f before each request, which it may delay or answer.
func (a *fakeAPI) intercept(f func(verb string, w http.ResponseWriter) bool) {
	a.locked(func() { a.before = f })
}

func (a *fakeAPI) delay(d time.Duration) {
	a.intercept(func(string, http.ResponseWriter) bool { time.Sleep(d); return false })
}

func (a *fakeAPI) put(name, holder string) { a.write(watch.Modified, name, holder) }

func (a *fakeAPI) write(kind watch.EventType, name, holder string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.version++
	lease := &coordinationv1.Lease{
		TypeMeta:   metav1.TypeMeta{APIVersion: "coordination.k8s.io/v1", Kind: "Lease"},
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name, ResourceVersion: strconv.FormatUint(a.version, 10)},
		Spec:       coordinationv1.LeaseSpec{HolderIdentity: &holder},
	}
	if a.leases[name] = lease; kind != watch.Modified {
		delete(a.leases, name)
	}
	a.events = append(a.events, fakeEvent{kind, lease})
	close(a.written)
	a.written = make(chan struct{})
}

// renew writes the Lease named steady now and every 2 s.
func (a *fakeAPI) renew() {
	a.put("steady", "steady")
	go func() {
		for sleep(a.t.Context(), 2*time.Second, 0, nil) {
			a.put("steady", "steady")
		}
	}()
}

// count returns the requests since the last call.
func (a *fakeAPI) count() (requests map[string]int) {
	a.locked(func() { requests, a.requests = a.requests, map[string]int{} })
	return requests
}

func (a *fakeAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	verb, name := "list", path.Base(r.URL.Path)
	switch {
	case name != "leases":
		verb = "get"
	case r.FormValue("watch") != "":
		verb = "watch"
	case strings.Contains(r.Header.Get("Accept"), "PartialObjectMetadataList"):
		verb = "metadata"
	}
	a.mu.Lock()
	a.requests[verb]++
	before := a.before
	a.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	if before != nil && before(verb, w) {
		return
	}
	switch verb {
	case "watch":
		a.stream(w, r)
	case "get":
		var lease *coordinationv1.Lease
		if a.locked(func() { lease = a.leases[name] }); lease == nil {
			http.NotFound(w, r)
			return
		}
		_ = json.NewEncoder(w).Encode(lease)
	default:
		page := a.page(r)
		if verb == "metadata" {
			page.APIVersion, page.Kind = "meta.k8s.io/v1", "PartialObjectMetadataList"
		}
		_ = json.NewEncoder(w).Encode(page)
	}
}

func (a *fakeAPI) page(r *http.Request) *coordinationv1.LeaseList {
	a.mu.Lock()
	defer a.mu.Unlock()
	page := &coordinationv1.LeaseList{TypeMeta: metav1.TypeMeta{APIVersion: "coordination.k8s.io/v1", Kind: "LeaseList"}}
	version, after, _ := strings.Cut(r.FormValue("continue"), "/")
	page.ResourceVersion = cmp.Or(version, strconv.FormatUint(a.version, 10))
	limit, _ := strconv.Atoi(r.FormValue("limit"))
	only, from := strings.TrimPrefix(r.FormValue("fieldSelector"), "metadata.name="), a.leases
	if a.cache != nil {
		from = a.cache
	}
	for _, name := range slices.Sorted(maps.Keys(from)) {
		if name <= after || only != "" && name != only {
			continue
		}
		if len(page.Items) == limit {
			page.Continue = page.ResourceVersion + "/" + page.Items[limit-1].Name
			break
		}
		page.Items = append(page.Items, *from[name])
	}
	return page
}

func (a *fakeAPI) stream(w http.ResponseWriter, r *http.Request) {
	position, _ := strconv.Atoi(r.FormValue("resourceVersion"))
	for {
		a.mu.Lock()
		events, written := a.events[min(position, len(a.events)):], a.written
		if a.hung {
			events = nil
		}
		a.mu.Unlock()
		for _, e := range events {
			if position++; e.Type != watch.Bookmark || r.FormValue("allowWatchBookmarks") == "true" {
				_ = json.NewEncoder(w).Encode(e)
			}
		}
		_ = http.NewResponseController(w).Flush()
		select {
		case <-written:
		case <-r.Context().Done():
			return
		}
	}
}

// testSink caches each Lease's holder, under a policy that the test sets.
type testSink struct {
	*Cache[string]

	mu       sync.Mutex // guards the rest
	policy   CheckPolicy
	reread   map[string]time.Time
	stale    time.Duration // time without a valid check, since the first
	previous Freshness
}

func (a *fakeAPI) watch(policy CheckPolicy) *testSink {
	s := &testSink{Cache: NewCache[string](nil), policy: policy, reread: map[string]time.Time{}}
	go Watch(a.t.Context(), a.client, Query{Resource: Leases, Namespace: "shop"}, func(lease *coordinationv1.Lease) (string, bool) {
		holder := *lease.Spec.HolderIdentity
		return lease.Name + "=" + holder[:min(len(holder), 10)], true
	}, s)
	return s
}

func (s *testSink) Apply(u Update[string]) {
	s.Cache.Apply(u)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, object := range u.Reread {
		s.reread[object.Value] = u.RereadAt
		s.policy.Reread = slices.DeleteFunc(slices.Clone(s.policy.Reread), func(key Key) bool { return key == object.Key })
	}
	if len(s.policy.Reread) == 0 {
		s.policy.RereadAt = time.Time{}
	}
	if s.previous.Synced() && u.Freshness.LastCheck.After(s.previous.LastCheck) {
		s.stale += max(0, time.Since(s.previous.ValidUntil))
	}
	s.previous = u.Freshness
}

func (s *testSink) CheckPolicy() CheckPolicy {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.policy
}

func (s *testSink) setPolicy(policy CheckPolicy) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.policy = policy
}

func (s *testSink) rereadAt(value string) time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.reread[value]
}

// wantNeverStale fails if the watch is stale, or has been since the last call.
func (s *testSink) wantNeverStale(t *testing.T) {
	t.Helper()
	if stale := s.takeStale(); stale > 0 || !s.Freshness().Current(time.Now()) {
		t.Errorf("stale for %s, and now %+v", stale, s.Freshness())
	}
}

func (s *testSink) takeStale() (stale time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stale, s.stale = s.stale, 0
	return stale
}

func (s *testSink) want(t *testing.T, want ...string) {
	t.Helper()
	if got, freshness := s.Read(); !slices.Equal(got, want) || !freshness.Current(time.Now()) {
		t.Errorf("got %q with %+v, want %q and up", got, freshness, want)
	}
}
