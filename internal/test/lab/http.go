package lab

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// Client makes HTTP requests, each on a new connection and through no proxy. The zero value works.
type Client struct {
	TLS   *tls.Config
	Token string
	// Timeout is 20 s by default.
	Timeout time.Duration
}

// StatusError is an answer that is not a 2xx.
type StatusError struct {
	Request string
	Code    int
	Body    string
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("%s: %d %.500s", e.Request, e.Code, e.Body)
}

// Get returns the body at url. An answer that is not a 2xx is a *StatusError.
func (c Client) Get(url string) ([]byte, error) {
	return c.Do(http.MethodGet, url, nil)
}

// GetJSON decodes the body at url.
func (c Client) GetJSON(url string, into any) error {
	body, err := c.Get(url)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, into)
}

// Do is Get for any method. The body is JSON; for PATCH, a merge patch.
func (c Client) Do(method, url string, body []byte) ([]byte, error) {
	request, err := http.NewRequest(method, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	} else if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	client := http.Client{
		Timeout:   cmp.Or(c.Timeout, 20*time.Second),
		Transport: &http.Transport{TLSClientConfig: c.TLS, DisableKeepAlives: true},
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode/100 != 2 {
		err = &StatusError{Request: method + " " + url, Code: response.StatusCode, Body: string(answer)}
	}
	return answer, err
}

// Answers returns a condition that holds when url gives a 2xx.
func (c Client) Answers(url string) func() error {
	return func() error {
		_, err := c.Get(url)
		return err
	}
}

// HasStatus reports whether err is an answer with that status code.
func HasStatus(err error, code int) bool {
	var status *StatusError
	return errors.As(err, &status) && status.Code == code
}
