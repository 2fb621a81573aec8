package bench

import (
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const auditPolicy = `
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [ResponseStarted, ResponseComplete]
rules: [{level: Metadata, userGroups: ["system:serviceaccounts:monitoring"]}]
`

// BenchmarkRequests counts, in the API server's audit log, what two exporters ask. Only one of them is scraped.
func BenchmarkRequests(b *testing.B) {
	policy, log := filepath.Join(b.TempDir(), "policy.yaml"), filepath.Join(b.TempDir(), "audit.log")
	lab.Replace(b, policy, auditPolicy)
	c := startCluster(b, "--audit-policy-file="+policy, "--audit-log-path="+log)
	c.startElections(b)
	c.fill(b, 0, 1, team)
	c.fill(b, 0, 500, abandonedLock)
	idle, scraped := c.lab.StartExporter(c.reader("idle")), c.lab.StartExporter(c.reader("scraped"))
	idle.WaitSynced()
	scraped.WaitSynced()
	requests := func(account string) int {
		return strings.Count(lab.ReadFile(b, log), `"username":"system:serviceaccount:monitoring:`+account+`"`)
	}

	time.Sleep(2 * time.Second) // the window must hold neither the start nor the edge of a round of checks
	idleBefore, scrapedBefore, scrapes := requests("idle"), requests("scraped"), 0
	for end := time.Now().Add(window); time.Now().Before(end); time.Sleep(100 * time.Millisecond) {
		for _, route := range []string{"/metrics", "/sd", "/api/v1/status"} {
			fetch(b, scraped.URL+route, io.Discard)
		}
		scrapes++
	}
	atRest, inUse := requests("idle")-idleBefore, requests("scraped")-scrapedBefore
	if expired := count(idle.Metrics().Select("control_plane_has_leader"), 0); expired != 500 || atRest == 0 {
		b.Fatalf("%d locks have expired, want 500; the audit log shows %d requests", expired, atRest)
	}
	figure("requests at the start", "%d", idleBefore)
	figure("requests in a minute", "%d at rest, %d with %d scrapes", atRest, inUse, scrapes)
	goal("requests a second at rest", float64(atRest)/window.Seconds(), 1)
}
