package election

import (
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

var operatorKey = kube.Key{Namespace: "shop", Name: "operator"}

// writeInBatch writes an operator's Lease now, on a clock that is off by skew. It is read after a wait, at the end of a batch.
func (w *world) writeInBatch(identity string, transitions int64, skew, wait time.Duration) {
	record := w.record(identity, transitions)
	record.Renewed = w.now.Add(skew + time.Microsecond)
	w.blind = true
	w.write(KindLease, operatorKey, record)
	w.blind, w.now = false, w.now.Add(wait)
	watch := w.watches[allLeases]
	w.flush(watch, kube.Update[Lock]{Freshness: watch.freshness, Batch: kube.Batch{From: w.now.Add(-time.Second / 2), To: w.now}})
}

func TestOnlyOtherLeasesAreBatched(t *testing.T) {
	w := newWorld(config.Elections{})
	for query := range w.watches {
		if got := w.CheckPolicy(w.now, query).Batched; got != (query == allLeases) {
			t.Errorf("batched is %t for %s", got, query)
		}
	}
}

func TestBatchesKeepAGap(t *testing.T) {
	const short, long = 10 * time.Millisecond, 490 * time.Millisecond
	for name, c := range map[string]struct{ skew, releaseWait, acquireWait, tolerance time.Duration }{
		"the release waits":   {0, long, short, time.Millisecond},
		"the successor waits": {0, short, long, time.Millisecond},
		"a wrong clock":       {time.Hour, short, long, time.Second / 2},
	} {
		w := newWorld(config.Elections{})
		for range 3 {
			w.pass(time.Second)
			w.writeInBatch("a", 0, c.skew, long)
		}
		w.pass(time.Second)
		released := w.now
		w.writeInBatch("", 0, c.skew, c.releaseWait)
		w.pass(2 * time.Second)
		acquired := w.now
		w.writeInBatch("b", 1, c.skew, c.acquireWait)
		h := w.of(operatorKey.String()).LastHandover
		for what, off := range map[string]time.Duration{
			"gap": h.Gap - acquired.Sub(released), "release": h.Old.ReleasedAt.Sub(released), "handover": h.At.Sub(acquired),
		} {
			if !h.Timed || off.Abs() > c.tolerance {
				t.Errorf("%s: the %s is off by %s, and timed is %t", name, what, off, h.Timed)
			}
		}
	}
}

func TestBatchesKeepAWritersRhythm(t *testing.T) {
	w := newWorld(config.Elections{})
	w.pass(time.Second)
	began, last := w.now, w.now
	for _, wait := range []int{490, 10, 490, 250, 490} {
		last = w.now
		w.writeInBatch("a", 0, 0, time.Duration(wait)*time.Millisecond)
		w.now = last.Add(2 * time.Second)
		w.check(false)
	}
	writer := w.writers()[WriterKey{operatorKey, "a"}]
	pause := writer.PauseDuring(kube.Span{From: began, To: w.now})
	if writer.Pace != 2*time.Second || writer.Last.Sub(last).Abs() > time.Millisecond || pause.Length() > 0 {
		t.Errorf("its pace is %s, its last write is off by %s, and it paused in %v", writer.Pace, writer.Last.Sub(last), pause)
	}
}

func TestBatchBringsNoExpiryForward(t *testing.T) {
	w := newWorld(config.Elections{})
	w.pass(time.Second)
	w.writeInBatch("a", 0, 0, 0)
	w.pass(time.Second)
	w.writeInBatch("a", 0, -400*time.Millisecond, 0) // its time falls within the batch, but it has only just been written
	w.pass(15*time.Second - tick)
	if state := w.of(operatorKey.String()).State; state != Live {
		t.Errorf("it is %s before its duration has passed", state)
	}
}
