//go:build consumers

package page

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// The service proxy rewrites the markup and its links, and is itself gone in an outage of the API.
func TestHistoryThroughTheServiceProxy(t *testing.T) {
	const (
		leases = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/"
		path   = "/api/v1/namespaces/monitoring/services/exporter:http/proxy/"
	)
	l := lab.New(t)
	network := l.StartPodNetwork()
	api := l.StartAPI(network.Flag)
	hold := func(name string, lasts time.Duration) *lab.Holder {
		return api.Hold(lab.Lease{Namespace: "kube-system", Name: name, Identity: "cp1", Duration: lasts})
	}
	handOver := func(name string, transitions int) {
		api.Patch(leases+name, fmt.Sprintf(`{"spec": {"holderIdentity": "cp%d", "leaseTransitions": %d, "acquireTime": %q}}`,
			transitions+1, transitions, time.Now().UTC().Format("2006-01-02T15:04:05.000000Z")))
	}
	hold("kube-scheduler", time.Minute)
	manager, operator := hold("kube-controller-manager", 5*time.Second), hold("operator", time.Minute)
	exporter := l.StartExporter(api.Kubeconfig)
	exporter.WaitSynced()
	network.Expose(api, "monitoring", "exporter", "http", exporter.Addr)

	b := openTab(t)
	b.run(chromedp.Navigate(kubectlProxy(t, api) + path + "?window=20m"))
	b.waitText("#handovers", "No handover is on record for the last 20m. The record starts")
	for i := 1; i <= 12; i++ {
		handOver("kube-scheduler", i)
		b.waitText("#handovers", fmt.Sprintf("cp%d to cp%d", i, i+1))
	}
	b.follow("#handovers a[rel=next]")
	b.waitText("#handovers", "cp1 to cp2")
	b.must(`[location.pathname, document.querySelectorAll(".term[title^=cp]").length > 12]`, path+",true")

	manager.Stop()
	b.waitText(".counts", "1 with no leader")
	b.follow(".counts a")
	b.waitText("#locks [aria-current]", "no leader (1)")
	b.must(`[...document.querySelectorAll("#locks th a")].map(a => a.text)`, "kube-controller-manager")

	handOver("operator", 1)
	b.waitText("#handovers", "kube-system/operator")
	operator.Stop()
	api.Delete(leases + "operator")
	b.follow("#locks .choices a")
	b.waitText("#locks", "kube-scheduler")
	lab.Wait(t, "the deleted lock to leave the list", func() error {
		if text := b.eval("locks.innerText"); strings.Contains(text, "operator") {
			return fmt.Errorf("it still has %s", text)
		}
		return nil
	})
	b.waitText("#handovers", "kube-system/operator cp1 to cp2")

	api.Kill()
	b.waitText("#stale", "The exporter is not answering.")
	lab.Wait(t, "the outage to be long enough for the history", func() error {
		history, err := lab.Client{}.Get(exporter.URL + "/api/v1/history")
		if err == nil && !strings.Contains(string(history), `"blind"`) {
			return fmt.Errorf("it has only %s", history)
		}
		return err
	})
	api.Restart()
	b.waitText("#handovers", "The API could not be read for")
	b.must(`[...document.querySelectorAll(".lanes .unknown title")].some(e => e.textContent.startsWith("The API could not be read"))`, "true")
	b.photograph("service-proxy")
}

// kubectlProxy stands before an API server as kubectl proxy does, and returns its URL.
func kubectlProxy(t *testing.T, api *lab.APIServer) string {
	target, err := url.Parse(api.URL)
	lab.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport = &http.Transport{TLSClientConfig: api.Admin.TLS}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	return server.URL
}
