package command

import (
	"net/http"
	"time"
)

// hedgeEvery allows a dozen tries within proxyTimeout.
const hedgeEvery = 400 * time.Millisecond

// hedged sends a GET again and again while none has been answered, and takes the first answer. An API server spreads
// its reads over etcd's members, so with one of them hung some requests wait for ever, and others are answered at once.
type hedged struct{ http.RoundTripper }

// RoundTrip leaves the other tries to end with the request's context.
func (h hedged) RoundTrip(request *http.Request) (*http.Response, error) {
	type result struct {
		response *http.Response
		err      error
	}
	first, taken := make(chan result), make(chan struct{})
	defer close(taken)
	try := func() {
		response, err := h.RoundTripper.RoundTrip(request.Clone(request.Context()))
		select {
		case first <- result{response, err}:
		case <-taken:
			if err == nil {
				_ = response.Body.Close()
			}
		}
	}
	for {
		go try()
		select {
		case r := <-first:
			return r.response, r.err
		case <-time.After(hedgeEvery):
		}
	}
}
