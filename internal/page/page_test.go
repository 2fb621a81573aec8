package page

import (
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/control-plane-exporter/control-plane-exporter/internal/election"
	"github.com/control-plane-exporter/control-plane-exporter/internal/history"
	"github.com/control-plane-exporter/control-plane-exporter/internal/targets"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

var (
	tags  = regexp.MustCompile(`(<[^>]*>|\s)+`)
	links = regexp.MustCompile(`<a [^>]*href="([^"]*)"`)

	wholeLinks = regexp.MustCompile(`<a [^>]*href="([^"]*)"[^>]*>(.*?)</a>`)
)

func serve(current func() view.View, record history.Record) *http.ServeMux {
	mux := http.NewServeMux()
	Register(mux, func() view.View { return view.Judge(current()) }, asking(record), "")
	for _, path := range []string{"/metrics", "/sd", "/api/v1/history"} {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, "this is "+r.URL.String()) })
	}
	return mux
}

func recorded(v view.View, record history.Record) *http.ServeMux {
	return serve(func() view.View { return v }, record)
}

func fixed(v view.View) *http.ServeMux { return recorded(v, recordOf(v)) }

func get(t testing.TB, handler http.Handler, target string) string {
	t.Helper()
	w := httptest.NewRecorder()
	if handler.ServeHTTP(w, httptest.NewRequest(http.MethodGet, target, nil)); w.Code != http.StatusOK {
		t.Fatalf("%s gives %d: %s", target, w.Code, w.Body)
	}
	return w.Body.String()
}

// words is the text of a page, with one space between its parts.
func words(t *testing.T, v view.View, query string) string {
	return textOf(get(t, fixed(v), "/?update&"+query))
}

func textOf(markup string) string { return html.UnescapeString(tags.ReplaceAllString(markup, " ")) }

// section returns the markup of one part of the page at a link.
func section(t *testing.T, site http.Handler, link, id string) string {
	t.Helper()
	link, _, _ = strings.Cut(link, "#")
	_, rest, found := strings.Cut(get(t, site, "/"+link), `<section id="`+id+`"`)
	if !found {
		t.Fatalf("the page has no section %s", id)
	}
	markup, _, _ := strings.Cut(rest, "</section>")
	return "<section" + markup
}

// linkTo returns where the first link leads whose text starts in a certain way.
func linkTo(t *testing.T, markup, text string) string {
	t.Helper()
	for _, link := range wholeLinks.FindAllStringSubmatch(markup, -1) {
		if strings.HasPrefix(strings.TrimSpace(textOf(link[2])), text) {
			return html.UnescapeString(link[1])
		}
	}
	t.Fatalf("no link says %q in: %s", text, markup)
	return ""
}

func TestWhatThePageSays(t *testing.T) {
	loopback, blind, cloud, starting := calm("cp"), calm("cp"), calm("cp"), view.View{Now: now, Discovery: &targets.Snapshot{}}
	for i := range 4 {
		target := &loopback.Discovery.Targets[i]
		target.Route, target.Problem, target.Cause = "none", "loopback", "It listens on loopback."
	}
	blind.Sources[0] = view.Source{Name: "leases", State: view.Stale, Errs: []error{errors.New(`Get "https://192.0.2.1:6443/apis?fieldSelector=a%3Db": refused`)}}
	blind.Elections[0].State, blind.Elections[1].State, blind.Elections, blind.Etcd = election.Unknown, election.Unknown, blind.Elections[:2], nil
	cloud.Discovery.Targets, cloud.Etcd, cloud.Elections = nil, nil, cloud.Elections[:2]

	for name, c := range map[string]struct {
		view        view.View
		query       string
		want, never []string // the first in this order
	}{
		"calm": {calm("cp"), "", []string{
			"Healthy · Control plane", "Leaders 3 of 3", "1 to spare", "9 of 9", "cp1 cp2 cp3", "kube-scheduler same leader for 120m Standby Leader Standby", "Leader Follower Follower",
		}, []string{"What to do"}},
		"loopback": {loopback, "", []string{"Healthy, with 4 problems", "4 of 9 targets cannot be scraped", "Standby cannot be scraped"}, nil},
		"incident": {incident("cp"), "", []string{
			"Unhealthy", "1 with no leader", "None to spare", "Follower lag 3 Down its Node is down", "cp3 to cp2 gap 17.2s node_lost provisional", "cp1 restarted in place", "kubectl describe node cp3 Copy",
		}, []string{"cp1 to cp1"}},
		"blind":    {blind, "", []string{"Unknown · Control plane", "192.0.2.1:6443: refused", "Leaders Unknown", "Not checked"}, []string{"%3D", "Standby ", "0 of 2"}},
		"cloud":    {cloud, "", []string{"Healthy", "no instance is listed", "cp1 cp2 kube-scheduler same leader for 120m Leader"}, nil},
		"starting": {starting, "", []string{"Unknown", "No component", "No lock has been seen"}, nil},
		"crowded": {crowded(calm("cp"), 300), "", []string{
			"Locks", "Filter", "kube-scheduler", "team-0059/operator", "team-0299/operator", "295 more locks 270 with a leader, 25 idle", "team-0000/operator", "1 to 25 of 295",
		}, []string{"team-0100"}},
		"filtered":      {crowded(calm("cp"), 300), "filter=TEAM-01+idle", []string{"8 locks 8 idle", "team-0109", "No target matches"}, []string{"team-0100", "team-0009"}},
		"past the end":  {crowded(calm("cp"), 300), "more=99&locks=-1&window=x", []string{"276 to 295 of 295"}, nil},
		"one component": {incident("cp"), "component=etcd", []string{"Show all components", "cp3 to cp1"}, []string{"cp3 to cp2"}},
	} {
		t.Run(name, func(t *testing.T) { mustSay(t, words(t, c.view, c.query), c.want, c.never) })
	}
}

// mustSay checks that a page has what is wanted in that order, and nothing of the rest.
func mustSay(t *testing.T, page string, want, never []string) {
	t.Helper()
	rest := page
	for _, text := range want {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			t.Errorf("%q is missing or out of order in: %s", text, page)
			break
		}
	}
	for _, text := range never {
		if strings.Contains(page, text) {
			t.Errorf("%q is in: %s", text, page)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	page := get(t, fixed(incident(hostile)), "/?filter="+url.QueryEscape(`">`+hostile))
	if !strings.Contains(page, `&lt;img src=x&gt;\x1b[2J\u009b\u202e`) || strings.Contains(page, "<img") || strings.ContainsAny(page, "\x1b\u009b\u202e") {
		t.Errorf("got %q", page)
	}
}

// With 20 locks that lack a leader, some fixes are on a later page of problems.
func TestEveryLinkLeadsSomewhereUnderAPrefix(t *testing.T) {
	site := fixed(crowded(incident("cp"), 1200))
	for _, address := range []string{"/prefix/", "/prefix"} {
		base := &url.URL{Path: address}
		found := links.FindAllStringSubmatch(get(t, site, "/"), -1)
		if !slices.ContainsFunc(found, func(link []string) bool { return strings.HasPrefix(link[1], "?problems=2#n") }) {
			t.Fatal("no row links to the second page of problems")
		}
		for _, link := range found {
			to, err := base.Parse(html.UnescapeString(link[1]))
			if err != nil || to.Path != address {
				t.Fatalf("%s leaves %s: %v", link[1], address, err)
			}
			if page := get(t, site, "/?"+to.RawQuery); to.Fragment != "" && !strings.Contains(page, `id="`+to.Fragment+`"`) {
				t.Errorf("%s leads to no element", link[1])
			}
		}
	}
	if got := get(t, site, "/?open=sd"); got != "this is /sd" {
		t.Errorf("the link to /sd gives %.100s", got)
	}
}

func TestPollingCostsNoMoreWithMoreLocksOrReaders(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v, views := crowded(incident("cp"), 5000), 0
		site := serve(func() view.View { views++; return v }, recordOf(v))
		for range 3 {
			if size := len(get(t, site, "/?update=1")); size > 80<<10 {
				t.Errorf("an update has %d bytes", size)
			}
		}
		time.Sleep(time.Second)
		if get(t, site, "/?update=1"); views != 2 {
			t.Errorf("took %d views, want one for each second", views)
		}
	})
}

// BenchmarkUpdate includes the report, as for a lone reader.
func BenchmarkUpdate(b *testing.B) {
	for _, locks := range []int{30, 5000} {
		v := crowded(incident("cp"), locks)
		b.Run(fmt.Sprint(locks, " locks"), func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(len(get(b, fixed(v), "/?update=1"))), "bytes")
			}
		})
	}
}

func TestALongQueryDoesNotSwellThePage(t *testing.T) {
	site, long := fixed(crowded(calm("cp"), 500)), strings.Repeat("+", 60000)
	for _, key := range []string{"filter", "component", "window", "more", "other"} {
		if size := len(get(t, site, "/?"+key+"="+long)); size > 100<<10 {
			t.Errorf("with a long %s the page has %d bytes", key, size)
		}
	}
}

func TestTheConfigBehindAProxyThatSendsNoHeader(t *testing.T) {
	site := fixed(calm("cp"))
	mustSay(t, section(t, site, "?update=/", "prometheus"), []string{"http://example.com/sd"}, []string{"# CHECK"})
	mustSay(t, section(t, site, "?update=/prefix/", "prometheus"), []string{"# CHECK"}, []string{"http://example.com/sd"})
}
