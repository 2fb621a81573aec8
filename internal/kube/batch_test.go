package kube

import (
	"context"
	"net"
	"net/http"
	"slices"
	"testing"
	"time"
)

func TestOwnTimeCountsOnlyWithinItsBatch(t *testing.T) {
	now := time.Now()
	ago := func(milliseconds int) time.Time { return now.Add(-time.Duration(milliseconds) * time.Millisecond) }
	last := Batch{ago(510), ago(10)}
	for name, test := range map[string]struct {
		batch         Batch
		written, want time.Time
	}{
		"within":                       {last, ago(300), ago(300)},
		"on its way as the wait began": {last, ago(550), ago(550)},
		"a clock that is behind":       {last, ago(5000), now},
		"a clock that is ahead":        {last, ago(-300), now},
		"no time":                      {last, time.Time{}, now},
		"no batch":                     {Batch{}, ago(300), now},
		"a batch that is long over":    {Batch{ago(5500), ago(5000)}, ago(5300), now},
	} {
		if got := test.batch.Arrival(now, test.written.UTC()); !got.Equal(test.want) {
			t.Errorf("%s: it counts as %s old, want %s", name, now.Sub(got), now.Sub(test.want))
		}
	}
}

// A load balancer may lead the two connections to different servers.
func TestBatchedStreamDoesNotVouchForTheSharedConnection(t *testing.T) {
	onFakeClock(t, 0, func(t *testing.T, a *fakeAPI) {
		a.renew()
		a.watch(CheckPolicy{Fast: true, Batched: true})
		a.settle()
		a.intercept(func(verb string, _ http.ResponseWriter) bool {
			if verb != "watch" {
				time.Sleep(time.Minute / 2)
			}
			return false
		})
		time.Sleep(fastInterval + fastTimeout + 2*time.Second)
		if a.count()["watch"] == 0 {
			t.Error("the connections were kept, though no check was answered")
		}
	})
}

func TestHungBatchedStreamSparesTheOthers(t *testing.T) {
	onFakeClock(t, 1, func(t *testing.T, a *fakeAPI) {
		s := a.watch(CheckPolicy{Fast: true, Batched: true})
		a.watch(CheckPolicy{Interval: time.Hour})
		a.settle()
		a.locked(func() { a.hung = true })
		a.put("quiet-0", "new")
		time.Sleep(fastInterval + catchUp + time.Second)
		s.want(t, "quiet-0=new")
		s.wantNeverStale(t)
		if streams := a.count()["watch"]; streams != 1 {
			t.Errorf("%d streams were opened anew, want only the batched one", streams)
		}
	})
}

func TestBatchedStreamTriesTheReadyServersFirst(t *testing.T) {
	const configured = "192.0.2.1:443"
	var dialled []string
	c := &connection{verified: configured, detours: detours{ready: []string{"192.0.2.11:6443", "192.0.2.12:6443"}}}
	c.dialTCP = func(_ context.Context, _, address string) (net.Conn, error) {
		dialled = append(dialled, address)
		return nil, net.ErrClosed
	}
	for failures := range 3 {
		_, _ = c.dialBatched(withBatcher(t.Context(), newBatcher(failures)), "tcp", configured)
	}
	if want := append(slices.Clone(c.ready), configured); !slices.Equal(dialled, want) || c.peer != "" {
		t.Errorf("it dialled %q, want %q; the shared connection is said to lead to %q", dialled, want, c.peer)
	}
}
