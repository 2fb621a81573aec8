package kube

import (
	"fmt"
	"log/slog"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/client-go/rest"
)

// delivery is an event as a sink got it.
type delivery struct {
	written, read time.Time
	batch         Batch
}

// batchedStream is a batched watch on a real socket, since only a kernel can hold a batch back. Each holder is the time of its write.
type batchedStream struct {
	*fakeAPI
	deliveries chan delivery
	synced     func()
}

func startBatchedStream(t *testing.T) *batchedStream {
	a := &fakeAPI{t: t, leases: map[string]*coordinationv1.Lease{}, written: make(chan struct{}), requests: map[string]int{}}
	server := httptest.NewServer(a)
	t.Cleanup(server.Close)
	client, err := NewForConfig(&rest.Config{Host: server.URL}, "", slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	a.client = client
	synced := make(chan struct{})
	s := &batchedStream{a, make(chan delivery, 10_000), sync.OnceFunc(func() { close(synced) })}
	go Watch(t.Context(), client, Query{Resource: Leases, Namespace: "shop"}, func(lease *coordinationv1.Lease) (time.Time, bool) {
		nanoseconds, err := strconv.ParseInt(*lease.Spec.HolderIdentity, 10, 64)
		return time.Unix(0, nanoseconds), err == nil
	}, s)
	<-synced
	s.send(1, 0) // once this has come, the stream is open
	return s
}

func (s *batchedStream) Apply(u Update[time.Time]) {
	s.synced()
	for _, change := range u.Changes {
		s.deliveries <- delivery{change.Value, time.Now(), u.Batch}
	}
}

func (s *batchedStream) CheckPolicy() CheckPolicy { return CheckPolicy{Batched: true} }

// send writes events with a pause after each, and returns them once all have come.
func (s *batchedStream) send(events int, pause time.Duration) (all []delivery) {
	for range events {
		s.put("lock", fmt.Sprint(time.Now().UnixNano()))
		time.Sleep(pause)
	}
	for range events {
		select {
		case d := <-s.deliveries:
			all = append(all, d)
		case <-time.After(time.Minute):
			s.t.Fatalf("only %d of %d events have come", len(all), events)
		}
	}
	return all
}

func TestBusyStreamComesInBatchesThatKeepItsTimes(t *testing.T) {
	t.Parallel()
	batches, late := map[Batch]bool{}, 0
	for _, d := range startBatchedStream(t).send(100, 20*time.Millisecond) {
		batches[d.batch] = true
		delay := d.read.Sub(d.written)
		if delay > time.Second {
			t.Errorf("an event came after %s", delay)
		}
		if delay > batchInterval/2 {
			late++
		}
		if off := d.batch.Arrival(d.read, d.written).Sub(d.written); d.batch != (Batch{}) && off.Abs() > batchInterval/2 {
			t.Errorf("an event of the batch %v counts as %s late", d.batch, off)
		}
	}
	if len(batches) > 20 || late < 10 {
		t.Errorf("100 events came in %d batches, and %d of them waited", len(batches), late)
	}
}

func TestQuietStreamIsReadAtOnce(t *testing.T) {
	t.Parallel()
	for _, d := range startBatchedStream(t).send(quietBurst+2, time.Second/quietRate) {
		if d.batch != (Batch{}) {
			t.Errorf("the stream was left unread in %v", d.batch)
		}
	}
}

func TestBurstIsNotHeldUp(t *testing.T) {
	t.Parallel()
	all := startBatchedStream(t).send(10_000, 0)
	// Only the last events, which fill no batch, may wait.
	for _, d := range all[:len(all)-batchBytes/100] {
		if waited := Span(d.batch).Length(); waited >= batchInterval {
			t.Fatalf("the burst was left unread for %s", waited)
		}
	}
}

func TestNoReadWaitsForABatch(t *testing.T) {
	t.Parallel()
	s := startBatchedStream(t)
	s.send(4*quietBurst, 20*time.Millisecond)
	const reads = 20
	began := time.Now()
	for range reads {
		s.put("lock", "0") // keeps the stream busy
		if _, found, err := First[Object](t.Context(), s.client, Query{Resource: Leases, Namespace: "shop"}); !found {
			t.Fatal(err)
		}
	}
	if each := time.Since(began) / reads; each > batchInterval/2 {
		t.Errorf("a list took %s", each)
	}
}
