package soak

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// causeInterval is short enough to see each handover while it is among a component's latest.
const causeInterval = 3 * time.Second

// causes is the final cause of each core handover that a replica saw, by component and term.
type causes map[string]string

// readCauses adds the final causes that the replica reports. It fails while one is provisional.
func (r *replica) readCauses() error {
	var report struct {
		Elections []struct {
			Component string `json:"component"`
			Handovers []struct {
				Term  string `json:"term"`
				Cause string `json:"cause"`
				Final bool   `json:"final"`
			} `json:"handovers"`
		} `json:"elections"`
	}
	err := lab.Client{}.GetJSON(r.URL+"/api/v1/status", &report)
	for _, e := range report.Elections {
		for _, h := range e.Handovers {
			switch {
			case !slices.Contains(components, e.Component):
			case h.Final:
				r.causes[e.Component+" "+h.Term] = h.Cause
			default:
				err = errors.Join(err, fmt.Errorf("the cause of %s's term %s is provisional", e.Component, h.Term))
			}
		}
	}
	return err
}

// sameCauses compares two replicas. Some causes say only what a replica could not see, which may differ.
func (r *rule) sameCauses(a, b causes) {
	mayDiffer, both := []string{"unknown", "api_outage", "unobserved"}, 0
	for _, term := range slices.Sorted(maps.Keys(a)) {
		if b[term] == "" {
			continue
		}
		if both++; !slices.Contains(mayDiffer, a[term]) && !slices.Contains(mayDiffer, b[term]) {
			r.check(a[term] == b[term], look{}, "%s is %s in one and %s in the other", term, a[term], b[term])
		}
	}
	r.note = fmt.Sprintf("both saw %d", both)
}

func TestSameCauses(t *testing.T) {
	var r rule
	r.sameCauses(
		causes{"same": "released", "differs": "released", "unsure": "unknown", "blind": "stopped", "alone": "crashed"},
		causes{"same": "released", "differs": "crashed", "unsure": "crashed", "blind": "api_outage"},
	)
	if r.checks != 2 || len(r.breaches) != 1 {
		t.Errorf("%d checks found %q", r.checks, r.breaches)
	}
}
