package compat

import (
	"errors"
	"io"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const everyComponent = "/sd?component=kube-scheduler,kube-controller-manager,etcd,kube-apiserver,cloud-controller-manager,cluster-autoscaler,relay"

func (r running) urls() map[string]string {
	return map[string]string{"exporter": r.exporter.url, "relay": r.relay.url}
}

func (r running) routes(t *testing.T, f facts) {
	shared := []string{"/metrics", "/sd", "/-/healthy", "/-/ready"}
	browser := http.Client{Transport: &http.Transport{TLSClientConfig: client.TLS, DisableKeepAlives: true}, Timeout: lab.Timeout}
	for program, paths := range map[string][]string{
		"exporter": {
			"/", "/api/v1/status",
			"/api/v1/history", "/api/v1/history?component=kube-scheduler&since=7d", "/api/v1/history?since=2026-03-04T12:00:00Z", "/api/v1/history?since=wrong",
			everyComponent, "/sd?component=shop/lock", "/sd?auth=token,none&auth=client-cert", "/sd?route=direct,relay,apiserver,none",
			"/sd?auth=wrong", "/sd?route=wrong", "/sd?wrong=1",
		},
		"relay": {
			"/metrics/kube-scheduler", "/metrics/kube-etcd-local", "/metrics/kube-etcd/HOST:2379", "/metrics/wrong",
			"/etcd/kube-etcd-local", "/etcd/kube-etcd/HOST:2379",
		},
	} {
		for _, path := range slices.Concat(shared, paths) {
			response, err := browser.Get(r.urls()[program] + strings.ReplaceAll(path, "HOST", r.lab.Host(1).IP))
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
	for program, url := range r.urls() {
		for name, family := range lab.Families(t, get(t, url+"/metrics")) {
			f.add(program, name, "is a", family.Type)
			for _, label := range family.Labels {
				f.add(program, name, "has", label)
			}
		}
	}
	// The scheduler has a series for every cause from the start.
	for _, sample := range r.scrape(t).Select(`control_plane_leader_handovers_total{component="kube-scheduler"}`) {
		f.add("exporter", sample.Name, "counts the cause", sample.Labels["cause"])
	}
}

func (r running) sdLabels(t *testing.T, f facts) {
	for program, urls := range map[string][]string{
		"exporter": {r.exporter.url + everyComponent, r.exporter.url + "/sd?component=shop/lock"},
		"relay":    {r.relay.url + "/sd"},
	} {
		for _, url := range urls {
			targets, err := client.Targets(url)
			lab.Must(t, err)
			for _, target := range targets {
				path := strings.ReplaceAll(target.Labels["__metrics_path__"], r.lab.Host(1).IP, "HOST")
				f.add(program, target.Meta("component"), "has the job", target.Labels["job"], "at", path)
				for label := range target.Labels {
					f.add(program, target.Meta("component"), "has", label)
				}
			}
		}
	}
}

func (r running) jsonKeys(t *testing.T, f facts) {
	f.addKeys("/api/v1/status", "", decode(t, get(t, r.exporter.url+"/api/v1/status")))
	f.addKeys("/api/v1/status", "", decode(t, get(t, r.refused.url+"/api/v1/status")))
	f.addKeys("/api/v1/history", "", decode(t, get(t, r.exporter.url+"/api/v1/history")))

	fromExporter := []string{"--kubeconfig=" + r.api.Kubeconfig, "--exporter.url=" + r.exporter.url}
	// Each exit code follows from the docs: the cluster is healthy, cp1 leads, and it has the only member of etcd.
	for _, command := range []string{"status", "history", "wait kube-scheduler", "wait kube-scheduler --not-on=cp1 --timeout=2s", "can-stop cp1"} {
		args := strings.Fields(command)
		code, output := r.ask(t, slices.Concat(args, fromExporter))
		f.add(command, "exits with", code)
		f.addKeys(args[0], "", decode(t, output))
	}
	for _, command := range []string{"status --wrong", "wait wrong", "can-stop wrong"} {
		code, _ := r.ask(t, slices.Concat(strings.Fields(command), fromExporter))
		f.add(command, "exits with", code)
	}

	// This user may reach no exporter, so the command notes that, reads the cluster, and shows the rights that it lacks there.
	code, output := r.ask(t, []string{"status", "--kubeconfig=" + r.noRights})
	f.add("status with no rights exits with", code)
	f.addKeys("status", "", decode(t, output))
}

// ask runs a command for its JSON.
func (r running) ask(t *testing.T, args []string) (exitCode, output string) {
	command := r.lab.For(t).Start(lab.Command{Path: r.binary, Args: append(args, "--output=json")})
	return strconv.Itoa(command.Wait()), command.Log()
}

func (r running) logKeys(t *testing.T, f facts) {
	for line := range strings.Lines(r.exporter.Log()) {
		if strings.Contains(line, `"msg":"Leader changed"`) && strings.HasSuffix(line, "\n") {
			f.addKeys("Leader changed", "", decode(t, line))
		}
	}
	delete(f, "Leader changed .source string") // the logger's own, which names a line of code
}

func get(t *testing.T, url string) string {
	t.Helper()
	body, err := client.Get(url)
	lab.Must(t, err)
	return string(body)
}
