package etcd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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

// errNoSummary is the answer of a relay from before there were summaries.
var errNoSummary = errors.New("the relay has no summary of it; upgrade the relay")

// Endpoint is where to ask about a member. The zero value is nowhere.
type Endpoint struct {
	URL   string
	Relay bool // URL is a relay's summary, and not the member's metrics
	TLS   promconfig.TLSConfig
}

// asker keeps the connection to one endpoint.
type asker struct {
	Endpoint
	client *http.Client
}

// ask returns an error beside the summary, to say why it has no report.
func (a *asker) ask(ctx context.Context) (Summary, error) {
	if a.client == nil { // made here, so that a missing file is tried again
		client, err := netaddr.NewClient("etcd", a.TLS)
		if err != nil {
			return Summary{}, err
		}
		a.client = client
	}
	if a.Relay {
		return a.askRelay(ctx)
	}
	return a.askMember(ctx)
}

func (a *asker) askMember(ctx context.Context) (Summary, error) {
	ctx, cancel := context.WithTimeout(ctx, AnswerTimeout)
	defer cancel()
	response, err := a.get(ctx)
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
func (a *asker) askRelay(ctx context.Context) (summary Summary, err error) {
	ctx, cancel := context.WithTimeout(ctx, relayTimeout)
	defer cancel()
	response, err := a.get(ctx)
	if err != nil {
		return Summary{}, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusNotFound {
		return Summary{}, errNoSummary
	}
	if response.StatusCode != http.StatusOK {
		return Summary{}, fmt.Errorf("the relay answers %d", response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReportBytes))
	switch {
	case err != nil:
		return Summary{}, err
	case json.Unmarshal(body, &summary) != nil || (summary.Report != nil && !summary.Report.valid()):
		return Summary{}, ErrNotEtcd
	case summary.Report == nil:
		return summary, errors.New("the relay cannot read it; the relay's log says why")
	default:
		return summary, nil
	}
}

func (a *asker) get(ctx context.Context) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, a.URL, http.NoBody)
	if err != nil {
		return nil, err
	}
	return a.client.Do(request)
}

func (a *asker) close() {
	if a.client != nil {
		a.client.CloseIdleConnections()
	}
}
