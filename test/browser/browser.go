// Package browser drives headless Chromium for the tests of pages.
package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// A Step is one thing that a person does on a page.
type Step = chromedp.Action[chromedp.Void]

// A Tab can reach only loopback. Any message in its console fails the test.
type Tab struct {
	t testing.TB
	// Context is for chromedp's own functions.
	Context context.Context
	// refusals holds the statuses that the test has asked for.
	refusals []string
}

// New starts a browser that ends with the test.
func New(t testing.TB) *Tab {
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal("this test needs chromium on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.StartTimeout(time.Minute),
		chromedp.WindowSize(deskWidth, height), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("allow-pre-commit-input", true), // or a click before a page's first frame is lost
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := context.WithTimeout(t.Context(), 5*time.Minute)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	tab, console, heard := &Tab{t: t, Context: ctx}, chromedp.Console(ctx), make(chan []string)
	go func() {
		var messages []string
		for message, err := range console {
			if err == nil {
				messages = append(messages, message.Text)
			}
		}
		heard <- messages
	}()
	t.Cleanup(func() {
		closeTab()
		quit()
		stop()
		if messages := slices.DeleteFunc(<-heard, tab.isRefusal); len(messages) > 0 {
			t.Errorf("the console has %q", messages)
		}
	})
	return tab
}

// ExpectRefusal excuses the line that Chromium itself logs for a page with this status, such as "409".
func (b *Tab) ExpectRefusal(status string) { b.refusals = append(b.refusals, status) }

func (b *Tab) isRefusal(message string) bool {
	return slices.ContainsFunc(b.refusals, func(status string) bool {
		return strings.HasPrefix(message, "Failed to load resource: the server responded with a status of "+status)
	})
}

// Click waits until the element shows.
func Click(selector string) Step { return chromedp.Click(chromedp.CSS(selector)) }

// Type presses keys in an element; "\r" is Enter.
func Type(selector, keys string) Step { return chromedp.SendKeys(chromedp.CSS(selector), keys) }

// Set replaces a field's value, or picks an option.
func Set(selector, value string) Step { return chromedp.SetValue(chromedp.CSS(selector), value) }

// Attach chooses files for a field.
func Attach(selector string, files ...string) Step {
	return chromedp.SetUploadFiles(chromedp.CSS(selector), files)
}

// Open goes to a page.
func (b *Tab) Open(url string) {
	b.t.Helper()
	b.Load(chromedp.Navigate(url))
}

// Load takes steps that end in a new page.
func (b *Tab) Load(steps ...Step) {
	b.t.Helper()
	if _, err := chromedp.RunResponse(b.Context, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// Do takes steps that stay on the page.
func (b *Tab) Do(steps ...Step) {
	b.t.Helper()
	if err := chromedp.Do(b.Context, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func get[T any](b *Tab, action chromedp.Action[T]) T {
	b.t.Helper()
	value, err := chromedp.Run(b.Context, action)
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

// Eval returns the value of an expression, or of the promise that it gives.
func Eval[T any](b *Tab, expression string) T {
	b.t.Helper()
	return get(b, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// URL returns the page's address.
func (b *Tab) URL() string {
	b.t.Helper()
	return get(b, chromedp.Location())
}

// Text waits for a whole page that has the element, also across a refresh, and returns its text with single spaces.
func (b *Tab) Text(selector string) string {
	b.t.Helper()
	find := fmt.Sprintf(`[...document.querySelectorAll(%q)].slice(0, 1).filter(() => document.readyState == "complete").map(e => e.textContent)`, selector)
	for {
		// A page that is replaced meanwhile gives an error.
		found, err := chromedp.Run(b.Context, chromedp.Evaluate[[]string](find))
		if len(found) > 0 {
			return strings.Join(strings.Fields(found[0]), " ")
		}
		select {
		case <-b.Context.Done():
			b.t.Fatalf("no page came to have %s: %v", selector, err)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Reads demands each of wants in an element's Text.
func (b *Tab) Reads(selector string, wants ...string) {
	b.t.Helper()
	text := b.Text(selector)
	for _, want := range wants {
		if !strings.Contains(text, want) {
			b.t.Fatalf("%s at %s lacks %q: %.3000q", selector, b.URL(), want, text)
		}
	}
}
