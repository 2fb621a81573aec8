package kube

import (
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

const (
	keptOutages = 20
	// stalledRead is a read so slow that holders' writes were held up too.
	stalledRead = 2 * time.Second
)

// FailedReads is the recent times in which the API server failed or stalled, as one watch met them.
// A pause of this process is none, and nor is a refusal or a throttling.
type FailedReads struct {
	list      []Span // oldest first; the last has no end while it lasts
	lastHeard time.Time
}

// Update takes a watch's freshness before and after an update, and whether that brought changes.
func (o *FailedReads) Update(now time.Time, before, after Freshness, changed bool) {
	checked := after.LastCheck.After(before.LastCheck)
	switch {
	case isOutage(after.Err) && !apierrors.IsTooManyRequests(after.Err):
		if !o.lasting() && before.Synced() {
			o.add(Span{From: o.lastHeard})
		}
		return
	case o.lasting():
		o.list[len(o.list)-1].To = now
	case checked && before.Synced() && now.Sub(after.LastCheck) > stalledRead:
		o.add(Span{From: order.Earlier(o.lastHeard, after.LastCheck), To: now}) // it may have begun before the check did
	}
	if checked || changed {
		o.lastHeard = now
	}
}

// Until returns the outages, oldest first. One that still lasts ends at now.
func (o *FailedReads) Until(now time.Time) []Span {
	spans := slices.Clone(o.list)
	if o.lasting() {
		spans[len(spans)-1].To = now
	}
	return spans
}

func (o *FailedReads) lasting() bool { return len(o.list) > 0 && o.list[len(o.list)-1].To.IsZero() }

func (o *FailedReads) add(outage Span) {
	o.list = append(o.list[max(0, len(o.list)+1-keptOutages):], outage)
}

func isOutage(err error) bool {
	return err != nil && !apierrors.IsForbidden(err) && !apierrors.IsUnauthorized(err) && !errors.Is(err, ErrPolling)
}
