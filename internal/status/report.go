// Package status turns a view into the report that the page, the JSON and the commands show.
package status

import (
	"cmp"
	"time"

	"github.com/prometheus/common/version"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// Report is the JSON of /api/v1/status. Its keys are a promise.
type Report struct {
	Health view.Health `json:"health"`
	// Summary is the counts that go with Health, so that no fault hides under that one word.
	Summary  []string  `json:"summary"`
	Time     time.Time `json:"time"`
	Version  string    `json:"version"`
	Protocol int       `json:"protocol"`
	Cluster  string    `json:"cluster"` // the API server's URL
	// Blind names a source that the verdicts rest on, and that is not current.
	Blind string `json:"blind,omitempty"`
	// ReadFrom is set by the commands.
	ReadFrom     *Origin        `json:"read_from,omitempty"`
	Distribution string         `json:"distribution"`
	Managed      bool           `json:"managed"`
	Probing      bool           `json:"probing"`
	Problems     []Problem      `json:"problems"`
	Elections    []Election     `json:"elections"`
	Unelected    []Unelected    `json:"unelected"`
	Etcd         []etcd.Cluster `json:"etcd"`
	Targets      []Target       `json:"targets"`
	Nodes        []view.Node    `json:"nodes"`
	OtherNodes   view.Stop      `json:"other_nodes"`
	Guard        *view.Guard    `json:"guard,omitempty"`
	Sources      []Source       `json:"sources"`
	ScrapeConfig string         `json:"scrape_config"`
}

// Origin is where a command got its facts.
type Origin struct {
	Kind     string `json:"kind"`               // FromExporter or FromCluster
	Exporter string `json:"exporter,omitempty"` // its URL or its Service
	Cluster  string `json:"cluster,omitempty"`
	// Note says why the cluster was read although there is an exporter.
	Note string `json:"note,omitempty"`
}

// The kinds of Origin.
const (
	FromExporter = "exporter"
	FromCluster  = "cluster"
)

// Election is who leads one component.
type Election struct {
	Component            string           `json:"component"`
	State                string           `json:"state"`
	Reason               string           `json:"reason,omitempty"`
	Holder               string           `json:"holder"`
	Identity             string           `json:"identity"`
	HolderInstance       string           `json:"holder_instance,omitempty"`
	HolderNode           string           `json:"holder_node,omitempty"`
	HolderPod            string           `json:"holder_pod,omitempty"`
	HolderNamespace      string           `json:"holder_namespace,omitempty"`
	LockKind             string           `json:"lock_kind,omitempty"`
	LockNamespace        string           `json:"lock_namespace,omitempty"`
	LockName             string           `json:"lock_name,omitempty"`
	Acquired             time.Time        `json:"acquired,omitzero"`
	Renewed              time.Time        `json:"renewed,omitzero"`
	LeaseDurationSeconds float64          `json:"lease_duration_seconds,omitempty"`
	Transitions          *int64           `json:"transitions,omitempty"`
	Expected             bool             `json:"expected"`
	Wanted               *bool            `json:"wanted,omitempty"`
	WantedReason         string           `json:"wanted_reason,omitempty"`
	Candidates           []view.Candidate `json:"candidates"`
	Handovers            []Handover       `json:"handovers"`
}

// Handover is the start of a new term.
type Handover history.Handover

// Unelected is an instance that acts with no election.
type Unelected struct {
	Component string `json:"component"`
	Holder    string `json:"holder"`
	Instance  string `json:"instance"`
}

// Target is an entry of /sd, of any component.
type Target struct {
	Component   string      `json:"component"`
	Job         string      `json:"job"`
	Instance    string      `json:"instance"`
	URL         string      `json:"url"`
	Node        string      `json:"node"`
	Pod         string      `json:"pod"`
	Route       string      `json:"route"`
	Auth        string      `json:"auth"`
	Problem     string      `json:"problem"`
	Source      string      `json:"source"`
	Evidence    string      `json:"evidence"`
	State       view.State  `json:"state"`
	StateCode   view.Reason `json:"state_code"`
	StateReason string      `json:"state_reason"`
	Answered    bool        `json:"answered"`
	// Passed is the start of its last health check that passed.
	Passed     time.Time `json:"passed,omitzero"`
	CertExpiry time.Time `json:"cert_expiry,omitzero"`
}

// OfControlPlane reports whether the verdicts rest on the target.
func (t Target) OfControlPlane() bool { return component.IsControlPlane(t.Component) }

// Source is the health of a watch or other source.
type Source struct {
	Name        string    `json:"name"`
	Up          bool      `json:"up"`
	LastSuccess time.Time `json:"last_success,omitzero"`
	Error       string    `json:"error,omitempty"`
}

// NewReport explains a view. The scrape config tells Prometheus to find the exporter at the given place.
func NewReport(v view.View, exporter Location) Report {
	r := Report{
		Health: v.Health, Time: v.Now.UTC(), Version: version.Version, Protocol: protocol.Version, Cluster: v.Cluster, Blind: v.Sources.Blind(),
		Distribution: v.Discovery.Distribution, Managed: v.Discovery.Managed, Probing: v.Probing,
		Problems:  problemsOf(v),
		Elections: convert(v.Elections, electionOf),
		Unelected: convert(v.Unelected(), func(t targets.Target) Unelected { return Unelected{t.Component, t.Node, t.Instance} }),
		Etcd:      append([]etcd.Cluster{}, v.Etcd...),
		Targets:   convert(v.Instances, targetOf),
		Nodes:     v.Nodes, OtherNodes: v.OtherNodes, Guard: v.Guard,
		Sources:      convert(v.Sources, sourceOf),
		ScrapeConfig: ScrapeConfig(v.Discovery, exporter),
	}
	r.Summary = r.summary()
	return r
}

// convert never returns nil, which JSON would spell null.
func convert[In, Out any](list []In, one func(In) Out) []Out {
	converted := make([]Out, len(list))
	for i, item := range list {
		converted[i] = one(item)
	}
	return converted
}

func electionOf(e view.Election) Election {
	out := Election{
		Component: e.Component, State: string(e.State), Reason: e.Why,
		Holder: e.Holder.Name, HolderInstance: e.Holder.Instance, HolderNode: e.Holder.Node, HolderPod: e.Holder.Pod, HolderNamespace: e.Holder.Namespace,
		Expected: e.Expected, WantedReason: e.Wanted.Reason,
		Candidates: append([]view.Candidate{}, e.Candidates...), Handovers: convert(e.History, handoverOf),
	}
	if e.Wanted.Answer != view.Unknown {
		out.Wanted = new(e.Wanted.Answer == view.Yes)
	}
	if lock := e.Lock; lock != nil {
		out.Holder, out.Identity = cmp.Or(lock.Holder, out.Holder), lock.Identity
		out.LockKind, out.LockNamespace, out.LockName = string(lock.Kind), lock.Key.Namespace, lock.Key.Name
		out.Acquired, out.Renewed, out.LeaseDurationSeconds = encodable(lock.Acquired), encodable(lock.Renewed), lock.Duration.Seconds()
		if lock.HasTransitions {
			out.Transitions = &lock.Transitions
		}
	}
	return out
}

func handoverOf(h history.Handover) Handover { return Handover(h) }

func targetOf(t view.Instance) Target {
	return Target{
		Component: t.Component, Job: t.Job, Instance: t.Instance, URL: t.URL(), Node: t.Node, Pod: t.Pod,
		Route: t.Route, Auth: t.Auth, Problem: t.Problem, Source: t.Source, Evidence: t.Evidence,
		State: t.State, StateCode: t.Reason, StateReason: t.Why, Answered: t.Answers,
		Passed: t.Passed.UTC(), CertExpiry: encodable(t.Certificate.NotAfter),
	}
}

func sourceOf(s view.Source) Source {
	source := Source{Name: s.Name, Up: s.Up(), LastSuccess: s.LastSuccess.UTC()}
	if len(s.Errs) > 0 {
		source.Error = PlainError(s.Errs[0])
	}
	return source
}

// encodable drops a time that JSON cannot hold, so that one record cannot break the whole report.
func encodable(t time.Time) time.Time {
	t = t.UTC()
	if t.Year() < 1 || t.Year() > 9999 {
		return time.Time{}
	}
	return t
}
