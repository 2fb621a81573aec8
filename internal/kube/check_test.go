package kube

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
)

var fast = CheckPolicy{Fast: true}

// onFakeClock runs a test against a fake API server that holds so many quiet Leases.
func onFakeClock(t *testing.T, quiet int, test func(*testing.T, *fakeAPI)) {
	synctest.Test(t, func(t *testing.T) {
		a := newFakeAPI(t)
		for i := range quiet {
			a.put(fmt.Sprint("quiet-", i), "gone")
		}
		test(t, a)
	})
}

// settle waits out the start, and forgets its requests. It ends between two checks.
func (a *fakeAPI) settle() {
	time.Sleep(time.Minute + time.Second/2)
	a.count()
}

func (a *fakeAPI) wantRequests(want map[string]int) {
	a.t.Helper()
	if got := a.count(); !maps.Equal(got, want) {
		a.t.Errorf("the requests were %v, want %v", got, want)
	}
}

func total(requests map[string]int) (sum int) {
	for _, n := range requests {
		sum += n
	}
	return sum
}

func TestRequestsInAMinuteAtRest(t *testing.T) {
	for name, test := range map[string]struct {
		quiet  int
		renews bool
		policy CheckPolicy
		want   map[string]int
	}{
		"one object vouches for a busy stream": {600, true, fast, map[string]int{"get": 15}},
		"a quiet stream takes metadata":        {60, false, fast, map[string]int{"get": 15, "metadata": 15}},
		"long lists are spaced":                {6 * pageSize * 2, false, fast, map[string]int{"get": 15, "metadata": 60}},
		"a slow check":                         {60, true, CheckPolicy{}, map[string]int{"metadata": 1}},
		"an interval of its own":               {60, true, CheckPolicy{Interval: 5 * time.Minute}, map[string]int{}},
	} {
		t.Run(name, func(t *testing.T) {
			onFakeClock(t, test.quiet, func(t *testing.T, a *fakeAPI) {
				if test.renews {
					a.renew()
				}
				s := a.watch(test.policy)
				a.settle()
				time.Sleep(time.Minute)
				a.wantRequests(test.want)
				s.wantNeverStale(t)
			})
		})
	}
}

func TestHungStreamIsCaught(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*fakeAPI)
		want   []string
	}{
		"the newest object changes": {func(a *fakeAPI) { a.put("quiet-1", "new") }, []string{"quiet-0=gone", "quiet-1=new"}},
		"another changes":           {func(a *fakeAPI) { a.put("quiet-0", "new") }, []string{"quiet-0=new", "quiet-1=gone"}},
		"one is deleted":            {func(a *fakeAPI) { a.write(watch.Deleted, "quiet-0", "") }, []string{"quiet-1=gone"}},
		"one is made":               {func(a *fakeAPI) { a.put("z", "new") }, []string{"quiet-0=gone", "quiet-1=gone", "z=new"}},
	} {
		t.Run(name, func(t *testing.T) {
			onFakeClock(t, 2, func(t *testing.T, a *fakeAPI) {
				s := a.watch(fast)
				a.settle()
				a.locked(func() { a.hung = true })
				test.change(a)
				time.Sleep(fastInterval + catchUp)
				s.want(t, test.want...)
				s.wantNeverStale(t)
			})
		})
	}
}

func TestRestoreBehindAStaleCache(t *testing.T) {
	onFakeClock(t, 1, func(t *testing.T, a *fakeAPI) {
		backup := maps.Clone(a.leases)
		a.put("quiet-0", "later")
		a.put("lost", "later")
		s := a.watch(fast)
		a.settle()
		a.locked(func() { a.cache, a.leases = a.leases, backup })
		time.Sleep(fastInterval + catchUp)
		s.want(t, "quiet-0=gone")
	})
}

func TestShortLivedObjectIsNoRestore(t *testing.T) {
	onFakeClock(t, maxSingleReads+1, func(t *testing.T, a *fakeAPI) {
		a.put("mutex", "a")
		a.intercept(func(verb string, _ http.ResponseWriter) bool {
			if verb == "get" {
				a.write(watch.Deleted, "mutex", "")
			}
			return false
		})
		s := a.watch(fast)
		time.Sleep(time.Millisecond)
		if items, freshness := s.Read(); len(items) != maxSingleReads+1 || freshness.Err != nil {
			t.Errorf("%d items, and %+v", len(items), freshness)
		}
	})
}

func TestLargeObjectsComeInSmallPages(t *testing.T) {
	onFakeClock(t, 2*pageSize, func(t *testing.T, a *fakeAPI) {
		for i := range 8 {
			a.put(fmt.Sprint("large-", i), strings.Repeat("x", 1<<20))
		}
		l := lister{client: a.client, query: Query{Resource: Leases}, timeout: time.Second}
		bytes, count := map[int]int{}, 0
		_, err := list(t.Context(), &l, func(lease *coordinationv1.Lease) {
			bytes[l.pages] += len(*lease.Spec.HolderIdentity)
			count++
		})
		for page, size := range bytes {
			if size > maxPageBytes {
				t.Errorf("page %d has %d bytes", page, size)
			}
		}
		if err != nil || count != 2*pageSize+8 || l.pages > 12 {
			t.Errorf("%d objects in %d pages: %v", count, l.pages, err)
		}
	})
}

func TestRereadOfAFewIsNoList(t *testing.T) {
	onFakeClock(t, 600, func(t *testing.T, a *fakeAPI) {
		a.renew()
		s := a.watch(fast)
		a.settle()
		asked := time.Now()
		s.setPolicy(CheckPolicy{Fast: true, RereadAt: asked, Reread: []Key{{"shop", "quiet-7"}}})
		time.Sleep(fastInterval / 2)
		a.wantRequests(map[string]int{"get": 2})
		if at := s.rereadAt("quiet-7=gone"); at.Before(asked) {
			t.Errorf("asked at %s, and read at %s", asked, at)
		}
	})
}

func TestLongListLeavesNoGapInTheChecks(t *testing.T) {
	onFakeClock(t, 3000, func(t *testing.T, a *fakeAPI) {
		a.renew()
		s := a.watch(fast)
		a.settle()
		a.delay(800 * time.Millisecond)
		policy := CheckPolicy{Fast: true, RereadAt: time.Now()}
		for i := range 100 {
			policy.Reread = append(policy.Reread, Key{"shop", fmt.Sprint("quiet-", i)})
		}
		s.setPolicy(policy)
		time.Sleep(20 * time.Second)
		s.wantNeverStale(t)
		if left, lists := s.CheckPolicy().Reread, a.count()["list"]; len(left) > 0 || lists != 13 {
			t.Errorf("%d objects are unread after %d pages", len(left), lists)
		}
	})
}

func TestSlowServerGetsNoMoreRequestsThanAtRest(t *testing.T) {
	for _, delay := range []time.Duration{4500 * time.Millisecond, 5 * time.Second, 8 * time.Second} {
		t.Run(delay.String(), func(t *testing.T) {
			onFakeClock(t, 1, func(t *testing.T, a *fakeAPI) {
				a.renew()
				locks := a.watch(fast)
				var others []*testSink
				for range 20 {
					others = append(others, a.watch(CheckPolicy{}))
				}
				a.settle()
				a.delay(delay)
				a.settle()
				locks.takeStale()
				time.Sleep(5 * time.Minute)
				a.wantRequests(map[string]int{"get": 5 * 15, "metadata": 5 * len(others)})
				if delay < margin {
					locks.wantNeverStale(t)
				}
				for _, s := range others {
					s.want(t, "quiet-0=gone", "steady=steady")
				}
			})
		})
	}
}

func TestTimeOutCutsTheStreamsOnlyIfAllIsSilent(t *testing.T) {
	for silent, reopened := range map[bool]int{false: 0, true: 2} {
		onFakeClock(t, 0, func(t *testing.T, a *fakeAPI) {
			a.renew()
			a.watch(fast)
			a.watch(CheckPolicy{})
			a.settle()
			a.locked(func() { a.hung = silent })
			a.delay(time.Minute)
			time.Sleep(2*fastInterval + time.Second)
			if n := a.count()["watch"]; n != reopened {
				t.Errorf("%d streams were opened, want %d", n, reopened)
			}
		})
	}
}

// One watch's time-out closes the connection, just before the other's check would have timed out too.
func TestStalledCheckFailsWhenItsStreamIsCut(t *testing.T) {
	for behind := 100 * time.Millisecond; behind < 3*time.Second; behind += 200 * time.Millisecond {
		onFakeClock(t, 0, func(t *testing.T, a *fakeAPI) {
			a.renew()
			first := a.watch(fast)
			time.Sleep(behind)
			second := a.watch(fast)
			a.settle()
			time.Sleep(time.Until(first.Freshness().LastCheck.Add(fastInterval + behind + time.Millisecond)))
			a.locked(func() { a.hung = true })
			a.delay(time.Minute)
			time.Sleep(time.Until(first.Freshness().LastCheck.Add(fastInterval + fastTimeout + time.Millisecond)))
			if first.Freshness().Err == nil || second.Freshness().Err == nil {
				t.Errorf("%s behind: the errors are %v and %v", behind, first.Freshness().Err, second.Freshness().Err)
			}
		})
	}
}

func TestListOutlastsTheTimeOutsOfAFastWatch(t *testing.T) {
	onFakeClock(t, 1, func(t *testing.T, a *fakeAPI) {
		a.delay(15 * time.Second)
		a.watch(fast)
		s := a.watch(CheckPolicy{})
		time.Sleep(2 * time.Minute)
		if !s.Freshness().Synced() {
			t.Errorf("no list has ended: %+v", s.Freshness())
		}
	})
}

func TestRetryAfterIsObeyed(t *testing.T) {
	for _, running := range []bool{false, true} {
		onFakeClock(t, 0, func(t *testing.T, a *fakeAPI) {
			a.renew()
			if running {
				a.watch(fast)
				a.settle()
			}
			a.intercept(func(_ string, w http.ResponseWriter) bool {
				w.Header().Set("Retry-After", "20")
				http.Error(w, "Too many requests", http.StatusTooManyRequests)
				return true
			})
			if !running {
				a.watch(fast)
			}
			time.Sleep(59 * time.Second)
			if requests := a.count(); total(requests) != 3 {
				t.Errorf("the requests were %v, want three", requests)
			}
		})
	}
}

func TestRetriesAreSpreadAndEndWithTheOutage(t *testing.T) {
	onFakeClock(t, 1, func(t *testing.T, a *fakeAPI) {
		a.intercept(func(_ string, w http.ResponseWriter) bool { w.WriteHeader(http.StatusBadGateway); return true })
		sinks := []*testSink{a.watch(fast)}
		for range 10 {
			sinks = append(sinks, a.watch(CheckPolicy{}))
		}
		a.settle()
		times := 0
		for range 60 {
			if time.Sleep(time.Second); total(a.count()) > 6 {
				times++
			}
		}
		if times > 1 {
			t.Errorf("the watches retried together %d times", times)
		}
		a.intercept(nil)
		time.Sleep(maxFastPause + wakeSpread)
		for _, s := range sinks {
			s.want(t, "quiet-0=gone")
		}
	})
}

func TestStreamResumesFromItsBookmark(t *testing.T) {
	onFakeClock(t, 1, func(t *testing.T, a *fakeAPI) {
		s := a.watch(CheckPolicy{Interval: time.Hour})
		a.settle()
		a.write(watch.Bookmark, "", "")
		synctest.Wait()
		a.locked(func() { a.events[1].Type = watch.Error }) // what lies before the bookmark is compacted
		a.client.connection.reconnect()
		a.put("quiet-0", "new")
		time.Sleep(time.Second)
		s.want(t, "quiet-0=new")
		a.wantRequests(map[string]int{"watch": 1})
	})
}

func TestStreamsThatFailAtOnceAreReported(t *testing.T) {
	for name, answer := range map[string]string{
		"cut":     "",
		"expired": `{"type": "ERROR", "object": {"kind": "Status", "apiVersion": "v1", "status": "Failure", "reason": "Expired", "code": 410}}`,
	} {
		t.Run(name, func(t *testing.T) {
			onFakeClock(t, 1, func(t *testing.T, a *fakeAPI) {
				a.intercept(func(verb string, w http.ResponseWriter) bool {
					if verb == "watch" {
						_, _ = io.WriteString(w, answer)
					}
					return verb == "watch"
				})
				s := a.watch(fast)
				a.settle()
				a.put("quiet-0", "new")
				time.Sleep(fastInterval)
				s.want(t, "quiet-0=new")
				s.wantNeverStale(t)
				a.locked(func() {
					if log := a.logged.String(); !errors.Is(s.Freshness().Err, ErrPolling) || strings.Count(log, "level=WARN") != 1 {
						t.Errorf("the error is %v, and the log is %q", s.Freshness().Err, log)
					}
				})
				a.intercept(nil)
				time.Sleep(3 * fastInterval)
				if err := s.Freshness().Err; err != nil {
					t.Errorf("streams work again, but the error is %v", err)
				}
			})
		})
	}
}

// A lock expires only if a read finds it unchanged some seconds after the last recovery.
func TestUnevenServerDoesNotKeepRecovering(t *testing.T) {
	for name, trouble := range map[string]func(http.ResponseWriter) bool{
		"slow":    func(http.ResponseWriter) bool { time.Sleep(1200 * time.Millisecond); return false },
		"failing": func(w http.ResponseWriter) bool { w.WriteHeader(http.StatusInternalServerError); return true },
	} {
		t.Run(name, func(t *testing.T) {
			onFakeClock(t, 0, func(t *testing.T, a *fakeAPI) {
				a.renew()
				s := a.watch(fast)
				a.settle()
				var requests atomic.Int64
				a.intercept(func(_ string, w http.ResponseWriter) bool { return requests.Add(1)%2 == 1 && trouble(w) })
				began := time.Now()
				time.Sleep(recoverySpacing)
				if after := s.Freshness().Recovered.Sub(began); after < 0 || after > 2*fastInterval {
					t.Errorf("it last recovered %s after the trouble began, want only at its first read", after)
				}
			})
		})
	}
}

func TestLastFastCheckDoesNotLapse(t *testing.T) {
	onFakeClock(t, 1, func(t *testing.T, a *fakeAPI) {
		s := a.watch(fast)
		a.settle()
		s.setPolicy(CheckPolicy{})
		time.Sleep(2 * time.Minute)
		s.wantNeverStale(t)
	})
}

func TestBlackHoleIsDialledSparingly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var dials atomic.Int64
		client, err := NewForConfig(&rest.Config{Host: "https://127.0.0.1", Dial: func(context.Context, string, string) (net.Conn, error) {
			dials.Add(1)
			conn, _ := net.Pipe()
			return conn, nil
		}}, "", slog.New(slog.DiscardHandler))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { time.Sleep(time.Minute) }) // lets the handshakes end
		for range 25 {
			go Watch(t.Context(), client, Query{Resource: Leases}, func(*coordinationv1.Lease) (string, bool) { return "", false }, NewCache[string](nil))
		}
		time.Sleep(time.Minute)
		if n := dials.Load(); n > 30 { // one each 4 s, and one more whenever a time-out ends a handshake
			t.Errorf("%d connections in a minute", n)
		}
	})
}
