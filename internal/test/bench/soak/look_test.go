package soak

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const (
	lookInterval    = 250 * time.Millisecond
	livenessTimeout = 5 * time.Second // as in the chart
)

type verdict string

const (
	withheld verdict = ""
	led      verdict = "led"
	vacant   verdict = "vacant"
)

// claim is what a scrape says of one component.
type claim struct {
	verdict   verdict
	identity  string
	handovers int
}

// look is what a replica answered at one time.
type look struct {
	launched   time.Time
	start, end time.Time // of the scrape
	err        error     // a route did not answer, or liveness came late

	seeing             bool
	claims             map[string]claim
	goroutines, memory float64
	targets            []string // nil for a 503
}

// observe keeps looking until the context ends.
func (r *replica) observe(ctx context.Context) {
	var lastCauses time.Time
	for ; ctx.Err() == nil; time.Sleep(lookInterval) {
		if before := r.spell.Load(); before != nil {
			if seen := r.look(); r.spell.Load() == before {
				seen.launched = before.launched
				r.looks = append(r.looks, seen)
			}
			if time.Since(lastCauses) > causeInterval {
				lastCauses, _ = time.Now(), r.readCauses() // what fails now is read again later
			}
		}
	}
}

func (r *replica) look() look {
	seen := look{start: time.Now(), claims: map[string]claim{}}
	samples, scrapeErr := lab.Client{}.Scrape(r.URL + "/metrics")
	seen.end = time.Now()
	_, liveErr := lab.Client{}.Get(r.URL + "/-/healthy")
	if took := time.Since(seen.end); liveErr == nil && took > livenessTimeout {
		liveErr = fmt.Errorf("/-/healthy took %s", took)
	}
	targets, listErr := r.Targets("")
	if lab.HasStatus(listErr, http.StatusServiceUnavailable) {
		listErr = nil
	} else {
		seen.targets = []string{}
	}
	for _, target := range targets {
		seen.targets = append(seen.targets, target.Labels["instance"])
	}
	slices.Sort(seen.targets)
	seen.err = errors.Join(scrapeErr, liveErr, listErr)

	for _, sample := range samples {
		seen.take(sample)
	}
	return seen
}

func (l *look) take(sample lab.Sample) {
	component := sample.Labels["component"]
	c := l.claims[component]
	switch sample.Name {
	case "go_goroutines":
		l.goroutines = sample.Value
	case "process_resident_memory_bytes":
		l.memory = sample.Value
	case "control_plane_exporter_source_up":
		l.seeing = l.seeing || sample.Labels["source_name"] == "leases" && sample.Value == 1
	case "control_plane_has_leader":
		c.verdict = map[float64]verdict{0: vacant, 1: led}[sample.Value]
	case "control_plane_leader_info":
		c.identity = sample.Labels["identity"]
	case "control_plane_leader_observed_transitions_total":
		c.handovers = int(sample.Value)
	}
	l.claims[component] = c
}
