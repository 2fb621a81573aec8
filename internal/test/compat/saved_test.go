package compat

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// noAPIServer returns a kubeconfig for an address where nothing listens.
func noAPIServer(l *lab.Lab) string {
	return l.TokenKubeconfig("https://"+l.FreeAddr(), l.WriteFile("token", "unused"))
}

// savedList serves the first release's list with no API server to correct it.
func (c checkout) savedList(t *testing.T, f facts) {
	l := lab.New(t)
	exporter := c.serve(l, noAPIServer(l), "--no-probe", "--sd.file="+l.WriteFile("sd.json", lab.ReadFile(t, "testdata/saved/v1.json")))
	targets, err := client.Targets(exporter.url + everyComponent)
	lab.Must(t, err)
	for _, target := range targets {
		for label, value := range target.Labels {
			f.add(target.Labels["job"], target.Address, fmt.Sprintf("%s=%q", label, value))
		}
	}
}

// relayState starts a relay from a state file, with no API server and no etcd to correct it.
// The second release wrote the sample. SUBNET stands in it for the addresses of the lab.
func (c checkout) relayState(t *testing.T, f facts) {
	l := lab.New(t)
	relay := c.startRelay(l, "--kubeconfig="+noAPIServer(l), "--relay.node=cp1",
		"--relay.state-file="+l.WriteFile("state.json", strings.ReplaceAll(lab.ReadFile(t, input(t, "relay-state-v1.json")), "SUBNET.", subnet(l))))
	targets, err := client.Targets(relay.url + "/sd")
	lab.Must(t, err)
	for _, target := range targets {
		delete(target.Labels, "__meta_control_plane_problem") // that comes from a probe, not from the file
		for label, value := range target.Labels {
			f.add(strings.ReplaceAll(fmt.Sprintf("%s %s=%q", target.Labels["__metrics_path__"], label, value), subnet(l), "SUBNET."))
		}
	}
}

// subnet returns what the addresses of a lab start with, up to the last dot.
func subnet(l *lab.Lab) string {
	ip := l.Host(1).IP
	return ip[:strings.LastIndex(ip, ".")+1]
}

// savedHistory starts an exporter from the sample of the history file. It must serve each handover as it was saved.
// Both locks have other holders by now, so each saved term shows as the start of one more handover.
func (r running) savedHistory(t *testing.T, f facts) {
	l := r.lab.For(t)
	sample := lab.ReadFile(t, "testdata/history/v1.jsonl")
	exporter := r.serve(l, r.api.Kubeconfig, "--no-probe", "--history.file="+l.WriteFile("history.jsonl", sample))
	var history struct {
		Handovers []map[string]json.RawMessage `json:"handovers"`
	}
	lab.Wait(t, "a handover for each line of the sample", func() error {
		const want = 4 // two handovers, and the last terms of two locks
		history.Handovers = nil
		lab.Must(t, client.GetJSON(exporter.url+"/api/v1/history?since=2000-01-01T00:00:00Z", &history))
		if len(history.Handovers) < want {
			return fmt.Errorf("there are %d of %d: %s", len(history.Handovers), want, history.Handovers)
		}
		return nil
	})
	for _, handover := range history.Handovers {
		if term := string(handover["term"]); strings.Contains(sample, term) {
			for key, value := range handover {
				f.add("the handover", term, "has", key, string(value))
			}
		} else {
			f.add("the last term of", string(handover["component"]), "was that of", string(handover["from"]))
		}
	}
}
