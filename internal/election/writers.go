package election

import (
	"maps"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
)

const (
	// maxWriters bounds those of each watch. A few are enough to tell whether the API takes writes.
	maxWriters = 32
	// writerMemory outlasts the wait for a cause, even after a long outage.
	writerMemory = 15 * time.Minute
)

// WriterKey names one holder of one Lease, which may also be a heartbeat.
type WriterKey struct {
	Lease    kube.Key
	Identity string
}

// noteWriters follows the rhythm of a watch's first writers. One that has released its lock owes no renewal.
func (w *watchState) noteWriters(now time.Time, changes []kube.Change[Lock], listed bool) {
	for _, change := range changes {
		lock, key := change.Value, WriterKey{change.Key, change.Value.Identity}
		if change.Gone || lock.Identity == "" {
			maps.DeleteFunc(w.writers, func(other WriterKey, _ *kube.Writer) bool { return other.Lease == key.Lease })
			continue
		}
		// A list also shows the locks of holders that are long gone.
		if w.writers[key] == nil && len(w.writers) < maxWriters && (!listed || now.Sub(lock.Renewed).Abs() < lock.Duration) {
			w.writers[key] = &kube.Writer{}
		}
		if writer := w.writers[key]; writer != nil {
			writer.Note(w.batch.Arrival(now, lock.Renewed), lock.Renewed, lock.Duration, listed)
		}
	}
}

func (w *watchState) forgetSilentWriters(now time.Time) {
	maps.DeleteFunc(w.writers, func(_ WriterKey, writer *kube.Writer) bool { return now.Sub(writer.Last) > writerMemory })
}

func (m *Machine) writers() map[WriterKey]kube.Writer {
	all := map[WriterKey]kube.Writer{}
	for _, w := range m.watches {
		for key, writer := range w.writers {
			writer.Checked = w.freshness.LastCheck
			all[key] = *writer
		}
	}
	return all
}
