package exporter

import (
	"bufio"
	"io"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const get = "GET / HTTP/1.1\r\nHost: exporter\r\n\r\n"

// pipes is a listener in memory, so that a server runs on synctest's clock.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error   { close(p); return nil }
func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }

func serveInMemory(t *testing.T, handler http.HandlerFunc) pipes {
	listener, server := make(pipes), newServer(queued(handler), slog.New(slog.DiscardHandler))
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() {
		_ = server.Close()
		time.Sleep(time.Minute) // lets the handlers end
	})
	return listener
}

func (p pipes) send(request string) net.Conn {
	client, server := net.Pipe()
	p <- server
	if request != "" {
		_, _ = io.WriteString(client, request) // a failure shows in the answer
	}
	return client
}

// statusOf reads a whole answer. It returns 0 if the connection was closed instead.
func statusOf(conn net.Conn) int {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	if _, err := io.Copy(io.Discard, response.Body); err != nil {
		return 0
	}
	return response.StatusCode
}

func TestRequestsWaitOrAreRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const takes = 700 * time.Millisecond
		var running, answered, refused atomic.Int64
		server := serveInMemory(t, func(http.ResponseWriter, *http.Request) {
			if n := running.Add(1); n > maxAnswers {
				t.Errorf("%d requests are answered at once", n)
			}
			time.Sleep(takes)
			running.Add(-1)
		})
		var callers sync.WaitGroup
		for range 400 {
			callers.Go(func() {
				switch status := statusOf(server.send(get)); status {
				case http.StatusOK:
					answered.Add(1)
				case http.StatusServiceUnavailable:
					refused.Add(1)
				default:
					t.Errorf("got the status %d", status)
				}
			})
		}
		callers.Wait()
		if want := int64(maxAnswers * (maxWait/takes + 1)); answered.Load() != want {
			t.Errorf("%d were answered and %d refused, want %d answered", answered.Load(), refused.Load(), want)
		}
	})
}

func TestStuckCallersLockNobodyOut(t *testing.T) {
	for name, test := range map[string]struct {
		request string
		callers int
		delay   time.Duration
	}{
		"they send nothing":      {"", 2 * maxConnections, 0},
		"their body never comes": {"GET / HTTP/1.1\r\nHost: exporter\r\nContent-Length: 9\r\n\r\n", 200, 0},
		"they read nothing":      {get, maxAnswers, stallTimeout},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				server := serveInMemory(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 1<<20)) })
				var stuck []net.Conn
				for range test.callers {
					stuck = append(stuck, server.send(test.request))
				}
				synctest.Wait()
				if open := countOpen(stuck); open > maxConnections {
					t.Errorf("%d connections are open", open)
				}
				began := time.Now()
				if status := statusOf(server.send(get)); status != http.StatusOK || time.Since(began) > test.delay {
					t.Errorf("got the status %d after %s", status, time.Since(began))
				}
				time.Sleep(writeTimeout + time.Second)
				if open := countOpen(stuck); open > 0 {
					t.Errorf("%d connections were never closed", open)
				}
			})
		})
	}
}

func countOpen(conns []net.Conn) (open int) {
	for _, conn := range conns {
		if conn.SetDeadline(time.Time{}) == nil { // a pipe refuses this once either end is closed
			open++
		}
	}
	return open
}
