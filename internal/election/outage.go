package election

import (
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/control-plane-exporter/control-plane-exporter/internal/kube"
	"github.com/control-plane-exporter/control-plane-exporter/internal/order"
)

const (
	keptOutages = 20
	// stalledRead is a read so slow that holders' writes were held up too.
	stalledRead = 2 * time.Second
)

// Outage is a time in which the API server failed or stalled. To is zero while it lasts.
type Outage struct{ From, To time.Time }

// outages is the recent outages of the API server, as a watch of Leases met them.
// A pause of this process is none, and nor is a refusal.
type outages struct {
	list      []Outage // never changed in place: snapshots share it
	lastHeard time.Time
}

// update takes a watch's health before and after an update, and whether that brought changes.
func (o *outages) update(now time.Time, before, after kube.Health, changed bool) {
	open := len(o.list) > 0 && o.list[len(o.list)-1].To.IsZero()
	checked := after.LastCheck.After(before.LastCheck)
	switch {
	case after.Err != nil && !apierrors.IsForbidden(after.Err) && !apierrors.IsUnauthorized(after.Err) && !errors.Is(after.Err, kube.ErrPolling):
		if !open && before.Synced() {
			o.add(Outage{From: o.lastHeard})
		}
		return
	case open:
		o.list = slices.Clone(o.list)
		o.list[len(o.list)-1].To = now
	case checked && before.Synced() && now.Sub(after.LastCheck) > stalledRead:
		o.add(Outage{From: order.Earlier(o.lastHeard, after.LastCheck), To: now}) // it may have begun before the check did
	}
	if checked || changed {
		o.lastHeard = now
	}
}

func (o *outages) add(outage Outage) {
	o.list = slices.Concat(o.list[max(0, len(o.list)+1-keptOutages):], []Outage{outage})
}
