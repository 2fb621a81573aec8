package page

import (
	"errors"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/checks"
	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

func TestWhatIsNotKnownIsNotCountedAsLost(t *testing.T) {
	noLocks, onlyEtcd, noQuorum, unchecked := blinded(calm("cp")), blinded(calm("cp")), blinded(crowded(calm("cp"), 30)), blinded(calm("cp"))
	noLocks.Elections, onlyEtcd.Elections = nil, onlyEtcd.Elections[2:]
	noQuorum.Elections[2].State = election.Vacant
	unchecked.Etcd = nil
	unchecked.Checks = checks.Snapshot{{Job: "apiserver", Instance: "192.0.2.1:6443"}: {Record: protocol.Record{Answer: protocol.Answer{Outcome: protocol.Fails}}}}

	for name, c := range map[string]struct {
		view view.View
		want string
	}{
		"no lock has been read":   {noLocks, "Leaders Unknown the locks cannot be read"},
		"only etcd has been read": {onlyEtcd, "Leaders Unknown the locks cannot be read"},
		"the quorum is lost":      {noQuorum, "Leaders Unknown 1 with no leader, 29 unknown"},
		"few could be checked":    {unchecked, "Instances working Unknown 1 failing, 11 not checked"},
	} {
		t.Run(name, func(t *testing.T) {
			mustSay(t, textOf(section(t, fixed(c.view), "", "verdict")), []string{c.want}, nil)
		})
	}
}

func TestNoSourceLooksWellWhileItsAPIServerFails(t *testing.T) {
	v := blinded(calm("cp"))
	v.Sources = append(v.Sources, view.Source{Name: "sd-file", LastSuccess: now})
	mustSay(t, textOf(section(t, fixed(v), "", "sources")), []string{"leases down", "nodes in doubt", "pods in doubt", "sd-file up"}, nil)
}

func TestHeadlinesSpellNetworkErrors(t *testing.T) {
	for raw, want := range map[string]string{
		`Get "https://192.0.2.1:6443/apis": read tcp 127.0.0.1:60022->192.0.2.1:6443: use of closed network connection`: "192.0.2.1:6443: the connection was closed.",
		`read tcp [::1]:60022->[::1]:6443: read: connection reset by peer`:                                              "last seen: connection reset by peer.",
		`Get "https://192.0.2.1:6443/apis": context deadline exceeded`:                                                  "192.0.2.1:6443: it did not answer in time.",
	} {
		v := blinded(calm("cp"))
		v.Sources[0].Errs = []error{errors.New(raw)}
		mustSay(t, textOf(section(t, fixed(v), "", "verdict")), []string{want}, nil)
	}
}

func TestTheFixForASilentInstanceNamesItsPod(t *testing.T) {
	for _, problem := range []string{"", "unreachable"} {
		v := calm("cp")
		target := &v.Discovery.Targets[0]
		target.Problem, target.Cause, target.Fix = problem, "It does not answer.", "Check that it runs."
		v.Checks[checks.Key(target.Key())] = checks.Result{Record: protocol.Record{Answer: protocol.Answer{Outcome: protocol.Refused}}}
		mustSay(t, textOf(section(t, fixed(v), "", "problems")), []string{"Check that it runs", "kubectl -n kube-system logs kube-scheduler-cp1 Copy"}, nil)
	}
}
