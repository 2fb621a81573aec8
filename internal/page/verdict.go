package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

const (
	headlinesShown = 2
	// unknownFigure stands for a share that is mostly not known. "0 of 9" would say that nothing works.
	unknownFigure = "Unknown"
)

// verdict is the top of the page, and the tab's title.
type verdict struct {
	Tone      tone
	Title     string
	Caveat    string // what "healthy" would hide
	Headlines []headline
	More      int // the problems that are no headline
}

type headline struct {
	Tone       tone
	Text, Link string
}

func newVerdict(r status.Report, f fixes) verdict {
	v := verdict{Tone: map[view.Health]tone{view.Healthy: good, view.Unhealthy: bad, view.HealthUnknown: warn}[r.Health]}
	v.Title = strings.ToUpper(string(r.Health[:1])) + string(r.Health[1:])
	pressing := countOf(r.Problems, func(p status.Problem) bool { return p.Severity != status.Info })
	if r.Health == view.Healthy && pressing > 0 {
		v.Tone, v.Caveat = warn, ", with "+status.Plural(pressing, "problem", "problems")
	}
	for i, one := range f.all[:min(len(f.all), headlinesShown)] {
		if one.Severity != status.Info {
			v.Headlines = append(v.Headlines, headline{one.Tone(), one.Causes[0], f.link(i)})
		}
	}
	v.More = pressing - len(v.Headlines)
	return v
}

// count is one of the figures under the verdict.
type count struct {
	Label, Figure, Note, Link string
	Tone                      tone
}

func newCounts(r status.Report, q query) []count {
	counts := []count{leaderCount(r, q)}
	for _, c := range r.Etcd {
		counts = append(counts, etcdCount(c))
	}
	core := slices.DeleteFunc(slices.Clone(r.Targets), func(t status.Target) bool { return !slices.Contains(component.Default, t.Component) })
	if len(core) == 0 {
		return append(counts, count{"Targets", "None", "no instance is listed", "#targets", quiet})
	}
	in := func(state view.State) int {
		return countOf(r.Targets, func(t status.Target) bool { return t.OfControlPlane() && t.State == state })
	}
	instances := share("Instances working", "#targets", in(view.OK), countOf(r.Targets, status.Target.OfControlPlane), "API servers, schedulers, controller-managers and etcd")
	instances.but(in(view.Failing), bad, "failing")
	instances.but(in(view.Unchecked), warn, "not checked")
	if in(view.Unchecked) > in(view.OK) {
		instances.Figure = unknownFigure
	}
	blocked := countOf(core, func(t status.Target) bool { return t.Problem != "" })
	scraped := share("Targets to scrape", "#targets", len(core)-blocked, len(core), "each has a route for Prometheus")
	scraped.but(blocked, warn, fmt.Sprintf("of %d targets cannot be scraped", len(core)))
	return append(counts, instances, scraped)
}

func leaderCount(r status.Report, q query) count {
	in := func(state election.State) int {
		return countOf(r.Elections, func(e status.Election) bool { return e.State == string(state) && !e.Idle() })
	}
	live, vacant, unknown := in(election.Live), in(election.Vacant), in(election.Unknown)
	if r.Blind == election.LeasesSource && !slices.ContainsFunc(r.Elections, func(e status.Election) bool { return !isEtcd(r, e.Component) }) {
		return count{"Leaders", unknownFigure, "the locks cannot be read", "#sources", warn}
	}
	if live+vacant+unknown == 0 {
		return count{"Leaders", "None", "no election has been seen", "#locks", quiet}
	}
	c := share("Leaders", "#locks", live, live+vacant+unknown, "every election has a leader")
	if c.but(countOf(r.Elections, status.Election.LacksLeader), bad, "with no leader"); c.Tone == good {
		c.but(vacant, warn, "with no leader")
	} else {
		c.but(vacant-countOf(r.Elections, status.Election.LacksLeader), warn, "that may need none")
	}
	if c.but(unknown, warn, "unknown"); unknown > live {
		c.Figure = unknownFigure
	}
	if slices.ContainsFunc(r.Elections, func(e status.Election) bool {
		state, _ := stateOf(e)
		return state == noLeader && !isEtcd(r, e.Component)
	}) {
		c.Link = q.with("filter", "").With("state", noLeader) + "#locks"
	}
	return c
}

func etcdCount(e etcd.Cluster) count {
	c := count{e.Component + " quorum", "Not checked", "not every member could be asked", "#nodes", quiet}
	switch {
	case e.Split():
		return count{c.Label, "Split", fmt.Sprintf("its members are in %d clusters", e.Clusters), c.Link, bad}
	case len(e.Alarms) > 0:
		return count{c.Label, "Alarm", "it has raised " + status.AlarmNames(e.Alarms), c.Link, bad}
	case e.FailuresTolerated == nil:
		return c
	}
	spare, quorum := *e.FailuresTolerated, e.Quorum
	c.Note = fmt.Sprintf("%d of %d voters healthy, %d needed", e.HealthyVoters(), e.Voters, quorum)
	c.Tone = good
	switch {
	case spare < 0:
		c.Figure = "Lost"
	case spare == 0:
		c.Figure, c.Tone = "None to spare", quiet
	default:
		c.Figure = fmt.Sprintf("%d to spare", spare)
	}
	if e.HealthyVoters() < e.Voters {
		c.Tone = bad
	}
	return c
}

func share(label, link string, part, whole int, allWell string) count {
	return count{label, fmt.Sprintf("%d of %d", part, whole), allWell, link, good}
}

// but notes n exceptions. The first kind of exception sets the tone.
func (c *count) but(n int, t tone, what string) {
	switch note := fmt.Sprint(n, " ", what); {
	case n <= 0:
	case c.Tone == good:
		c.Tone, c.Note = t, note
	default:
		c.Note += ", " + note
	}
}
