package dashboard_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/dashboard"
	"github.com/bidproof/bidproof/test/browser"
)

// unknown is a tabulation whose figures could be unit prices or amounts.
const unknown = "Item,Qty,Ash Civil Ltd,Elm Paving Ltd\nAsphalt,120,85.00,82.50\nKerb,40,31.00,46.00\n"

func choose(tab *browser.Tab, name, value string) {
	tab.Do(browser.Set("[name="+name+"]", value))
	waitFor(tab, `!document.querySelector("[data-working]")`)
}

func TestABuyerSaysWhatTheColumnsAreAndTheNextFileNeedsNoWord(t *testing.T) {
	r, tab := newRig(t, dashboard.Config{}), browser.New(t)
	dir := localtest.Files{"march.csv": unknown}.Write(t)
	tab.Open(r.url + "/purchases")
	tab.Load(browser.Attach("[name=files]", filepath.Join(dir, "march.csv")))
	tab.Reads(".bid-files", "Not understood")
	tab.Load(browser.Click(`a[href*="/reading"]`))
	tab.Reads("#sums", "No prices yet")

	choose(tab, "role-2", "amount")
	choose(tab, "role-3", "amount")
	tab.Reads("#sums", "Nothing to add up", "Ash Civil Ltd 2 lines 116.00")
	choose(tab, "role-2", "unit_price")
	choose(tab, "role-3", "unit_price")
	tab.Reads("#sums", "Ash Civil Ltd 2 lines 11,440.00", "Elm Paving Ltd 2 lines 11,740.00")
	tab.Audit("reading")
	tab.Do(browser.Click("a.cite"))
	tab.Reads(".drawer .source-body", "Asphalt")
	tab.Do(browser.Click(".drawer .close"), browser.Click("#evaluate"))
	tab.Reads("#award", "Recommended", "Ash Civil Ltd", "11,440.00")

	next := r.upload("default", "april.csv", localtest.Files{"april.csv": "Item,Qty,Oak Works Ltd,Yew Roads Ltd,Ash Civil Ltd\nGravel,10,20.00,18.00,21.00\nDrain,2,50.00,58.00,60.00\n"})[0]
	r.shows(route(next), `"status":"recommended"`, `"total":"296.00"`)
}

func TestTheSumsShowAtOnceWhetherAReadingHolds(t *testing.T) {
	r, tab := newRig(t, dashboard.Config{}), browser.New(t)
	run := r.upload("default", "case.yaml", localtest.Files{
		"case.yaml": "case_id: kit\nsuppliers: [{id: ash, source: ash.csv}, {id: elm, terms: {price: 900}}]",
		"ash.csv":   "Bidhaa,Idadi,Bei,Kiasi\nMeza,2,,\nKiti,4,,\n",
	})[0]
	tab.Open(r.url + "/runs/default/" + string(run.ID) + "/questions")
	tab.Load(browser.Click("#name-columns"))
	tab.Reads("h1", "How to read ash.csv")

	purchase := strings.TrimSuffix(strings.TrimPrefix(tab.URL(), r.url+"/purchases/default/"), "/reading?file=ash.csv")
	r.send(http.StatusOK, http.MethodPut, "/api/tenants/default/purchases/"+purchase+"/files/ash.csv", "",
		"Bidhaa,Idadi,Bei,Kiasi\nMeza,2,100.00,200.00\nKiti,4,50.00,200.00\nKabati,3,10.00,30.00\nZiada,,,25.00\nMwisho,,,455.00\n")
	tab.Open(tab.URL())
	choose(tab, "role-2", "amount")
	choose(tab, "role-3", "unit_price")
	tab.Reads("#sums", "The sums do not hold")
	choose(tab, "role-2", "unit_price")
	choose(tab, "role-3", "amount")
	choose(tab, "kind-5", "freight")
	choose(tab, "kind-6", "total")
	tab.Reads("#sums", "The sums hold", "Lines that multiply out3", "455.00")
	tab.Do(browser.Click("#evaluate"))
	tab.Reads("#award", "Recommended", "455.00")
	tab.Reads(".working", "Plus freight of 25.00")
}

func TestAReadingIsTriedAndStatedThroughTheAPI(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	var made struct {
		ID string `json:"purchase_id"`
	}
	must(0, json.Unmarshal([]byte(r.send(http.StatusCreated, http.MethodPost, "/api/tenants/default/purchases", "", "").body), &made))
	purchase := "/api/tenants/default/purchases/" + made.ID
	r.send(http.StatusOK, http.MethodPut, purchase+"/files/bids.csv", "", unknown)
	address := purchase + "/reading?file=bids.csv&use=tabulation"
	try := func(body string) (trial api.Trial) {
		must(0, json.Unmarshal([]byte(r.send(http.StatusOK, http.MethodPost, address, "", body).body), &trial))
		return trial
	}
	trial := try("")
	if !strings.Contains(trial.Failure, "could be unit prices or amounts") || fmt.Sprint(trial.Grid.Rows[2].Cells) != "[Kerb 40 31.00 46.00]" {
		t.Fatalf("got %+v", trial)
	}
	r.send(http.StatusBadRequest, http.MethodPut, address, "", string(must(json.Marshal(trial.Reading))))
	for i := 2; i < 4; i++ {
		column := &trial.Reading.Tables[0].Columns[i]
		column.Role, column.Bidder = "unit_price", column.Heading
	}
	stated := string(must(json.Marshal(trial.Reading)))
	if trial = try(stated); trial.Failure != "" || trial.Bids[0].Price.String() != "11440.00" {
		t.Fatalf("got %+v", trial)
	}
	if body := r.send(http.StatusOK, http.MethodPut, address, "", stated).body; strings.Contains(body, "failure") || try("").Failure != "" {
		t.Errorf("the reading was not kept: %s", body)
	}
	r.shows(purchase+"/source?at=bids.csv", "Asphalt")
	r.send(http.StatusBadRequest, http.MethodPost, address, "", "{")
	r.send(http.StatusNotFound, http.MethodPost, purchase+"/reading?file=other.csv", "", "")

	r.send(http.StatusOK, http.MethodPatch, purchase+"/case", "", `{"method": {"envelopes": 2}}`)
	r.send(http.StatusForbidden, http.MethodPost, address, "", "")
	r.get(http.StatusForbidden, purchase+"/source?at=bids.csv")
	r.get(http.StatusForbidden, purchase+"/source.png?file=bids.csv&sheet=1&page=1")
}
