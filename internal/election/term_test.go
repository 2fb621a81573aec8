package election

import (
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/config"
)

// holdSince writes the scheduler's Lease for a term that began at acquired, on a clock that is off by skew.
func (w *world) holdSince(identity string, transitions int64, acquired time.Time, skew time.Duration) {
	record := w.record(identity, transitions)
	record.Acquired, record.Renewed = acquired.Add(skew), w.now.Add(skew+time.Microsecond)
	w.write(KindLease, schedulerKey, record)
}

func TestCounterThatRisesAtEachRenewalIsOneTerm(t *testing.T) {
	w := newWorld(config.Elections{})
	for i := range int64(30) {
		w.holdSince("a", i, noon, 0)
		w.pass(time.Second)
	}
	w.expect(t, scheduler, Live, "a", 0, 0)
	w.holdSince("a", 30, w.now, 0) // restarted
	w.expect(t, scheduler, Live, "a", 1, time.Second)
}

func TestGapIsTrueOrNone(t *testing.T) {
	const none = -1
	for name, c := range map[string]struct {
		oldSkew, newSkew, releaseLate, acquireLate, want time.Duration
	}{
		"on time":                          {want: 3 * time.Second},
		"the release arrives in a pause":   {releaseLate: 3 * time.Second, want: 3 * time.Second},
		"the same, from a wrong clock":     {oldSkew: time.Hour, releaseLate: 3 * time.Second, want: 3 * time.Second},
		"both arrive in a pause":           {releaseLate: 5 * time.Second, acquireLate: 2 * time.Second, want: none},
		"this process's clock is ahead":    {oldSkew: -5 * time.Second, newSkew: -5 * time.Second, want: 3 * time.Second},
		"the new holder's is an hour back": {newSkew: -time.Hour, want: 3 * time.Second},
	} {
		w := newWorld(config.Elections{})
		for range 3 {
			w.holdSince("a", 0, noon, c.oldSkew)
			w.pass(time.Second)
		}
		w.pass(c.releaseLate)
		w.holdSince("", 0, w.now, c.oldSkew-c.releaseLate)
		w.pass(3*time.Second - c.releaseLate + c.acquireLate)
		w.holdSince("b", 1, w.now, c.newSkew-c.acquireLate)
		got := time.Duration(none)
		if h := w.of(scheduler).LastHandover; h.Timed {
			got = h.Gap.Round(time.Millisecond)
		}
		if got != c.want {
			t.Errorf("%s: the gap is %s, want %s", name, got, c.want)
		}
	}
}

func TestTermIDIsTheSameForOneWhoSawItLate(t *testing.T) {
	var ids []string
	for _, blind := range []bool{false, true} {
		w := led()
		w.blind = blind
		acquired := w.now
		w.holdSince("b", 6, acquired, 0)
		w.pass(20 * time.Second)
		w.holdSince("b", 6, acquired, 0)
		w.endOutage()
		h := w.of(scheduler).LastHandover
		ids = append(ids, h.Old.ID, h.New.ID)
	}
	if ids[1] != ids[3] || ids[0] == ids[1] {
		t.Errorf("got %q", ids)
	}
}
