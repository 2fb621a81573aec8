//go:build consumers

package page

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

// tab is a page in a real browser. A script's error, or anything that the security policy blocks, fails the test.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func openTab(t *testing.T) tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.WSURLReadTimeout(lab.Timeout), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.*"))
	ctx, closeBrowser := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); closeBrowser() })
	chromedp.ListenTarget(ctx, func(event any) {
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			t.Errorf("the script failed: %v", event.ExceptionDetails)
		case *log.EventEntryAdded:
			if event.Entry.Source == log.SourceSecurity {
				t.Errorf("the browser says: %s", event.Entry.Text)
			}
		}
	})
	if err := chromedp.Run(ctx, chromedp.EmulateViewport(1280, 800)); err != nil {
		t.Fatalf("%v (this test needs chromium)", err)
	}
	return tab{t, ctx}
}

func (b tab) run(actions ...chromedp.Action) {
	b.t.Helper()
	lab.Must(b.t, b.try(actions...))
}

func (b tab) try(actions ...chromedp.Action) error {
	ctx, cancel := context.WithTimeout(b.ctx, lab.Timeout)
	defer cancel()
	return chromedp.Run(ctx, actions...)
}

func (b tab) screen(width int64, scheme string) {
	b.t.Helper()
	b.run(chromedp.EmulateViewport(width, 800), emulation.SetEmulatedMedia().WithFeatures([]*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}))
}

// eval returns an expression's value as a string.
func (b tab) eval(expression string) (value string) {
	b.t.Helper()
	b.run(chromedp.Evaluate("String("+expression+")", &value))
	return value
}

func (b tab) must(expression, want string) {
	b.t.Helper()
	if got := b.eval(expression); got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// follow goes where a link leads.
func (b tab) follow(selector string) {
	b.t.Helper()
	b.run(chromedp.Navigate(b.eval(fmt.Sprintf("document.querySelector(%q).href", selector))))
}

// waitText waits until an element visibly says something.
func (b tab) waitText(selector, want string) {
	b.t.Helper()
	lab.Wait(b.t, selector+" to say "+want, func() error {
		var got string
		read := fmt.Sprintf(`(e => e.localName == "title" || e.checkVisibility() ? e.innerText : "")(document.querySelector(%q))`, selector)
		if err := b.try(chromedp.Evaluate(read, &got)); err != nil {
			return err // as while the page loads
		}
		if got = strings.Join(strings.Fields(got), " "); !strings.Contains(got, want) {
			return fmt.Errorf("it says %q", got)
		}
		return nil
	})
}

// photograph saves the page in the folder $SCREENSHOTS, if that is set, for a person to look at.
func (b tab) photograph(name string) {
	b.t.Helper()
	b.photographDownTo(name, "footer")
}

// photographDownTo leaves out what is below an element.
func (b tab) photographDownTo(name, selector string) {
	b.t.Helper()
	folder := os.Getenv("SCREENSHOTS")
	if folder == "" {
		return
	}
	var picture []byte
	clip := &cdppage.Viewport{Scale: 1}
	b.run(
		chromedp.Evaluate(fmt.Sprintf(`({width: innerWidth, height: Math.ceil(document.querySelector(%q).getBoundingClientRect().bottom + scrollY) + 20})`, selector), clip),
		chromedp.ActionFunc(func(ctx context.Context) (err error) {
			picture, err = cdppage.CaptureScreenshot().WithClip(clip).WithCaptureBeyondViewport(true).Do(ctx)
			return err
		}))
	lab.Replace(b.t, filepath.Join(folder, name+".png"), string(picture))
}
