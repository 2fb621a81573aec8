package relay

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
)

var errAPIDown = errors.New("503")

// reviewer is an API server that gives one answer to every token. It hangs if that is a time-out.
type reviewer struct {
	answer atomic.Pointer[error]
	asked  atomic.Int32
}

func reviewed() (*tokens, *reviewer) {
	api := &reviewer{}
	api.says(nil)
	return newTokens(func(ctx context.Context, _ string) error {
		api.asked.Add(1)
		err := *api.answer.Load()
		if errors.Is(err, context.DeadlineExceeded) {
			<-ctx.Done()
		}
		return err
	}, time.Now, discard), api
}

func (r *reviewer) says(err error) { r.answer.Store(&err) }

func expectVerdict(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestARevokedTokenEndsAfterAMinuteEvenIfItLayUnused(t *testing.T) {
	for _, no := range []error{errUnauthenticated, errForbidden} {
		synctest.Test(t, func(t *testing.T) {
			tokens, api := reviewed()
			expectVerdict(t, tokens.admit("a", "source"), nil)
			api.says(no)
			time.Sleep(reviewInterval - time.Second)
			expectVerdict(t, tokens.admit("a", "source"), nil)
			time.Sleep(time.Second)
			expectVerdict(t, tokens.admit("a", "source"), no)
			api.says(errAPIDown)
			expectVerdict(t, tokens.admit("a", "source"), errAPIDown)
		})
	}
}

func TestAnAdmittedTokenOutlivesTheAPIForSixHours(t *testing.T) {
	for _, outage := range []error{errAPIDown, context.DeadlineExceeded} {
		synctest.Test(t, func(t *testing.T) {
			tokens, api := reviewed()
			began := time.Now()
			expectVerdict(t, tokens.admit("a", "source"), nil)
			api.says(outage)
			expectVerdict(t, tokens.admit("unknown", "source"), outage)
			for ; time.Since(began) < 6*time.Hour; time.Sleep(15 * time.Second) {
				asked := time.Now()
				expectVerdict(t, tokens.admit("a", "source"), nil)
				if waited := time.Since(asked); waited > recheckWait {
					t.Fatalf("an admitted token waited %s", waited)
				}
			}
			expectVerdict(t, tokens.admit("a", "source"), outage)
			if asked := api.asked.Load(); asked < 300 || asked > 365 {
				t.Errorf("%d reviews in six hours, want one a minute", asked)
			}
			api.says(nil)
			expectVerdict(t, tokens.admit("a", "source"), nil)
		})
	}
}

func TestReviewsOfUnknownTokensAreLimitedBySource(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tokens, api := reviewed()
		expectVerdict(t, tokens.admit("admitted", "noisy"), nil)
		time.Sleep(time.Second)
		api.says(errUnauthenticated)
		for i := range 10 {
			expectVerdict(t, tokens.admit(strconv.Itoa(i), "noisy"), errUnauthenticated)
		}
		expectVerdict(t, tokens.admit("eleventh", "noisy"), errTooManyReviews)
		expectVerdict(t, tokens.admit("admitted", "noisy"), nil)
		expectVerdict(t, tokens.admit("eleventh", "quiet"), errUnauthenticated)
		time.Sleep(time.Second)
		expectVerdict(t, tokens.admit("eleventh", "noisy"), errUnauthenticated)
	})
}

func TestRequestsWithOneTokenShareOneReview(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tokens, api := reviewed()
		api.says(context.DeadlineExceeded)
		var wg sync.WaitGroup
		for range 50 {
			wg.Go(func() {
				if err := tokens.admit("a", "source"); !errors.Is(err, context.DeadlineExceeded) {
					t.Errorf("got %v, want the review's time-out", err)
				}
			})
		}
		wg.Wait()
		if asked := api.asked.Load(); asked != 1 {
			t.Errorf("%d reviews, want 1", asked)
		}
	})
}

func TestATokenInUseSurvivesAFloodOfGoodOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tokens, api := reviewed()
		for i := range maxAdmitted + 100 {
			expectVerdict(t, tokens.admit("prometheus", "own"), nil)
			expectVerdict(t, tokens.admit(strconv.Itoa(i), "flood"), nil)
			time.Sleep(time.Second / maxReviewsPerSecond)
		}
		api.says(errAPIDown)
		expectVerdict(t, tokens.admit("prometheus", "own"), nil)
		expectVerdict(t, tokens.admit("0", "flood"), errAPIDown)
	})
}

func TestAnOutageBehindTheAPIServerIsNoDenial(t *testing.T) {
	for detail, want := range map[string]bool{
		"":                     true,
		"invalid bearer token": true,
		`[invalid bearer token, serviceaccounts "timeout" not found]`:                   true,
		"[invalid bearer token, service account token has been invalidated]":            true,
		"[invalid bearer token, etcdserver: leader changed]":                            false,
		"[invalid bearer token, context deadline exceeded]":                             false,
		`[invalid bearer token, Post "https://192.0.2.1/authenticate": EOF]`:            false,
		"[invalid bearer token, dial tcp 192.0.2.1:443: connect: no route to host]":     false,
		"[invalid bearer token, read: connection reset by peer]":                        false,
		"[invalid bearer token, the server is currently unable to handle the request]":  false,
		`[invalid bearer token, an error on the server ("") has prevented the request]`: false,
	} {
		if got := isDenial(authenticated(authenticationv1.TokenReviewStatus{Error: detail})); got != want {
			t.Errorf("token review %q: a denial is %t, want %t", detail, got, want)
		}
	}
	for detail, want := range map[string]bool{
		"": true,
		`RBAC: clusterrole.rbac.authorization.k8s.io "gone" not found`:  true,
		`Post "https://192.0.2.1/authorize": connect: no route to host`: false,
		"EOF": false,
	} {
		// A webhook that is set to fail closed also says Denied.
		if got := isDenial(authorized(authorizationv1.SubjectAccessReviewStatus{Denied: true, EvaluationError: detail})); got != want {
			t.Errorf("access review %q: a denial is %t, want %t", detail, got, want)
		}
	}
}
