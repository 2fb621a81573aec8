package status

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const fetchTimeout = 15 * time.Second

// Fetch returns the report of a running exporter.
func Fetch(ctx context.Context, exporterURL string) (report Report, err error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	if !strings.Contains(exporterURL, "://") {
		exporterURL = "http://" + exporterURL
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimRight(exporterURL, "/")+"/api/v1/status", nil)
	if err != nil {
		return report, fmt.Errorf("--exporter.url is no URL: %w; write it as in http://localhost:10290", err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return report, fmt.Errorf("cannot reach the exporter: %w; check --exporter.url, and any port-forward", err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK || json.NewDecoder(response.Body).Decode(&report) != nil || report.Health == "" {
		return report, fmt.Errorf("%s answers %d with no status report; give --exporter.url the exporter's address, with no path", request.URL.Redacted(), response.StatusCode)
	}
	return report, nil
}
