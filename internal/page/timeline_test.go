package page

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

// spell gives a component's bars in a 20-minute window, each with the age of its start in seconds.
func spell(v view.View, record history.Record, name string) string {
	var bars []string
	query := url.Values{"window": {"20m"}, "component": {name}}
	for _, l := range newPage(newSnapshot(view.Judge(v), asking(record)), query).Timeline.Lanes {
		for _, b := range l.Bars {
			bars = append(bars, fmt.Sprintf("%s %.0f", strings.TrimSpace(string(b.Kind)+" "+b.Holder), 1200*(1-b.X)))
		}
	}
	return strings.Join(bars, ", ")
}

func TestALaneDrawsOnlyWhatIsKnown(t *testing.T) {
	const scheduler, operator = "kube-scheduler", "team-0000/operator"
	outage := func(kind history.OutageKind, component string, start, end int) history.Record {
		o := history.Outage{Kind: kind, Component: component, Start: ago(start)}
		if end > 0 {
			o.End = ago(end)
		}
		return recordOf(view.View{}, o)
	}
	with := func(record history.Record, handovers ...history.Handover) history.Record {
		record.Handovers = handovers
		return record
	}
	well, watched, young := crowded(calm("cp"), 1), recordOf(view.View{}), history.Record{Since: ago(300)}
	noQuorum, retaken := calm("cp"), calm("cp")
	noQuorum.Elections[2].State, retaken.Elections[0].Lock.Acquired = election.Vacant, ago(50)
	unseen := history.Handover{Component: scheduler, Time: ago(100), LastSeen: ago(132), From: "cp1", To: "cp2"}

	for name, c := range map[string]struct {
		view            view.View
		record          history.Record
		component, want string
	}{
		"measured gaps": {incident("cp"), recordOf(incident("cp")), scheduler,
			"term cp1 1200, gap 801, term cp1 800, gap 466, term cp3 450, gap 117, term cp2 100"},
		"a vacant lock":           {incident("cp"), watched, "kube-controller-manager", "term cp1 1200, gap 45"},
		"a lock that is not read": {blinded(calm("cp")), watched, scheduler, "term cp2 1200, unknown 30"},
		"a gap that was not seen": {well, with(watched, unseen), scheduler, "term cp1 1200, unknown 132, term cp2 100"},
		"an entry of an old file": {well, with(watched, history.Handover{Component: scheduler, Time: ago(100), From: "cp1", To: "cp2"}), scheduler, "unknown 1200, term cp2 100"},
		"a missed handover": {retaken, with(watched, history.Handover{Component: scheduler, Time: ago(100), LastSeen: ago(110), From: "cp1", To: "cp3"}), scheduler,
			"term cp1 1200, unknown 110, unknown 100, term cp2 50"},
		"before the record":      {well, young, scheduler, "unknown 1200, term cp2 300"},
		"no record yet":          {well, history.Record{}, scheduler, "unknown 1200"},
		"no exporter ran":        {well, outage(history.Unwatched, "", 500, 400), "etcd", "term cp1 1200, unknown 500, term cp1 400"},
		"a lock while blind":     {well, outage(history.Blind, "", 500, 400), scheduler, "term cp2 1200, unknown 500, term cp2 400"},
		"etcd while blind":       {well, outage(history.Blind, "", 500, 400), "etcd", "term cp1 1200"},
		"etcd in an alarm":       {well, outage(history.Alarm, "etcd", 500, 400), "etcd", "term cp1 1200"},
		"after a lost quorum":    {well, outage(history.NoQuorum, "etcd", 500, 465), "etcd", "term cp1 1200, gap 500, term cp1 465"},
		"during a lost quorum":   {noQuorum, outage(history.NoQuorum, "etcd", 35, 0), "etcd", "term cp1 1200, gap 35"},
		"another cluster's loss": {well, outage(history.NoQuorum, "etcd-events", 500, 465), "etcd", "term cp1 1200"},
		"a handover while blind": {well, with(outage(history.Blind, "", 140, 90), unseen), scheduler, "term cp1 1200, unknown 140, term cp2 90"},
		"a deleted lock": {calm("cp"), with(watched,
			history.Handover{Component: operator, Time: ago(100), GapSeconds: new(10.0), From: "b", To: "c"},
			history.Handover{Component: operator, Time: ago(200), GapSeconds: new(10.0), From: "a", To: "b"},
		), operator, "unknown 1200, gap 210, term b 200, gap 110, unknown 100"},
		"a date in the future": {well, with(watched, history.Handover{Component: scheduler, Time: ago(-100), LastSeen: ago(20), From: "cp1", To: "cp2"}), scheduler, "term cp1 1200, unknown 20"},
	} {
		if got := spell(c.view, c.record, c.component); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// crashLoop has a handover of the scheduler every so many seconds, of which the view knows nothing.
func crashLoop(handovers, every int) history.Record {
	record, nodes := history.Record{Since: ago(handovers*every + 60)}, []string{"cp2", "cp1"}
	for i := range handovers {
		record.Handovers = append(record.Handovers, history.Handover{
			Component: "kube-scheduler", Time: ago(every * (i + 1)), From: nodes[(i+1)%2], To: nodes[i%2], GapSeconds: new(2.0),
			Cause: history.Crashed, Final: true, Evidence: fmt.Sprintf("This is crash %d.", handovers-i),
		})
	}
	return record
}

func timelineAt(t *testing.T, site http.Handler, link string) string {
	t.Helper()
	return section(t, site, link, "timeline")
}

func TestTheListFollowsTheWindowAndSaysWhatItLeavesOut(t *testing.T) {
	site := recorded(calm("cp"), crashLoop(12, 50))
	short := timelineAt(t, site, "?window=2m")
	mustSay(t, textOf(short), []string{"crash 12.", "crash 11.", "10 more entries are older than 2m"}, []string{"crash 10.", "The record starts 11m"})

	wide := timelineAt(t, site, linkTo(t, short, "Show the last 20m"))
	mustSay(t, textOf(wide), []string{"crash 12.", "1 to 8 of 12", "The record starts 11m ago"}, []string{"older than"})
	mustSay(t, textOf(timelineAt(t, site, linkTo(t, wide, "Next"))), []string{"crash 1.", "9 to 12 of 12"}, nil)
	if gaps := strings.Count(wide, `<g class="gap">`); gaps != 12 {
		t.Errorf("the timeline has %d gaps, want 12", gaps)
	}

	longest := timelineAt(t, recorded(calm("cp"), crashLoop(3, 20*24*3600)), "?window=4w")
	if link := linkTo(t, longest, "Show the whole history"); link != "?open=history" {
		t.Errorf("what is older than the longest window is at %s", link)
	}
}

func TestOutagesAreListedAmongTheHandovers(t *testing.T) {
	record := crashLoop(2, 50)
	record.Outages = []history.Outage{
		{Kind: history.NoQuorum, Component: "etcd", Start: ago(90), End: ago(55)},
		{Kind: history.Unwatched, Start: ago(500), End: ago(400)},
		{Kind: history.Alarm, Component: "etcd", Start: ago(900)},
	}
	_, list, _ := strings.Cut(timelineAt(t, recorded(calm("cp"), record), "?window=2m"), `id="handovers"`)
	mustSay(t, textOf(list), []string{"crash 2.", "etcd no_quorum", "35s", "crash 1.", "etcd alarm", "1 more entry is older"}, []string{"unobserved"})
}

func TestHandoversShowWithoutTheirLock(t *testing.T) {
	record := crashLoop(1, 50)
	record.Handovers = append(record.Handovers, history.Handover{Component: "shop/deleted", Time: ago(60), From: "shop-1", To: "shop-2"})
	v := blinded(calm("cp"))
	v.Elections = nil
	site := recorded(v, record)
	mustSay(t, textOf(timelineAt(t, site, "")), []string{"crash 1.", "shop/deleted shop-1 to shop-2"}, []string{"No handover"})
	mustSay(t, textOf(timelineAt(t, site, "?component=shop/deleted")), []string{"shop/deleted shop-1 to shop-2"}, []string{"crash 1."})
}

func TestLocksWithNoLaneAreNamed(t *testing.T) {
	v := crowded(calm("cp"), 20)
	for i := range v.Elections[3:] {
		v.Elections[3+i].History = []history.Handover{{Time: ago(10 + i), From: "old", To: fmt.Sprint("new-", i)}}
	}
	site := fixed(v)
	first := timelineAt(t, site, "?window=2m")
	mustSay(t, textOf(first), []string{"old to new-3", "16 more locks changed hands", "team-0004/operator (1 time)", "1 to 12 of 16"}, nil)
	last := timelineAt(t, site, linkTo(t, first, "Next"))
	mustSay(t, textOf(timelineAt(t, site, linkTo(t, last, "team-0019/operator"))), []string{"old to new-19"}, nil)
}

func TestTheWindowFitsWhatHappened(t *testing.T) {
	for want, record := range map[string]history.Record{
		"2m":  {Since: ago(30)},
		"20m": recordOf(view.View{}, history.Outage{Kind: history.Blind, Start: ago(600), End: ago(500)}),
		"4h":  recordOf(view.View{}),
		"1d":  crashLoop(3, 5*3600),
	} {
		if got := newTimeline(newSnapshot(view.Judge(calm("cp")), asking(record)), newQuery(nil), nil).Window; got != want {
			t.Errorf("the window is %s, want %s", got, want)
		}
	}
}

func TestALongCrashLoopKeepsThePageSmall(t *testing.T) {
	record := crashLoop(10000, 20)
	page := get(t, recorded(calm("cp"), record), "/?update&window=4d")
	if len(page) > 80<<10 {
		t.Errorf("an update has %d bytes", len(page))
	}
	mustSay(t, textOf(page), []string{"too many changes to draw", "1 to 8 of 10000"}, nil)
	if bars := strings.Split(spell(calm("cp"), crashLoop(100, 5), "kube-scheduler"), ", "); !slices.Equal(bars, []string{"unknown 1200", "term cp2 560", "busy 502"}) {
		t.Errorf("got %q", bars)
	}
}
