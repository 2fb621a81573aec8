package kube

import (
	"net/http"
	"testing"
	"time"
)

func TestOwnTimeCountsOnlyWithinItsBatch(t *testing.T) {
	now := time.Now()
	ago := func(milliseconds time.Duration) time.Time { return now.Add(-milliseconds * time.Millisecond) }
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
