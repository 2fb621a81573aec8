//go:build consumers

package page

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// rendered is what the browser made of the page.
type rendered struct {
	Text, Background  string
	Overflow, Foreign int
}

const inspect = `({
	Text: document.body.innerText,
	Background: getComputedStyle(document.body).backgroundColor,
	Overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
	Foreign: performance.getEntriesByType("resource").length + document.querySelectorAll("script, img").length,
})`

func TestPageInABrowser(t *testing.T) {
	l := lab.New(t)
	api := l.StartAPI()
	api.Create(lab.ReadFile(t, "testdata/golden/cluster.yaml"))
	exporter := l.StartExporter(api.Kubeconfig, "--no-probe")
	exporter.WaitSynced()

	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.WSURLReadTimeout(time.Minute), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.*"))
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	defer closeBrowser()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()

	var backgrounds []string
	for width, scheme := range map[int64]string{1280: "light", 360: "dark"} {
		var page rendered
		err := chromedp.Run(ctx, chromedp.EmulateViewport(width, 800),
			emulation.SetEmulatedMedia().WithFeatures([]*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}),
			chromedp.Navigate(exporter.URL), chromedp.Evaluate(inspect, &page))
		if err != nil {
			t.Fatalf("%v (this test needs chromium)", err)
		}
		if page.Overflow > 0 || page.Foreign > 0 || slices.Contains(backgrounds, page.Background) {
			t.Errorf("at %d pixels, %s: %d too wide, %d foreign elements or requests, background %s", width, scheme, page.Overflow, page.Foreign, page.Background)
		}
		backgrounds = append(backgrounds, page.Background)
		for _, want := range []string{
			"kube-scheduler has no leader", `<b>"\\x1b[2J`, "listens only on 127.0.0.1:10259", "scheduler.extraArgs", "runs with no election on cp2",
			"ConfigMap kube-system/kubeadm-config", "open its metrics port", "shop/no-duration is ignored", exporter.Addr + "/sd?auth=token",
		} {
			if !strings.Contains(page.Text, want) {
				t.Errorf("at %d pixels, %s is not in:\n%s", width, want, page.Text)
			}
		}
	}
}
