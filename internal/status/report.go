// Package status explains a view to people: as a page, as a table and as JSON.
package status

import (
	"slices"
	"time"

	"github.com/prometheus/common/version"

	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/scrapeconfig"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// Health is the answer in a word.
type Health string

// The answers.
const (
	Healthy   Health = "healthy"
	Unhealthy Health = "unhealthy"
	Unknown   Health = "unknown"
)

// Report is the JSON of /api/v1/status. Its keys are a promise.
type Report struct {
	Health       Health      `json:"health"`
	Time         time.Time   `json:"time"`
	Version      string      `json:"version"`
	Distribution string      `json:"distribution"`
	Managed      bool        `json:"managed"`
	Problems     []Problem   `json:"problems"`
	Elections    []Election  `json:"elections"`
	Unelected    []Unelected `json:"unelected"`
	Targets      []Target    `json:"targets"`
	Sources      []Source    `json:"sources"`
	ScrapeConfig string      `json:"scrape_config"`
}

// Election is who leads one component.
type Election struct {
	Component            string     `json:"component"`
	State                string     `json:"state"`
	Reason               string     `json:"reason,omitempty"`
	Holder               string     `json:"holder"`
	Identity             string     `json:"identity"`
	HolderInstance       string     `json:"holder_instance,omitempty"`
	LockKind             string     `json:"lock_kind,omitempty"`
	LockNamespace        string     `json:"lock_namespace,omitempty"`
	LockName             string     `json:"lock_name,omitempty"`
	Acquired             time.Time  `json:"acquired,omitzero"`
	Renewed              time.Time  `json:"renewed,omitzero"`
	LeaseDurationSeconds float64    `json:"lease_duration_seconds,omitempty"`
	Transitions          *int64     `json:"transitions,omitempty"`
	Handovers            []Handover `json:"handovers"`
}

// Handover is a change of leader that this process saw.
type Handover struct {
	Time       time.Time `json:"time"`
	From       string    `json:"from"`
	To         string    `json:"to"`
	GapSeconds *float64  `json:"gap_seconds,omitempty"`
}

// Unelected is an instance that acts with no election.
type Unelected struct {
	Component string `json:"component"`
	Holder    string `json:"holder"`
	Instance  string `json:"instance"`
}

// Target is an entry of /sd, of any component.
type Target struct {
	Component string `json:"component"`
	Job       string `json:"job"`
	Instance  string `json:"instance"`
	URL       string `json:"url"`
	Node      string `json:"node"`
	Pod       string `json:"pod"`
	Route     string `json:"route"`
	Auth      string `json:"auth"`
	Problem   string `json:"problem"`
	Source    string `json:"source"`
	Evidence  string `json:"evidence"`
}

// Source is the health of a watch or other source.
type Source struct {
	Name        string    `json:"name"`
	Up          bool      `json:"up"`
	LastSuccess time.Time `json:"last_success,omitzero"`
	Error       string    `json:"error,omitempty"`
}

// NewReport explains a view. The scrape config tells Prometheus to find the exporter at the given place.
func NewReport(v view.View, exporter scrapeconfig.Location) Report {
	r := Report{
		Time: v.Now.UTC(), Version: version.Version, Distribution: v.Discovery.Distribution, Managed: v.Discovery.Managed,
		Problems: problemsOf(v), Elections: []Election{}, Unelected: []Unelected{}, Targets: []Target{}, Sources: []Source{},
	}
	for _, e := range v.Elections {
		r.Elections = append(r.Elections, electionOf(e))
	}
	for _, t := range v.Unelected() {
		r.Unelected = append(r.Unelected, Unelected{t.Component, t.Node, t.Instance})
	}
	for _, t := range v.Discovery.Targets {
		r.Targets = append(r.Targets, Target{t.Component, t.Job, t.Instance, t.URL(), t.Node, t.Pod, t.Route, t.Auth, t.Problem, t.Source, t.Evidence})
	}
	for _, s := range v.Sources {
		source := Source{Name: s.Name, Up: s.Up, LastSuccess: s.LastSuccess.UTC()}
		if len(s.Errs) > 0 {
			source.Error = s.Errs[0].Error()
		}
		r.Sources = append(r.Sources, source)
	}
	r.Health, r.ScrapeConfig = healthOf(v), scrapeconfig.For(v.Discovery, exporter)
	return r
}

func electionOf(e view.Election) Election {
	out := Election{Component: e.Component, State: string(e.State), Reason: e.Why, Handovers: []Handover{}}
	for _, h := range e.History {
		out.Handovers = append(out.Handovers, Handover{h.Time, h.From, h.To, h.GapSeconds})
	}
	if lock := e.Lock; lock != nil {
		out.Holder, out.Identity, out.HolderInstance = lock.Holder, lock.Identity, e.Holder.Instance
		out.LockKind, out.LockNamespace, out.LockName = string(lock.Kind), lock.Key.Namespace, lock.Key.Name
		out.Acquired, out.Renewed, out.LeaseDurationSeconds = encodable(lock.Acquired), encodable(lock.Renewed), lock.Duration.Seconds()
		if lock.HasTransitions {
			out.Transitions = &lock.Transitions
		}
	}
	return out
}

// encodable drops a time that JSON cannot hold, so that one record cannot break the whole report.
func encodable(t time.Time) time.Time {
	if t = t.UTC(); t.Year() < 1 || t.Year() > 9999 {
		return time.Time{}
	}
	return t
}

// healthOf lets a known fault outweigh a doubt.
func healthOf(v view.View) Health {
	blind := slices.ContainsFunc(v.Sources, func(s view.Source) bool { return s.Name == "leases" && !s.Up })
	unsure, answered := blind || !v.Discovery.Synced, len(v.Unelected()) > 0
	for _, e := range v.Elections {
		if !election.IsCore(e.Component) {
			continue
		}
		if e.State == election.Vacant {
			return Unhealthy
		}
		unsure, answered = unsure || e.State == election.Unknown, true
	}
	switch {
	case slices.ContainsFunc(v.Discovery.Targets, func(t targets.Target) bool { return t.Default() && isDown(t.Problem) }):
		return Unhealthy
	case unsure || !answered:
		return Unknown
	default:
		return Healthy
	}
}

func isDown(problem string) bool { return problem == "missing" || problem == "unreachable" }
