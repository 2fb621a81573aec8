package kube

import "time"

// writePause is a little over the kubelet's interval between heartbeats, which may be the only writes that there are.
const writePause = 12 * time.Second

// Writes tells from what arrives on a stream whether the API takes writes, and since when it has.
type Writes struct {
	last, since time.Time
}

// Note takes the arrival of a write. A first list counts too, so that the start is not taken for a pause.
func (w *Writes) Note(now time.Time) {
	if _, flowing := w.FlowingSince(now); !flowing {
		w.since = now
	}
	w.last = now
}

// FlowingSince returns the end of the last pause, or false during one.
func (w Writes) FlowingSince(now time.Time) (time.Time, bool) {
	return w.since, now.Sub(w.last) <= writePause
}
