package relay

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/etcd"
	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

func (r *running) awaitSummary(name string, fits func(etcd.Summary) bool) (summary etcd.Summary) {
	r.t.Helper()
	lab.Wait(r.t, "the summary of "+name, func() error {
		summary = etcd.Summary{}
		if err := r.caller.GetJSON(r.url+"/etcd/"+name, &summary); err != nil || !fits(summary) {
			return fmt.Errorf("got %+v with %+v, %w", summary, summary.Report, err)
		}
		return nil
	})
	return summary
}

func TestASummaryNeedsNoCredentialAndNamesLearners(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	cluster := l.StartEtcd(lab.EtcdOptions{TLS: true})
	voter, learner := cluster.Members[0], cluster.AddLearner(l.Host(2))
	opts := configured(t, fmt.Sprintf("{component: etcd, member_list: {urls: [%q]}, %s}", voter.ClientURL, tlsYAML(l.CA.CertFile, cluster.ClientCert)), l.CA.Dir)
	opts.Auth, opts.Web = Auth{clientCert: true}, webFlags(writeFile(t,
		fmt.Sprintf("tls_server_config: {client_auth_type: VerifyClientCertIfGiven, client_ca_file: %q}", l.CA.CertFile)))
	r := startReady(t, opts)
	r.expect("/metrics/kube-etcd/"+voter.Addr, http.StatusUnauthorized)

	id := r.awaitSummary("kube-etcd/"+learner.Addr, func(s etcd.Summary) bool { return s.Report != nil && s.Report.Learner }).Report.ID
	r.awaitSummary("kube-etcd/"+voter.Addr, func(s etcd.Summary) bool {
		return s.Report != nil && s.Report.Leads && slices.ContainsFunc(s.Report.Peers, func(p etcd.Peer) bool {
			return p.ID == id && p.Instance == learner.Addr && p.Learner && p.Active && p.Received > 0
		})
	})
	learner.Pause()
	r.awaitSummary("kube-etcd/"+learner.Addr, func(s etcd.Summary) bool { return s.ID == id && s.Silent && s.Report == nil })
}

func TestSummariesAreSharedAndTellNothingElse(t *testing.T) {
	t.Parallel()
	var asked atomic.Int32
	member := fake(t, nil, func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		_, _ = io.WriteString(w, "etcd_server_id{server_id=\"a private text\"} 1\netcd_server_has_leader 1\n")
	})
	refusing := fake(t, nil, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	r := startReady(t, configured(t, etcdYAML("kube-etcd", member)+","+etcdYAML("kube-etcd-refusing", refusing)+
		",{component: kube-scheduler, instance: '192.0.2.1:10259', url: '"+refusing+"'}"))
	began := time.Now()
	for range 50 {
		r.expect("/etcd/kube-etcd", http.StatusOK, `{"check":{"outcome":"passes"}}`)
	}
	if elapsed := time.Since(began); int(asked.Load()) > 3+2*int(elapsed/answerLifetime) { // the relay's checks ask too
		t.Errorf("50 summaries in %s cost %d scrapes", elapsed, asked.Load())
	}
	r.expect("/etcd/kube-etcd-refusing", http.StatusOK, `{"check":{"outcome":"declined"}}`) // it is not silent, and so not down
	r.expect("/etcd/kube-scheduler", http.StatusNotFound)
	r.expect("/etcd/kube-etcd/../../metrics", http.StatusNotFound)
}
