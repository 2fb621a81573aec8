package nodes

import (
	"cmp"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/utils/ptr"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

const (
	// usualLimit allows a kubelet to miss one heartbeat and be late with the next. It renews its Lease of usualDuration every 10 s.
	usualLimit, usualDuration = 25 * time.Second, 40 * time.Second
	// overdueCheck is short because only a check proves that a quiet Lease is not a quiet watch.
	overdueCheck = 5 * time.Second
)

// Heartbeat is a Node's Lease. All but Renewed is on this process's clock.
type Heartbeat struct {
	// Renewed is the time in the Lease, on the Node's clock.
	Renewed time.Time
	// Limit is how long the Node may be silent.
	Limit time.Duration
	// The last renewal came between Earliest and Latest. They are equal if it was seen to arrive. Earliest is zero at first sight.
	Earliest, Latest time.Time
	// Unbroken is since when no renewal has been overdue.
	Unbroken time.Time
	// Checked is the last time at which the Lease was known to stand so.
	Checked time.Time
	// Writer has the pauses of the past, for causes.
	Writer kube.Writer
}

// overdue is when the next renewal is half an interval late.
func (h Heartbeat) overdue() time.Time { return h.Latest.Add(h.Limit * 3 / 5) }

type renewal struct {
	at       time.Time
	duration time.Duration
}

func renewalOf(lease *coordinationv1.Lease) (renewal, bool) {
	if lease.Spec.RenewTime == nil {
		return renewal{}, false
	}
	return renewal{lease.Spec.RenewTime.Time, time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, 0)) * time.Second}, true
}

// heartbeatSink follows one Node's Lease. A renewal is no news, since the view reads it when asked.
type heartbeatSink struct {
	reader    *Reader
	exists    bool
	heartbeat Heartbeat
	freshness kube.Freshness
}

func (s *heartbeatSink) Apply(u kube.Update[renewal]) {
	s.reader.mu.Lock()
	defer s.reader.mu.Unlock()
	listed := u.Freshness.LastFullList.After(s.freshness.LastFullList)
	for _, change := range u.Changes {
		if change.Gone {
			s.exists = false
		} else if !s.exists || !change.Value.at.Equal(s.heartbeat.Renewed) {
			s.renew(time.Now(), change.Value, listed)
		}
	}
	if u.Freshness.Settled() != s.freshness.Settled() {
		s.reader.news.Notify()
	}
	s.freshness = u.Freshness
	s.heartbeat.Checked = order.Later(s.heartbeat.Checked, u.Freshness.LastCheck)
	s.heartbeat.Writer.Checked = s.heartbeat.Checked
}

func (s *heartbeatSink) renew(now time.Time, r renewal, listed bool) {
	last := s.heartbeat
	next := Heartbeat{Renewed: r.at, Earliest: now, Latest: now, Unbroken: last.Unbroken, Checked: now, Writer: last.Writer}
	next.Writer.Note(now, r.at, cmp.Or(r.duration, usualDuration), listed)
	next.Limit = max(usualLimit, time.Duration(r.duration.Seconds()/usualDuration.Seconds()*float64(usualLimit)))
	if listed || s.freshness.Err != nil { // it may have been written at any time since the Lease was last known
		next.Earliest = last.Checked
	}
	if !s.exists || now.After(last.overdue()) {
		next.Unbroken = now
	}
	s.exists, s.heartbeat = true, next
	s.reader.writes.Note(now)
}

// CheckPolicy leaves a Lease that is renewed on time to the usual check, once a minute.
func (s *heartbeatSink) CheckPolicy() kube.CheckPolicy {
	s.reader.mu.Lock()
	defer s.reader.mu.Unlock()
	if !s.exists {
		return kube.CheckPolicy{}
	}
	return kube.CheckPolicy{ListAt: order.Later(s.heartbeat.overdue(), s.freshness.LastCheck.Add(overdueCheck))}
}
