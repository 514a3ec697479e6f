package dashboard_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/web/api"
	"github.com/bidproof/bidproof/internal/web/dashboard"
	"github.com/bidproof/bidproof/internal/web/index"
	"github.com/bidproof/bidproof/test/browser"
)

// fuel asks two things of its leader: what a sentence does to its price, and its warranty.
func fuel() localtest.Files {
	return localtest.Files{
		"case.yaml": "case_id: desks\ncurrency: USD\nrequirements: {min_warranty_months: 12}\nsuppliers:\n" +
			"- {id: ash, name: Ash, source: ash.txt}\n- {id: elm, name: Elm, terms: {price: 3740, warranty_months: 12}}",
		"ash.txt": writtenAs(typedRow) + "We add 12% for fuel.\n",
	}
}

func (r *rig) question(run *index.Run, code award.Code) string {
	r.Helper()
	var d api.Detail
	must(0, json.Unmarshal([]byte(r.get(http.StatusOK, route(run)).body), &d))
	for _, q := range d.Summary.Questions {
		if q.Code == code {
			return q.ID
		}
	}
	r.Fatalf("nothing is asked about %s: %+v", code, d.Summary.Questions)
	return ""
}

func TestEachChoiceSaysWhatItWouldDo(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	run := r.upload("default", "case.yaml", fuel())[0]
	address := route(run) + "/questions/" + r.question(run, award.UnreadContent)
	for query, want := range map[string]string{
		"": "as_read: Ash stays first, at USD 3,400.00. One question is left. | add:AMOUNT: Elm comes first if this adds more than USD 340.00. | " +
			"add:PERCENT%: Elm comes first if this adds more than about 10%. | exclude: Elm comes first, at USD 3,740.00.",
		"?answer=add:12%25":  "add:12%: Elm comes first, at USD 3,740.00.",
		"?answer=add:339.99": "add:339.99: Ash stays first, at USD 3,739.99. One question is left.",
	} {
		var asked api.Asked
		must(0, json.Unmarshal([]byte(r.get(http.StatusOK, address+query).body), &asked))
		var said []string
		for _, c := range asked.Choices {
			if c.Effect != nil {
				c.Turning = c.Effect.Summary
			}
			said = append(said, c.Answer+": "+c.Turning)
		}
		if got := strings.Join(said, " | "); got != want {
			t.Errorf("%q gives\n%s, want\n%s", query, got, want)
		}
	}
	r.get(http.StatusBadRequest, address+"?answer=add:much")
	r.get(http.StatusNotFound, route(run)+"/questions/0")
	r.send(http.StatusBadRequest, http.MethodPost, route(run)+"/answers", "", fmt.Sprintf(`{"answers": [{"question": %q, "answer": "Exclude"}], "by": "Kim"}`, r.question(run, award.UnreadContent)))
	r.shows("/api/tenants/default/runs?superseded=false", string(run.ID))
}

func TestWhatWasTypedComesBackWithEveryRefusal(t *testing.T) {
	r := newRig(t, dashboard.Config{})
	run := r.upload("default", "case.yaml", fuel())[0]
	id := r.question(run, award.UnreadContent)
	send := func(status int, option, value, reason string) string {
		t.Helper()
		fields := url.Values{"question": {id}, "option-" + id: {option}, "value-" + id + "-1": {value}, "by": {"Kim"}, "reason": {reason}}
		return r.send(status, http.MethodPost, "/runs/default/"+string(run.ID)+"/answer", form, fields.Encode()).body
	}
	refused := func(status int, option, value, reason, why string) {
		t.Helper()
		body := send(status, option, value, reason)
		for _, want := range []string{`value="` + value + `"`, `value="Kim"`, reason + "</textarea>", why} {
			if !strings.Contains(body, want) {
				t.Errorf("%s %s: the page lacks %s", option, value, want)
			}
		}
	}
	refused(http.StatusBadRequest, "", "5", "By phone", "choose an answer")
	refused(http.StatusBadRequest, "add:AMOUNT", "a lot", "By phone", "is not a number")
	refused(http.StatusBadRequest, "add:AMOUNT", "1.250", "By phone", "could be")
	refused(http.StatusBadRequest, "add:AMOUNT", "12%", "By phone", "is no amount")
	refused(http.StatusBadRequest, "add:AMOUNT", "EUR 90", "By phone", "names a currency")
	refused(http.StatusBadRequest, "exclude", "5", "", "only for a reason")
	send(http.StatusSeeOther, "add:AMOUNT", "$1,200.50", "By phone")
	var list struct{ Runs []*index.Run }
	must(0, json.Unmarshal([]byte(r.get(http.StatusOK, "/api/tenants/default/runs?superseded=false").body), &list))
	r.shows(route(list.Runs[0]), `"answer":"add:1200.50"`, `"price":"4600.50"`)
	refused(http.StatusConflict, "add:AMOUNT", "90", "Second thoughts", string(list.Runs[0].ID)+"/answer")
}

func TestQuestionsAreAnsweredOneAfterAnother(t *testing.T) {
	r, tab := newRig(t, dashboard.Config{}), browser.New(t)
	run := r.upload("default", "case.yaml", fuel())[0]
	tab.Open(r.url + "/runs/default/" + string(run.ID))
	tab.Load(browser.Click("#ask"))
	tab.Reads("h1", "Question 1 of 2")

	tab.Open(r.url + "/runs/default/" + string(run.ID) + "/questions?id=" + r.question(run, award.UnreadContent))
	tab.Reads("#source mark", "We add 12% for fuel.")
	tab.Do(browser.Click(`[value="add:PERCENT%"]`), browser.Type(".choice:has(:checked) .value input", "12"))
	waitFor(tab, `document.querySelector(".choice:has(:checked) .changes")`)
	tab.Reads(".choice:has(:checked) .effect", "Elm comes first, at USD 3,740.00.", "3,808.00")
	tab.Audit("question")

	tab.Do(browser.Type("[name=reason]", "Waived in part"), browser.Type("[name=by]", "Kim"), browser.Type(".choice:has(:checked) .value input", "\b\b5"))
	asked := tab.URL()
	tab.Load(browser.Click(`nav[aria-label=Questions] a`))
	tab.Open(asked)
	waitFor(tab, `document.querySelector(".choice:has(:checked) .ranking")`)
	tab.Reads(".choice:has(:checked) .effect", "Ash stays first, at USD 3,570.00.")
	tab.Load(browser.Click("#send"))

	tab.Reads("main", "Question 1 of 1", "signed into a new run", "warranty")
	tab.Load(browser.Click(`[value="set:NUMBER"]`), browser.Type(".choice:has(:checked) .value input", "24"), browser.Click("#send"))
	tab.Reads("#award", "Recommended", "Ash", "3,570.00")
	tab.Reads("#answers", "The price changes by that percentage: 5%", "By Kim", "Waived in part")
	tab.Audit("answered")
}
