package dashboard_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/report/levelling"
	"github.com/bidproof/bidproof/internal/web/dashboard"
	"github.com/bidproof/bidproof/test/browser"
)

// furniture has a bid in the case's own words, one in euros and packs, and one whose lines must be guessed at.
func furniture() localtest.Files {
	return localtest.Files{"case.yaml": `
case_id: furniture
currency: USD
exchange_rates: {EUR: 1.10}
requirements: {max_delivery_days: 30}
items:
  - {id: chair, description: Task chair, quantity: 10, unit: each}
  - {id: desk, description: Standing desk, quantity: 10, unit: each}
  - {id: hook, description: Coat hook, quantity: 200, unit: each}
suppliers:
  - {id: alder, name: Alder, terms: {delivery_days: 20}, lines: [{item: chair, unit_price: 100}, {item: desk, unit_price: 400}, {item: hook, unit_price: 9}]}
  - id: birch
    name: '` + hostile + `'
    terms: {currency: EUR, discount_percent: 10, delivery_days: 21}
    lines: [{item: chair, unit_price: 110}, {item: desk, description: Standing desk in oak, unit_price: 450}, {item: hook, per: 50, unit_price: 100}]
  - {id: cedar, name: Cedar, source: cedar.csv}
  - {id: dogwood, name: Dogwood, terms: {delivery_days: 45}, lines: [{item: chair, unit_price: 90}, {item: hook, unit_price: 2.20}]}
`, "cedar.csv": "Supplier,Cedar\nDelivery,14 days\n\nDescription,Quantity,Unit,Unit price,Amount\n" +
		"Ergo 300,10,each,95,950\nLift Pro,10,each,380,3800\nCoat hook,200,each,2,400\nTotal,,,,5150\n"}
}

func TestABuyerLevelsTheBidsAndChangesAMatch(t *testing.T) {
	t.Parallel()
	r, tab := newRig(t, dashboard.Config{}), browser.New(t)
	first := r.upload("default", "case.yaml", furniture())[0]
	tab.Open(r.url + "/runs/default/" + string(first.ID))
	tab.Reads("main", "Level the bids")
	tab.Load(browser.Click("#level"))
	tab.Reads("#proposed", "in doubt: 2")
	tab.Reads("#item-2", "High +350% 1,800.00", "EUR 100 per 50 unit; ÷ 50 = 2.00 per each; × 200 = EUR 400.00; less 10% discount, at USD 1.10 per EUR = USD 396.00")
	tab.Reads("#item-1 .gap", "No price", "others 4,000.00")
	tab.Reads("#sums", "1,340.00", "no price for 1")
	tab.Reads("#filled", "5,340.00")
	tab.Reads("thead", hostile)
	tab.Audit("levelling")

	tab.Do(browser.Click(`#item-0 a[href*="supplier=cedar"]`))
	tab.Reads("#source #mark", "950")
	tab.Do(browser.Click(".drawer .close"))

	// A refusal keeps what was typed.
	tab.ExpectRefusal("400")
	tab.Do(browser.Type(field("by"), "Kim"))
	tab.Load(browser.Click("#publish"))
	tab.Reads("[role=alert]", "No match was confirmed or changed")

	tab.Do(browser.Set("#item-0 .needs_review select", "item:desk"), browser.Set("#item-1 .needs_review select", "item:chair"))
	tab.Load(browser.Click("#publish"))
	tab.Reads("#item-0 .pill.decided", "Confirmed")
	tab.Reads("#item-0", "3,800.00", "Lift Pro")
	tab.Reads("#item-1", "950.00", "Ergo 300")
	if strings.Contains(tab.URL(), string(first.ID)) {
		t.Errorf("the grid at %s is still the first run's", tab.URL())
	}
	tab.Open(tab.URL())
	tab.Load(browser.Click(`.tabs [href^="?mark=gap"]`))
	tab.Reads("#showing", "1 item, 4 bids")

	tab.Open(r.url + "/runs/default/" + string(first.ID) + "/levelling")
	tab.Reads("main", "A later run has taken this one's place")
	if n := browser.Eval[int](tab, `document.querySelectorAll(".match select").length`); n > 0 {
		t.Errorf("a run that was replaced offers %d matches to change", n)
	}
}

func TestOneButtonConfirmsTheProposalsOnAPage(t *testing.T) {
	t.Parallel()
	r := newRig(t, dashboard.Config{})
	grid := "/runs/default/" + string(r.upload("default", "case.yaml", furniture())[0].ID) + "/levelling"
	tab := browser.New(t)
	tab.Open(r.url + grid + "?order=spread")
	tab.Reads("main", "confirm the other proposals")
	tab.Load(browser.Type(field("by"), "Kim"), browser.Click("#confirm"))
	tab.Reads("h1 .recommended", "Recommended")
	tab.Reads("#item-1", "Confirmed", "3,800.00")
	tab.Reads(`[name="order"] [selected]`, "Widest spread")
}

func TestBidsWithNoListOfItemsAreLevelledToo(t *testing.T) {
	t.Parallel()
	r := newRig(t, dashboard.Config{})
	files := localtest.Files{"case.yaml": "case_id: desks\nsuppliers: [{id: alder, source: a.csv}, {id: birch, source: b.csv}]\n",
		"a.csv": quotation("Alder Ltd", "USD", 100, 400), "b.csv": strings.Replace(quotation("Birch Inc", "USD", 120, 300), "Desk", "Oak desk", 1)}
	r.shows("/runs/default/"+string(r.upload("default", "case.yaml", files)[0].ID)+"/levelling", "1,500.00", "Oak desk", "List the items")
}

func TestTheAPIGivesTheGridAndTakesItsMatches(t *testing.T) {
	t.Parallel()
	r := newRig(t, dashboard.Config{})
	first := r.upload("default", "case.yaml", furniture())[0]
	var page levelling.Page
	must(0, json.Unmarshal([]byte(r.get(http.StatusOK, route(first)+"/levelling?q=oak&mark=match").body), &page))
	var question string
	for _, c := range page.Rows[0].Cells {
		if len(c.Lines) > 0 && c.Lines[0].Quoted != nil && c.Lines[0].Quoted.Match == "alike" {
			question = c.Lines[0].Quoted.Question
		}
	}
	if page.Found != 1 || page.Items != 3 || question == "" {
		t.Fatalf("the page is %+v", page)
	}
	reply := func(want int, answer string) string {
		return r.send(want, http.MethodPost, route(first)+"/answers", "application/json", fmt.Sprintf(`{"by": "Kim", "answers": [{"question": %q, "answer": %q}]}`, question, answer)).body
	}
	if refusal := reply(http.StatusBadRequest, "item:sofa"); !strings.Contains(refusal, "the items are chair, desk, hook") {
		t.Error(refusal)
	}
	reply(http.StatusAccepted, "item:none")
	for _, query := range []string{"mark=odd", "limit=0", "sort=spread", "q=a&q=b", "column=-1"} {
		r.get(http.StatusBadRequest, route(first)+"/levelling?"+query)
	}
	r.get(http.StatusOK, route(first)+"/levelling?offset=99&column=99")
	r.shows("/runs/default/"+string(first.ID)+"/levelling?offset=99&column=99", "No item fits")
	r.trusted = nil
	r.get(http.StatusConflict, route(first)+"/levelling")
}
