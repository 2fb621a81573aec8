package compat

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const schedulerLease = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/kube-scheduler"

var client = lab.Client{TLS: lab.AnyServer()}

// running is a version's programs, in a cluster that brings out every series and key.
//
// That cluster is healthy by any evidence: its etcd is real, its Node is ready and sends heartbeats,
// and its pods are ready and answer. So the pins hold however a later release judges health.
type running struct {
	checkout
	lab             *lab.Lab
	api             *lab.APIServer
	exporter, relay server
	// refused is an exporter with the kubeconfig noRights, whose user may read nothing.
	refused  server
	noRights string
}

// server is a running exporter or relay.
type server struct {
	*lab.Process
	url string
}

func (c checkout) start(t *testing.T) running {
	l := lab.New(t)
	r := running{checkout: c, lab: l, api: startCluster(t, l)}
	// A saved list that cannot be written makes a source with an error.
	r.exporter = c.serve(l, r.api.Kubeconfig, "--sd.file="+filepath.Join(l.WriteFile("file", ""), "sd.json"),
		"--log.format=json", "--config.file="+l.WriteFile("serve.yaml", onHost(t, l, "serve.yaml")))
	r.noRights = l.TokenKubeconfig(r.api.URL, l.WriteFile("token", r.api.Token("default", "nobody")))
	r.refused = c.serve(l, r.noRights, "--no-probe")
	r.relay = c.startRelay(l, "--config.file="+relayConfig(t, l), "--relay.pki-dir="+l.CA.Dir)
	lab.Wait(t, "the exporter to be ready", client.Answers(r.exporter.url+"/-/ready"))

	r.handOverScheduler(t)
	r.waitForSeries(t,
		`control_plane_leader_handover_gap_seconds{component="kube-scheduler",to="cp1"}`,
		`control_plane_leader_info{component="etcd",holder="cp1"}`,
		`control_plane_candidate{component="shop/lock"}`,
		`control_plane_target_info{component="etcd",route="direct"}`,
		`control_plane_exporter_source_up{source_name="sd-file"}`)
	lab.Wait(t, "the relay to list etcd's members", client.Answers(r.relay.url+"/metrics/kube-etcd/"+l.Host(1).Addr(2379)))
	return r
}

func startCluster(t *testing.T, l *lab.Lab) *lab.APIServer {
	host := l.Host(1)
	api := l.StartAPIServer(host, l.StartEtcd(lab.EtcdOptions{MetricsPort: 2381}), "--feature-gates=ComponentFlagz=false")
	answerAll(t, host.Addr(10259)) // the scheduler
	answerAll(t, host.Addr(10257)) // the controller-manager
	api.Create(onHost(t, l, "cluster.yaml"))
	api.Hold(lab.Lease{Namespace: "kube-node-lease", Name: host.Name, Identity: host.Name, Duration: 40 * time.Second})
	api.Hold(lab.Lease{Namespace: "shop", Name: "lock", Identity: "shop-6d5f7c9b8-x2k4q", Duration: time.Minute})
	return api
}

// answerAll stands in for a component that passes every check.
func answerAll(t *testing.T, addr string) {
	listener, err := net.Listen("tcp", addr)
	lab.Must(t, err)
	ok := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "ok") })
	component := &httptest.Server{Listener: listener, Config: &http.Server{Handler: ok}}
	component.StartTLS()
	t.Cleanup(component.Close)
}

// handOverScheduler has cp0 release the lock to cp1. The exporter sees each step, so the handover has a gap and a cause.
func (r running) handOverScheduler(t *testing.T) {
	now := func() string { return time.Now().UTC().Format(metav1.RFC3339Micro) }
	r.api.Patch(schedulerLease, fmt.Sprintf(`{"spec": {"renewTime": %q}}`, now()))
	r.waitForValue(t, `control_plane_leader{component="kube-scheduler",holder="cp0"} 1`)
	r.api.Patch(schedulerLease, fmt.Sprintf(`{"spec": {"holderIdentity": "", "renewTime": %q}}`, now()))
	r.waitForValue(t, `control_plane_has_leader{component="kube-scheduler"} 0`)
	r.api.Patch(schedulerLease, fmt.Sprintf(
		`{"spec": {"holderIdentity": "cp1_00000000-0000-4000-8000-000000000001", "leaseTransitions": 5, "acquireTime": %[1]q, "renewTime": %[1]q}}`, now()))
}

func (r running) waitForValue(t *testing.T, line string) {
	lab.Wait(t, "a sample", func() error { return r.scrape(t).Has(line) })
}

// waitForSeries allows for a cause that takes 90 s to become final.
func (r running) waitForSeries(t *testing.T, selectors ...string) {
	lab.WaitFor(t, 2*lab.Timeout, "the exporter's series", func() error {
		samples := r.scrape(t)
		if i := slices.IndexFunc(selectors, func(selector string) bool { return len(samples.Select(selector)) == 0 }); i >= 0 {
			return errors.New("there is no " + selectors[i])
		}
		return nil
	})
}

func (r running) scrape(t *testing.T) lab.Samples {
	samples, err := client.Scrape(r.exporter.url + "/metrics")
	lab.Must(t, err)
	return samples
}

// onHost returns an input with the address of the lab's first host filled in.
func onHost(t *testing.T, l *lab.Lab, name string) string {
	return strings.ReplaceAll(lab.ReadFile(t, input(t, name)), "HOST", l.Host(1).IP)
}

// serve names no command, since serve is promised as the default.
func (c checkout) serve(l *lab.Lab, kubeconfig string, flags ...string) server {
	addr := l.FreeAddr()
	return server{url: "http://" + addr, Process: l.Start(lab.Command{
		Path:  c.binary,
		Args:  append([]string{"--kubeconfig=" + kubeconfig, "--web.listen-address=" + addr}, flags...),
		Ready: client.Answers("http://" + addr + "/-/healthy"),
	})}
}

func (c checkout) startRelay(l *lab.Lab, flags ...string) server {
	addr := l.FreeAddr()
	return server{url: "https://" + addr, Process: l.Start(lab.Command{
		Path:  c.binary,
		Args:  append([]string{"relay", "--relay.auth=none", "--web.listen-address=" + addr}, flags...),
		Ready: client.Answers("https://" + addr + "/-/ready"),
	})}
}
