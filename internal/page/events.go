package page

import (
	"cmp"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
)

// event is a row of the list under the timeline: a handover, or else an outage.
type event struct {
	Time     time.Time
	Handover *handoverRow
	Outage   *outageRow

	end time.Time
}

type handoverRow struct{ status.Handover }

type outageRow struct{ history.Outage }

// eventsOf returns the lanes' handovers and all outages, newest first.
func eventsOf(lanes []lane, outages []history.Outage, now time.Time) (events []event) {
	for _, l := range lanes {
		for _, h := range l.record.Handovers {
			events = append(events, event{Time: h.Time, end: h.Time, Handover: &handoverRow{status.Handover(h)}})
		}
	}
	for _, o := range outages {
		events = append(events, event{Time: o.Start, end: cmp.Or(o.End, now), Outage: &outageRow{o}})
	}
	slices.SortStableFunc(events, func(a, b event) int { return b.Time.Compare(a.Time) })
	return events
}

func (e event) ID() string {
	if e.Outage != nil {
		return shortID(string(e.Outage.Kind), e.Outage.Component, e.Time.String())
	}
	return shortID(e.Handover.Component, e.Time.String())
}

// Tone sets apart the handovers that somebody meant.
func (h handoverRow) Tone() tone {
	switch h.Cause {
	case history.Released, history.Stopped, history.Unobserved:
		return quiet
	case history.Unknown:
		return warn
	default:
		return bad
	}
}

// Tone sets apart the times of which nothing is known.
func (o outageRow) Tone() tone {
	switch o.Kind {
	case history.Unwatched:
		return quiet
	case history.Blind:
		return warn
	default:
		return bad
	}
}

func (o outageRow) Sentence() string { return status.DescribeOutage(o.Outage) }
