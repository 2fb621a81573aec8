package status

import (
	"cmp"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// Select keeps what concerns a Node and a component, either of which may be empty. The verdict stays that of the whole cluster.
func (r Report) Select(node, name string) Report {
	on := func(actual string) bool { return node == "" || actual == node }
	host := view.Node{Name: node, Registered: true}
	if i := slices.IndexFunc(r.Nodes, func(n view.Node) bool { return n.Name == node }); i >= 0 {
		host = r.Nodes[i]
	}
	runs := func(actual, instance string) bool { return node == "" || host.Runs(actual, instance) }
	jobs := map[string]string{} // all etcd clusters' targets share one component
	for _, c := range r.Etcd {
		jobs[c.Job] = c.Component
	}
	of := func(actual, job string) bool { return name == "" || cmp.Or(jobs[job], actual) == name }

	r.Elections = keep(r.Elections, func(e Election) bool {
		return of(e.Component, "") && (on(e.HolderNode) || slices.ContainsFunc(e.Candidates, func(c view.Candidate) bool { return on(c.Node) }))
	})
	r.Unelected = keep(r.Unelected, func(u Unelected) bool { return of(u.Component, "") && on(u.Holder) })
	r.Etcd = keep(r.Etcd, func(c etcd.Cluster) bool {
		return of(c.Component, "") && (node == "" || slices.ContainsFunc(c.Members, func(m etcd.Member) bool { return runs(m.Node, m.Instance) }))
	})
	r.Targets = keep(r.Targets, func(t Target) bool { return of(t.Component, t.Job) && runs(t.Node, t.Instance) })
	r.Nodes = keep(r.Nodes, func(n view.Node) bool { return on(n.Name) })
	r.Problems = keep(r.Problems, func(p Problem) bool {
		switch {
		case p.Component == "":
			return p.Severity != Info
		case p.Instance != "":
			return of(p.Component, p.Job) && runs(p.Node, p.Instance)
		default:
			return of(p.Component, "") && (node == "" || r.Has(p.Component))
		}
	})
	return r
}

// Has reports whether the report says anything about a component.
func (r Report) Has(name string) bool {
	_, elected := r.Election(name)
	return elected || slices.ContainsFunc(r.Etcd, func(c etcd.Cluster) bool { return c.Component == name }) ||
		slices.ContainsFunc(r.Targets, func(t Target) bool { return t.Component == name })
}

// Lacks reports whether a component is known not to exist, and is not merely out of sight.
func (r Report) Lacks(name string) bool {
	hidden := strings.Contains(name, "/") && slices.ContainsFunc(r.Sources, func(s Source) bool { return s.Name == election.OtherLeasesSource && !s.Up })
	return !r.Has(name) && r.Blind == "" && !hidden && r.Distribution != ""
}

// Election returns who leads a component.
func (r Report) Election(name string) (Election, bool) {
	if i := slices.IndexFunc(r.Elections, func(e Election) bool { return e.Component == name }); i >= 0 {
		return r.Elections[i], true
	}
	return Election{}, false
}
