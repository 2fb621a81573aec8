package etcd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	promconfig "github.com/prometheus/common/config"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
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
	return AskMember(ctx, client.Get, e.URL)
}

// AskMember reads a member's metrics and makes its health check, both at once. An error says why there is no report.
func AskMember(ctx context.Context, get protocol.Get, metricsURL string) (s Summary, err error) {
	ctx, cancel := context.WithTimeout(ctx, protocol.AnswerTimeout)
	defer cancel()
	var checking sync.WaitGroup
	checking.Go(func() {
		s.Check, s.Alarms = askHealth(ctx, get, protocol.Beside(metricsURL, protocol.HealthPath(component.Etcd)))
	})
	report, err := askMetrics(ctx, get, metricsURL)
	if report != nil && !report.LearnerKnown {
		askIfLearner(ctx, get, protocol.Beside(metricsURL, "/readyz/non_learner"), report)
	}
	checking.Wait()
	s.Report, s.Silent = report, report == nil && s.Check.Outcome.Silent()
	// etcd 3.4 fails just as quickly, and as mutely, for lack of a leader.
	if slices.Contains(s.Alarms, AlarmUnknown) && (report == nil || !report.HasLeader) {
		s.Check.Outcome, s.Alarms = protocol.Fails, nil
	}
	return s, err
}

func askMetrics(ctx context.Context, get protocol.Get, url string) (*Report, error) {
	response, err := get(ctx, url)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it answers %d", response.StatusCode)
	}
	return ReadMetrics(response.Body)
}

// askIfLearner uses a check that etcd has from 3.5.19 on.
func askIfLearner(ctx context.Context, get protocol.Get, url string, report *Report) {
	answer, body := protocol.Ask(ctx, get, url)
	isLearner := answer.Outcome == protocol.Fails && bytes.Contains(body, []byte("non_learner"))
	if isLearner || answer.Outcome == protocol.Passes {
		report.Learner, report.LearnerKnown = isLearner, true
	}
}

// askRelay never takes a silent relay for a silent member.
func askRelay(ctx context.Context, client *netaddr.Client, url string) (summary Summary, err error) {
	ctx, cancel := context.WithTimeout(ctx, protocol.RelayTimeout)
	defer cancel()
	status, body, err := client.Read(ctx, url, maxReportBytes)
	switch {
	case err != nil:
		return Summary{}, err
	case status != http.StatusOK:
		return Summary{}, fmt.Errorf("the relay answers %d", status)
	case json.Unmarshal(body, &summary) != nil || !summary.valid():
		return Summary{}, ErrNotEtcd
	case summary.Report == nil:
		return summary, errors.New("the relay cannot read it; the relay's log says why")
	default:
		return summary, nil
	}
}
