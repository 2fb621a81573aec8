package protocol

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
)

// AnswerTimeout is how long a component may take, whether the exporter asks or a relay.
const AnswerTimeout = 3 * time.Second

// RelayTimeout leaves a relay the time to say that the component took too long.
const RelayTimeout = AnswerTimeout + time.Second

// Outcome is what came of asking a component's own health check.
type Outcome string

// The outcomes.
const (
	NotAsked Outcome = ""
	Passes   Outcome = "passes"
	Fails    Outcome = "fails"
	// Declined shows only that something listens, as a 401, a 404 or the demand for a client certificate does.
	Declined Outcome = "declined"
	// Hangs took the connection, and did not answer in time.
	Hangs Outcome = "hangs"
	// Refused means that its host is up, and that nothing listens.
	Refused Outcome = "refused"
	// Unreachable did not take the connection. Its host is down, or a firewall is in the way.
	Unreachable Outcome = "unreachable"
)

// Failed reports whether the outcome speaks against the component.
func (o Outcome) Failed() bool { return o == Fails || o.Silent() }

// Silent reports whether nothing answered.
func (o Outcome) Silent() bool { return o == Refused || o.Slow() }

// Slow reports whether the outcome could come of a passing delay, so that it counts only the second time.
func (o Outcome) Slow() bool { return o == Hangs || o == Unreachable }

// Answer is the result of one health check. A relay passes it on as JSON.
type Answer struct {
	Outcome Outcome `json:"outcome,omitempty"`
	// Certificate is the one that the server presented, if any.
	Certificate Certificate `json:"certificate,omitzero"`
}

// Record is what has come of an instance's health checks so far.
type Record struct {
	Answer
	// Passed is the start of the last check that passed.
	Passed time.Time
	// Reached says that it has taken a connection at some time.
	Reached bool
}

// Add takes the answer of a check that began at started. Its outcome replaces the last one only if it is believed.
func (r *Record) Add(answer Answer, started time.Time, believed bool) {
	if believed {
		r.Outcome = answer.Outcome
	}
	if answer.Outcome == Passes {
		r.Passed = started
	}
	r.Reached = r.Reached || (answer.Outcome != NotAsked && answer.Outcome != Unreachable)
	// A server that is down for its expired certificate must not take the warning with it.
	r.Certificate = cmp.Or(answer.Certificate, r.Certificate)
}

// Certificate is when one is valid.
type Certificate struct {
	NotBefore time.Time `json:"not_before"`
	NotAfter  time.Time `json:"not_after"`
}

// Get makes a request, and returns the answer whatever its status.
type Get func(ctx context.Context, url string) (*http.Response, error)

const maxHealthBytes = 64 << 10

// Ask makes a health check, and also returns the answer's body. The context bounds the time.
func Ask(ctx context.Context, get Get, url string) (Answer, []byte) {
	var connected atomic.Bool
	var presented atomic.Pointer[tls.ConnectionState] // a server that then demands a certificate gives no response
	response, err := get(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		ConnectDone:      func(_, _ string, err error) { connected.CompareAndSwap(false, err == nil) },
		GotConn:          func(httptrace.GotConnInfo) { connected.Store(true) },
		TLSHandshakeDone: func(state tls.ConnectionState, _ error) { presented.Store(&state) },
	}), url)
	if err != nil {
		return Answer{outcomeOfError(err, ctx.Err() != nil, connected.Load()), certificateOf(presented.Load())}, nil
	}
	defer func() { _ = response.Body.Close() }()
	answer := Answer{outcomeOfStatus(response.StatusCode), certificateOf(response.TLS)}
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxHealthBytes)) // the status has said what matters
	return answer, body
}

func outcomeOfStatus(status int) Outcome {
	switch {
	case status == http.StatusOK:
		return Passes
	case status >= http.StatusInternalServerError:
		return Fails
	default:
		return Declined
	}
}

func outcomeOfError(err error, timedOut, connected bool) Outcome {
	opErr, isOpErr := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		return Refused
	case connected && timedOut:
		return Hangs
	case connected:
		return Declined
	case timedOut || (isOpErr && opErr.Op == "dial"):
		return Unreachable
	default:
		return NotAsked // the fault is the asker's, such as a key that cannot be read
	}
}

func certificateOf(state *tls.ConnectionState) Certificate {
	if state == nil || len(state.PeerCertificates) == 0 {
		return Certificate{}
	}
	return Certificate{state.PeerCertificates[0].NotBefore.UTC(), state.PeerCertificates[0].NotAfter.UTC()}
}

// HealthPath returns the path of a component's own check.
func HealthPath(name string) string {
	switch name {
	case component.APIServer:
		return "/readyz"
	case component.Etcd:
		return "/health"
	default:
		return "/healthz"
	}
}

// Beside returns the URL of another path of the server that has the given metrics. It keeps a proxy's prefix.
func Beside(metricsURL, path string) string {
	u, err := url.Parse(metricsURL)
	if err != nil {
		return metricsURL // the request will fail, and say why
	}
	prefix, usual := strings.CutSuffix(u.Path, "/metrics")
	if !usual {
		prefix = ""
	}
	return u.Scheme + "://" + u.Host + prefix + path
}
