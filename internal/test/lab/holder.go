package lab

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Lease describes a lock for a Holder.
type Lease struct {
	Namespace string
	Name      string
	Identity  string
	Duration  time.Duration
	// Skew is how wrong the holder's clock is.
	Skew time.Duration
}

// Holder renews a Lease twice a second. Unlike a real component it never gives
// up during an outage, so a test knows that its lock is live throughout.
type Holder struct {
	// Stop ends the renewals as a crash would.
	Stop func()

	renewed atomic.Pointer[time.Time]
}

// Hold creates a Lease and keeps renewing it.
func (a *APIServer) Hold(lease Lease) *Holder {
	a.lab.t.Helper()
	clock := func() string { return time.Now().Add(lease.Skew).UTC().Format(metav1.RFC3339Micro) }
	path := a.Create(fmt.Sprintf(`
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {namespace: %q, name: %q}
spec: {holderIdentity: %q, leaseDurationSeconds: %.0f, leaseTransitions: 0, acquireTime: %[5]q, renewTime: %[5]q}
`, lease.Namespace, lease.Name, lease.Identity, lease.Duration.Seconds(), clock()))[0]

	stop, stopped := make(chan struct{}), make(chan struct{})
	holder := &Holder{Stop: sync.OnceFunc(func() { close(stop); <-stopped })}
	a.lab.t.Cleanup(holder.Stop)
	go func() {
		defer close(stopped)
		client := a.Admin
		client.Timeout = 3 * time.Second
		for {
			began := time.Now()
			if _, err := client.Do(http.MethodPatch, a.URL+path, fmt.Appendf(nil, `{"spec": {"renewTime": %q}}`, clock())); err == nil {
				holder.renewed.Store(&began)
			}
			select {
			case <-stop:
				return
			case <-time.After(500 * time.Millisecond):
			}
		}
	}()
	return holder
}

// RenewedSince reports whether a renewal that began after the given time has succeeded.
func (h *Holder) RenewedSince(since time.Time) bool {
	renewed := h.renewed.Load()
	return renewed != nil && renewed.After(since)
}
