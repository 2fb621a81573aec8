package command

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
)

func TestARequestThatHangsIsSentAgain(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if requests.Add(1) <= 2 {
			<-r.Context().Done()
		}
	}))
	t.Cleanup(server.Close)
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
	response, err := hedged{server.Client().Transport}.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	if response.StatusCode != http.StatusOK || requests.Load() < 3 {
		t.Errorf("got %s after %d requests", response.Status, requests.Load())
	}
}
