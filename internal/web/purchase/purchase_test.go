package purchase_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bidproof/bidproof/examples"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/record/store/folder"
	"github.com/bidproof/bidproof/internal/stage/admit"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/web/purchase"
)

// A rig is a desk over a real folder. Its reader takes a file's text for the supplier's name, and "table" for a tabulation.
type rig struct {
	*testing.T
	purchase.Desk
	*purchase.Purchase
	dir  string
	read sync.Map
}

func newRig(t *testing.T, files ...string) *rig {
	r := &rig{T: t, dir: t.TempDir()}
	s, err := folder.Open(r.dir)
	r.must(err)
	t.Cleanup(func() { _ = s.Close() })
	r.Desk = purchase.Desk{Store: s, Tenant: "acme", Reader: func(_ context.Context, _ run.Tenant, _ string, data []byte, _ bool) (*offer.File, error) {
		if r.read.Store(string(data), true); strings.HasPrefix(string(data), "table") {
			return &offer.File{Tabulations: []offer.Tabulation{{Offers: []offer.Offer{{Name: "Oak"}, {Name: "Elm"}}}}}, nil
		}
		if string(data) == "in dollars" {
			return &offer.File{Offer: &offer.Offer{Name: "Oak", Currency: "USD"}}, nil
		}
		return &offer.File{Offer: &offer.Offer{Name: string(data), Lines: []offer.Line{{Item: "1"}, {Item: "1"}}}}, nil
	}}
	r.Purchase, err = r.Start(t.Context(), func(e *purchase.Edit) error { return e.Add(pile(files...)) })
	r.must(err)
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// pile takes names and contents in turn.
func pile(pairs ...string) (files []purchase.Incoming) {
	for pair := range slices.Chunk(pairs, 2) {
		files = append(files, purchase.Incoming{Name: pair[0], Read: func() ([]byte, error) {
			if pair[1] == "huge" {
				return nil, admit.ErrTooLarge
			}
			return []byte(pair[1]), nil
		}})
	}
	return files
}

func (r *rig) edit(change func(*purchase.Edit) error) {
	r.Helper()
	_, err := r.Change(r.Context(), r.ID, change)
	r.must(err)
	r.Purchase, err = r.Get(r.Context(), r.ID)
	r.must(err)
}

func (r *rig) sheet(name string) *purchase.Sheet {
	sheets, _ := r.Sheets()
	return sheets[slices.IndexFunc(sheets, func(s *purchase.Sheet) bool { return s.Name == name })]
}

// save sends a whole form as a browser would, with some fields changed.
func (r *rig) save(form string, changes ...string) {
	r.Helper()
	s := r.sheet(form)
	sent := url.Values{purchase.SeenField: {s.Seen}}
	for _, part := range s.Parts {
		for _, row := range append(part.Rows, purchase.Row{Fields: part.Fields}) {
			for _, f := range row.Fields {
				sent.Set(f.Name, strings.ReplaceAll(f.Value, "\n", ""))
			}
		}
	}
	for pair := range slices.Chunk(changes, 2) {
		sent.Set(pair[0], pair[1])
	}
	r.edit(func(e *purchase.Edit) error { return s.Save(e, sent, nil) })
}

func (r *rig) uses() string {
	var all []string
	for _, e := range r.Entries() {
		all = append(all, e.Name+map[bool]string{true: " missing", false: " " + string(e.Use)}[e.File == nil])
	}
	return strings.Join(all, ", ")
}

func TestEachDroppedFileGetsAUse(t *testing.T) {
	const named = "case_id: x\nsuppliers: [{source: a/q.pdf}, {source: b/q.pdf}, {source: bids/c.pdf}]"
	for want, files := range map[string][]string{
		"q.pdf quotation, q (2).pdf quotation": {"q.pdf", "Oak", "q.pdf", "Elm", "q.pdf", "Oak"},
		"t.csv tabulation":                     {"t.csv", "table"},
		"t.csv tabulation, u.csv unused":       {"t.csv", "table", "u.csv", "table 2"},
		"q.pdf quotation, t.csv unused":        {"t.csv", "table", "q.pdf", "Oak"},
		"q.pdf quotation, Thumbs.db unused":    {"q.pdf", "Oak", "Thumbs.db", "x", "big.pdf", "huge"},
		"r.pdf quotation":                      {"case (1).yaml", "case_id: x\ncurrency: EUR", "r.pdf", "Oak"},
		"a/q.pdf missing, b/q.pdf missing, bids/c.pdf quotation, q.pdf unused": {"case.yaml", named, "q.pdf", "Oak", "c.pdf", "Ash"},
	} {
		if got := newRig(t, files...).uses(); got != want {
			t.Errorf("%q gives %s, want %s", files, got, want)
		}
	}
}

func TestAFileThatMayBeABidIsNotLeftOutInSilence(t *testing.T) {
	r := newRig(t, "q.pdf", "Oak", "t.csv", "table", "Thumbs.db", "x")
	if p := r.Problems(); len(p) != 1 || !strings.HasPrefix(p[0].Message, "t.csv is not used") {
		t.Errorf("the problems are %+v", p)
	}
}

func TestEveryMissingFileIsNamedAndCanBeAdded(t *testing.T) {
	r := newRig(t, "case.yaml", "case_id: x\nsuppliers: [{source: a/q.pdf}, {source: b/q.pdf}]", "q.pdf", "Oak", "big.pdf", "huge")
	if err := r.Err(); err == nil || !strings.Contains(err.Error(), "a/q.pdf is missing") || !strings.Contains(err.Error(), "b/q.pdf is missing") || len(r.Refused) != 1 {
		t.Errorf("the problems are %v, and the refusals %q", err, r.Refused)
	}
	r.edit(func(e *purchase.Edit) error {
		return errors.Join(e.Replace("a/q.pdf", pile("q.pdf", "Oak")[0]), e.Replace("b/q.pdf", pile("elm.xlsx", "Elm")[0]))
	})
	if r.uses() != "a/q.pdf quotation, elm.xlsx quotation" || r.Err() != nil {
		t.Errorf("it has %s, and %v", r.uses(), r.Err())
	}
}

const kept = `# Agreed with finance.
case_id: "007"
description: |
  Two
  lines
currency: EUR
deadline: 2026-02-15
requirements: {budget: "120,000.00", terms: [{term: iso_9001, equals: yes}]} # do not raise
method:
  type: weighted
  price: {weight: 70}
  criteria: [{id: "1", weight: 20, max: 10}, {id: a/b, weight: 10, max: 10}]
suppliers:
  # By telephone.
  - id: oak
    terms: &usual {Price: 900.50, lead time: 4 weeks}
    scores: {"1": [7, 8], a/b: {Ann: 5, Bob: 6}}
  - {id: elm, terms: *usual, scores: {"1": 3, a/b: 4}, lines: [{item: "1", quantity: 1.125, unit_price: 2}]}
`

func TestSavingAFormChangesOnlyWhatWasChanged(t *testing.T) {
	cases := map[string][]string{"kept": {"case.yaml", kept}, "json": {"case.json", `{"case_id": "x", "currency": "USD", "suppliers": [{"id": "a", "terms": {"price": 1.250, "ok": true}}]}`}}
	names, _ := fs.Glob(examples.Files, "*/case.yaml")
	for _, name := range names {
		data, _ := fs.ReadFile(examples.Files, name)
		cases[path.Dir(name)] = []string{"case.yaml", string(data)}
	}
	places := cmp.Comparer(func(offer.Place, offer.Place) bool { return true })
	for name, files := range cases {
		r := newRig(t, files...)
		before := r.Parsed()
		sheets, _ := r.Sheets()
		for _, s := range sheets {
			if r.save(s.Name); r.Case.Text != files[1] && before.Currency != "" && strings.Contains(files[1], "currency") {
				t.Fatalf("%s: the untouched form %s wrote\n%s", name, s.Name, r.Case.Text)
			}
		}
		r.save("details", "evaluation_date", "2026-03-01")
		before.EvaluationDate = "2026-03-01"
		if diff := cmp.Diff(before, r.Parsed(), places); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		for line := range strings.Lines(files[1]) {
			if _, comment, found := strings.Cut(line, "# "); found && !strings.Contains(r.Case.Text, strings.TrimSpace(comment)) {
				t.Errorf("%s lost the comment %q:\n%s", name, comment, r.Case.Text)
			}
		}
	}
	r := newRig(t, "case.yaml", kept)
	r.save("terms", "suppliers/0/terms/Price", "800")
	if s := r.Parsed().Suppliers; s[0].Entered.Terms["price"].Number.String() != "800" || s[1].Entered.Terms["price"].Number.String() != "900.50" {
		t.Errorf("a change reached through an alias:\n%s", r.Case.Text)
	}
}

func TestWhatIsTypedStaysText(t *testing.T) {
	for _, name := range []string{"case.yaml", "case.json"} {
		r := newRig(t, name, `{"case_id": "x", "suppliers": [{"source": "a.pdf"}]}`, "a.pdf", "Oak")
		for _, typed := range []string{"null", "~", "true", "007", "1e3", "a: b # c", "- x", "{y}", "*z", `"q" \ 'r'`, "<<", "x\ncase_id: y"} {
			if r.save("details", "description", typed); r.Case.Get("description") != typed || r.Reference() != "x" || r.Err() != nil {
				t.Errorf("%q gives %v in\n%s", typed, r.Err(), r.Case.Text)
			}
		}
	}
}

func TestABudgetIsReadInTheProposedCurrency(t *testing.T) {
	r := newRig(t, "a.pdf", "in dollars")
	r.save("requirements", "requirements/budget", "125,000")
	if _, problems := r.Sheets(); len(problems) > 0 || r.Parsed().Currency != "USD" {
		t.Errorf("%+v in\n%s", problems, r.Case.Text)
	}
}

func TestAMistakeIsKeptAndShownInItsForm(t *testing.T) {
	for _, c := range []struct {
		form  string
		typed []string
		want  string
	}{
		{"requirements", []string{"requirements/budget", "lots"}, `requirements, Budget: "lots"`},
		{"requirements", []string{"requirements/terms/1/term", "RAM"}, "requirements, Requirements: the requirement on ram sets no bound"},
		{"items", []string{"items/0/id", "1", "items/0/quantity", "1.250"}, `items, Quantity: "1.250" could be`},
		{"items", []string{"items/0/id", "1", "items/0/quantity", "1", "items/1/id", "1", "items/1/quantity", "1"}, `items, Items: the id "1" also stands elsewhere;`},
		{"method", []string{"method/type", "weighted"}, "method, "},
		{"method", []string{"method/price/weight", "60"}, "method, Weight of the price: the method that was chosen"},
		{"adjustments", []string{"suppliers/0/preference_percent", "120"}, "adjustments, Oak · a.pdf, Preference, in percent: 120 is out of range"},
		{"currency", []string{"currency", "dollars?"}, "bids, Currency: "},
	} {
		r := newRig(t, "a.pdf", "Oak")
		r.save(c.form, c.typed...)
		if _, p := r.Sheets(); len(p) != 1 || !strings.HasPrefix(fmt.Sprintf("%s, %s: %s", p[0].Form, p[0].Label, p[0].Message), c.want) {
			t.Errorf("%q gives %+v, want %s", c.typed, p, c.want)
		}
	}
}

func TestAFormThatWasOpenedBeforeAChangeIsNotSaved(t *testing.T) {
	r := newRig(t, "a.pdf", "Oak", "b.pdf", "Elm")
	s := r.sheet("adjustments")
	r.edit(func(e *purchase.Edit) error { return e.Remove("a.pdf") })
	_, err := r.Change(t.Context(), r.ID, func(e *purchase.Edit) error {
		return s.Save(e, url.Values{purchase.SeenField: {s.Seen}, "suppliers/0/excluded": {"Late"}}, nil)
	})
	if !errors.Is(err, purchase.ErrStale) {
		t.Errorf("what was meant for Oak went to Elm: %v", err)
	}
}

func TestABidderOfATableGetsAnEntryOnlyWhenItNeedsOne(t *testing.T) {
	r := newRig(t, "t.csv", "table")
	r.save("adjustments", "suppliers/1/excluded", "No bond")
	if s := r.Parsed().Suppliers; len(s) != 1 || s[0].Name != "Elm" || s[0].Excluded != "No bond" {
		t.Errorf("the case is\n%s", r.Case.Text)
	}
}

func TestItemsArePastedAsSpreadsheetsCopyThem(t *testing.T) {
	for pasted, want := range map[string]string{
		"Chair\t10\r\nDesk\t5\r\n":                            "1 Chair 10 ; 2 Desk 5 ",
		"Chair\t1,200\teach\n\t\t\nDesk\t2.5\tm":              "1 Chair 1200 each; 2 Desk 2.5 m",
		"A-1\t\"Chair,\nblue\"\t10\teach\n":                   "A-1 Chair, blue 10 each",
		"7\t24\" screen\t3\teach\t\t\t\n":                     `7 24" screen 3 each`,
		"Qty\tUOM\tItem No.\tDescription\n4\tbox\t9\tGloves":  "9 Gloves 4 box",
		"Item\tQuantity\nChair\t10":                           "1 Chair 10 ",
		"Item\tDescription\tQty\tUnit price\n1\tChair\t10\t5": "column 4",
		"Chair, 10": "no columns",
	} {
		r := newRig(t, "a.pdf", "Oak")
		p, err := r.Change(t.Context(), r.ID, func(e *purchase.Edit) error { return e.PasteItems(pasted) })
		var got []string
		for _, item := range p.Parsed().Items {
			got = append(got, fmt.Sprint(item.ID, " ", item.Description, " ", item.Quantity, " ", item.Unit))
		}
		if err == nil && strings.Join(got, "; ") != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %q, %v; want %s", pasted, got, err, want)
		}
	}
}

func TestLinesThatShareANumberAreNotTakenForItems(t *testing.T) {
	r := newRig(t, "a.pdf", "Oak")
	if _, err := r.Change(t.Context(), r.ID, func(e *purchase.Edit) error { return e.TakeItems("a.pdf") }); err == nil || !strings.Contains(err.Error(), `more than one line "1"`) {
		t.Errorf("taking them gave %v", err)
	}
}

// traces returns the files of the store that hold some text.
func (r *rig) traces(texts ...string) (found []string) {
	r.must(filepath.WalkDir(r.dir, func(name string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(name) // a folder holds nothing
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(name+string(data), text) }) {
			found = append(found, name)
		}
		return err
	}))
	return found
}

func TestASealedPriceIsNeverReadAndLeavesNoTrace(t *testing.T) {
	r := newRig(t, "case.yaml", "case_id: x\nmethod: {envelopes: 2}\nsuppliers: [{id: oak, source: oak.pdf}]", "oak.pdf", "price 123456")
	r.edit(func(e *purchase.Edit) error { return e.Add(pile("elm-price.pdf", "price 654321")) })
	r.read.Range(func(text, _ any) bool {
		t.Errorf("a reader was given %q", text)
		return true
	})
	signs := []string{"654321", "elm-price", r.File("elm-price.pdf").SHA256}
	if !r.Sealed("elm-price.pdf") || len(r.traces(signs...)) != 2 {
		t.Fatalf("it is not sealed, or is in %q", r.traces(signs...))
	}
	r.edit(func(e *purchase.Edit) error { return e.Remove("elm-price.pdf") })
	if left := r.traces(signs...); len(left) > 0 {
		t.Errorf("it is still in %q", left)
	}
	r.must(r.Delete(t.Context(), r.ID))
	if left := r.traces("123456", "oak"); len(left) > 0 {
		t.Errorf("a deleted purchase left %q", left)
	}
}

func TestEditsAtOnceLoseNothing(t *testing.T) {
	r := newRig(t)
	var editors sync.WaitGroup
	for i := range 8 {
		editors.Go(func() {
			if _, err := r.Change(t.Context(), r.ID, func(e *purchase.Edit) error { return e.Add(pile("q.pdf", fmt.Sprint("Supplier ", i))) }); err != nil {
				t.Error(err)
			}
		})
	}
	editors.Wait()
	r.edit(func(*purchase.Edit) error { return nil })
	for _, f := range r.Files {
		_, err := r.Read(t.Context(), r.Purchase, f.Name)
		r.must(err)
	}
	if len(r.Bidders()) != 8 || len(r.traces("Supplier ")) != 9 {
		t.Errorf("the store has %q for %s", r.traces("Supplier "), r.uses())
	}
}

func TestASummaryGivesAPeriodsUnitOnce(t *testing.T) {
	r := newRig(t, "case.yaml", "case_id: x\nrequirements: {max_delivery_days: 4 weeks, min_warranty_months: 24, min_validity_days: 60 days}")
	forms := purchase.Forms()
	form := forms[slices.IndexFunc(forms, func(f purchase.Form) bool { return f.Title == "Requirements" })]
	if got, want := form.Summary(r.Purchase), "delivery in 4 weeks · warranty of 24 months · valid for 60 days"; got != want {
		t.Errorf("the summary is %q, want %q", got, want)
	}
}
