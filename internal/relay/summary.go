package relay

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
)

// serveSummary tells any caller the state of one etcd member, since the exporter has no credential.
// The answer is built from parsed numbers and IDs, so no text of the upstream's passes through.
func (r *Relay) serveSummary(w http.ResponseWriter, request *http.Request, name string) {
	t := r.table.Load()
	row, ok := t.find(w, name)
	if !ok {
		return
	}
	if row.component != component.Etcd {
		refuse(w, http.StatusNotFound, "this upstream is no etcd member")
		return
	}
	summary := row.upstream.summarize(context.WithoutCancel(request.Context()))
	if summary.Report != nil {
		summary.Report = t.withMemberList(row.job, *summary.Report)
	} else if row.memberID != 0 {
		summary.ID = hexID(row.memberID)
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(summary) // it fails only if the caller has left
}

func (u *upstream) summarize(ctx context.Context) etcd.Summary {
	return u.summary.get(func() etcd.Summary {
		summary, _ := etcd.AskMember(ctx, u.client.get, u.url) // the relay's own check logs why there is no report
		return summary
	})
}

// withMemberList adds what the metrics lack: which peers are learners, where they are, and for an old etcd which were removed.
func (t *table) withMemberList(job string, report etcd.Report) *etcd.Report {
	list := t.lists[job]
	if !list.current || !slices.ContainsFunc(list.members, func(m member) bool { return hexID(m.id) == report.ID }) {
		return &report
	}
	fromMetrics := slices.Clone(report.Peers)
	report.Peers = nil
	for _, m := range list.members {
		peer := etcd.Peer{ID: hexID(m.id), Learner: m.learner}
		if peer.ID == report.ID {
			report.Learner, report.LearnerKnown = report.Learner || m.learner, true
			continue
		}
		if i := slices.IndexFunc(fromMetrics, func(p etcd.Peer) bool { return p.ID == peer.ID }); i >= 0 {
			peer.Active, peer.Received = fromMetrics[i].Active, fromMetrics[i].Received
			fromMetrics = slices.Delete(fromMetrics, i, i+1)
		}
		if i := slices.IndexFunc(t.rows, func(r row) bool { return r.job == job && r.memberID == m.id }); i >= 0 {
			peer.Instance = t.rows[i].instance
		}
		report.Peers = append(report.Peers, peer)
	}
	if report.PeersExact { // the list may be a round older
		report.Peers = append(report.Peers, fromMetrics...)
	}
	report.PeersExact = true
	return &report
}

func hexID(id uint64) string { return strconv.FormatUint(id, 16) }
