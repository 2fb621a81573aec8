package etcd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	promconfig "github.com/prometheus/common/config"

	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
)

const (
	// AnswerTimeout is how long a member may take, whether the exporter asks or a relay.
	AnswerTimeout = 3 * time.Second
	// relayTimeout leaves a relay the time to say that the member took too long.
	relayTimeout = AnswerTimeout + time.Second
)

// Endpoint is where to ask about a member. The zero value is nowhere.
type Endpoint struct {
	URL   string
	Relay bool // URL is a relay's summary, and not the member's metrics
	TLS   promconfig.TLSConfig
}

// ask returns an error beside the summary, to say why it has no report.
func (e Endpoint) ask(ctx context.Context, client *netaddr.Client) (Summary, error) {
	if e.Relay {
		return askRelay(ctx, client, e.URL)
	}
	return askMember(ctx, client, e.URL)
}

func askMember(ctx context.Context, client *netaddr.Client, url string) (Summary, error) {
	ctx, cancel := context.WithTimeout(ctx, AnswerTimeout)
	defer cancel()
	response, err := client.Get(ctx, url)
	if err != nil {
		return Summary{Silent: true}, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return Summary{}, fmt.Errorf("it answers %d", response.StatusCode)
	}
	report, err := ReadMetrics(response.Body)
	return Summary{Report: report, Silent: err != nil && !errors.Is(err, ErrNotEtcd)}, err
}

// askRelay never takes a silent relay for a silent member.
func askRelay(ctx context.Context, client *netaddr.Client, url string) (summary Summary, err error) {
	ctx, cancel := context.WithTimeout(ctx, relayTimeout)
	defer cancel()
	status, body, err := client.Read(ctx, url, maxReportBytes)
	switch {
	case err != nil:
		return Summary{}, err
	case status != http.StatusOK:
		return Summary{}, fmt.Errorf("the relay answers %d", status)
	case json.Unmarshal(body, &summary) != nil || (summary.Report != nil && !summary.Report.valid()):
		return Summary{}, ErrNotEtcd
	case summary.Report == nil:
		return summary, errors.New("the relay cannot read it; the relay's log says why")
	default:
		return summary, nil
	}
}
