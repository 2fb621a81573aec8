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

	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
)

const (
	// checkTimeout is Prometheus' default for a scrape.
	checkTimeout = 10 * time.Second
	// maxCheckBytes ends an endless answer. An API server's metrics, the largest, are some tens of MiB.
	maxCheckBytes = 256 << 20
	// checkSpacing spares a healthy upstream every other round, as each check makes it gather its metrics.
	checkSpacing = roundInterval * 3 / 2
)

// upstream is one metrics endpoint, and what the relay has seen of it.
type upstream struct {
	url       string
	guessed   bool
	client    *client
	tokenless *client // for its health check
	logger    *slog.Logger

	checking sync.Mutex // held by the one check that runs
	summary  cached[etcd.Summary]
	ownCheck cached[protocol.Answer]
	inFlight atomic.Int32
	failures [len(reasons)]atomic.Uint64 // of scrapes, not checks

	mu         sync.Mutex // guards the rest
	answered   time.Time  // when a check last passed
	failureLog failureLog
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
	if !u.checking.TryLock() {
		return
	}
	defer u.checking.Unlock()
	if answered, failing := u.health(); !failing && time.Since(answered) < checkSpacing {
		return
	}
	err := u.readAll(ctx)
	if ctx.Err() != nil {
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if err == nil {
		u.answered = time.Now()
	}
	if u.guessed && u.answered.IsZero() && isDialError(err) {
		return // a wrong guess is no failure
	}
	u.failureLog.note(u.logger, u.explain(err), "An upstream fails", "An upstream answers again")
}

func (u *upstream) readAll(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	response, err := u.get(ctx, http.Header{})
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	_, err = io.Copy(io.Discard, http.MaxBytesReader(nil, response.Body, maxCheckBytes))
	return err
}

func (u *upstream) health() (answered time.Time, failing bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.answered, u.failureLog.failing
}

func (u *upstream) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %s (%w)", u.url, reasons[reasonOf(err)].advice, err)
}
