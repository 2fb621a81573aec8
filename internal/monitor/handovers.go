package monitor

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/cause"
	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/workloads"
)

const (
	// usualDuration stands in for that of etcd, and of a lock that has none.
	usualDuration = 15 * time.Second
	// maxProvisional bounds the handovers that wait for evidence. Past it, operators' get the cause that is known at once.
	maxProvisional = 1000
)

// handovers takes each handover from the moment that it is seen to its final cause.
type handovers struct {
	history *history.Store
	changed func()

	// Only the monitor's updates touch these.
	nodes       *nodeWatches
	witnesses   map[string]*witness // of each component's present term
	provisional []*inquiry

	mu   sync.Mutex
	seen []*inquiry // since the last update
}

// inquiry is a handover, and the evidence on the term that it ended.
type inquiry struct {
	history.Handover
	witness
	etcd bool
}

func (h *handovers) ofLock(name string, seen election.Handover) {
	old := seen.Old
	i := &inquiry{
		Handover: history.Handover{Component: name, Time: seen.At, From: old.Holder, To: seen.New.Holder, Term: seen.New.ID},
		witness: witness{component: name, term: old.ID, facts: cause.Facts{
			Late: seen.Late, LastRenewal: cmp.Or(old.LastRenewal, old.Renewed), Duration: cmp.Or(old.Duration, usualDuration),
			NeverRenewed: old.Renewed.Equal(old.Acquired), Released: old.Released, ReleasedAt: old.ReleasedAt,
		}},
	}
	if i.From == "" {
		i.From, i.facts.LastRenewal = h.history.LastHolder(name), time.Time{}
	}
	if seen.Timed {
		i.GapSeconds = new(seen.Gap.Seconds())
	}
	h.add(i)
}

// ofEtcd claims no gap, since members are asked less often than an election takes.
func (h *handovers) ofEtcd(seen etcd.Handover) {
	h.add(&inquiry{
		Handover: history.Handover{Component: seen.Component, Time: seen.At, From: seen.From, To: seen.To, Term: seen.Term},
		witness:  witness{component: seen.Component, instance: seen.FromInstance, facts: cause.Facts{StopsAfterwards: true, LastRenewal: seen.LastSeen, Duration: usualDuration}},
		etcd:     true,
	})
}

// add shows the handover at once, in step with the leader, and leaves its cause to the next update.
func (h *handovers) add(i *inquiry) {
	i.facts.Handover, i.Recorded, i.Time = i.Time, i.Time, i.Time.UTC()
	i.Cause, i.Evidence, i.holder.Name = cause.Unknown, "The evidence has not been read yet.", i.From
	h.history.Put(i.Handover)
	h.mu.Lock()
	h.seen = append(h.seen, i)
	h.mu.Unlock()
	h.changed()
}

func (h *handovers) takeSeen() (seen []*inquiry) {
	h.mu.Lock()
	defer h.mu.Unlock()
	seen, h.seen = h.seen, nil
	return seen
}

// open gives each new handover what was witnessed of the term that it ended.
func (h *handovers) open(r readings) {
	for _, i := range h.takeSeen() {
		i.holder.Namespace = r.namespaceOf(i.Component)
		if c := slices.IndexFunc(r.etcd, func(c etcd.Cluster) bool { return c.Component == i.Component }); i.etcd && c >= 0 {
			i.job, i.term = r.etcd[c].Job, i.instance
		}
		if w := h.witnesses[i.Component]; w != nil && w.term == i.term {
			i.holder, i.job, i.instance, i.refusing, i.facts.Evidence = w.holder, w.job, w.instance, w.refusing, w.facts.Evidence
			delete(h.witnesses, i.Component)
		}
		h.provisional = append(h.provisional, i)
	}
}

// holders returns the old holders whose pods are still needed.
func (h *handovers) holders() (locks []workloads.Lock) {
	for _, i := range h.provisional {
		if i.From != "" && !i.etcd && !component.IsCore(i.Component) {
			locks = append(locks, workloads.Lock{Holder: i.holder})
		}
	}
	return locks
}

// decide updates the evidence and the provisional causes, and reports whether any evidence is awaited.
func (h *handovers) decide(ctx context.Context, r readings) bool {
	now, crowded := r.locks.Time, len(h.provisional) > maxProvisional
	var outages []cause.Span
	for _, outage := range r.locks.Outages {
		outages = append(outages, cause.Span{From: outage.From, To: cmp.Or(outage.To, now)})
	}
	h.provisional = slices.DeleteFunc(h.provisional, func(i *inquiry) bool {
		i.observe(r)
		if i.facts.Now = now; !i.etcd { // where etcd changes its leader, an outage of the API is the effect
			i.facts.Outages = outages
		}
		if !cause.Decide(i.facts).Final {
			h.nodes.observe(ctx, now, &i.witness)
		}
		d := cause.Decide(i.facts)
		i.Cause, i.Evidence, i.Final, i.Recorded = d.Cause, d.Evidence, d.Final || crowded && i.instance == "", now
		h.history.Put(i.Handover)
		return i.Final
	})
	h.follow(ctx, r)
	return h.nodes.prune() || len(h.provisional) > 0
}

// follow keeps a witness for each present term whose holder is a pod or a target.
func (h *handovers) follow(ctx context.Context, r readings) {
	previous := h.witnesses
	h.witnesses = map[string]*witness{}
	keep := func(fresh witness) *witness {
		w := previous[fresh.component]
		if w == nil || w.term != fresh.term {
			w = new(fresh)
		}
		if w.observe(r); w.instance != "" || w.facts.Pod.Name != "" {
			h.witnesses[w.component] = w
		}
		return w
	}
	for _, c := range r.etcd {
		if c.LeaderInstance != "" {
			keep(witness{component: c.Component, term: c.LeaderInstance, job: c.Job, instance: c.LeaderInstance})
		} else if w := previous[c.Component]; w != nil {
			keep(*w)
		}
	}
	for i := range r.locks.Elections {
		e := &r.locks.Elections[i]
		holder := r.holderOf(e)
		if !component.IsWellKnown(e.Component) && previous[e.Component] == nil && r.matchOf(e.Component, holder).Pod == nil {
			continue
		}
		w := keep(witness{component: e.Component, term: e.Term.ID, holder: holder})
		switch {
		case e.State == election.Live:
			w.facts.Node.Silence, w.facts.Node.Resumed = cause.Span{}, false
		// With no standby, the next leader may come long after the Node has told its story.
		case e.State == election.Vacant && !e.Term.Released && r.locks.Time.Sub(e.Term.LastRenewal) < e.Term.Duration+cause.MaxWait:
			h.nodes.observe(ctx, r.locks.Time, w)
		}
	}
}

// finish makes every cause final as it stands, so that a restart loses no handover.
func (h *handovers) finish() {
	for _, i := range append(h.provisional, h.takeSeen()...) {
		i.Final = true
		h.history.Put(i.Handover)
	}
}
