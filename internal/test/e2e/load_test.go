package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const (
	schedulerLeads = `control_plane_has_leader{component="kube-scheduler"} 1`
	tenantLeases   = "/apis/coordination.k8s.io/v1/namespaces/tenant/leases"
)

// Whatever other namespaces do, the core leaders stay known, and the API server is spared.
func TestTenantLoad(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	api := l.StartAPI()
	api.Hold(lab.Lease{Namespace: "kube-system", Name: "kube-scheduler", Identity: "cp1", Duration: time.Minute})
	for i := range 110 { // more than are read one by one after a restore
		api.Create(fmt.Sprintf("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {namespace: tenant, name: quiet-%d}}", i))
	}
	token := l.WriteFile("token", api.Token("monitoring", "exporter"))
	api.Grant("exporter", "monitoring", "exporter", readAll)
	// behind starts an exporter behind a proxy that sees each request first.
	behind := func(t *testing.T, intercept func(http.ResponseWriter, *http.Request) bool, flags ...string) *lab.Exporter {
		p := startProxy(t, l.For(t), api.For(t))
		p.answer(intercept)
		return l.For(t).StartExporter(l.For(t).TokenKubeconfig(p.URL, token), append(flags, "--no-probe")...)
	}
	const allLeases = "/apis/coordination.k8s.io/v1/leases"

	t.Run("a Lease that is gone just after the list", func(t *testing.T) {
		var mutex sync.Mutex
		e := behind(t, func(_ http.ResponseWriter, r *http.Request) bool {
			mutex.Lock()
			defer mutex.Unlock()
			// Either may find that it has been done already.
			if r.URL.Path == allLeases && !isWatch(r) {
				_, _ = api.Admin.Do(http.MethodPost, api.URL+tenantLeases, []byte(`{"metadata": {"name": "mutex"}}`))
			} else if r.URL.Path == tenantLeases+"/mutex" {
				_, _ = api.Admin.Do(http.MethodDelete, api.URL+r.URL.Path, nil)
			}
			return false
		})
		e.WaitSynced()
		e.WaitMetrics(schedulerLeads)
		if log := e.Log(); strings.Contains(log, "restoring etcd") {
			t.Errorf("it blames a restore:\n%s", log)
		}
	})

	t.Run("the list of all Leases never ends", func(t *testing.T) {
		t.Parallel()
		behind(t, func(_ http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == allLeases {
				<-r.Context().Done()
			}
			return r.URL.Path == allLeases
		}).WaitMetrics(schedulerLeads, `control_plane_exporter_source_up{source_name="leases"} 1`, `control_plane_exporter_source_up{source_name="other-leases"} 0`)
	})

	t.Run("only kube-system may be read", func(t *testing.T) {
		t.Parallel()
		l, api := l.For(t), api.For(t)
		token := l.WriteFile("token", api.Token("monitoring", "confined"))
		api.Create(`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {namespace: kube-system, name: confined},
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: exporter}, subjects: [{kind: ServiceAccount, namespace: monitoring, name: confined}]}`)
		e := l.StartExporter(l.TokenKubeconfig(api.URL, token), "--no-probe")
		e.WaitSynced()
		e.WaitMetrics(schedulerLeads, `control_plane_exporter_source_up{source_name="leases"} 1`)
	})

	t.Run("a lock keeps running out", func(t *testing.T) {
		t.Parallel()
		api := api.For(t)
		path := api.Create("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {namespace: tenant, name: flapping}, spec: {holderIdentity: a, leaseDurationSeconds: 1, leaseTransitions: 0}}")[0]
		var lists atomic.Int64
		e := behind(t, func(_ http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == allLeases && !isWatch(r) {
				lists.Add(1)
			}
			return false
		})
		e.WaitSynced()
		const expiries, hasLeader = 5, `control_plane_has_leader{component="tenant/flapping"}`
		lists.Store(0)
		for range expiries {
			now := time.Now().UTC()
			api.Patch(path, fmt.Sprintf(`{"spec": {"renewTime": %q}}`, now.Format(metav1.RFC3339Micro)))
			lab.Wait(t, "the renewal to run out", func() error {
				samples := e.Metrics()
				if renewed := samples.Select(`control_plane_leader_renew_timestamp_seconds{component="tenant/flapping"}`); len(renewed) != 1 || renewed[0].Value < float64(now.Unix()) {
					return fmt.Errorf("the last renewal is %s", renewed)
				}
				return samples.Has(hasLeader+" 0", schedulerLeads)
			})
		}
		if n := lists.Load(); n >= expiries {
			t.Errorf("%d lists of all Leases for %d expiries", n, expiries)
		}
	})

	t.Run("a quiet ConfigMap lock has large neighbours", func(t *testing.T) {
		t.Parallel()
		l, api := l.For(t), api.For(t)
		const neighbour = 900_000
		api.Create(fmt.Sprintf(`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "legacy", "name": "large"}, "data": {"a": %q}}`, strings.Repeat("x", neighbour)))
		api.Create(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: legacy, name: lock, annotations: {control-plane.alpha.kubernetes.io/leader: '{"holderIdentity": "", "leaseDurationSeconds": 1}'}}}`)
		api.Patch("/api/v1/namespaces/legacy/configmaps/large", `{"data": {"b": "written last"}}`)
		p := startProxy(t, l, api)
		var lists, downloaded atomic.Int64
		p.answer(func(w http.ResponseWriter, r *http.Request) bool {
			if !strings.HasPrefix(r.URL.Path, "/api/v1/namespaces/legacy/configmaps") || isWatch(r) {
				return false
			}
			r.Header.Set("Accept-Encoding", "identity")
			p.upstream.ServeHTTP(countingWriter{w, &downloaded}, r)
			if r.URL.Query().Has("limit") {
				lists.Add(1)
			}
			return true
		})
		e := l.StartExporter(l.TokenKubeconfig(p.URL, token), "--no-probe", "--config.file="+l.WriteFile("config.yml", "elections: {legacy_namespaces: [legacy]}"))
		e.WaitMetrics(`control_plane_has_leader{component="legacy/lock"} 0`)
		lists.Store(0)
		downloaded.Store(0)
		lab.Wait(t, "three checks", func() error { return holds(lists.Load() >= 3, "there were fewer") })
		if n := downloaded.Load(); n > 2*neighbour { // a busy machine may cause one relist
			t.Errorf("three checks downloaded %d bytes", n)
		}
	})
}

type countingWriter struct {
	http.ResponseWriter
	bytes *atomic.Int64
}

func (w countingWriter) Write(data []byte) (int, error) {
	w.bytes.Add(int64(len(data)))
	return w.ResponseWriter.Write(data)
}
