package etcd

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	promconfig "github.com/prometheus/common/config"

	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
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
		{"half an answer", false, brokenOff, oldMetrics, Summary{Silent: true}, io.ErrUnexpectedEOF},
		{"a later relay", true, 200, `{"report": {"id": "a", "leads": true, "later": 1}}`, Summary{Report: &Report{ID: "a", Leads: true}}, nil},
		{"a relay with a bad ID", true, 200, `{"report": {"id": "\u001b[2J"}}`, Summary{}, ErrNotEtcd},
		{"half a relay's answer", true, brokenOff, `{"report"`, Summary{}, io.ErrUnexpectedEOF},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				if c.status == brokenOff {
					w.Header().Set("Content-Length", "100000")
				} else {
					w.WriteHeader(c.status)
				}
				_, _ = io.WriteString(w, c.body)
			}))
			defer server.Close()
			got, err := Endpoint{URL: server.URL, Relay: c.relay}.ask(t.Context(), netaddr.NewClient(t.Context(), promconfig.TLSConfig{}))
			if !reflect.DeepEqual(got, c.want) || !errors.Is(err, c.err) {
				t.Errorf("got %+v with %+v, %v; want %+v, %v", got, got.Report, err, c.want.Report, c.err)
			}
		})
	}
}
