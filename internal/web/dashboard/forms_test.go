package dashboard_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/bearer"
	"github.com/bidproof/bidproof/internal/web/dashboard"
	"github.com/bidproof/bidproof/test/browser"
)

// twice sends a form twice at once, as a double click does, and returns where each led.
func twice(tab *browser.Tab, form, add string) []string {
	return browser.Eval[[]string](tab, `{
		const form = document.querySelector("`+form+`"), data = new FormData(form);`+add+`;
		const body = form.enctype.startsWith("multipart") ? data : new URLSearchParams(data);
		Promise.all([1, 2].map(() => fetch(form.action, {method: "POST", body}).then(r => r.status + " " + r.url)))}`)
}

func TestASecondClickChangesNothing(t *testing.T) {
	t.Parallel()
	r, tab := newRig(t, dashboard.Config{}), browser.New(t)
	once := func(form, add string) (url string) {
		t.Helper()
		led := twice(tab, form, add)
		if url, ok := strings.CutPrefix(led[0], "200 "); ok && led[0] == led[1] {
			return url
		}
		t.Fatalf("two sends of %s led to %q", form, led)
		return ""
	}
	tab.Open(r.url + "/purchases")
	drop := func(price string) string {
		return once("#start", `data.set("files", new File(["supplier,price\nOak,5\nElm,`+price+`\n"], "bids.csv"))`)
	}
	page := drop("6")
	if drop("7") == page {
		t.Error("other files from the same page were taken for a second click")
	}
	tab.Open(page)
	tab.Load(browser.Click("#evaluate"))
	tab.Reads("#verification", "Verified")
	tab.Open(tab.URL())
	tab.Open(once("#decide form", `data.set("by", "Board"); data.set("reason", "Cheapest")`))
	if n := browser.Eval[int](tab, `document.querySelectorAll(".decision").length`); n != 1 {
		t.Errorf("there are %d decisions", n)
	}
	if n := strings.Count(r.get(http.StatusOK, "/api/tenants/default/purchases").body, "purchase_id"); n != 2 {
		t.Errorf("two uploads made %d purchases", n)
	}
}

func TestAFormOutlivesItsSignInAndKeepsToItsTenant(t *testing.T) {
	t.Parallel()
	tokens := filepath.Join(t.TempDir(), "tokens.jsonl")
	must(0, os.WriteFile(tokens, []byte("# Ann is away until May.\r\n"), 0o600))
	ann, bob := must(bearer.Add(tokens, bearer.Grant{Name: "Ann", Tenant: "acme", MayDecide: true})), must(bearer.Add(tokens, bearer.Grant{Name: "Bob", Tenant: "rival"}))
	r, tab := newRig(t, dashboard.Config{Tokens: tokens}), browser.New(t)
	r.header.Set("Authorization", "Bearer "+ann)
	page := r.url + "/runs/acme/" + string(r.upload("acme", "case.yaml", localtest.Workstations())[0].ID)
	elsewhere := func(path, body string) {
		browser.Eval[bool](tab, `fetch("`+path+`", {method: "POST", body: new URLSearchParams("`+body+`")}).then(r => r.ok)`)
	}
	signIn := func(token string) { tab.Load(browser.Type("[type=password]", token+"\r")) }

	tab.Open(page)
	signIn(ann)
	elsewhere("/signout", "")
	tab.ExpectRefusal("401")
	tab.Load(browser.Type("[name=reason]", "Best <value> & \"on time\""), browser.Click("#decide button.primary"))
	tab.Reads("[role=alert]", "no longer signed in")
	tab.Audit("signin-carried")
	tab.ExpectRefusal("409")
	signIn(bob)
	tab.Reads("[role=alert]", "another tenant")
	signIn(ann)
	tab.Reads(".decision", "Ann", `Best <value> & "on time"`)

	tab.Open(r.url + "/purchases")
	elsewhere("/signin", "token="+bob)
	tab.Load(browser.Attach("[name=files]", in(quotations().Write(t), "cedar.csv")...))
	tab.Reads("[role=alert]", "another tenant", "choose those again")
	for tenant, token := range map[string]string{"acme": ann, "rival": bob} {
		r.header.Set("Authorization", "Bearer "+token)
		r.shows("/api/tenants/"+tenant+"/purchases", `"purchases":[]`)
	}
}

func TestAPurchaseSurvivesARestartAndKeepsItsAnswers(t *testing.T) {
	t.Parallel()
	r := newRig(t, dashboard.Config{})
	var p struct {
		ID   string `json:"purchase_id"`
		Runs []struct {
			ID string `json:"run_id"`
		}
	}
	var detail struct {
		Summary struct{ Questions []struct{ ID string } }
	}
	call := func(want int, method, path, body string, into any) {
		t.Helper()
		must(0, json.Unmarshal([]byte(r.send(want, method, "/api/tenants/default"+path, "", body).body), into))
	}
	evaluate := func() {
		t.Helper()
		var b api.Batch
		for call(http.StatusAccepted, http.MethodPost, "/purchases/"+p.ID+"/evaluations", "", &b); !b.Done; time.Sleep(20 * time.Millisecond) {
			call(http.StatusOK, http.MethodGet, "/batches/"+string(b.ID), "", &b)
		}
		call(http.StatusOK, http.MethodGet, "/purchases/"+p.ID, "", &p)
		call(http.StatusOK, http.MethodGet, "/runs/"+p.Runs[0].ID, "", &detail)
	}
	must(0, json.Unmarshal([]byte(r.post(http.StatusAccepted, "default", "", localtest.Files{
		"oak.json": `{"name": "Oak", "terms": {"price": 900, "setup_fee": 200}}`, "elm.json": `{"name": "Elm", "terms": {"price": 1000}}`,
	}).body), &p))
	evaluate()
	call(http.StatusAccepted, http.MethodPost, "/runs/"+p.Runs[0].ID+"/answers",
		`{"by": "Ann", "answers": [{"question": "`+detail.Summary.Questions[0].ID+`", "answer": "add:200"}]}`, new(any))

	restarted := serve(t, dashboard.Config{}, r.folder)
	r.url = restarted.url
	call(http.StatusOK, http.MethodGet, "/purchases/"+p.ID, "", &p)
	r.shows("/api/tenants/default/runs/"+p.Runs[0].ID, `"name":"Elm","won":true`)
	id := p.ID
	if call(http.StatusOK, http.MethodPost, "/runs/"+p.Runs[0].ID+"/purchase", "", &p); p.ID != id {
		t.Error("an answer's run does not lead back to its purchase")
	}

	call(http.StatusOK, http.MethodPatch, "/purchases/"+p.ID+"/case", `{"case_id": "Chairs", "estimate": 2000}`, &p)
	call(http.StatusOK, http.MethodPut, "/purchases/"+p.ID+"/files/elm.json", `{"name": "Elm", "terms": {"price": 1050}}`, &p)
	evaluate()
	r.shows("/api/tenants/default/runs/"+p.Runs[0].ID, `"name":"Elm","won":true`, `"total":"1050`)
	if standing := r.get(http.StatusOK, "/api/tenants/default/runs?superseded=false").body; strings.Count(standing, "run_id") != 1 {
		t.Errorf("more than one run stands: %s", standing)
	}

	call(http.StatusOK, http.MethodPut, "/purchases/"+p.ID+"/files/oak.json", `{"name": "Oak", "terms": {"price": 900, "setup_fee": 300}}`, &p)
	if evaluate(); len(detail.Summary.Questions) != 1 {
		t.Error("an answer outlived the file that it was about")
	}
}
