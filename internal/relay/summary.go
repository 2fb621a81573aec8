package relay

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/component"
	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
)

// summaryLifetime bounds the work that callers can cause in etcd: one scrape of a member each second, however many ask.
const summaryLifetime = time.Second

// summaryCache holds an upstream's last summary.
type summaryCache struct {
	mu   sync.Mutex // held while the member is asked, so that callers share the answer
	at   time.Time
	last etcd.Summary
}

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
	u.summary.mu.Lock()
	defer u.summary.mu.Unlock()
	if time.Since(u.summary.at) >= summaryLifetime {
		report, err := u.report(ctx)
		u.summary.last = etcd.Summary{Report: report, Silent: err != nil && !errors.Is(err, etcd.ErrNotEtcd) && isSilence(err)}
		u.summary.at = time.Now()
	}
	return u.summary.last
}

func (u *upstream) report(ctx context.Context) (*etcd.Report, error) {
	ctx, cancel := context.WithTimeout(ctx, etcd.AnswerTimeout)
	defer cancel()
	response, err := u.get(ctx, http.Header{})
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	return etcd.ReadMetrics(response.Body)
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
			report.Learner = report.Learner || m.learner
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
