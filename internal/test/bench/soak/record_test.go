package soak

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const corePrefix = "/registry/leases/kube-system/kube-"

// record is every write to the core Leases, taken from etcd and not through an API server.
type record struct {
	client *clientv3.Client

	mu     sync.Mutex // guards writes
	writes map[string]map[int64]write
}

// startRecord follows each member, so that a paused one delays nothing.
func startRecord(b *testing.B, etcd *lab.Etcd) *record {
	r := &record{writes: map[string]map[int64]write{scheduler: {}, controllerManager: {}}}
	var followers sync.WaitGroup
	b.Cleanup(followers.Wait)
	for _, url := range etcd.ClientURLs() {
		client, err := clientv3.New(clientv3.Config{Endpoints: []string{url}, Logger: zap.NewNop()})
		if err != nil {
			b.Fatal(err)
		}
		r.client = client
		followers.Go(func() {
			defer client.Close()
			if err := r.follow(b.Context(), client); err != nil {
				b.Errorf("the record from %s is broken: %v", url, err)
			}
		})
	}
	return r
}

func (r *record) follow(ctx context.Context, client *clientv3.Client) error {
	for response := range client.Watch(ctx, corePrefix, clientv3.WithPrefix(), clientv3.WithRev(1)) {
		if err := response.Err(); err != nil && ctx.Err() == nil {
			return err
		}
		for _, e := range response.Events {
			w, err := decode(e.Kv.Value)
			if err != nil {
				return err
			}
			r.mu.Lock()
			writes := r.writes[path.Base(string(e.Kv.Key))]
			if _, known := writes[e.Kv.Version]; !known {
				writes[e.Kv.Version] = w
			}
			r.mu.Unlock()
		}
	}
	return nil
}

func decode(stored []byte) (write, error) {
	var envelope runtime.Unknown
	var lease coordinationv1.Lease
	if len(stored) < len("k8s\x00") || envelope.Unmarshal(stored[len("k8s\x00"):]) != nil || lease.Unmarshal(envelope.Raw) != nil {
		return write{}, fmt.Errorf("%q is no Lease", stored)
	}
	return write{
		identity: ptr.Deref(lease.Spec.HolderIdentity, ""),
		duration: time.Duration(*lease.Spec.LeaseDurationSeconds) * time.Second,
		earliest: lease.Spec.RenewTime.Time,
		latest:   time.Now(),
	}, nil
}

// catchUp waits until the record has as many writes as etcd has counted.
func (r *record) catchUp(b *testing.B) {
	lab.Wait(b, "the record to be whole", func() error {
		ctx, cancel := context.WithTimeout(b.Context(), 5*time.Second)
		defer cancel()
		response, err := r.client.Get(ctx, corePrefix, clientv3.WithPrefix())
		if err != nil {
			return err
		}
		for _, kv := range response.Kvs {
			if have := len(r.histories()[path.Base(string(kv.Key))]); int64(have) < kv.Version {
				return fmt.Errorf("it has %d of %d writes to %s", have, kv.Version, kv.Key)
			}
		}
		return nil
	})
}

func (r *record) histories() map[string]history {
	r.mu.Lock()
	defer r.mu.Unlock()
	histories := map[string]history{}
	for component, writes := range r.writes {
		for _, version := range slices.Sorted(maps.Keys(writes)) {
			histories[component] = histories[component].add(writes[version])
		}
	}
	return histories
}

func (r *record) holder(component string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.writes[component][int64(len(r.writes[component]))].identity
}
