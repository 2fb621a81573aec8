package bench

import (
	"bufio"
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// delay times handovers from a bare watch's event to the end of the first scrape that shows them.
func (c *cluster) delay(b *testing.B, kubeconfig string, nodes int) {
	e := c.startExporter(b, kubeconfig)
	c.startHeartbeats(b, nodes)
	watch, err := c.client.Get(c.URL + leases("operators") + "?watch=true&fieldSelector=metadata.name=operator-0")
	lab.Must(b, err)
	defer watch.Body.Close()
	events := bufio.NewScanner(watch.Body)

	delays, again := make([]time.Duration, 500), 0
	ranBefore, waitedBefore := scheduled(b, e.Process)
	for i := range delays {
		holder := fmt.Appendf(nil, `"successor-%d"`, i)
		written := make(chan error, 1)
		go func() {
			written <- c.send(b.Context(), http.MethodPatch, leases("operators")+"/operator-0", fmt.Sprintf(`{"spec": {"holderIdentity": %s}}`, holder))
		}()
		for !bytes.Contains(events.Bytes(), holder) {
			if !events.Scan() {
				b.Fatalf("the bare watch ended: %v", events.Err())
			}
		}
		seen := time.Now()
		for body := new(bytes.Buffer); ; again++ {
			if fetch(b, e.URL+"/metrics", body); bytes.Contains(body.Bytes(), holder) {
				break
			}
			if body.Reset(); time.Since(seen) > lab.Timeout {
				b.Fatalf("/metrics never showed %s", holder)
			}
		}
		delays[i] = time.Since(seen)
		lab.Must(b, <-written)
	}
	ran, waited := scheduled(b, e.Process)
	each := func(d time.Duration) float64 { return d.Seconds() * 1000 / float64(len(delays)) }
	figure("the exporter's threads, for each handover", "%.1f ms running, %.1f ms waiting for a core", each(ran-ranBefore), each(waited-waitedBefore))
	slices.Sort(delays)
	figure("scrapes that came too early", "%d, for %d handovers", again, len(delays))
	figure("median delay (ms)", "%.2f", delays[len(delays)/2].Seconds()*1000)
	figure("p99 delay (ms)", "%.2f", delays[len(delays)*99/100].Seconds()*1000)
}
