package lab

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Fill writes until etcd raises NOSPACE by itself. Give it a small --quota-backend-bytes.
func (e *Etcd) Fill() {
	e.lab.t.Helper()
	url, body := e.Leading().ClientURL+"/v3/kv/put", []byte(putOf(1<<20))
	Wait(e.lab.t, "etcd to be full", func() error {
		_, err := e.Client.Do(http.MethodPost, url, body)
		if err != nil && strings.Contains(err.Error(), "database space exceeded") {
			return nil
		}
		return errors.Join(errors.New("it has not refused a write for lack of space"), err)
	})
}

// Age adds at least that many entries to the Raft log.
func (e *Etcd) Age(entries int64) {
	e.lab.t.Helper()
	const writers = 64 // They share each fsync.
	url, deadline := e.Leading().ClientURL+"/v3/kv/put", time.Now().Add(2*Timeout)
	client := http.Client{Timeout: Timeout, Transport: &http.Transport{TLSClientConfig: e.Client.TLS, MaxIdleConnsPerHost: writers}}
	defer client.CloseIdleConnections()
	var written atomic.Int64
	var running sync.WaitGroup
	for range writers {
		running.Go(func() {
			for written.Load() < entries && time.Now().Before(deadline) {
				response, err := client.Post(url, "application/json", strings.NewReader(putOf(4)))
				if err != nil {
					return
				}
				_, _ = io.Copy(io.Discard, response.Body)
				_ = response.Body.Close()
				if response.StatusCode == http.StatusOK {
					written.Add(1)
				}
			}
		})
	}
	running.Wait()
	if written.Load() < entries {
		e.lab.t.Fatalf("etcd took only %d of %d writes", written.Load(), entries)
	}
}

// putOf is a write to the key "lab", of a value that is that long in base64.
func putOf(length int) string {
	return fmt.Sprintf(`{"key": "bGFi", "value": %q}`, strings.Repeat("A", length))
}
