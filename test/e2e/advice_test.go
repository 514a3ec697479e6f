package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/test/expect"
)

type files = map[string]string

// An advised case raises one code. Each of its ways follows a part of that code's advice.
type advised struct {
	files files
	ways  []way
}

// A way is an answer, or else files to change before running the case again. want is the award that it leads to.
type way struct {
	answer string
	change files
	want   string
}

func yaml(text string) files { return files{"case.yaml": "case_id: advice\ncurrency: USD\n" + text} }

func (a advised) with(name, content string) advised {
	a.files[name] = content
	return a
}

const (
	elm         = "{id: elm, terms: {price: 1000, warranty_months: 24}}"
	ashFromFile = "suppliers: [{id: ash, source: ash.json}, " + elm + "]"
	warranty    = "requirements: {min_warranty_months: 24}\n"
	inEuros     = "suppliers: [{id: ash, terms: {price: 900, currency: EUR}}, " + elm + "]"
	twoItems    = "method: {award: per_item}\nitems: [{id: x, quantity: 1}, {id: y, quantity: 1}]\nsuppliers: [{id: ash, lines: [{item: x, unit_price: 80}, {item: y, unit_price: 80}]}]\n"
	marked      = `method: {type: weighted, price: {weight: 30}, criteria: [{id: q, weight: 70, max: 10}]}
suppliers: [{id: ash, terms: {price: 900}, scores: {q: {kim: 8, wolf: 4}}}, {id: elm, terms: {price: 900}, scores: {q: {kim: 7%s}}}]`
	desks     = "Description,Quantity,Unit price,Amount\nDesk,2,200,400\nChair,2,50,100\nTotal,,,500\n"
	tables    = "Description,Quantity,Unit price,Amount\nTable,2,150,300\nStool,2,50,100\nTotal,,,400\n"
	oddStatus = `{"ocid": "ocds-a-1", "id": "1", "date": "2026-01-01T00:00:00Z", "tender": {"id": "t", "awardCriteria": "priceOnly"}, "bids": {"details": [
{"id": "1", "status": "queried", "tenderers": [{"id": "ash", "name": "Ash"}], "value": {"amount": 900, "currency": "USD"}},
{"id": "2", "status": "valid", "tenderers": [{"id": "elm", "name": "Elm"}], "value": {"amount": 1000, "currency": "USD"}}]}}`
	withFuel = `{"ocid": "ocds-a-1", "id": "1", "date": "2026-01-01T00:00:00Z", "tender": {"id": "t", "awardCriteria": "priceOnly"}, "bids": {"details": [
{"id": "1", "status": "valid", "description": "We add 12% for fuel.", "tenderers": [{"id": "ash", "name": "Ash"}], "value": {"amount": 900, "currency": "USD"}},
{"id": "2", "status": "valid", "tenderers": [{"id": "elm", "name": "Elm"}], "value": {"amount": 1000, "currency": "USD"}}]}}`
)

var advice = map[award.Code]advised{
	award.Tie: {yaml("suppliers: [{id: ash, terms: {price: 1000}}, " + elm + "]"), []way{{answer: "set:elm", want: "elm 1000.00"}}},
	award.UnreadableProposal: advised{yaml(ashFromFile), []way{
		{answer: "set:900", want: "ash 900.00"},
		{change: files{"ash.json": `{"terms": {"price": 900}}`}, want: "ash 900.00"},
		{change: yaml("suppliers: [{id: ash, terms: {price: 900}}, " + elm + "]"), want: "ash 900.00"},
	}}.with("ash.json", `{"terms": {"pri`),
	award.MissingTerm: advised{yaml(warranty + ashFromFile), []way{
		{answer: "set:12", want: "elm 1000.00"},
		{change: yaml(warranty + "suppliers: [{id: ash, source: ash.json, warranty_months: 24}, " + elm + "]"), want: "ash 900.00"},
	}}.with("ash.json", `{"terms": {"price": 900}}`),
	award.TermsMismatch: advised{yaml("suppliers: [{id: ash, source: ash.json, terms: {price: 1100}}, " + elm + "]"), []way{
		{answer: "set:case", want: "elm 1000.00"},
		{change: yaml(ashFromFile), want: "ash 900.00"},
	}}.with("ash.json", `{"terms": {"price": 900}}`),
	award.MissingExchangeRate: {yaml(inEuros), []way{
		{answer: "set:1.1", want: "ash 990.00"},
		{change: yaml("exchange_rates: {EUR: 1.2}\n" + inEuros), want: "elm 1000.00"},
	}},
	award.UnknownTaxRate: {yaml("tax_basis: net\nsuppliers: [{id: ash, terms: {price: 1080, tax_included: true}}, " + elm + "]"), []way{{answer: "set:20", want: "ash 900.00"}}},
	award.UnitMismatch: {yaml("items: [{id: pipe, quantity: 100, unit: m}]\nsuppliers: [{id: ash, lines: [{item: pipe, unit: coil, unit_price: 300}]}, " + elm + "]"),
		[]way{{answer: "set:900", want: "ash 900.00"}}},
	award.DuplicateBid: {yaml("suppliers: [{id: ash, name: Ash, terms: {price: 900}}, {id: ash2, name: Ash, terms: {price: 950}}, " + elm + "]"),
		[]way{{answer: "exclude", want: "ash2 950.00"}}},
	award.UncountedCost: {yaml("suppliers: [{id: ash, terms: {price: 900, installation_fee: 200}}, " + elm + "]"),
		[]way{{answer: "add:200", want: "elm 1000.00"}, {answer: "as_read", want: "ash 900.00"}}},
	award.ArithmeticChangesWinner: {yaml("items: [{id: x, quantity: 2}]\nsuppliers: [{id: ash, lines: [{item: x, unit_price: 600, amount: 900}]}, " + elm + "]"),
		[]way{{answer: "as_read", want: "elm 1000.00"}, {answer: "add:-300", want: "ash 900.00"}}},
	award.AwardOverBudget: {yaml(twoItems + "requirements: {budget: 100}"), []way{
		{answer: "as_read", want: "160.00"},
		{change: yaml(twoItems + "requirements: {budget: 160}"), want: "160.00"},
	}},
	award.MissingMark: {yaml(fmt.Sprintf(marked, "")), []way{
		{answer: "set:3", want: "ash 900.00"},
		{answer: "as_read", want: "elm 900.00"},
		{change: yaml(fmt.Sprintf(marked, ", wolf: 9")), want: "elm 900.00"},
	}},
	award.UnreadScores: advised{yaml(fmt.Sprintf(marked, "") + "\nscore_sheets: [wolf.csv]"), []way{
		{answer: "as_read", want: "elm 900.00"},
		{change: files{"wolf.csv": "Supplier,Score\nelm,1\n"}, want: "ash 900.00"},
	}}.with("wolf.csv", "Supplier,Score\nelm,9\nI meant to give Elm one mark.\n"),
	award.UnreadContent:   advised{yaml("tabulation: bids.json"), []way{{answer: "add:12%", want: "elm 1000.00"}, {answer: "as_read", want: "ash 900.00"}}}.with("bids.json", withFuel),
	award.UnclearStanding: advised{yaml("tabulation: bids.json"), []way{{answer: "exclude", want: "elm 1000.00"}, {answer: "as_read", want: "ash 900.00"}}}.with("bids.json", oddStatus),
	award.UnprovenReading: advised{yaml("suppliers: [{id: ash, source: ash.csv}, " + elm + "]"), []way{
		{answer: "as_read", want: "ash 900.00"},
		{answer: "set:500", want: "ash 500.00"},
		{change: files{"ash.csv": desks}, want: "ash 500.00"},
	}}.with("ash.csv", desks+"\n"+tables),
}

var printedCommand = regexp.MustCompile(`(?m)^  bidproof (answer \S+ \w+)=ANSWER --by NAME$`)

func TestTheAdviceForEveryDoubtLeadsToAnAwardThatVerifies(t *testing.T) {
	for _, info := range award.Codes {
		// A real search takes too long to reach its bound, so TestLimitsAndOrderTerms follows that advice.
		if info.Kind != award.KindReview || info.Code == award.NotProvenBest {
			continue
		}
		if advice[info.Code].ways == nil {
			t.Errorf("no case follows the advice for %s", info.Code)
		}
		for i, w := range advice[info.Code].ways {
			t.Run(fmt.Sprint(info.Code, "/", i), func(t *testing.T) {
				t.Parallel()
				w.follow(t, info, advice[info.Code].files)
			})
		}
	}
}

func (w way) follow(t *testing.T, info award.CodeInfo, start files) {
	home := t.TempDir()
	bidproof := func(args ...string) string {
		cmd := inHome(home, args...)
		cmd.Dir, cmd.Stderr = home, t.Output()
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	save := func(all files) {
		expect.Must(0, os.MkdirAll(filepath.Join(home, "case"), 0o700))
		for name, content := range all {
			expect.Must(0, os.WriteFile(filepath.Join(home, "case", name), []byte(content), 0o600))
		}
	}
	save(start)
	printed := bidproof("run", "case")
	commands := printedCommand.FindAllStringSubmatch(printed, -1)
	if len(commands) != 1 || !strings.Contains(printed, "("+string(info.Code)+")\n") {
		t.Fatalf("want one question of %s, with its command:\n%s", info.Code, printed)
	}
	next := []string{"run", "case", "--json"}
	if kind, _, _ := strings.Cut(w.answer, ":"); kind != "" {
		expect.InOrder(t, printed, "\n    "+kind)
		next = append(strings.Fields(commands[0][1]+"="+w.answer), "--by", "Kim", "--reason", "As advised", "--json")
	}
	save(w.change)
	var result run.Result
	expect.Must(0, json.Unmarshal([]byte(bidproof(next...)), &result))
	if result.Status != award.Recommended {
		t.Fatalf("the run is still %s: %+v %+v", result.Status, result.Review, result.Error)
	}
	got := result.Total.String()
	if result.Winner != nil {
		got = *result.Winner + " " + got
	}
	if got != w.want {
		t.Errorf("the award is %s, want %s", got, w.want)
	}
	expect.InOrder(t, bidproof("verify", "--replay", result.Dir), "Verified", "The originals, read again")
}
