package e2e

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

type historyAnswer struct {
	Since     time.Time
	Handovers []history.Handover
	Outages   []history.Outage
}

// The steps build on each other.
func TestHistoryInAConfigMap(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	api := l.StartAPI()
	const configMap, lease = "/api/v1/namespaces/default/configmaps/history", "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/kube-scheduler"
	api.Hold(lab.Lease{Namespace: "kube-system", Name: "kube-scheduler", Identity: "cp1", Duration: time.Minute})
	start := func(flags ...string) *lab.Exporter {
		exporter := l.StartExporter(api.Kubeconfig, append(flags, "--no-probe", "--history.configmap=default/history")...)
		exporter.WaitMetrics(`control_plane_has_leader{component="kube-scheduler"} 1`)
		return exporter
	}
	handOver := func(n int) {
		api.Patch(lease, fmt.Sprintf(`{"spec": {"holderIdentity": "cp%d", "leaseTransitions": %[1]d, "acquireTime": %q}}`, n, time.Now().UTC().Format("2006-01-02T15:04:05.000000Z")))
	}
	says := func(exporter *lab.Exporter, words string) {
		t.Helper()
		lab.Wait(t, "status to say why", func() error {
			output, _ := run(t, l, "status", "--exporter.url="+exporter.URL)
			return holds(strings.Contains(output, words), output)
		})
	}
	recordOf := func(exporter *lab.Exporter) (record historyAnswer) {
		lab.Must(t, lab.Client{}.GetJSON(exporter.URL+"/api/v1/history", &record))
		return record
	}
	saved := func() string {
		var m corev1.ConfigMap
		api.Get(configMap, &m)
		return m.Data["history.jsonl"]
	}

	// No bad state loses the handovers of the old file, nor the one that is seen meanwhile.
	first := start("--history.file=" + l.WriteFile("history", strings.ReplaceAll(lab.ReadFile(t, "testdata/history/v1.jsonl"), `{"term":{"component":"kube-`, `{"term":{"component":"old-`)))
	says(first, "create configmap history")
	handOver(2)
	const later = `{"format":"control-plane-exporter history","version":2}`
	api.Create(fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: history}, data: {history.jsonl: %q, other: kept}}", later))
	says(first, "a later release wrote it")
	if saved() != later {
		t.Errorf("it was overwritten with %s", saved())
	}
	api.Patch(configMap, `{"data": {"history.jsonl": "garbage"}}`)
	says(first, "remove its key history.jsonl")
	api.Patch(configMap, `{"data": {"history.jsonl": null}}`)
	first.WaitMetrics(`control_plane_exporter_source_up{source_name="history-configmap"} 1`)

	api.Grant("reader", "default", "reader", `[{apiGroups: ["", coordination.k8s.io], resources: [pods, nodes, leases, endpoints, configmaps], verbs: [get, list, watch]}]`)
	forbidden := l.StartExporter(l.TokenKubeconfig(api.URL, l.WriteFile("token", api.Token("default", "reader"))), "--no-probe", "--history.configmap=default/history")
	says(forbidden, "patch")
	forbidden.Kill()

	// Both replicas see one handover, and both write as they stop.
	second := start()
	handOver(3)
	lab.WaitFor(t, 2*lab.Timeout, "both replicas to tell one story", func() error {
		a, b := recordOf(first), recordOf(second)
		return holds(len(a.Handovers) == 4 && a.Handovers[0].Final && reflect.DeepEqual(a, b), fmt.Sprintf("have\n%+v and\n%+v", a, b))
	})
	before := recordOf(first)
	first.Signal(syscall.SIGTERM)
	second.Stop()
	first.Wait()

	handOver(4)
	time.Sleep(3 * time.Second) // the outage itself: shorter ones are not recorded
	third := start()
	lab.Wait(t, "the handover that nobody saw", func() error { return holds(len(recordOf(third).Handovers) == 5, saved()) })
	after := recordOf(third)
	unwatched := slices.ContainsFunc(after.Outages, func(o history.Outage) bool { return o.Kind == history.Unwatched })
	if !reflect.DeepEqual(after.Handovers[1:], before.Handovers) || after.Handovers[0].Cause != history.Unobserved || !unwatched || !after.Since.Equal(before.Since) {
		t.Errorf("got\n%+v, after\n%+v", after, before)
	}
	expect(t, l, 0, []string{"history", "--exporter.url=" + third.URL}, "Its record starts at", "No exporter ran for", "at most")
}
