package bench

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// cluster is a control plane that can be filled quickly: unlike the lab's client, it keeps its connections.
type cluster struct {
	*lab.APIServer
	lab    *lab.Lab
	client *http.Client
}

func startCluster(b *testing.B) *cluster {
	b.Setenv("LAB_PATH", filepath.Dir(ownCopy(b, lab.Binary(b)))+":"+os.Getenv("LAB_PATH")) // the lab starts this copy
	l := lab.New(b)
	api := l.StartAPIServer(l.Host(1), l.StartEtcd(lab.EtcdOptions{MetricsPort: 2381}))
	api.AddNode(l.Host(1))
	// These leases outlast any load that the benchmarks make.
	patient := []string{"--leader-elect-lease-duration=60s", "--leader-elect-renew-deadline=55s", "--leader-elect-retry-period=2s"}
	for _, c := range []*lab.Component{api.Component, api.StartScheduler(l.Host(1), patient...), api.StartControllerManager(l.Host(1), patient...)} {
		api.AddMirrorPod(c)
	}
	transport := &http.Transport{TLSClientConfig: api.Admin.TLS.Clone(), MaxIdleConnsPerHost: 100}
	b.Cleanup(transport.CloseIdleConnections)
	return &cluster{APIServer: api, lab: l, client: &http.Client{Transport: transport}}
}

// readerToken returns the token file of a service account that may read everything.
func (c *cluster) readerToken() string {
	token := c.Token("monitoring", "reader")
	c.Grant("reader", "monitoring", "reader", `[{apiGroups: ["*"], resources: ["*"], verbs: [get, list, watch]}]`)
	return c.lab.WriteFile("token", token)
}

// startExporter returns an exporter that has found every operator's pods.
func (c *cluster) startExporter(b *testing.B, kubeconfig string) *lab.Exporter {
	e := c.lab.For(b).StartExporter(kubeconfig)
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
