package relay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

const (
	maxScrapes = 64

	timeoutHeader        = "X-Prometheus-Scrape-Timeout-Seconds"
	defaultScrapeTimeout = 30 * time.Second
	maxScrapeTimeout     = 2 * time.Minute
	// answerMargin is time kept back to tell the caller why, before it gives up.
	answerMargin = 500 * time.Millisecond
)

// serveScrape streams one upstream's metrics. Of the request, only three headers go upstream.
func (r *Relay) serveScrape(w http.ResponseWriter, request *http.Request, u *upstream) {
	all, own := r.inFlight.Add(1), u.inFlight.Add(1)
	defer r.inFlight.Add(-1)
	defer u.inFlight.Add(-1)
	// Each upstream may always have one scrape, so that a hung one cannot crowd out the rest.
	if all > maxScrapes && own > 1 {
		refuse(w, http.StatusTooManyRequests, fmt.Sprintf("%d scrapes are in flight, which is the limit; try again", maxScrapes))
		return
	}

	timeout := scrapeTimeout(request.Header.Get(timeoutHeader))
	// A caller that stops reading must not hold its place for ever.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(timeout + requestTimeout))
	ctx, cancel := context.WithTimeout(request.Context(), timeout-min(timeout/10, answerMargin))
	defer cancel()

	header := http.Header{}
	copyHeaders(header, request.Header, "Accept", "Accept-Encoding", timeoutHeader)
	response, err := u.get(ctx, header)
	if err != nil {
		countFailure(request, u, err)
		status := http.StatusBadGateway
		if isTimeout(err) {
			status = http.StatusGatewayTimeout
		}
		refuse(w, status, u.explain(err).Error())
		return
	}
	defer func() { _ = response.Body.Close() }()

	copyHeaders(w.Header(), response.Header, "Content-Type", "Content-Encoding", "Content-Length")
	body := &watchedReader{Reader: response.Body}
	if _, err := io.Copy(w, body); err != nil {
		if !errors.Is(body.err, io.EOF) {
			countFailure(request, u, body.err)
		}
		panic(http.ErrAbortHandler) // breaks the connection, or half the metrics would pass for all
	}
}

// countFailure does not blame the upstream for a caller that left.
func countFailure(request *http.Request, u *upstream, err error) {
	if err != nil && request.Context().Err() == nil {
		u.failures[reasonOf(err)].Add(1)
	}
}

func scrapeTimeout(header string) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, maxScrapeTimeout.Seconds()) * float64(time.Second))
	}
	return defaultScrapeTimeout
}

// copyHeaders sets an absent header to nil, which keeps net/http from guessing a content type.
func copyHeaders(to, from http.Header, names ...string) {
	for _, name := range names {
		to[name] = from[name]
	}
}

// watchedReader tells a failure to read from a failure to write.
type watchedReader struct {
	io.Reader
	err error
}

func (w *watchedReader) Read(p []byte) (n int, err error) {
	n, w.err = w.Reader.Read(p)
	return n, w.err
}
