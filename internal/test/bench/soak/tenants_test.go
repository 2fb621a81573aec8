package soak

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const (
	tenantLeases = "/apis/coordination.k8s.io/v1/namespaces/tenant/leases"
	// quietLeases make a list of all Leases take two pages.
	quietLeases = 300
	mutexes     = 20
)

// tenants keeps another namespace busy with the Leases that are hardest on an observer.
type tenants struct {
	apis   []*lab.APIServer
	writes atomic.Int64 // that succeeded
}

func startTenants(b *testing.B, apis []*lab.APIServer) *tenants {
	t := &tenants{apis: apis}
	apis[0].Create(tenantLease("flapping", 1))
	for i := range quietLeases {
		apis[0].Create(tenantLease(fmt.Sprint("quiet-", i), 15))
	}
	var writers sync.WaitGroup
	b.Cleanup(writers.Wait)
	writers.Go(func() { // a mutex is made and deleted at once
		repeat(b.Context(), 200*time.Millisecond, func(turn int) {
			name := fmt.Sprint("mutex-", turn%mutexes)
			t.write(turn, http.MethodPost, tenantLeases, tenantLease(name, 15))
			t.write(turn, http.MethodDelete, tenantLeases+"/"+name, "")
		})
	})
	writers.Go(func() { // this one runs out between its renewals
		repeat(b.Context(), 3*time.Second, func(turn int) {
			t.write(turn, http.MethodPatch, tenantLeases+"/flapping", tenantLease("flapping", 1))
		})
	})
	return t
}

func tenantLease(name string, seconds int) string {
	return fmt.Sprintf(`{"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"namespace": "tenant", "name": %q},
		"spec": {"holderIdentity": "worker", "leaseDurationSeconds": %d, "leaseTransitions": 0, "renewTime": %q}}`,
		name, seconds, time.Now().UTC().Format(metav1.RFC3339Micro))
}

// write fails whenever the storm has struck its API server, which is no fault.
func (t *tenants) write(turn int, method, path, body string) {
	api := t.apis[turn%len(t.apis)]
	client := api.Admin
	client.Timeout = time.Second
	if _, err := client.Do(method, api.URL+path, []byte(body)); err == nil {
		t.writes.Add(1)
	}
}

func repeat(ctx context.Context, interval time.Duration, step func(turn int)) {
	for turn := 0; ctx.Err() == nil; turn++ {
		step(turn)
		time.Sleep(interval)
	}
}
