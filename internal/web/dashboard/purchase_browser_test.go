package dashboard_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/web/dashboard"
	"github.com/bidproof/bidproof/test/browser"
)

func quotation(supplier, currency string, chair, desk int) string {
	return fmt.Sprintf("Supplier,%s\nCurrency,%s\n\nItem,Description,Quantity,Unit,Unit price,Amount\n1,Chair,10,each,%d,%d\n2,Desk,5,each,%d,%d\n,Total,,,,%d\n",
		supplier, currency, chair, 10*chair, desk, 5*desk, 10*chair+5*desk)
}

// quotations are from three suppliers, of whom two gave their files one name.
func quotations() localtest.Files {
	return localtest.Files{
		"alder/quote.csv": quotation("Alder Ltd", "USD", 100, 400),
		"birch/quote.csv": quotation("Birch Inc", "USD", 120, 300),
		"cedar.csv":       quotation("Cedar GmbH", "EUR", 90, 340),
	}
}

func in(dir string, names ...string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

func field(name string) string { return `[name="` + name + `"]` }

func rule(name string) browser.Step { return browser.Click(`.rules [data-then="` + name + `"]`) }

// evaluate presses the button, and ends on the purchase's page again.
func evaluate(tab *browser.Tab, wants ...string) {
	tab.Load(browser.Click("#evaluate"))
	tab.Reads("#verification", "Verified")
	tab.Open(tab.URL()) // it came by a refresh, whose end nothing awaited
	tab.Reads("#award", wants...)
	tab.Load(browser.Click("#revise"))
}

func TestABuyerGoesFromAPileOfQuotationsToAnAward(t *testing.T) {
	t.Parallel()
	r, tab, dir := newRig(t, dashboard.Config{}), browser.New(t), quotations().Write(t)
	tab.Open(r.url + "/purchases")
	tab.Audit("purchases-first")
	tab.Load(browser.Attach(field("files"), in(dir, "alder/quote.csv", "birch/quote.csv", "cedar.csv")...))
	if got := browser.Eval[string](tab, `[...document.querySelectorAll("[name^='name:'], [name=currency]")].map(f => f.value).join()`); got != "USD,Alder Ltd,Birch Inc,Cedar GmbH" {
		t.Errorf("the proposals are %s", got)
	}
	tab.Reads(".bid-files", "quote.csv", "quote (2).csv", "Quotation in EUR")
	tab.Audit("purchase-new")

	tab.Load(browser.Type(field("description"), "Office furniture"), browser.Click("#unrated a"))
	tab.Reads(".crumb", "Office furniture")
	tab.Audit("form-currency")
	tab.Load(browser.Type(field("exchange_rates/EUR"), "1.10"), browser.Click("#save"))
	evaluate(tab, "Birch Inc USD 2,700.00")

	tab.Load(rule("items"))
	tab.Load(browser.Set(field("from"), "cedar.csv"), browser.Click(".part:last-of-type button"))
	tab.Load(browser.Type(field("items/0/lot"), "A"), browser.Set(field("items/1/quantity"), "many"), browser.Click("#save"))
	tab.Reads("td .fault", `"many"`)
	tab.Audit("form-items")
	tab.Load(browser.Set(field("paste"), "Item\tDescription\tQty\tUnit\tLot\n1\tChair\t10\teach\tA\n2\tDesk\t5\teach\tB\n"), browser.Click("#save"))
	tab.Load(rule("lots"))
	tab.Audit("form-lots")
	tab.Do(browser.Set(field("method/award"), "per_lot"))
	evaluate(tab, "Birch Inc", "Cedar GmbH", "2,490.00")

	tab.Load(rule("lots"))
	tab.Load(browser.Set(field("method/award"), "whole"), browser.Click("#save"))
	tab.Reads("#result", "have changed since")
	tab.Load(rule("method"))
	tab.Load(browser.Set(field("method/type"), "weighted"), browser.Type(field("method/price/weight"), "60"), browser.Type(field("method/criteria/0/id"), "Comfort"),
		browser.Type(field("method/criteria/0/weight"), "40"), browser.Type(field("method/criteria/0/max"), "10"), browser.Click("#save"))
	tab.Load(rule("method"))
	tab.Audit("form-method")
	tab.Load(rule("marks"))
	tab.Load(browser.Type(field("suppliers/0/scores/Comfort"), "9"), browser.Type(field("suppliers/1/scores/Comfort"), "4"),
		browser.Type(field("suppliers/2/scores/Comfort"), "10"), rule("requirements"))
	tab.Audit("form-requirements")
	tab.Load(browser.Type(field("requirements/max_delivery_days"), "30"), rule("terms"))
	tab.Do(browser.Type(field("suppliers/0/terms/delivery_days"), "20"), browser.Type(field("suppliers/1/terms/delivery_days"), "20"),
		browser.Type(field("suppliers/2/terms/delivery_days"), "45"))
	tab.Audit("form-terms")
	evaluate(tab, "Alder Ltd USD 3,000.00")
	tab.Audit("purchase-evaluated")

	newer := localtest.Files{"alder-2.csv": quotation("Alder Ltd", "USD", 100, 380)}.Write(t)
	tab.Load(browser.Click(".bid-files summary"), browser.Attach(field("replace:quote.csv"), in(newer, "alder-2.csv")...), browser.Click("#save"))
	evaluate(tab, "Alder Ltd USD 2,900.00")
	text := r.get(http.StatusOK, browser.Eval[string](tab, `document.querySelector("#case").pathname`)).body
	for _, want := range []string{"description: Office furniture", "EUR: 1.10", "- source: alder-2.csv\n    scores:\n      Comfort: 9"} {
		if !strings.Contains(text, want) {
			t.Errorf("the case lacks %q:\n%s", want, text)
		}
	}
	r.shows("/api/tenants/default/totals?per=case", `"awards":1`)

	tab.Open(r.url + "/purchases")
	tab.Reads("tbody", "Office furniture", "Alder Ltd", "2,900.00")
	tab.Audit("purchases")
}

func TestARefusedFileOrCaseCostsNoOther(t *testing.T) {
	t.Parallel()
	r, tab := newRig(t, dashboard.Config{}), browser.New(t)
	files := localtest.Workstations()
	files[`bad\name.csv`], files["case.yaml"] = "x", "# Agreed with finance.\n"+strings.Replace(files["case.yaml"], "125000", "plenty", 1)
	dir := files.Write(t)
	tab.Open(r.url)
	localtest.Publish(t, r.runner, localtest.Workstations())
	tab.Load(browser.Attach(field("files"), in(dir, "case.yaml", `bad\name.csv`)...))
	tab.Reads("#refused", "backslash")
	tab.Reads("#problems", "northstar.json is missing", "harbor.json is missing", `Budget: "plenty"`)
	tab.Audit("purchase-problems")

	tab.Load(browser.Attach(field("replace:harbor.json"), in(dir, "harbor.json")...), browser.Click("#evaluate"))
	tab.Load(browser.Attach(field("files"), in(dir, "northstar.json")...))
	tab.Load(browser.Click("#problems a"))
	tab.Do(browser.Set(field("requirements/budget"), "125000"))
	tab.Load(browser.Click("#save"))
	tab.Reads("#rival", "same reference")
	evaluate(tab, "Northstar")
	if text := r.get(http.StatusOK, browser.Eval[string](tab, `document.querySelector("#case").pathname`)).body; text != "# Agreed with finance.\n"+localtest.Workstations()["case.yaml"] {
		t.Errorf("the case became\n%s", text)
	}
	if browser.Eval[bool](tab, `!!document.querySelector("#rival")`) {
		t.Error("the purchase's own run is taken for another's")
	}
	tab.Load(browser.Click("aside > details summary"), browser.Click("#delete"))
	tab.Reads("main", "Drop the files")
}

func TestPricesWaitForACaseThatWasRefused(t *testing.T) {
	t.Parallel()
	const sound = `case_id: roof
currency: USD
method: {type: weighted, envelopes: 2, price: {weight: 50}, criteria: [{id: q, weight: 50, max: 10, min_score: 5}]}
suppliers: [{id: ash, source: ash.csv, scores: {q: 8}}, {id: oak, source: oak.csv, scores: {q: 2}}]
`
	r, tab := newRig(t, dashboard.Config{}), browser.New(t)
	dir := localtest.Files{
		"case.yaml": "description: Roof: phase 2\n" + sound, "mended/case (1).yaml": sound,
		"ash.csv": quotation("Ash", "USD", 100, 400), "oak.csv": quotation("Oak", "USD", 90, 300),
	}.Write(t)
	tab.Open(r.url + "/purchases")
	tab.Load(browser.Attach(field("files"), in(dir, "case.yaml", "ash.csv", "oak.csv")...))
	tab.Load(browser.Click("#evaluate"))
	tab.Reads("#problems", "case.yaml, line 1", "No bid is read until you add the case again")
	tab.Reads(".bid-files", "Not read yet")
	tab.Audit("purchase-waiting")
	r.get(http.StatusForbidden, strings.TrimSuffix(browser.Eval[string](tab, `document.querySelector("#case").pathname`), "case")+"files/oak.csv")

	tab.Load(browser.Attach(field("files"), in(dir, "mended/case (1).yaml")...))
	tab.Reads(".bid-files", "Sealed")
	tab.Load(browser.Click("#evaluate"))
	tab.Reads("#verification", "Verified")
	r.shows("/api/tenants/default/runs", `"status":"technical_ranked"`)
}

func TestABidKeepsItsExclusionThroughAChangeOfUseAndItsRevisionIsTaken(t *testing.T) {
	t.Parallel()
	r, tab := newRig(t, dashboard.Config{}), browser.New(t)
	dir := localtest.Files{
		"ash.csv": quotation("Ash", "USD", 90, 300), "elm.csv": quotation("Elm", "USD", 100, 400), "later/elm.csv": quotation("Elm", "USD", 100, 380),
	}.Write(t)
	tab.Open(r.url + "/purchases")
	tab.Load(browser.Attach(field("files"), in(dir, "ash.csv", "elm.csv")...))
	tab.Load(rule("adjustments"))
	tab.Load(browser.Type(field("suppliers/0/excluded"), "Debarred"), browser.Click("#save"))
	tab.Load(browser.Click(".bid-files summary"), browser.Set(field("use:ash.csv"), "unused"), browser.Click("#save"))
	tab.Load(browser.Set(field("use:ash.csv"), "quotation"), browser.Click("#save"))
	evaluate(tab, "Elm USD 3,000.00")

	tab.Load(browser.Attach(field("files"), in(dir, "later/elm.csv")...))
	tab.Reads("#problems", "say which bid it revises under Exclusions and preferences")
	tab.Load(rule("adjustments"))
	tab.Do(browser.Set(field("suppliers/2/supersedes"), "elm"))
	evaluate(tab, "USD 2,900.00")
}

func TestATabulationIsToldFromAQuotationAndOneContractCanTakeRules(t *testing.T) {
	t.Parallel()
	r, tab := newRig(t, dashboard.Config{}), browser.New(t)
	tab.Open(r.url)
	tab.Load(chromedp.Evaluate[chromedp.Void](`{
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File(["contract,supplier,price\nroad,Oak,$90\nroad,Elm,$100\nbridge,Oak,$70\nbridge,Elm,$60\n"], "letting.csv"));
		document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}))}`))
	tab.Reads(".bid-files", "Table of bids", "2 contracts")
	tab.Reads("#sheet", "show only $")
	tab.Audit("purchase-table")
	page := tab.URL()
	tab.Load(browser.Click("#evaluate"))
	tab.Reads("tbody", "road", "bridge")

	tab.Open(page)
	tab.Load(browser.Set(field("contract"), "road"), browser.Click("#save"))
	tab.Load(rule("adjustments"))
	tab.Do(browser.Type(field("suppliers/0/excluded"), "No bid bond"))
	tab.Audit("form-adjustments")
	evaluate(tab, "Elm USD 100.00")
	standing := r.get(http.StatusOK, "/api/tenants/default/runs?superseded=false").body
	if strings.Count(standing, `"case_id":"road"`) != 1 || strings.Count(standing, `"case_id":"bridge"`) != 1 {
		t.Errorf("each contract should have one run that stands: %s", standing)
	}
}
