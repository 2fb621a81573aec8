package compat

import (
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const everyComponent = "/sd?component=kube-scheduler,kube-controller-manager,etcd,kube-apiserver,cloud-controller-manager,cluster-autoscaler,relay"

var client = lab.Client{TLS: lab.AnyServer()}

// running is an exporter and a relay, in a cluster that brings out every series and key.
type running struct {
	checkout
	urls map[string]string // by program
}

func (c checkout) start(t *testing.T) running {
	l := lab.New(t)
	api := l.StartAPI("--feature-gates=ComponentFlagz=false")
	api.Create(lab.ReadFile(t, input(t, "cluster.yaml")))
	// A saved list that cannot be written makes a source with an error.
	exporter := c.serve(l, api.Kubeconfig, "--sd.file="+filepath.Join(l.WriteFile("file", ""), "sd.json"))
	lab.Wait(t, "the exporter to be ready", client.Answers(exporter+"/-/ready"))
	api.Patch("/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/kube-scheduler", `{"spec":{"holderIdentity":"cp2_00000000-0000-4000-8000-000000000002","leaseTransitions":5}}`)
	lab.Wait(t, "the handover", func() error {
		samples, err := client.Scrape(exporter + "/metrics")
		lab.Must(t, err)
		return samples.Has(`control_plane_leader{component="kube-scheduler",holder="cp2"} 1`, `control_plane_exporter_source_up{source_name="sd-file"} 0`)
	})

	addr := l.FreeAddr()
	l.Start(lab.Command{
		Path:  c.binary,
		Args:  []string{"relay", "--relay.auth=none", "--config.file=" + relayConfig(t, l), "--relay.pki-dir=" + l.CA.Dir, "--web.listen-address=" + addr},
		Ready: client.Answers("https://" + addr + "/-/ready"),
	})
	return running{c, map[string]string{"exporter": exporter, "relay": "https://" + addr}}
}

// serve names no command, since serve is promised as the default.
func (c checkout) serve(l *lab.Lab, kubeconfig string, flags ...string) (url string) {
	addr := l.FreeAddr()
	l.Start(lab.Command{
		Path:  c.binary,
		Args:  append([]string{"--kubeconfig=" + kubeconfig, "--no-probe", "--web.listen-address=" + addr}, flags...),
		Ready: client.Answers("http://" + addr + "/-/healthy"),
	})
	return "http://" + addr
}

func (r running) routes(t *testing.T, f facts) {
	shared := []string{"/metrics", "/sd", "/-/healthy", "/-/ready"}
	browser := http.Client{Transport: &http.Transport{TLSClientConfig: client.TLS, DisableKeepAlives: true}, Timeout: lab.Timeout}
	for program, paths := range map[string][]string{
		"exporter": {"/", "/api/v1/status", everyComponent, "/sd?auth=token,none&auth=client-cert", "/sd?auth=wrong", "/sd?wrong=1"},
		"relay":    {"/metrics/kube-scheduler", "/metrics/wrong"},
	} {
		for _, path := range slices.Concat(shared, paths) {
			response, err := browser.Get(r.urls[program] + path)
			lab.Must(t, err)
			_, err = io.Copy(io.Discard, response.Body)
			lab.Must(t, errors.Join(err, response.Body.Close()))
			kind, _, err := mime.ParseMediaType(response.Header.Get("Content-Type"))
			lab.Must(t, err)
			f.add(program, path, strconv.Itoa(response.StatusCode), kind)
		}
	}
}

func (r running) series(t *testing.T, f facts) {
	for program, url := range r.urls {
		for name, family := range lab.Families(t, get(t, url+"/metrics")) {
			f.add(program, name, "is a", family.Type)
			for _, label := range family.Labels {
				f.add(program, name, "has", label)
			}
		}
	}
}

func (r running) sdLabels(t *testing.T, f facts) {
	for program, url := range r.urls {
		targets, err := client.Targets(url + "/sd")
		lab.Must(t, err)
		for _, target := range targets {
			f.add(program, target.Meta("component"), "has the job", target.Labels["job"], "at", target.Labels["__metrics_path__"])
			for label := range target.Labels {
				f.add(program, target.Meta("component"), "has", label)
			}
		}
	}
}

func (r running) jsonKeys(t *testing.T, f facts) {
	f.addKeys("/api/v1/status", "", decode(t, get(t, r.urls["exporter"]+"/api/v1/status")))
	status := lab.New(t).Start(lab.Command{Path: r.binary, Args: []string{"status", "--output=json", "--exporter.url=" + r.urls["exporter"]}})
	f.add("status exits with", strconv.Itoa(status.Wait()))
	f.addKeys("status", "", decode(t, status.Log()))
}

// savedList serves the first release's list with no API server to correct it.
func (c checkout) savedList(t *testing.T, f facts) {
	l := lab.New(t)
	url := c.serve(l, l.TokenKubeconfig("https://"+l.FreeAddr(), l.WriteFile("token", "unused")),
		"--sd.file="+l.WriteFile("sd.json", lab.ReadFile(t, "testdata/saved/v1.json")))
	targets, err := client.Targets(url + everyComponent)
	lab.Must(t, err)
	for _, target := range targets {
		for label, value := range target.Labels {
			f.add(target.Labels["job"], target.Address, fmt.Sprintf("%s=%q", label, value))
		}
	}
}

func get(t *testing.T, url string) string {
	t.Helper()
	body, err := client.Get(url)
	lab.Must(t, err)
	return string(body)
}
