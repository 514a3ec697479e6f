package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const (
	deskWidth  = 1280
	phoneWidth = 360
	height     = 900
)

// cache is found before any test can move its own.
var cache, _ = os.UserCacheDir()

const seriousFindings = `axe.run(document, {resultTypes: ["violations"]}).then(r => r.violations
	.filter(v => v.impact == "serious" || v.impact == "critical")
	.map(v => v.id + ": " + v.nodes.slice(0, 3).map(n => n.html.slice(0, 200) + " " + n.failureSummary).join("; ")))`

// terminalWords matches a name that a page should have dropped, a flag, and a key of the case file that is no word of English.
var terminalWords = regexp.MustCompile(`\(\x60|(?:^|[\s(])--[a-z][a-z-]+|\b(?:method|requirements|suppliers|limits|terms)\.[a-z_]{4,}\b|\b[a-z]+_[a-z_]+:(?:\s|$)`)

// Audit fails the test on all that Faults finds. With SCREENSHOTS set to a folder, it leaves pictures of the page there.
func (b *Tab) Audit(name string) {
	b.t.Helper()
	for _, fault := range b.Faults(name) {
		b.t.Errorf("%s: %s", name, fault)
	}
}

// Faults looks at the page in light on a desk and in dark on a phone. It returns what axe-core finds serious,
// any width past the window's, and any flag or key of the case file in the page's text.
func (b *Tab) Faults(name string) (faults []string) {
	b.t.Helper()
	axe, err := os.ReadFile(filepath.Join(cache, "bidproof/axe/node_modules/axe-core/axe.min.js"))
	if err != nil {
		b.t.Fatalf("this test needs axe-core, which `make test-packages` installs: %v", err)
	}
	Eval[bool](b, string(axe)+";true")
	for _, view := range []struct {
		scheme string
		width  int64
	}{{"dark", phoneWidth}, {"light", deskWidth}} {
		b.Do(chromedp.EmulateViewport(view.width, height))
		scheme := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: view.scheme}}
		if _, err := chromedp.Call(b.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: scheme}); err != nil {
			b.t.Fatal(err)
		}
		for _, finding := range Eval[[]string](b, seriousFindings) {
			faults = append(faults, fmt.Sprintf("in %s, %s", view.scheme, finding))
		}
		if Eval[bool](b, `document.documentElement.scrollWidth > innerWidth`) {
			faults = append(faults, fmt.Sprintf("it is wider than %d pixels", view.width))
		}
		if dir := os.Getenv("SCREENSHOTS"); dir != "" {
			if err := os.WriteFile(filepath.Join(dir, name+"-"+view.scheme+".png"), get(b, chromedp.FullScreenshot(100)), 0o644); err != nil {
				b.t.Fatal(err)
			}
		}
	}
	for _, word := range terminalWords.FindAllString(Eval[string](b, `document.body.innerText`), -1) {
		faults = append(faults, fmt.Sprintf("it says %q, which a person in a browser cannot use", strings.TrimSpace(word)))
	}
	return faults
}
