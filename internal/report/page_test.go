package report_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/bidproof/bidproof/examples"
	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/awardtest"
	"github.com/bidproof/bidproof/internal/explain/explanation"
	"github.com/bidproof/bidproof/internal/explain/model/modeltest"
	"github.com/bidproof/bidproof/internal/record/evidence"
	"github.com/bidproof/bidproof/internal/report"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
	"github.com/bidproof/bidproof/test/expect"
)

var ownElements = strings.Fields(`html head meta title style body main header footer nav section div p h1 h2 h3 h4 a span small strong em b br code
	ul ol li dl dt dd table caption thead tbody tr th td figure figcaption svg rect line details summary`)

// read returns the words of a run's page. It demands that the page hold only its own kinds of
// element, and that each link lead to one place on it.
func read(t *testing.T, r *report.Run) string {
	t.Helper()
	var words, links []string
	ids := map[string]int{}
	for n := range expect.Must(html.Parse(bytes.NewReader(expect.Must(report.HTML(r))))).Descendants() {
		if n.Type == html.TextNode && n.Parent.Data != "style" {
			words = append(words, strings.Fields(n.Data)...)
		} else if n.Type == html.ElementNode && !slices.Contains(ownElements, n.Data) {
			t.Errorf("the page has the element %s", n.Data)
		}
		for _, a := range n.Attr {
			switch {
			case a.Key == "id":
				ids["#"+a.Val]++
			case a.Key == "href":
				links = append(links, a.Val)
			case a.Key == "src" || a.Key == "style" || strings.HasPrefix(a.Key, "on"):
				t.Errorf("the page has the attribute %s=%q", a.Key, a.Val)
			}
		}
	}
	for _, link := range links {
		if ids[link] != 1 {
			t.Errorf("%s leads to %d places", link, ids[link])
		}
	}
	return strings.Join(words, " ")
}

func TestThePageGivesTheDecisionAndThenItsGrounds(t *testing.T) {
	for name, wants := range map[string][]string{
		"workstations": {
			"Award to Northstar Office Systems for USD 120,000.00.", "USD 5,000.00 below the budget", "at most 30 days", "Not met 45 days harbor.json, line",
			"Budget USD 125,000.00 (case.yaml)", "Lowest bid not eligible", "What to do: Check the reason", "No model wrote this memo", strings.Repeat("ab", 32),
			"Not applicable aws.role this run has no AWS role",
		},
		"arithmetic": {"Evaluated price", "worked from case.yaml", "Less included tax at 19%", "Less 5% preference", "Alternate shields, not counted", "Alternate stands case.yaml", "alternate shields, not counted", "stated as 300.00"},
		"weighted":   {"Not met 4 see the scores", "Scores", "up to 25 points; mean mark out of 10", "19.17 for 7.6667 case.yaml", "If the weight of"},
		"linear lots": {
			"Award 2 lots", "North Recommended y 2 USD 51.00", "sum of 2 lots in case.yaml", "Lot North", "Budget USD 500.00", "70.00 for USD 51.00", "18.00 for 3", "Plus freight of USD 40.00",
		},
		"per point":     {"the lowest price per point", "64.2857 a point", "The lowest wins"},
		"item unpriced": {"No complete award is possible", "p Best eligible bid x", "q No award", "No supplier priced it."},
		"review":        {"Do not award yet", "Open questions", "Proposal unreadable", "What to do:", "not known", "provisional", "8.00 at 4.00", "10.00 at 5.00"},
		"price unknown": {"x leads, at a price still to be confirmed", "Leader's price, as read not known"},
		"no award":      {"Make no award", "Not met 5.00"},
		"outlier":       {"Unbalanced line prices", "90.00 Outlier", "5.00 Outlier", "Spread of the prices Variation 0.039"},
		"hostile":       {markupName, "+A", "<b>", formulaName, `Not met "<img src=x`},
	} {
		r := named(t, name)
		text := read(t, r)
		expect.InOrder(t, text, wants...)
		if r.Comparison.Status != award.Recommended && strings.Contains(text, "Recommended") {
			t.Errorf("%s is shown as an award:\n%s", name, text)
		}
	}
}

func TestARowOfLinesNamesItsSheetOnceOnlyIfTheyShareIt(t *testing.T) {
	r := tabulated(t, 2, 2, "whole")
	a, b := r.Comparison.Suppliers[0].Lines, r.Comparison.Suppliers[1].Lines
	a[0].At, b[0].At, a[1].At, b[1].At = "sheet One, cell E2", "sheet One, cell G2", "sheet One, cell E3", "sheet Two, cell E3"
	expect.InOrder(t, read(t, r), "Pipe of type 0 sheet One 1.5", "cell E2", "cell G2", "Pipe of type 1 38.5", "sheet One, cell E3", "sheet Two, cell E3")
}

func TestACaseWithNoBidHasBothDocuments(t *testing.T) {
	facts := *named(t, "no award").Facts
	facts.Case.Suppliers = nil
	expect.InOrder(t, read(t, runOf(facts)), "No bid was received.")
	expect.InOrder(t, open(t, expect.Must(workbook(runOf(facts)))).values[cell{"Summary", "A3"}], "No bid was received.")
}

// everything returns the words of the page, the memo and the workbook.
func everything(t *testing.T, r *report.Run) []string {
	t.Helper()
	markdown := memo.Markdown(r.Comparison, memo.Analysis{}, r.Caveats()...)
	return []string{read(t, r), markdown, fmt.Sprint(open(t, expect.Must(workbook(r))).values)}
}

func TestOnlyAPodWithNoVMSaysSo(t *testing.T) {
	for _, profile := range []evidence.Profile{{}, {evidence.Pod}, {evidence.Pod, evidence.VM}} {
		for i, text := range everything(t, named(t, "workstations", profile...)) {
			if said := strings.Contains(text, "in a pod with no virtual machine"); said != (len(profile) == 1) {
				t.Errorf("under %v, document %d says that there is no VM: %t", profile, i, said)
			}
		}
	}
}

func TestAReadersNoteReachesEveryDocument(t *testing.T) {
	r := runOf(awardtest.Facts(t, "items: [{id: p, quantity: 3}]\nsuppliers: [{id: x, name: Elm, source: x.json}]",
		map[string]string{"x.json": `{"lines": [{"item": "p", "quantity": 4, "unit_price": 5}]}`}))
	for _, text := range everything(t, r) {
		expect.InOrder(t, text, "Elm: The quantity of item p is stated as 4.")
	}
}

// leftOver is a case whose leader's file holds more passages than a question quotes, and whose rival's holds one.
func leftOver(t *testing.T, method string) award.Facts {
	facts := awardtest.Facts(t, method+"\ncurrency: USD\nsuppliers: [{id: x, name: Ash, source: x.json}, {id: y, name: Elm, source: y.json}]",
		map[string]string{"x.json": `{"terms": {"price": 1000}}`, "y.json": `{"terms": {"price": 1050}}`})
	ash := &facts.Readings[0]
	ash.Reading, ash.Proof = &reading.Reading{By: reading.Arithmetic}, &reading.Proof{Proven: true, Totals: 2, TotalsOnly: true, Recognised: true}
	for i := range 20 {
		ash.Offer.Unread = append(ash.Offer.Unread, offer.Passage{Text: markupName + " clause " + string(rune('A'+i))})
	}
	ash.Offer.Unread = append(ash.Offer.Unread, offer.Passage{Text: "We add 12% for fuel.", At: "line 3"})
	facts.Readings[1].Offer.Unread = []offer.Passage{{Text: "Our yard is shut on Fridays.", At: "line 9"}}
	return facts
}

func TestTheLeaderAndItsQuestionComeFirstAndThePageListsEveryPassage(t *testing.T) {
	r := runOf(leftOver(t, ""))
	texts := everything(t, r)
	for _, text := range texts[:2] {
		expect.InOrder(t, text, "Ash leads at USD 1,000.00", "Does this change Ash's price", "We add 12% for fuel.", "x.json, line 3", "more passages",
			"bidproof answer RUN_DIR "+r.Comparison.Questions[0].ID+"=ANSWER --by NAME", "as_read", "add:AMOUNT", "Leads as read",
			"Proven by the file's own sums (2 totals). Read by its own arithmetic. Only the totals were read. A machine recognised")
	}
	expect.InOrder(t, texts[0], "What was not understood", "clause T", "does not lead", "Our yard is shut on Fridays. Elm: y.json, line 9")
	expect.InOrder(t, read(t, explained(r)), "The model openai:test chose")
	if evidence := explanation.EvidenceJSON(r.Comparison); strings.Contains(evidence, "fuel") || !strings.Contains(evidence, string(award.UnreadContent)) {
		t.Errorf("the model should get the code and not the passage: %s", evidence)
	}
}

func TestEveryDocumentShowsAnAnswerWithWhoGaveIt(t *testing.T) {
	facts := leftOver(t, "")
	facts.Readings[1].Offer.Unread = nil
	facts.Answers = []tender.Answer{{Question: runOf(facts).Comparison.Questions[0].ID, Answer: "add:12%", By: "Kim", Reason: "Fuel is always charged"}}
	texts := everything(t, explained(runOf(facts)))
	for _, text := range texts {
		expect.InOrder(t, text, "Award to Elm")
		expect.InOrder(t, text, "Kim answered add:12%: Fuel is always charged.")
	}
	expect.InOrder(t, texts[0], "Stated price", "Plus 12%, as answered by Kim", "USD 1,120.00")
}

func TestABuyerWhoHasProseListedIsToldSoUnderTheDecision(t *testing.T) {
	texts := everything(t, runOf(leftOver(t, "method: {unread: list}")))
	expect.InOrder(t, texts[0], "Award to Ash", "22 passages", "The buyer chose to have prose listed", "Bids", "We add 12% for fuel.")
	expect.InOrder(t, texts[1], "Award to Ash", "The buyer chose to have prose listed")
}

func explained(r *report.Run) *report.Run {
	var given explanation.Evidence
	expect.Must(0, json.Unmarshal([]byte(explanation.EvidenceJSON(r.Comparison)), &given))
	answer := modeltest.Answer(&given)
	r.Evidence.Explanation = evidence.Turn{Model: "openai:test", Accepted: &answer}
	r.Analysis = expect.Must(explanation.Analysis(r.Comparison, r.Evidence.Explanation))
	return r
}

func TestEachBidInAModelsAnalysisLinksToItsWorking(t *testing.T) {
	for _, r := range []*report.Run{
		explained(named(t, "workstations")), explained(named(t, "linear lots")), explained(tabulated(t, 3, 40, "per_item")),
	} {
		expect.InOrder(t, read(t, r), "The model openai:test chose")
		if !bytes.Contains(expect.Must(report.HTML(r)), []byte(`<a href="#bid-`)) {
			t.Error("no bid is a link")
		}
	}
}

func TestALargeCaseSaysWhatIsLeftOutAndWhere(t *testing.T) {
	expect.InOrder(t, read(t, tabulated(t, 210, 2, "whole")), "200 of 210 bids are shown here. The rest are in comparison.xlsx.", "24 of 210 bids", "8 of 210 bids")
	expect.InOrder(t, read(t, tabulated(t, 2, 1010, "per_item")), "1,000 of 1,010 results", "20 of 1,010 contests", "60 of 1,010 items")
}

func TestWhatNeedsAttentionIsNeverWhatIsLeftOut(t *testing.T) {
	r := tabulated(t, 2, 1010, "per_item")
	last := &r.Comparison.Lots[1009]
	last.Status, last.Winner = award.NeedsReview, nil
	r.Comparison.Suppliers[0].Lines[0].Outlier = true // the smallest item
	expect.InOrder(t, read(t, r), "1009 Pipe of type 1009 Needs review", "Item 1009 Needs review Pipe of type 1009", "0 Pipe of type 0", "Outlier")
}

func TestABrowserPrintsThePageWithItsStyleAndItsSources(t *testing.T) {
	dir := t.TempDir()
	page, printed := filepath.Join(dir, "report.html"), filepath.Join(dir, "report.pdf")
	expect.Must(0, os.WriteFile(page, expect.Must(report.HTML(explained(named(t, "workstations")))), 0o600))
	flags := strings.Fields(`--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --no-pdf-header-footer`)
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	if out, err := exec.CommandContext(t.Context(), "chromium", append(flags, "--user-data-dir="+dir+"/profile", "--print-to-pdf="+printed, "file://"+page)...).CombinedOutput(); err != nil {
		t.Fatalf("this test needs Chromium: %v\n%s", err, out)
	}
	text := strings.Join(strings.Fields(string(expect.Must(exec.CommandContext(t.Context(), "pdftotext", "-raw", printed, "-").Output()))), " ")
	// Only the stylesheet prints a link's title, so this also shows that the page's policy admits it.
	expect.InOrder(t, text, "Award to Northstar", "harbor.json, line", "Memo", "Northstar Office Systems [northstar.json]", "Checks")
}

func TestThePageShowsWhereTheAlternatesInOrderStop(t *testing.T) {
	files := map[string]string{"bids.csv": string(expect.Must(examples.Files.ReadFile("school-roof/bids.csv")))}
	_, yaml, _ := strings.Cut(string(expect.Must(examples.Files.ReadFile("school-roof/case.yaml"))), "case_id: roof-2026-03")
	expect.InOrder(t, read(t, runOf(awardtest.Facts(t, yaml, files))), "within the budget of USD 480,000.00",
		"1, 2, 3 Corbel Builders USD 539,150.00", "above the budget No bid can win", "1, 2 Corbel Builders USD 474,650.00", "below the budget Taken")
}
