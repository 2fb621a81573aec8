package page

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/netaddr"
	"github.com/control-plane-exporter/control-plane-exporter/internal/status"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// grid shows what each control-plane component does on each node.
type grid struct {
	Nodes []string // a host's address stands for one that is no Node
	Rows  []gridRow
}

type gridRow struct {
	Name, Note, Link string
	Tone             tone
	Cells            map[string][]cell // by node
}

// cell is one instance.
type cell struct {
	Role, Note, Link string
	Tone             tone
	Leads            bool
}

func newGrid(r status.Report, f fixes) (g grid) {
	for _, name := range component.All {
		switch {
		case name == component.Kubelet || name == component.ClusterAutoscaler: // they would add workers
		case name == component.Etcd && len(r.Etcd) > 0:
			for _, cluster := range r.Etcd {
				g.Rows = append(g.Rows, etcdRow(r, cluster, f))
			}
		default:
			if row := componentRow(r, name, f); len(row.Cells) > 0 || row.Note != "" {
				g.Rows = append(g.Rows, row)
			}
		}
	}
	if len(r.Nodes) > 0 {
		g.Rows = append(g.Rows, stopRow(r))
	}
	for _, row := range g.Rows {
		g.Nodes = slices.AppendSeq(g.Nodes, maps.Keys(row.Cells))
	}
	slices.Sort(g.Nodes)
	g.Nodes = slices.Compact(g.Nodes)
	return g
}

// Colour is the class that a node has here and in the timeline.
func (grid) Colour(i int) string { return colour(i) }

// HasLongName reports whether a node's name needs more than a third of a phone's width.
func (g grid) HasLongName() bool {
	return slices.ContainsFunc(g.Nodes, func(name string) bool { return len(name) > 15 })
}

func componentRow(r status.Report, name string, f fixes) gridRow {
	row := gridRow{Name: name, Tone: quiet, Cells: map[string][]cell{}}
	var e status.Election
	if i := slices.IndexFunc(r.Elections, func(e status.Election) bool { return e.Component == name }); i >= 0 {
		e = r.Elections[i]
		row.Note, row.Tone = stateOf(e)
		row.Link = f.ofComponent(name)
	}
	live, placed := e.State == string(election.Live), false
	if live && !e.Acquired.IsZero() {
		row.Note = "same leader for " + r.Since(e.Acquired)
	}
	for _, t := range r.Targets {
		if t.Component != name {
			continue
		}
		c, holds := cell{Role: "Running", Tone: good}, t.Instance == e.HolderInstance
		switch {
		case holds && live:
			c.Role, c.Leads, placed = "Leader", true, true
		case slices.ContainsFunc(r.Unelected, func(u status.Unelected) bool { return u.Component == name && u.Instance == t.Instance }):
			c.Note = "with no election"
		case t.State == view.Unchecked:
			c.Role, c.Tone = "Not checked", quiet
		case holds && e.State != string(election.Unelected):
			c.Note, c.Tone = "was the last leader", quiet
		case live && e.HolderInstance != "" || e.State == string(election.Vacant):
			c.Role = "Standby"
		}
		row.add(cmp.Or(t.Node, netaddr.HostOf(t.Instance)), c.with(t, f))
	}
	if live && !placed { // a cloud shows the lock, and no instance
		row.add(cmp.Or(e.HolderNode, e.Holder), cell{Role: "Leader", Tone: good, Leads: true})
	}
	return row
}

var etcdCells = map[etcd.Role]cell{
	etcd.Leader:    {Role: "Leader", Tone: good, Leads: true},
	etcd.Follower:  {Role: "Follower", Tone: good},
	etcd.Learner:   {Role: "Learner", Tone: good},
	etcd.Isolated:  {Role: "Isolated", Tone: bad},
	etcd.Stalled:   {Role: "Stalled", Tone: bad},
	etcd.Unasked:   {Role: "Running", Note: "role not known", Tone: good},
	etcd.Down:      {Role: "Down", Tone: bad},
	etcd.Unchecked: {Role: "Not checked", Tone: quiet},
}

func etcdRow(r status.Report, cluster etcd.Cluster, f fixes) gridRow {
	margin := etcdCount(cluster)
	row := gridRow{cluster.Component, "quorum: " + strings.ToLower(margin.Figure), f.ofComponent(cluster.Component), margin.Tone, map[string][]cell{}}
	for _, m := range cluster.Members {
		c := etcdCells[m.Role]
		switch {
		case m.Lag != nil && *m.Lag > 0:
			c.Note = fmt.Sprintf("lag %d", *m.Lag)
		case c.Tone == bad:
			c.Link = row.Link
		}
		if i := slices.IndexFunc(r.Targets, func(t status.Target) bool { return t.Job == cluster.Job && t.Instance == m.Instance }); i >= 0 {
			c = c.with(r.Targets[i], f)
		}
		row.add(cmp.Or(m.Node, netaddr.HostOf(m.Instance)), c)
	}
	return row
}

// stopRow gives the answer of can-stop for each Node, and what stands in the way of a yes.
func stopRow(r status.Report) gridRow {
	row := gridRow{Name: "can stop", Note: "one at a time", Tone: quiet, Cells: map[string][]cell{}}
	for _, n := range r.Nodes {
		switch n.Verdict {
		case view.Safe:
			row.add(n.Name, cell{Role: "Yes", Tone: good})
		case view.Unsafe:
			obstacle := n.Checks[slices.IndexFunc(n.Checks, func(c view.StopCheck) bool { return c.Verdict == view.Unsafe })]
			row.add(n.Name, cell{Role: "No", Tone: warn, Note: "because of " + cmp.Or(obstacle.Component, "the cluster's only endpoint")})
		default:
			row.add(n.Name, cell{Role: "Not known", Tone: quiet})
		}
	}
	return row
}

func (row gridRow) add(node string, c cell) { row.Cells[node] = append(row.Cells[node], c) }

// with adds what is wrong with the instance's target.
func (c cell) with(t status.Target, f fixes) cell {
	switch {
	case t.State == view.Failing && c.Leads:
		c.Role, c.Tone, c.Note = "Leader, failing", bad, t.StateReason
	case t.State == view.Failing && c.Tone == bad:
		c.Note = t.StateReason
	case t.State == view.Failing:
		c.Role, c.Tone, c.Note = "Down", bad, t.StateReason
	case t.Problem != "":
		c.Note = "cannot be scraped"
	default:
		return c
	}
	c.Link = cmp.Or(f.ofTarget(t), c.Link)
	return c
}
