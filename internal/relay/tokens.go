package relay

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"
)

const (
	reviewInterval = time.Minute
	reviewTimeout  = 5 * time.Second
	// reviewPatience is how long an admitted token waits for a review that is due.
	// With none, a token that was revoked while it lay unused would pass once more.
	reviewPatience = 250 * time.Millisecond
	// outageGrace is how long after its last "yes" a token passes without one.
	outageGrace = 6 * time.Hour

	maxReviewsPerSecond = 10 // of unknown tokens, for each source address
	maxAdmitted         = 4096
)

var errTooManyReviews = fmt.Errorf("over %d unknown tokens a second from this address; try again", maxReviewsPerSecond)

type tokenHash [sha256.Size]byte

// admission is when the API server last said yes to a token, and when it was last asked.
type admission struct{ confirmed, asked time.Time }

// pendingReview is shared by all requests that bring the same token meanwhile.
type pendingReview struct {
	patience <-chan struct{}
	done     chan struct{}
	err      error // set before done is closed
}

// tokens remembers who was admitted, so that metrics outlive the API server.
// It keeps only hashes, so a review is made when a request brings the token.
type tokens struct {
	review func(ctx context.Context, token string) error
	now    func() time.Time
	logger *slog.Logger

	mu       sync.Mutex // guards the rest
	admitted map[tokenHash]admission
	pending  map[tokenHash]*pendingReview
	second   time.Time      // when reviews was last emptied
	reviews  map[string]int // by source address
	trouble  trouble
}

func newTokens(review func(context.Context, string) error, now func() time.Time, logger *slog.Logger) *tokens {
	return &tokens{
		review: review, now: now, logger: logger,
		admitted: map[tokenHash]admission{}, pending: map[tokenHash]*pendingReview{}, reviews: map[string]int{},
	}
}

// admit returns nil if the token may pass.
func (t *tokens) admit(token, source string) error {
	pending, known, err := t.begin(token, source)
	if pending == nil {
		return err
	}
	if !known {
		<-pending.done
		return pending.err
	}
	<-pending.patience
	select {
	case <-pending.done:
		if isDenial(pending.err) {
			return pending.err
		}
	default:
	}
	return nil
}

// begin returns the review to wait for, if one is called for.
func (t *tokens) begin(token, source string) (pending *pendingReview, known bool, err error) {
	hash := tokenHash(sha256.Sum256([]byte(token)))
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.now()
	last, known := t.admitted[hash]
	known = known && now.Sub(last.confirmed) < outageGrace
	switch pending = t.pending[hash]; {
	case pending != nil:
		return pending, known, nil
	case known && now.Sub(last.asked) < reviewInterval:
		return nil, true, nil
	case !known && !t.mayReview(source, now):
		return nil, false, errTooManyReviews
	}
	patience, losePatience := context.WithTimeout(context.Background(), reviewPatience)
	pending = &pendingReview{patience: patience.Done(), done: make(chan struct{})}
	t.pending[hash] = pending
	go func() {
		defer losePatience()
		defer close(pending.done)
		ctx, cancel := context.WithTimeout(context.Background(), reviewTimeout)
		defer cancel()
		pending.err = t.review(ctx, token)
		t.record(hash, now, pending.err)
	}()
	return pending, known, nil
}

func (t *tokens) mayReview(source string, now time.Time) bool {
	if now.Sub(t.second) >= time.Second {
		t.second, t.reviews = now, map[string]int{}
	}
	t.reviews[source]++
	return t.reviews[source] <= maxReviewsPerSecond
}

func (t *tokens) record(hash tokenHash, asked time.Time, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.pending, hash)
	switch last, known := t.admitted[hash]; {
	case err == nil:
		t.admitted[hash] = admission{confirmed: asked, asked: asked}
		t.forgetOld()
	case isDenial(err):
		delete(t.admitted, hash)
		err = nil
	case known:
		t.admitted[hash] = admission{confirmed: last.confirmed, asked: asked}
	}
	t.trouble.note(t.logger, err, "Cannot review tokens; only those already admitted pass", "Reviewing tokens again")
}

// forgetOld spares the tokens in use, since those are confirmed each minute.
func (t *tokens) forgetOld() {
	var oldest tokenHash
	since := t.now()
	for hash, a := range t.admitted {
		if !a.confirmed.After(since) {
			oldest, since = hash, a.confirmed
		}
	}
	if len(t.admitted) > maxAdmitted || t.now().Sub(since) >= outageGrace {
		delete(t.admitted, oldest)
	}
}

func isDenial(err error) bool {
	return errors.Is(err, errUnauthenticated) || errors.Is(err, errForbidden)
}
