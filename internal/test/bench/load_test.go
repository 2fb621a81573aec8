package bench

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// By default, client-go renews a lock and a kubelet its Node's Lease at these intervals.
const retryPeriod, heartbeatInterval = 2 * time.Second, 10 * time.Second

// startKubelets sends the heartbeats of the control plane's Nodes until the benchmark ends.
func (c *cluster) startKubelets(b *testing.B, hosts []lab.Host) {
	c.fill(b, 0, len(hosts), func(i int) (string, string) { return nodeLease(hosts[i].Name) })
	next, ticks := 0, time.Tick(heartbeatInterval/time.Duration(len(hosts)))
	repeat(b, 1, func(ctx context.Context) error {
		<-ticks
		next = (next + 1) % len(hosts)
		return c.renew(ctx, "kube-node-lease", hosts[next].Name)
	})
}

// startOperators adds the operators, and keeps their locks live until the benchmark ends.
func (c *cluster) startOperators(b *testing.B) {
	c.fill(b, 0, 1, func(int) (string, string) { return namespace("operators") })
	for i := range operators {
		lab.Must(b, c.addOperator(b, i))
	}
	var next atomic.Int64
	ticks := time.Tick(retryPeriod / operators)
	repeat(b, 4, func(ctx context.Context) error {
		<-ticks
		return c.renew(ctx, "operators", operatorName(int(next.Add(1)%operators)))
	})
}

// startHeartbeats renews the Nodes' Leases as fast as the machine allows, until the benchmark ends. It returns their count.
func (c *cluster) startHeartbeats(b *testing.B, nodes int) *atomic.Int64 {
	var count atomic.Int64
	repeat(b, 4, func(ctx context.Context) error {
		return c.renew(ctx, "kube-node-lease", fmt.Sprint("node-", count.Add(1)%int64(nodes)))
	})
	return &count
}

func (c *cluster) renew(ctx context.Context, namespace, name string) error {
	return c.send(ctx, http.MethodPatch, leases(namespace)+"/"+name, fmt.Sprintf(`{"spec": {"renewTime": %q}}`, stamp(time.Now())))
}

func repeat(b *testing.B, workers int, step func(context.Context) error) {
	ctx := b.Context()
	var group sync.WaitGroup
	b.Cleanup(group.Wait)
	for range workers {
		group.Go(func() {
			var err error
			for err == nil {
				err = step(ctx)
			}
			if ctx.Err() == nil {
				b.Errorf("the load has stopped: %v", err)
			}
		})
	}
}
