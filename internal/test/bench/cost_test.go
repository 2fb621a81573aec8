package bench

import (
	"io"
	"slices"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// costWindow is long because the speed of a shared machine can halve for some seconds.
const costWindow = 20 * time.Second

// cost is what one answer takes, and what the process holds while it gives them.
type cost struct{ milliseconds, allocated, resident float64 }

func (c *cluster) kubeletCost(b *testing.B, kubeconfig string, nodes int) cost {
	e := c.lab.For(b).StartExporter(kubeconfig, "--discovery.kubelet", "--no-probe")
	e.WaitSynced()
	targets, err := e.Targets("?component=kubelet")
	if want := nodes + 3; len(targets) != want {
		b.Fatalf("%d kubelets are listed, want %d: %v", len(targets), want, err)
	}
	return costOf(b, e, "/sd?component=kubelet")
}

func (c *cluster) lockCost(b *testing.B, kubeconfig string, locks int) cost {
	e := c.lab.For(b).StartExporter(kubeconfig)
	e.WaitSynced()
	if shown := len(e.Metrics().Select(`control_plane_leader_info{lock_kind="Lease"}`)); shown != locks {
		b.Fatalf("%d locks are shown, want %d", shown, locks)
	}
	return costOf(b, e, "/metrics")
}

func costOf(b *testing.B, e *lab.Exporter, route string) cost {
	allocated := func() float64 { return e.Metrics().Select("go_memstats_alloc_bytes_total")[0].Value / 1e6 }
	first := allocated()
	before := allocated()
	var times []time.Duration
	for end := time.Now().Add(costWindow); time.Now().Before(end); {
		began := time.Now()
		fetch(b, e.URL+route, io.Discard)
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	c := cost{milliseconds: times[len(times)/2].Seconds() * 1000, resident: megabytes(b, e.Process, "VmRSS")}
	reading := before - first // what it costs to ask for the counter
	c.allocated = (allocated() - before - reading) / float64(len(times))
	figure(route, "%.1f ms, %.1f MB allocated, %.1f MB resident", c.milliseconds, c.allocated, c.resident)
	return c
}

func (c cost) compare(b *testing.B, tenth cost) {
	goal(b, "time / with a tenth", c.milliseconds/tenth.milliseconds, 20)
	goal(b, "allocation / with a tenth", c.allocated/tenth.allocated, 12)
	goal(b, "resident memory / with a tenth", c.resident/tenth.resident, 10)
}
