package bench

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const handovers = 60

// delay times handovers in kube-system, whose stream is that of the core locks, and among the operators, whose stream is read in batches.
func (c *cluster) delay(b *testing.B, kubeconfig string, nodes int) {
	e := c.startExporter(b, kubeconfig)
	c.startHeartbeats(b, nodes)
	for _, namespace := range []string{"kube-system", "operators"} {
		delays, gapErrors := c.handOver(b, e, namespace)
		figure(namespace+": delay (s)", "%.3f at the median, %.3f at most", percentile(delays, 50), slices.Max(delays))
		figure(namespace+": error of a gap (s)", "%.3f at the median, %.3f at most", percentile(gapErrors, 50), slices.Max(gapErrors))
		// A write can itself take longer on a machine as busy as this.
		goal(b, namespace+": delay of 9 in 10 (s)", percentile(delays, 90), 1)
		goal(b, namespace+": error of 9 gaps in 10 (s)", percentile(gapErrors, 90), 0.1)
	}
}

// handOver passes a new lock on as soon as a scrape shows its holder, which is the start of a batch and so the worst time.
// It returns the seconds from the start of each write to the end of that scrape, and by how many each gap differs from the Lease's own times.
func (c *cluster) handOver(b *testing.B, e *lab.Exporter, namespace string) (delays, gapErrors []float64) {
	path, component := leases(namespace)+"/timed", namespace+"/timed"
	last := time.Now()
	c.fill(b, 0, 1, func(int) (string, string) { return lock(namespace, "timed", "first", last) })
	defer c.For(b).Delete(path)
	e.WaitMetrics(fmt.Sprintf(`control_plane_has_leader{component=%q} 1`, component))
	for i := range handovers {
		now, holder := time.Now(), fmt.Sprint("successor-", i)
		lab.Must(b, c.send(b.Context(), http.MethodPatch, path,
			fmt.Sprintf(`{"spec": {"holderIdentity": %q, "acquireTime": %[2]q, "renewTime": %[2]q, "leaseTransitions": %d}}`, holder, stamp(now), i+2)))
		samples := e.Metrics()
		for ; len(samples.Select(fmt.Sprintf(`control_plane_leader_info{component=%q,identity=%q}`, component, holder))) == 0; samples = e.Metrics() {
			if time.Since(now) > lab.Timeout {
				b.Fatalf("/metrics never showed %s", holder)
			}
			time.Sleep(10 * time.Millisecond)
		}
		delays = append(delays, time.Since(now).Seconds())
		gap := samples.Select(fmt.Sprintf(`control_plane_leader_last_failover_seconds{component=%q}`, component))
		if len(gap) != 1 {
			b.Fatalf("the handover to %s has no gap", holder)
		}
		gapErrors, last = append(gapErrors, math.Abs(gap[0].Value-now.Sub(last).Seconds())), now
	}
	return delays, gapErrors
}

func percentile(values []float64, percent int) float64 {
	return slices.Sorted(slices.Values(values))[len(values)*percent/100]
}
