package relay

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
	"k8s.io/utils/lru"
)

const (
	reviewInterval = time.Minute
	reviewTimeout  = 5 * time.Second
	// recheckWait is how long an admitted token waits for a review that is due.
	// With none, a token that was revoked while it lay unused would pass once more.
	recheckWait = 250 * time.Millisecond
	// outageGrace is how long after its last "yes" a token passes without one.
	outageGrace = 6 * time.Hour

	maxReviewsPerSecond = 10 // of unknown tokens, for each caller's IP
	maxAdmitted         = 4096
)

var errTooManyReviews = fmt.Errorf("over %d unknown tokens a second from this address; try again", maxReviewsPerSecond)

// admission is when the API server last said yes to a token, and when it was last asked.
type admission struct{ confirmed, asked time.Time }

// tokens remembers who was admitted, so that metrics outlive the API server.
// It keeps only hashes, so a review is made when a request brings the token.
type tokens struct {
	review func(ctx context.Context, token string) error
	now    func() time.Time
	logger *slog.Logger

	admitted *lru.Cache // of admission, by hash
	pending  singleflight.Group

	mu         sync.Mutex     // guards the rest
	second     time.Time      // when reviews was last emptied
	reviews    map[string]int // by the caller's IP
	failureLog failureLog
}

func newTokens(review func(context.Context, string) error, now func() time.Time, logger *slog.Logger) *tokens {
	return &tokens{review: review, now: now, logger: logger, admitted: lru.New(maxAdmitted)}
}

// admit returns nil if the token may pass. Requests that bring the same token share one review.
func (t *tokens) admit(token, callerIP string) error {
	sum := sha256.Sum256([]byte(token))
	hash, now := string(sum[:]), t.now()
	last, known := t.lookUp(hash, now)
	if known && now.Sub(last.asked) < reviewInterval {
		return nil
	}
	result := t.pending.DoChan(hash, func() (any, error) {
		if !known && !t.mayReview(callerIP, now) {
			return nil, errTooManyReviews
		}
		return nil, t.ask(token, hash, now)
	})
	if !known {
		return (<-result).Err
	}
	select {
	case r := <-result:
		if isDenial(r.Err) {
			return r.Err
		}
	case <-time.After(recheckWait):
	}
	return nil
}

func (t *tokens) lookUp(hash string, now time.Time) (last admission, known bool) {
	value, _ := t.admitted.Get(hash)
	last, known = value.(admission)
	return last, known && now.Sub(last.confirmed) < outageGrace
}

func (t *tokens) mayReview(callerIP string, now time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if now.Sub(t.second) >= time.Second {
		t.second, t.reviews = now, map[string]int{}
	}
	t.reviews[callerIP]++
	return t.reviews[callerIP] <= maxReviewsPerSecond
}

// ask makes a review and records it. It outlives the request, so that a slow "no" still counts.
func (t *tokens) ask(token, hash string, now time.Time) error {
	ctx, cancel := context.WithTimeout(context.Background(), reviewTimeout)
	defer cancel()
	err := t.review(ctx, token)
	failure := err
	switch last, known := t.lookUp(hash, now); {
	case err == nil:
		t.admitted.Add(hash, admission{confirmed: now, asked: now})
	case isDenial(err):
		t.admitted.Remove(hash)
		failure = nil
	case known:
		t.admitted.Add(hash, admission{confirmed: last.confirmed, asked: now})
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.failureLog.note(t.logger, failure, "Cannot review tokens; only those already admitted pass", "Reviewing tokens again")
	return err
}

func isDenial(err error) bool {
	return errors.Is(err, errUnauthenticated) || errors.Is(err, errForbidden)
}
