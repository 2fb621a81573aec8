package etcd

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"

	promconfig "github.com/prometheus/common/config"

	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// oldMetrics has the shape of etcd 3.5's, which do not list the members.
const oldMetrics = `# HELP etcd_server_has_leader Whether there is a leader.
etcd_network_active_peers{Local="a",Remote="b"} 1
etcd_network_peer_received_bytes_total{From="b"} 9
etcd_network_peer_sent_bytes_total{To="0"} 80
etcd_network_peer_sent_bytes_total{To="b"} 100
etcd_network_peer_sent_failures_total{To="c"} 7
etcd_server_has_leader 1
etcd_server_has_leader_soon 0
etcd_server_id{server_id="a"} 1
etcd_server_proposals_committed_total 1.2345678e+07
process_start_time_seconds 1.70000000025e+09
`

func TestAsk(t *testing.T) {
	old := &Report{ID: "a", HasLeader: true, Committed: 12345678, Started: 1700000000, Peers: []Peer{{ID: "b", Active: true, Received: 9, Sent: 101}, {ID: "c", Sent: 7}}}
	const brokenOff = 0
	for _, c := range []struct {
		name   string
		relay  bool
		status int
		body   string
		want   Summary
		err    error
	}{
		{"an old etcd", false, 200, oldMetrics, Summary{Report: old}, nil},
		{"another program", false, 200, "up 1\n", Summary{}, ErrNotEtcd},
		{"a bad ID", false, 200, strings.ReplaceAll(oldMetrics, `"c"`, `"<b>"`), Summary{}, ErrNotEtcd},
		{"a bad value", false, 200, oldMetrics + "etcd_server_is_leader yes\n", Summary{}, ErrNotEtcd},
		{"too long an answer", false, 200, oldMetrics + strings.Repeat(strings.Repeat("#", 1023)+"\n", maxMetricsBytes/1024), Summary{}, ErrNotEtcd},
		{"half an answer", false, brokenOff, oldMetrics, Summary{}, io.ErrUnexpectedEOF},
		{"a later relay", true, 200, `{"report": {"id": "a", "leads": true, "later": 1}}`, Summary{Report: &Report{ID: "a", Leads: true}}, nil},
		{"a relay with a bad ID", true, 200, `{"report": {"id": "\u001b[2J"}}`, Summary{}, ErrNotEtcd},
		{"a relay with a made-up alarm", true, 200, `{"report": {"id": "a"}, "alarms": ["<b>"]}`, Summary{}, ErrNotEtcd},
		{"half a relay's answer", true, brokenOff, `{"report"`, Summary{}, io.ErrUnexpectedEOF},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path != "/" {
					http.NotFound(w, r)
					return
				}
				if c.status == brokenOff {
					w.Header().Set("Content-Length", "100000")
				} else {
					w.WriteHeader(c.status)
				}
				_, _ = io.WriteString(w, c.body)
			}))
			defer server.Close()
			got, err := Endpoint{URL: server.URL, Relay: c.relay}.ask(t.Context(), netaddr.NewClient(t.Context(), promconfig.TLSConfig{}))
			got.Check = protocol.Answer{}
			if !reflect.DeepEqual(got, c.want) || !errors.Is(err, c.err) {
				t.Errorf("got %+v with %+v, %v; want %+v, %v", got, got.Report, err, c.want.Report, c.err)
			}
		})
	}
}

// The real programs are in the drill. These are the answers of releases that it does not run.
func TestAlarmsAndLearnersOfOtherReleases(t *testing.T) {
	failing := func(w http.ResponseWriter, body string) {
		w.WriteHeader(http.StatusServiceUnavailable)
		_, _ = io.WriteString(w, body)
	}
	for name, c := range map[string]struct {
		serve func(w http.ResponseWriter, r *http.Request)
		want  string
	}{
		"both alarms": {func(w http.ResponseWriter, r *http.Request) {
			for _, alarm := range []string{"CORRUPT", "NOSPACE"} {
				if r.URL.Path == "/health" && !slices.Contains(r.URL.Query()["exclude"], alarm) {
					failing(w, `{"health":"false","reason":"ALARM `+alarm+`"}`)
					return
				}
			}
		}, "passes [CORRUPT NOSPACE] learner=false known=true"},
		"an exclusion that does not work": {func(w http.ResponseWriter, _ *http.Request) {
			failing(w, `{"health":"false","reason":"ALARM NOSPACE"}`)
		},
			"declined [NOSPACE] learner=false known=false"},
		"an alarm of a later release": {func(w http.ResponseWriter, _ *http.Request) {
			failing(w, `{"health":"false","reason":"ALARM UNKNOWN"}`)
		},
			"declined [unknown] learner=false known=false"},
		"no quorum": {func(w http.ResponseWriter, _ *http.Request) {
			failing(w, `{"health":"false","reason":"RAFT NO LEADER"}`)
		},
			"fails [] learner=false known=false"},
		"a learner of 3.5.19": {func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/readyz/non_learner" {
				failing(w, "[-]non_learner failed: not supported for learner\n")
			}
		}, "passes [] learner=true known=true"},
	} {
		routes := http.NewServeMux()
		routes.HandleFunc("/", c.serve)
		routes.HandleFunc("/metrics", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, oldMetrics) })
		server := httptest.NewServer(routes)
		s, err := AskMember(t.Context(), netaddr.NewClient(t.Context(), promconfig.TLSConfig{}).Get, server.URL+"/metrics")
		server.Close()
		lab.Must(t, err)
		if got := fmt.Sprintf("%s %v learner=%t known=%t", s.Check.Outcome, s.Alarms, s.Report.Learner, s.Report.LearnerKnown); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
