package dashboard_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/host/local/served"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/dashboard"
	"github.com/bidproof/bidproof/test/browser"
	"github.com/bidproof/bidproof/test/expect"
)

const (
	alderPrice, birchPrice, cedarPrice = "186400", "171900", "128357"

	sealedCase = `case_id: legal-26
currency: USD
method: {type: weighted, envelopes: 2, price: {weight: 40}, criteria: [{id: quality, weight: 60, max: 10, min_score: 6}]}
suppliers: [{id: alder, source: alder.json, scores: {quality: 8}}, {id: cedar, source: cedar.json, scores: {quality: 4}}]
`
)

func priceFiles() localtest.Files {
	files := localtest.Files{}
	for name, price := range map[string]string{"alder.json": alderPrice, "birch.json": birchPrice, "cedar.json": cedarPrice} {
		files[name] = `{"terms": {"price": ` + price + `}}`
	}
	return files
}

func TestAPanelMarksAgreesAndOpensThePricesInTheBrowser(t *testing.T) {
	t.Parallel()
	r, tab, files := newRig(t, dashboard.Config{}), browser.New(t), priceFiles()
	files["bo.csv"], files["alder-plan.txt"] = "Bidder,Score,Comment\nalder,9,Thorough\nbirch,5,Thin on cover\ncedar,4,\n", "Our plan"
	dir := files.Write(t)
	tab.Open(r.url + "/purchases")
	tab.Load(browser.Click(`[name=then][value=stay]`))
	tab.Load(browser.Type(field("currency"), "USD"), rule("method"))
	tab.Load(browser.Set(field("method/type"), "weighted"), browser.Type(field("method/price/weight"), "40"), browser.Type(field("method/criteria/0/id"), "Quality"),
		browser.Type(field("method/criteria/0/weight"), "60"), browser.Type(field("method/criteria/0/max"), "10"), browser.Type(field("method/criteria/0/min_score"), "6"), rule("panel"))
	tab.Load(browser.Type(field("panel"), "Ann, Bo"), browser.Set(field("method/envelopes"), "2"), browser.Click("#save"))
	tab.Load(browser.Attach(field("files"), in(dir, "alder.json", "birch.json", "cedar.json")...))
	tab.Reads(".bid-files", "alder.json Sealed", "cedar.json Sealed")

	tab.Load(rule("panel"))
	if sheet := tab.Download("#blank-sheets li:last-child a"); !strings.HasPrefix(sheet, "PK") {
		t.Errorf("the blank sheet is %.40q", sheet)
	}
	tab.Load(browser.Attach(field("score_sheets/0"), in(dir, "bo.csv")...), browser.Attach(field("suppliers/0/technical"), in(dir, "alder-plan.txt")...), browser.Click(".part button"))
	tab.Audit("form-panel")
	tab.Load(rule("marks"))
	tab.Load(browser.Type(field("suppliers/0/scores/Quality/Ann"), "8"), browser.Type(field("comment:suppliers/0/scores/Quality/Ann"), "Clear plan"),
		browser.Type(field("suppliers/1/scores/Quality/Ann"), "16"), browser.Type(field("suppliers/2/scores/Quality/Ann"), "5"), browser.Click("#save"))
	tab.Reads("td .fault", "out of range")
	tab.Audit("form-marks")
	tab.Load(browser.Set(field("suppliers/1/scores/Quality/Ann"), "6"), rule("consensus"))
	tab.Load(browser.Set(field("consensus/0/supplier"), "birch"), browser.Set(field("consensus/0/criterion"), "Quality"), browser.Type(field("consensus/0/score"), "7"),
		browser.Type(field("consensus/0/reason"), "Cover was explained at interview"), browser.Click(".part button[value=stay]"))
	tab.Audit("form-consensus")

	tab.Load(browser.Click("#evaluate"))
	tab.Reads("#award", "the prices are sealed")
	sealed := tab.URL()
	tab.Open(sealed) // it came by a refresh, whose end nothing awaited
	tab.Audit("run-sealed")
	tab.Load(browser.Click("#award a"))
	tab.Reads("main", "Ann8Clear plan", "Bo5Thin on cover", "Mean5.5", "Consensus7Cover was explained at interview")
	tab.Audit("report-sealed")
	r.shows("/runs?status=technical_ranked", "Prices sealed")
	r.shows("/queue", "open the prices")
	r.shows("/api/tenants/default/runs?status=technical_ranked", `"status":"technical_ranked"`)
	if found := r.showing(alderPrice); len(found) != 1 || !strings.HasPrefix(found[0], "drafts/") {
		t.Errorf("a sealed price is in %v, and should be only in the file that the buyer added", found)
	}

	tab.Open(sealed)
	tab.Load(browser.Click("#open"))
	tab.Reads("#verification", "Verified")
	tab.Open(tab.URL())
	tab.Reads("#award", "alder USD 186,400.00")
	if found := r.showing(cedarPrice); found != nil || len(r.showing(birchPrice)) < 2 {
		t.Errorf("the failed bidder's price is in %v", found)
	}
}

// showing returns the files of the whole store that hold a price.
func (r *rig) showing(price string) []string {
	return expect.Showing(r, r.folder.Inbox.Locate(""), price)
}

// handed is a backend that keeps all that it is given to save.
type handed struct {
	*served.Folder
	saved *bytes.Buffer
}

func (h handed) Submit(ctx context.Context, tenant run.Tenant, u *api.Upload) (run.ID, error) {
	must(io.Copy(h.saved, u.Saved()))
	return h.Folder.Submit(ctx, tenant, u)
}

func TestPricesThatAreSentSealedAreKeptNowhereUntilTheyAreOpened(t *testing.T) {
	t.Parallel()
	store, saved, files := newRig(t, dashboard.Config{}), new(bytes.Buffer), priceFiles()
	r := serve(t, dashboard.Config{}, handed{store.folder, saved})
	files["case.yaml"] = sealedCase
	delete(files, "birch.json")
	first := r.upload("default", "case.yaml", files)[0]
	if found := slices.Concat(store.showing(alderPrice), store.showing(cedarPrice)); first.Status != award.TechnicalRanked || found != nil || expect.Shows(saved.Bytes(), alderPrice) {
		t.Fatalf("the run is %s, and a price is in the saved upload or in %v", first.Status, found)
	}
	post := func(want int, path, body, says string) string {
		t.Helper()
		got := r.send(want, http.MethodPost, path, "application/json", body).body
		expect.InOrder(t, got, says)
		return got
	}
	post(http.StatusBadRequest, route(first)+"/decisions", `{"awards": ["alder"], "reason": "Best", "by": "Kim"}`, "still sealed")
	post(http.StatusBadRequest, route(first)+"/opening", "", "only the seals of alder.json;")

	var p struct {
		ID string `json:"purchase_id"`
	}
	must(0, json.Unmarshal([]byte(post(http.StatusOK, route(first)+"/purchase", "", "alder.json")), &p))
	draft := "/api/tenants/default/purchases/" + p.ID
	r.send(http.StatusOK, http.MethodPut, draft+"/files/alder.json", "", files["alder.json"])
	r.get(http.StatusForbidden, draft+"/files/alder.json")
	r.send(http.StatusOK, http.MethodPatch, draft+"/case", "application/json", `{"method": {"price": {"weight": 90}}}`)
	post(http.StatusBadRequest, route(first)+"/opening", "", "have changed since")
	r.send(http.StatusOK, http.MethodPut, draft+"/case", "application/yaml", sealedCase)

	var batch api.Batch
	must(0, json.Unmarshal([]byte(post(http.StatusAccepted, route(first)+"/opening", "", "batch_id")), &batch))
	for ; !batch.Done; time.Sleep(20 * time.Millisecond) {
		must(0, json.Unmarshal([]byte(r.get(http.StatusOK, "/api/tenants/default/batches/"+string(batch.ID)).body), &batch))
	}
	r.shows(route(batch.Runs[0]), `"total":"186400.00"`, `"opens":"`+string(first.ID), `"verified":true`)
	post(http.StatusConflict, route(first)+"/opening", "", "replaced")
	if found := store.showing(cedarPrice); found != nil || expect.Shows(saved.Bytes(), cedarPrice) || !expect.Shows(saved.Bytes(), alderPrice) {
		t.Errorf("the failed bidder's price is in a saved upload or in %v, or the search misses the winner's", found)
	}
}
