package dashboard_test

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/web/dashboard"
	"github.com/bidproof/bidproof/test/browser"
)

func TestAnAnalystNeedsNoTerminal(t *testing.T) {
	r, tab, dir := newRig(t, dashboard.Config{}), browser.New(t), tie().Write(t)
	localtest.Publish(t, r.runner, localtest.Workstations())

	tab.Open(r.url + "/purchases")
	tab.Load(browser.Attach("[name=files]", filepath.Join(dir, "alder.json"), filepath.Join(dir, "case.yaml")))
	tab.Load(browser.Click("#evaluate"))
	tab.Reads("#verification", "Verified")
	chairs := tab.URL()
	tab.Open(chairs) // it came by a refresh, whose end nothing awaited
	tab.Load(browser.Click("#report"))
	tab.Reads("table", hostile)

	tab.Open(r.url + "/runs")
	tab.Reads("tbody", "rfp-001")
	tab.Load(browser.Set("[name=status]", "needs_review"), browser.Type("[name=q]", "birch\r"))
	if rows := browser.Eval[string](tab, `[...document.querySelectorAll("tbody th a")].map(a => a.textContent).join()`); rows != "chairs" {
		t.Errorf("the filtered list has %q", rows)
	}

	tab.Load(browser.Click(`header a[href="/queue"]`))
	tab.Reads("select", hostile)
	tab.Load(browser.Click("article summary"), browser.Set("[name=award]", "*=alder"),
		browser.Type("[name=by]", "Tender board"), browser.Type("[name=reason]", "Drawn by <b>lot</b>"), browser.Click("button.primary"))
	tab.Load(browser.Click(".done a"))
	tab.Reads(".decision", "Drawn by <b>lot</b>")
	tab.Reads("#award", hostile)
	tab.Open(r.url + "/queue?status=needs_review")
	tab.Reads("main", "Nothing is waiting")

	tab.Do(chromedp.EmulateViewport(360, 700))
	for page, want := range map[string]string{r.url + "/runs": hostile, r.url + "/suppliers": hostile, chairs: hostile, r.url + "/totals": "9,600.00", r.url + "/queue": "rfp-001"} {
		tab.Open(page)
		tab.Reads("main", want)
		if browser.Eval[bool](tab, `document.documentElement.scrollWidth > innerWidth || !!document.querySelector("main img")`) {
			t.Errorf("%s is wider than a phone, or took a name for markup", page)
		}
	}
}
