package page

import (
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/checks"
	"github.com/control-plane-exporter/control-plane-exporter/internal/protocol"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

func TestListingJustTheLeaderlessLocks(t *testing.T) {
	v := crowded(calm("cp"), 300)
	abandoned := held("shop/abandoned", "shop-1")
	vacate(&abandoned, view.Unknown)
	abandoned.Lock.Renewed = ago(2 * 24 * 3600)
	v.Elections = append(v.Elections, held("kyverno/kyverno", "kyverno-1"), abandoned)
	site := fixed(v)

	for name, link := range map[string]string{
		"the tile":          linkTo(t, section(t, site, "?filter=kyverno", "verdict"), "Leaders"),
		"the page's words":  "?filter=No+leader",
		"those in quotes":   "?filter=%22no+leader%22",
		"the everyday word": "?filter=leaderless",
	} {
		t.Run(name, func(t *testing.T) {
			locks := section(t, site, link, "locks")
			mustSay(t, textOf(locks), []string{"team-0059/operator", "shop/abandoned"}, []string{"kyverno", "kube-scheduler", "team-0009"})
			if rows := strings.Count(locks, "<tr id="); rows != 6 {
				t.Errorf("%s lists %d locks, want 6", link, rows)
			}
		})
	}
	t.Run("the choices above the list", func(t *testing.T) {
		idle := linkTo(t, section(t, site, "?more=9", "locks"), "idle (25)")
		mustSay(t, textOf(section(t, site, idle, "locks")), []string{"team-0009"}, []string{"team-0059", "team-0000"})
	})
	t.Run("none is in the fold", func(t *testing.T) {
		mustSay(t, textOf(section(t, site, "", "locks")), []string{"shop/abandoned", "296 more locks"}, nil)
	})
}

func TestCoreLocksAreOnEveryPage(t *testing.T) {
	site := fixed(crowded(calm("cp"), 1800))
	mustSay(t, textOf(section(t, site, "", "locks")), []string{"kube-scheduler", "team-0059/operator", "1 to 25 of 30"}, nil)
	mustSay(t, textOf(section(t, site, "?locks=2", "locks")), []string{"kube-scheduler", "team-1799/operator", "26 to 30 of 30"}, nil)
}

func TestAStandbyIsReadyOnlyIfItsInstanceWorks(t *testing.T) {
	withStandbys := func(v view.View) view.View {
		v.Elections[0].Candidates = []view.Candidate{
			{Pod: "kube-scheduler-cp1", Ready: new(true)}, {Pod: "kube-scheduler-cp2", Leader: true}, {Pod: "kube-scheduler-cp3", Ready: new(true)},
		}
		return v
	}
	dead := withStandbys(calm("cp"))
	dead.Checks[checks.Key{Job: "kube-scheduler", Instance: "192.0.2.3:10259"}] = checks.Result{Record: protocol.Record{Answer: protocol.Answer{Outcome: protocol.Refused}}}
	mustSay(t, words(t, dead, ""), []string{"1 of 2 ready"}, nil)

	unasked := withStandbys(blinded(calm("cp")))
	unasked.Checks = nil
	mustSay(t, words(t, unasked, ""), []string{"2 not checked"}, []string{"2 of 2 ready"})
}
