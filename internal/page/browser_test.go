//go:build consumers

package page

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
	"github.com/control-plane-exporter/control-plane-exporter/internal/view"
)

func TestPageKeptOpenThroughTrouble(t *testing.T) {
	l := lab.New(t)
	network := l.StartPodNetwork()
	plane := l.StartControlPlane(lab.ControlPlaneOptions{Etcd: lab.EtcdOptions{MetricsPort: 2381}, Schedulers: 2, APIFlags: []string{network.Flag}})
	onlyOneAPIServer := l.WriteFile("config.yaml", "exclude_targets: [{component: kube-apiserver, node: cp2}]")
	exporter := l.StartExporter(plane.API.Kubeconfig, "--config.file="+onlyOneAPIServer)
	b := openTab(t)
	b.run(chromedp.Navigate(exporter.URL + "/?filter=scheduler"))
	b.waitText("title", "Healthy")
	b.eval("window.sameDocument = true")

	// Through the API server, as kubectl proxy does it, and with no final slash.
	proxied := openTab(t)
	network.Expose(plane.API, "monitoring", "exporter", "http", exporter.Addr)
	proxied.run(chromedp.Navigate(kubectlProxy(t, plane.API) + "/api/v1/namespaces/monitoring/services/exporter:http/proxy"))
	proxied.waitText("#scrape-config", "http://exporter.monitoring.svc:10290/sd?auth=token")

	leader := plane.API.Leading(plane.Schedulers)
	leader.Kill()
	for _, open := range []tab{b, proxied} {
		open.waitText("title", "Unhealthy")
		open.waitText("#nodes", "Down")
		open.waitText("#handovers", "kube-scheduler")
	}
	b.photograph("live-failover")
	proxied.must(`document.querySelector(".term") instanceof HTMLElement`, "true") // the proxy rewrites the markup
	proxied.run(chromedp.Navigate(proxied.eval(`document.querySelector("footer a").href`)))
	proxied.waitText("body", "control_plane_has_leader")
	leader.Restart()
	b.waitText("title", "Healthy")

	plane.API.Kill()
	b.waitText("#problems", "The API server cannot be read")
	b.waitText("#locks", "unknown")
	b.photograph("live-outage")
	plane.API.Restart()
	for _, scheduler := range plane.Schedulers {
		scheduler.Restart() // one that could not renew has ended
	}
	b.waitText("title", "Healthy")

	exporter.Pause()
	b.waitText("#stale", "It has not replied")
	exporter.Kill()
	b.waitText("#stale", "The exporter is not answering. The connection failed.")
	b.waitText("title", "No answer")
	b.waitText("h1", "When last seen")
	b.photograph("live-stale")
	exporter.Restart()
	b.waitText("title", "Healthy")
	b.must(`[window.sameDocument, stale.hidden, filter.value]`, "true,true,scheduler")
}

func TestPageInABrowser(t *testing.T) {
	var current atomic.Pointer[view.View]
	// A new server for each request shares no report, so a new sample shows at once.
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fixed(*current.Load()).ServeHTTP(w, r) }))
	defer site.Close()
	b := openTab(t)
	open := func(t *testing.T, v view.View) tab {
		current.Store(&v)
		sub := tab{t, b.ctx}
		sub.run(chromedp.Navigate(site.URL))
		return sub
	}

	t.Run("fits each screen", func(t *testing.T) {
		for name, v := range map[string]view.View{
			"calm": calm("cp"), "incident": incident("cp"), "crowded": crowded(calm("cp"), 300),
			"long-names": incident("ip-198-51-100-117.eu-central-1.compute.internal.example.com-"), "hostile": incident(hostile),
		} {
			b, backgrounds := open(t, v), map[string]bool{}
			for _, s := range []struct {
				width  int64
				scheme string
			}{{1280, "light"}, {1024, "dark"}, {360, "light"}} {
				b.screen(s.width, s.scheme)
				b.must(overflow, "0")
				backgrounds[b.eval("getComputedStyle(document.body).backgroundColor")] = true
				b.photograph(fmt.Sprint(name, "-", s.width))
			}
			b.eval(`document.documentElement.style.fontSize = "200%"`)
			b.must(overflow, "0")
			b.photograph(name + "-large-text")
			b.screen(1280, "light")
			b.eval(`document.documentElement.style.fontSize = ""`)
			b.must(`document.images.length + performance.getEntriesByType("resource").filter(e => e.initiatorType != "fetch").length`, "0")
			if b.must("document.documentElement.scrollHeight < 6 * innerHeight", "true"); name != "long-names" {
				b.must("nodes.getBoundingClientRect().bottom + scrollY < innerHeight", "true")
			}
			if len(backgrounds) != 2 {
				t.Errorf("the backgrounds are %v, want a light and a dark one", backgrounds)
			}
		}
	})

	t.Run("shows the aftermath of an outage, as in the README", func(t *testing.T) {
		site := httptest.NewServer(recorded(aftermath()))
		defer site.Close()
		b := tab{t, b.ctx}
		defer b.screen(1280, "light")
		b.run(chromedp.Navigate(site.URL))
		b.screen(360, "light")
		b.must(overflow, "0")
		b.photograph("aftermath-360")
		b.screen(1200, "light")
		b.waitText("#handovers", "etcd had no quorum for 1m15s.")
		b.must(`[...document.querySelectorAll(".lanes svg")].map(lane => lane.querySelectorAll(".gap").length)`, "1,0,1")
		b.photographDownTo("status", "#timeline")
	})

	t.Run("keeps the reader's place", func(t *testing.T) {
		b := open(t, crowded(calm("cp"), 300))
		b.run(chromedp.Click("#more"))
		b.eval(`(window.row = [...document.querySelectorAll("#locks th a")].find(a => a.text == "team-0012/operator"),
			row.scrollIntoView({block: "center"}), getSelection().selectAllChildren(row), window.before = row.getBoundingClientRect().top)`)
		changed := crowded(incident("cp"), 300)
		changed.Elections = slices.Delete(changed.Elections, 3, 6)
		current.Store(&changed)
		b.waitText("title", "Unhealthy")
		b.must("[getSelection(), row.checkVisibility(), Math.abs(row.getBoundingClientRect().top - before) < 2]", "team-0012/operator,true,true")
	})

	t.Run("filters and copies by keyboard", func(t *testing.T) {
		b := open(t, crowded(incident("cp"), 300))
		b.run(input.DispatchKeyEvent(input.KeyDown).WithKey("/").WithText("/"), chromedp.KeyEvent("team-0123"))
		b.waitText("#more", "1 lock ")
		b.must("[location.search, document.activeElement.id, filter.value]", "?filter=team-0123,filter,team-0123")
		b.run(chromedp.Reload())
		b.waitText("#locks", "team-0123/operator")

		var copied string
		b.run(browser.GrantPermissions([]browser.PermissionType{browser.PermissionTypeClipboardReadWrite, browser.PermissionTypeClipboardSanitizedWrite}),
			chromedp.Focus(".command .copy", chromedp.ByQuery), chromedp.KeyEvent(kb.Enter),
			chromedp.Evaluate("navigator.clipboard.readText()", &copied, func(p *runtime.EvaluateParams) *runtime.EvaluateParams { return p.WithAwaitPromise(true) }))
		if copied != "kubectl describe node cp3" {
			t.Errorf("the clipboard has %q", copied)
		}
		b.waitText(".command .copy", "Copied")
		current.Store(new(crowded(incident("cp"), 100)))
		b.waitText("#locks", "No lock matches")
		b.must(`document.querySelector(".command .copy").textContent`, "Copied")
	})

	t.Run("empties the filter on Back", func(t *testing.T) {
		b := open(t, crowded(calm("cp"), 300))
		b.run(chromedp.Click(".top a[href='#locks']", chromedp.ByQuery), chromedp.SendKeys("#filter", "team-0123", chromedp.ByQuery))
		b.waitText("#more", "1 lock ")
		b.eval("history.back()")
		b.waitText("#more", "295 more locks")
		b.must("filter.value", "")
	})

	t.Run("suits a thumb", func(t *testing.T) {
		b := open(t, calm("cp"))
		b.screen(360, "light")
		defer b.screen(1280, "light")
		b.must(`document.querySelector(".top a").offsetHeight >= 44`, "true")
		b.must(`(([config, copy]) => copy.bottom <= config.top)([...document.querySelector("#prometheus .block").children].map(e => e.getBoundingClientRect()))`, "true")
	})

	t.Run("notices a prefix that the proxy hides", func(t *testing.T) {
		proxy := httptest.NewServer(http.StripPrefix("/prefix", fixed(calm("cp"))))
		defer proxy.Close()
		b := tab{t, b.ctx}
		b.run(chromedp.Navigate(proxy.URL + "/prefix/"))
		b.waitText("#scrape-config", "# CHECK")
	})

	t.Run("works without scripts", func(t *testing.T) {
		b.run(emulation.SetScriptExecutionDisabled(true))
		b := open(t, crowded(calm("cp"), 300))
		b.waitText("#clock", "As of 12:00:00 UTC")
		b.eval(`document.getElementById("filter").focus()`)
		b.run(chromedp.KeyEvent("team-0123" + kb.Enter))
		b.waitText("#locks", "team-0123/operator")
	})
}

const overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
