package relay

import (
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
)

// Auth is what the relay accepts from callers. The zero value accepts nothing.
type Auth struct{ token, clientCert, none bool }

// ParseAuth reads the values of --relay.auth, which may hold commas.
func ParseAuth(values []string) (a Auth, err error) {
	for value := range strings.SplitSeq(strings.Join(values, ","), ",") {
		switch strings.TrimSpace(value) {
		case component.AuthToken:
			a.token = true
		case component.AuthClientCert:
			a.clientCert = true
		case component.AuthNone:
			a.none = true
		default:
			return Auth{}, fmt.Errorf(`--relay.auth is %q; use "token", "client-cert", "token,client-cert" or "none"`, value)
		}
	}
	if a.none && (a.token || a.clientCert) {
		return Auth{}, errors.New("--relay.auth=none admits everybody; give it alone, or leave it out")
	}
	return a, nil
}

// needed names the credential that a caller should bring.
func (a Auth) needed() string {
	switch {
	case a.token:
		return component.AuthToken
	case a.none:
		return component.AuthNone
	default:
		return component.AuthClientCert
	}
}

// admit reports whether the caller may read metrics, and answers if it may not.
func (r *Relay) admit(w http.ResponseWriter, request *http.Request) bool {
	auth := r.opts.Auth
	if auth.none || (auth.clientCert && hasCertificate(request)) {
		return true
	}
	if !auth.token {
		refuse(w, http.StatusUnauthorized, "this relay needs a valid client certificate from the CA in its --web.config.file")
		return false
	}
	fields := strings.Fields(request.Header.Get("Authorization"))
	if len(fields) != 2 || !strings.EqualFold(fields[0], "Bearer") {
		refuse(w, http.StatusUnauthorized, "this relay needs a bearer token that may get the non-resource URL /metrics")
		return false
	}
	callerIP, _, _ := net.SplitHostPort(request.RemoteAddr)
	switch err := r.tokens.admit(fields[1], callerIP); {
	case err == nil:
		return true
	case errors.Is(err, errUnauthenticated):
		refuse(w, http.StatusUnauthorized, err.Error())
	case errors.Is(err, errForbidden):
		refuse(w, http.StatusForbidden, err.Error())
	case errors.Is(err, errTooManyReviews):
		refuse(w, http.StatusTooManyRequests, err.Error())
	default: // the cause may describe the cluster, so it goes to the log and not to a stranger
		refuse(w, http.StatusServiceUnavailable, "this token is not yet admitted, and the API server gives no review; the relay's log says why")
	}
	return false
}

// hasCertificate looks at the expiry again, as a connection can outlive it.
func hasCertificate(request *http.Request) bool {
	return request.TLS != nil && slices.ContainsFunc(request.TLS.VerifiedChains, func(chain []*x509.Certificate) bool {
		return time.Now().Before(chain[0].NotAfter)
	})
}
