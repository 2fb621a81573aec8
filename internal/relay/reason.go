package relay

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"syscall"
)

// reason is one way in which an upstream fails.
type reason struct {
	label   string // in the metric
	advice  string
	matches func(error) bool
}

// reasons are tried in order. The last matches anything.
var reasons = [...]reason{
	{"no_credential", "no usable key or token", is(errNoCredential)},
	{"refused", "connection refused: the component is down, or listens elsewhere", is(syscall.ECONNREFUSED)},
	{"timeout", "time-out: the component hangs or is slow, or a firewall drops the packets", isTimeout},
	{"expired_certificate", "expired certificate: renew it, or correct the clock", isExpired},
	{"untrusted_ca", "untrusted CA: the relay's CA file does not sign the server's certificate", as[x509.UnknownAuthorityError]},
	{"wrong_name", "wrong name: add this address to the server's certificate", as[x509.HostnameError]},
	{"certificate_rejected", "the server refused the TLS handshake: give the relay a client certificate from a CA that it trusts", isAlert},
	{"unauthorized", "401: the component does not accept the relay's credential, or cannot reach the API server to check it", is(statusError(http.StatusUnauthorized))},
	{"forbidden", "403: allow the relay's account to get the non-resource URL /metrics, " +
		"and start the component with --authentication-kubeconfig and --authorization-kubeconfig", is(statusError(http.StatusForbidden))},
	{"bad_status", "no metrics in the answer; redirects are not followed", as[statusError]},
	{"other", "the request failed; if this is a gRPC-only port of etcd, name its HTTP port", func(error) bool { return true }},
}

// reasonOf returns an index into reasons.
func reasonOf(err error) (i int) {
	for !reasons[i].matches(err) {
		i++
	}
	return i
}

// statusError is an answer other than 200.
type statusError int

func (s statusError) Error() string {
	return fmt.Sprintf("it answered %d %s", int(s), http.StatusText(int(s)))
}

func is(target error) func(error) bool {
	return func(err error) bool { return errors.Is(err, target) }
}

func as[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func isTimeout(err error) bool {
	netErr, ok := errors.AsType[net.Error](err)
	return (ok && netErr.Timeout()) || errors.Is(err, context.DeadlineExceeded)
}

func isExpired(err error) bool {
	invalid, ok := errors.AsType[x509.CertificateInvalidError](err)
	return (ok && invalid.Reason == x509.Expired) || errors.Is(err, errClientExpired)
}

func isAlert(err error) bool     { return failedIn(err, "remote error") }
func isDialError(err error) bool { return failedIn(err, "dial") }

func failedIn(err error, operation string) bool {
	opErr, ok := errors.AsType[*net.OpError](err)
	return ok && opErr.Op == operation
}
