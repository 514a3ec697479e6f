package dashboard_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/web/dashboard"
	"github.com/bidproof/bidproof/internal/web/index"
	"github.com/bidproof/bidproof/test/browser"
)

// letting names no currency, and spells one firm in two ways.
const letting = `case,supplier,price,Bid date
B -43355-A,"E & B Paving, Inc.",1000,2026-05-07
B -43355-A,Milestone Contractors LP,1200,2026-05-07
R -40001-B,Milestone Contractors LP,2000,2026-05-07
R -40001-B,E&B Paving LLC,2500,2026-05-07
R -40002-A,Beaver Paving Co,300,2026-05-07
R -40002-A,Milestone Contractors LP,400,2026-05-07
`

// lettingRig returns the runs of letting by their cases.
func lettingRig(t *testing.T) (*rig, *browser.Tab, map[string]*index.Run) {
	r, runs := newRig(t, dashboard.Config{}), map[string]*index.Run{}
	for _, run := range r.upload("default", "letting.csv", localtest.Files{"letting.csv": letting}) {
		runs[strings.ReplaceAll(run.CaseID, " ", "")] = run
	}
	return r, browser.New(t), runs
}

// lists demands the cases that the page's table links to, in any order.
func lists(t *testing.T, tab *browser.Tab, want ...string) {
	t.Helper()
	got := browser.Eval[[]string](tab, `[...document.querySelectorAll("tbody th a")].map(a => a.textContent.replaceAll(" ", "")).sort()`)
	if !slices.Equal(got, want) {
		t.Errorf("%s lists %q, want %q", tab.URL(), got, want)
	}
}

// back demands that after Back a box holds what the page's rows were picked by.
func back(t *testing.T, tab *browser.Tab, box, want string) {
	t.Helper()
	left := tab.URL()
	browser.Eval[bool](tab, `(setTimeout(() => history.back()), true)`)
	for settled := false; !settled && tab.Context.Err() == nil; {
		settled, _ = chromedp.Run(tab.Context, chromedp.Evaluate[bool](`document.readyState == "complete" && location.href != "`+left+`"`))
	}
	if got := browser.Eval[string](tab, `new Promise(done => setTimeout(() => done(document.querySelector("`+box+`").value), 100))`); got != want {
		t.Errorf("after Back, %s holds %q, want %q", box, got, want)
	}
}

func TestTheFiltersAgreeWithTheRows(t *testing.T) {
	r, tab, runs := lettingRig(t)
	r.send(http.StatusCreated, http.MethodPost, route(runs["R-40002-A"])+"/decisions", "", `{"no_award": true, "by": "Board", "reason": "Withdrawn"}`)

	tab.Open(r.url + "/runs")
	tab.Load(browser.Set("[name=status]", "recommended"), browser.Click("button.primary"))
	lists(t, tab, "B-43355-A", "R-40001-B")
	tab.Load(browser.Set("[name=status]", "overrides"), browser.Click("button.primary"))
	lists(t, tab, "R-40002-A")
	tab.Reads("tbody", "Overridden")
	if export := r.get(http.StatusOK, browser.Eval[string](tab, `document.querySelector(".heading a").getAttribute("href")`)).body; strings.Count(export, "\n") != 2 {
		t.Errorf("the export has other rows than the page:\n%s", export)
	}
	tab.Audit("runs")
	back(t, tab, "[name=status]", "recommended")
	lists(t, tab, "B-43355-A", "R-40001-B")

	for _, c := range []struct{ box, text, want string }{
		{"q", "E & B Paving", "B-43355-A R-40001-B"}, {"q", "E&B Paving", "B-43355-A R-40001-B"}, {"q", "B-43355-A", "B-43355-A"},
		{"q", string(runs["R-40002-A"].ID[:5]) + " beaver", ""}, {"supplier", "beaver", "R-40002-A"},
	} {
		tab.Open(r.url + "/runs")
		tab.Load(browser.Type("[name="+c.box+"]", c.text+"\r"))
		lists(t, tab, strings.Fields(c.want)...)
	}
	back(t, tab, "[name=supplier]", "")

	tab.Open(r.url + "/totals")
	tab.Load(browser.Set("[name=to]", "2020-01-01"), browser.Click("button.primary"))
	tab.Reads("main", "No run matches")
	back(t, tab, "[name=to]", "")
	if tiles := browser.Eval[string](tab, `document.querySelector("main").textContent`); !strings.Contains(tiles, "in 3 runs") {
		t.Errorf("after Back, Totals reads %s", tiles)
	}
}

func TestABuyerJoinsSpellingsAndSetsACurrency(t *testing.T) {
	r, tab, _ := lettingRig(t)
	tab.Open(r.url + "/suppliers?q=paving+inc")
	tab.Load(browser.Click("tbody a"))
	tab.Reads("#names", "Similar names: E&B Paving LLC")
	tab.ExpectRefusal("400")
	tab.Load(browser.Type("[name=by]", "A. Buyer"), browser.Type("[name=spelling]", "E&B Paving\r"))
	tab.Reads("[role=alert]", "No supplier has bid as")
	tab.Load(browser.Set("[name=spelling]", "E&B Paving LLC"), browser.Click("button.primary"))
	tab.Reads("tbody", "1,000.00 1 of 2 Recommended", "As E&B Paving LLC 2,500.00 2 of 2 Outranked Recommended: Milestone Contractors LP, at 2,000.00")
	tab.Audit("firm")
	r.shows("/api/tenants/-/suppliers.csv?q=llc", `"E & B Paving, Inc.",2,1,outranked:1,0`)
	tab.Load(browser.Type("[name=by]", "A. Buyer"), browser.Click("[name=separate]"))
	lists(t, tab, "B-43355-A")
	r.shows("/api/tenants/-/declarations", `"supplier":"E\u0026B Paving LLC","same_as":"E \u0026 B Paving, Inc.","by":"A. Buyer"`, `"supplier":"E\u0026B Paving LLC","by"`)
	tab.Open(r.url + "/suppliers")
	tab.Audit("suppliers")

	tab.Open(r.url + "/totals")
	tab.Reads("tbody", "None given", "3,300.00")
	tab.Audit("totals")
	tab.Load(browser.Click("tbody a"))
	lists(t, tab, "B-43355-A", "R-40001-B", "R-40002-A")
	tab.Audit("currencies")
	tab.Load(browser.Click(`[name=run][aria-label$="40002-A"]`), browser.Type("[name=by]", "A. Buyer"), browser.Type("[name=currency]", "usd\r"))
	lists(t, tab, "R-40002-A")
	r.shows("/api/tenants/-/totals.csv", "\n2026-05-07,3,", ",USD,2,3000", "\ntotal,3,")
	tab.Open(r.url + "/totals")
	tab.Reads("tbody", "USD 2 3,000.00", "1 300.00")
	tab.Load(browser.Click(".note a"))
	tab.Reads("tbody", "USD 1,000.00 Set by A. Buyer")
	tab.Load(browser.Click(`[name=run][aria-label$="43355-A"]`), browser.Type("[name=by]", "A. Buyer"), browser.Click("[name=undo]"))
	lists(t, tab, "R-40001-B")
}

func TestADecisionInTheQueueLeadsToTheNextRun(t *testing.T) {
	r, tab, _ := lettingRig(t)
	tab.Open(r.url + "/queue")
	order := browser.Eval[[]string](tab, `[...document.querySelectorAll("article h2")].map(h => h.textContent)`)
	decide := func(form string, steps ...browser.Step) {
		tab.Load(append(steps, browser.Type(form+" [name=by]", "Board"), browser.Type(form+" [name=reason]", "Lowest"), browser.Click(form+" button.primary"))...)
	}
	const next = ".done + article"
	decide("article:nth-of-type(2)", browser.Click("article:nth-of-type(2) summary"))
	tab.Reads(".done", "Recorded: "+order[1]+" goes to")
	tab.Reads(next+":has(details[open]) h2", order[2])
	tab.Audit("queue")
	decide(next)
	tab.Reads(next+" h2", order[0])
	tab.Load(browser.Click(next + " h2 a"))
	decide(`form[action*="/decide"]`)
	tab.Reads("main", "Recorded: "+order[0], "Nothing is waiting")
}

func TestADeclarationThatSaysNothingOrContradictsAFileIsRefused(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	const declarations = "/api/tenants/default/declarations"
	priced := localtest.Publish(t, r.runner, localtest.Workstations())
	for body, want := range map[string]int{
		`{"supplier": "Cedar", "same_as": "Harbor"}`:                http.StatusBadRequest,
		`{"supplier": "Cedar", "same_as": "CEDAR.", "by": "Board"}`: http.StatusBadRequest,
		`{"by": "Board"}`: http.StatusBadRequest,
		`{"runs": ["` + string(priced.RunID) + `"], "currency": "EUR", "by": "Board"}`: http.StatusConflict,
	} {
		r.send(want, http.MethodPost, declarations, "", body)
	}
	r.shows(declarations, `{"declarations":[]}`)
}
