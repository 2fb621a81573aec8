package bench

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// cluster is a control plane that can be filled quickly: unlike the lab's client, it keeps its connections.
type cluster struct {
	*lab.APIServer // that of the first member
	lab            *lab.Lab
	client         *http.Client
	instances      []*lab.Component
}

// startCluster starts a control plane as kubeadm lays it out: each member is a Node that runs all four components.
func startCluster(b *testing.B, members int) *cluster {
	useOwnCopy(b)
	c := &cluster{lab: lab.New(b)}
	// These time-outs outlast any load that the benchmarks make.
	patient := []string{"--leader-elect-lease-duration=60s", "--leader-elect-renew-deadline=55s", "--leader-elect-retry-period=2s"}
	patientEtcd := func(lab.Host) []string { return []string{"--election-timeout=5000"} }
	for _, member := range c.lab.StartEtcd(lab.EtcdOptions{Hosts: c.lab.Hosts(members), MetricsPort: 2381, Flags: patientEtcd}).Members {
		api := c.lab.StartAPIServer(member.Host, &lab.Etcd{Members: []*lab.EtcdMember{member}})
		c.APIServer = cmp.Or(c.APIServer, api)
		c.AddNode(member.Host)
		c.instances = append(c.instances, member.Component, api.Component, api.StartScheduler(member.Host, patient...), api.StartControllerManager(member.Host, patient...))
	}
	for _, instance := range c.instances {
		c.addReadyPod(instance)
	}
	transport := &http.Transport{TLSClientConfig: c.Admin.TLS.Clone(), MaxIdleConnsPerHost: 100}
	b.Cleanup(transport.CloseIdleConnections)
	c.client = &http.Client{Transport: transport}
	c.startKubelets(b, c.lab.Hosts(members))
	return c
}

func (c *cluster) addReadyPod(instance *lab.Component) {
	c.Patch(c.AddMirrorPod(instance)+"/status", `{"status": {"conditions": [{"type": "Ready", "status": "True"}]}}`)
}

// provesAll fails unless an exporter is doing all its work. A Node may stop only once its peers have passed their checks and sent heartbeats.
func provesAll(e *lab.Exporter) {
	want := []string{"control_plane_healthy 1"}
	for _, node := range []string{"cp1", "cp2", "cp3"} {
		want = append(want, fmt.Sprintf(`control_plane_can_stop{target_node=%q} 1`, node))
	}
	for _, source := range []string{"other-leases", "heartbeats", "history-file", "history-configmap"} {
		want = append(want, fmt.Sprintf(`control_plane_exporter_source_up{source_name=%q} 1`, source))
	}
	e.WaitMetrics(want...)
}

// readerToken returns the token file of a service account that may read everything, and write a history.
func (c *cluster) readerToken() string {
	token := c.Token("monitoring", "reader")
	c.Grant("reader", "monitoring", "reader", `[{apiGroups: ["*"], resources: ["*"], verbs: [get, list, watch]}, {apiGroups: [""], resources: [configmaps], verbs: [patch]}]`)
	return c.lab.WriteFile("token", token)
}

// startExporter returns an exporter with the chart's flags that has found every operator's pods.
func (c *cluster) startExporter(b *testing.B, kubeconfig string) *lab.Exporter {
	dir := b.TempDir()
	history := "history-" + strings.ToLower(rand.Text())
	c.For(b).Create(fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {namespace: monitoring, name: %s}", history))
	e := c.lab.For(b).StartExporter(kubeconfig, "--sd.file="+dir+"/targets.json", "--history.file="+dir+"/history.jsonl", "--history.configmap=monitoring/"+history)
	e.WaitSynced()
	lab.WaitFor(b, 3*lab.Timeout, "the operators' pods", func() error {
		if found := len(e.Metrics().Select(`control_plane_candidate{candidate_namespace="operators"}`)); found != operators*replicas {
			return fmt.Errorf("%d of %d are found", found, operators*replicas)
		}
		return nil
	})
	return e
}

func (c *cluster) send(ctx context.Context, method, path, body string) error {
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	request.Header.Set("Accept", "application/vnd.kubernetes.protobuf") // cheaper for the server
	response, err := c.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode/100 != 2 {
		err = fmt.Errorf("%s %s: %s: %.300q", method, path, response.Status, answer)
	}
	return err
}

// fill creates the objects numbered from first up to, but not including, end.
func (c *cluster) fill(b *testing.B, first, end int, object func(i int) (collection, body string)) {
	b.Helper()
	group, ctx := errgroup.WithContext(b.Context())
	group.SetLimit(16)
	for i := first; i < end; i++ {
		collection, body := object(i)
		group.Go(func() error { return c.send(ctx, http.MethodPost, collection, body) })
	}
	lab.Must(b, group.Wait())
}
