package guard

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyAYesOutlastsSilence(t *testing.T) {
	const silence = State("")
	type step struct {
		after time.Duration
		told  State
		want  bool
	}
	for name, steps := range map[string][]step{
		"never told":                 {{0, silence, false}, {0, Unknown, false}},
		"the exporter moves":         {{0, Ready, true}, {10 * time.Second, silence, true}, {5 * time.Second, Unknown, true}, {4 * time.Second, Ready, true}},
		"the exporter stays away":    {{0, Ready, true}, {patience - time.Second, silence, true}, {time.Second, silence, false}},
		"a doubt lasts":              {{0, Ready, true}, {patience / 2, Unknown, true}, {patience / 2, Unknown, false}},
		"a no counts at once":        {{0, Ready, true}, {0, Unready, false}, {0, silence, false}, {0, Ready, true}},
		"a later release's new word": {{0, Ready, true}, {0, "other", false}},
	} {
		synctest.Test(t, func(t *testing.T) {
			g := guard{logger: slog.New(slog.DiscardHandler)}
			for i, s := range steps {
				time.Sleep(s.after)
				g.ask = func(context.Context) (Answer, error) {
					if s.told == silence {
						return Answer{}, errors.New("no route")
					}
					return Answer{State: s.told}, nil
				}
				if ready, _ := g.check(t.Context()); ready != s.want {
					t.Errorf("%s, step %d: ready is %t", name, i, ready)
				}
			}
		})
	}
}

func TestTheCheckCarriesTheExportersReason(t *testing.T) {
	exporter := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != Path {
			http.NotFound(w, r)
			return
		}
		_, _ = fmt.Fprintf(w, `{"state": "unready", "reason": "etcd on %s is failing.\u001b"}`, r.URL.Query().Get("node"))
	}))
	defer exporter.Close()
	_, port, _ := net.SplitHostPort(exporter.Listener.Addr().String())
	t.Setenv("MY_EXPORTER_SERVICE_HOST", "127.0.0.1")
	t.Setenv("LOCALHOST_SERVICE_HOST", "127.0.0.2")

	const told = `etcd on cp1 is failing.\x1b`
	for url, want := range map[string]string{
		exporter.URL:                         told,
		"http://my-exporter.invalid:" + port: told, // no DNS is needed
		"http://localhost:" + port:           told, // the Service has been made again
		exporter.URL + "/old":                "may be older than this guard",
	} {
		ask, err := newAsker(Options{Node: "cp1", URL: url})
		if err != nil {
			t.Fatal(err)
		}
		server := httptest.NewServer(&guard{ask: ask, logger: slog.New(slog.DiscardHandler)})
		ready, reason, err := Check(t.Context(), server.Listener.Addr().String())
		server.Close()
		if ready || err != nil || !strings.Contains(reason, want) {
			t.Errorf("%s: want %q, got %t, %q and %v", url, want, ready, reason, err)
		}
	}
}
