package relay

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	checkTimeout = 4 * time.Second
	// checkSpacing spares a healthy upstream every other round, as each check makes it gather its metrics.
	checkSpacing = roundInterval * 3 / 2
)

// upstream is one metrics endpoint, and what the relay has seen of it.
type upstream struct {
	url    string
	client *client
	logger *slog.Logger

	inFlight atomic.Int32
	failures [len(causes)]atomic.Uint64 // of scrapes, not checks

	mu       sync.Mutex // guards the rest
	answered time.Time  // when a check last passed
	trouble  trouble
}

// get returns an answer of 200, or an error.
func (u *upstream) get(ctx context.Context, header http.Header) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.url, http.NoBody)
	if err != nil {
		return nil, err
	}
	request.Header = header
	response, err := u.client.do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, statusError(response.StatusCode)
	}
	return response, nil
}

// check finds out whether a scrape would work. Scrapes themselves have no say,
// or a caller with a short time-out could have the upstream announced as dead.
func (u *upstream) check(ctx context.Context) {
	if answered, failing := u.health(); !failing && time.Since(answered) < checkSpacing {
		return
	}
	limited, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	response, err := u.get(limited, http.Header{})
	if err == nil {
		_, _ = io.Copy(io.Discard, response.Body) // only so that the connection is kept
		_ = response.Body.Close()
	}
	if ctx.Err() != nil {
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if err == nil {
		u.answered = time.Now()
	}
	u.trouble.note(u.logger, u.explain(err), "An upstream fails", "An upstream answers again")
}

func (u *upstream) health() (answered time.Time, failing bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.answered, u.trouble.failing
}

func (u *upstream) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %s (%w)", u.url, causes[causeOf(err)].advice, err)
}
