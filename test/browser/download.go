package browser

import (
	"context"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
)

// Download clicks a link, and returns the file that the browser saves.
func (b *Tab) Download(selector string) string {
	b.t.Helper()
	ctx, stop := context.WithCancel(b.Context)
	defer stop()
	dir, progress := b.t.TempDir(), chromedp.Events(ctx, browser.DownloadProgress)
	b.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
			Behavior: browser.SetDownloadBehaviorBehaviorAllowAndName, DownloadPath: dir, EventsEnabled: new(true),
		})
		return err
	}), Click(selector))
	for event, err := range progress {
		if err != nil || event.State == browser.DownloadProgressStateCanceled {
			break
		}
		if data, err := os.ReadFile(filepath.Join(dir, event.GUID)); err == nil && event.State == browser.DownloadProgressStateCompleted {
			return string(data)
		}
	}
	b.t.Fatalf("%s at %s gave no file", selector, b.URL())
	return ""
}
