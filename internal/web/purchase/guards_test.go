package purchase_test

import (
	"context"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
	"github.com/bidproof/bidproof/internal/web/purchase"
)

// blocked fails unless evaluation is refused with some words, or with none is allowed.
func (r *rig) blocked(words string) {
	r.Helper()
	if err := r.Err(); (err == nil) != (words == "") || err != nil && !strings.Contains(err.Error(), words) {
		r.Errorf("%s gives %v, want %q", r.uses(), err, words)
	}
}

func TestASealOutlastsTheRuleTheUseAndTheName(t *testing.T) {
	const two = "method: {envelopes: 2}\n"
	for name, rules := range map[string]string{
		"elm.pdf":     "suppliers: [{source: elm.pdf}]",
		"a/elm.pdf":   "suppliers: [{source: a/elm.pdf}]",
		"b/elm.pdf":   "tabulation: b/elm.pdf",
		"c/elm.pdf":   two + "suppliers: [{id: elm, technical: c/elm.pdf}]",
		"d/e/elm.pdf": two + "score_sheets: [d/e/elm.pdf]\nsuppliers: [{id: elm}]",
	} {
		r := newRig(t, "case.yaml", "case_id: x\n"+two, "elm.pdf", "price 654321")
		r.add("case.yaml", "case_id: x\n"+rules)
		_, err := r.Read(t.Context(), r.Purchase, name)
		if _, read := r.read.Load("price 654321"); read || err == nil || r.File(name) == nil || !r.Sealed(name) {
			t.Errorf("%s unseals it: %s", rules, r.uses())
		}
		r.blocked("remove the file and add it again")
		r.edit(func(e *purchase.Edit) error { return e.Remove(name) })
		if r.add("elm.pdf", "price 654321"); !r.TwoEnvelopes() {
			r.blocked("")
		}
	}
}

// eitherWay reads any file as a quotation if asked to. Otherwise the words of its text, if it has several, are a table's bidders.
func eitherWay(_ context.Context, _ run.Tenant, _ string, data []byte, quotation bool) (*offer.File, error) {
	names := strings.Split(string(data), " ")
	if !quotation && names[0] == "faulty" {
		list := reading.Table{Columns: []reading.Column{{Role: reading.Supplier}, {Role: reading.Price}}}
		return &offer.File{Failure: "no bidder has a price", Reading: &reading.Reading{Tables: []reading.Table{list}}}, nil
	}
	if quotation || len(names) == 1 {
		return &offer.File{Offer: &offer.Offer{}}, nil
	}
	return &offer.File{Tabulations: []offer.Tabulation{{Offers: []offer.Offer{{Name: names[0]}, {Name: names[1]}}}}}, nil
}

func TestATableInAPileIsNoQuotationUnlessTheBuyerSaysSo(t *testing.T) {
	r := newRig(t)
	r.Reader = eitherWay
	if r.add("t.csv", "Oak Elm", "Thumbs.db", "x", "README.md", "y"); r.Table() != "t.csv" {
		t.Errorf("among files that are no bids it has %s", r.uses())
	}
	r = newRig(t)
	r.Reader = eitherWay
	if r.add("t.csv", "Oak Elm", "q.pdf", "Ash"); r.uses() != "q.pdf quotation, t.csv unused" {
		t.Errorf("among quotations it has %s", r.uses())
	}
	r.blocked("t.csv is not used")
	r.save("bids", "use:t.csv", "quotation")
	r.blocked("")
	r.add("u.csv", "Fir Yew")
	r.blocked("u.csv is not used")
	r = newRig(t)
	r.Reader = eitherWay
	if r.add("t.csv", "faulty"); r.Table() != "t.csv" {
		t.Errorf("a table that cannot be read is %s", r.uses())
	}
}

func TestFilesOfOneNameNeedSuppliersThatDiffer(t *testing.T) {
	const asked = "alder (2).csv came under"
	r := newRig(t)
	r.Reader = eitherWay
	r.add("alder.csv", "100", "birch.csv", "110")
	r.add("alder.csv", "130")
	r.blocked(asked)
	r.save("bids", "name:alder.csv", "Alder")
	r.blocked(asked)
	r.save("bids", "name:alder (2).csv", "Aspen")
	r.blocked("")
	r.add("alder.csv", "140")
	r.blocked("alder (3).csv came under")
	r.save("bids", "drop", "alder (3).csv")
	r.blocked("")
	r = newRig(t, "q.pdf", "Oak")
	r.add("q.pdf", "Elm")
	r.blocked("")
	r.add("q (1).pdf", "OAK")
	r.blocked("q (1).pdf came under")
}

func TestNamelessFilesOfOneNameAreAskedAboutThoughTheyCameTogether(t *testing.T) {
	r := newRig(t)
	r.Reader = eitherWay
	r.add("q.csv", "100", "q.csv", "90")
	r.blocked("q (2).csv came under")
	r.save("bids", "name:q.csv", "Ash", "name:q (2).csv", "Elm")
	r.blocked("")
}

func TestAFileOfAnothersNameIsTakenOnceItIsSaidToBeARevision(t *testing.T) {
	r := newRig(t, "ash.csv", "Ash")
	r.Reader = eitherWay
	r.add("ash.csv", "90")
	r.blocked("say which bid it revises")
	r.save("adjustments", "suppliers/1/supersedes", "ash")
	r.blocked("")
	r.save("adjustments", "suppliers/1/supersedes", "", "suppliers/0/supersedes", "ash (2)")
	r.blocked("")
	r.add("ash.csv", "80")
	r.blocked("ash (3).csv came under")
}

func TestWhatTheCaseSaysOfAFileOutlastsAChangeOfItsUse(t *testing.T) {
	const ash = `{"id": "007", "source": "ash.pdf", "reading": "ash.reading.json", "excluded": "Debarred: 2 years", "penalty_percent": 10, "terms": {"freight": 1.50}}`
	for _, name := range []string{"case.yaml", "case.json"} {
		for _, between := range []string{"unused", "tabulation", "tabulation unused"} {
			r := newRig(t, name, `{"case_id": "x", "suppliers": [{"source": "elm.pdf"}, `+ash+`]}`, "elm.pdf", "Elm", "ash.pdf", "Ash", "ash.reading.json", "{}")
			before := r.Parsed()
			for use := range strings.FieldsSeq(between + " quotation") {
				r.save("bids", "use:ash.pdf", use)
			}
			if diff := cmp.Diff(before, r.Parsed(), cmp.Comparer(func(offer.Place, offer.Place) bool { return true })); diff != "" || r.Err() != nil {
				t.Errorf("%s, by way of %s: %v\n%s", name, between, r.Err(), diff)
			}
			r.save("bids", "use:ash.pdf", "unused")
			r.edit(func(e *purchase.Edit) error { return e.Replace("ash.pdf", pile("ash-2.pdf", "Ash again")[0]) })
			r.save("bids", "use:ash-2.pdf", "quotation")
			if s := r.Parsed().Suppliers[1]; s.Excluded == "" || s.Source.Name != "ash-2.pdf" || s.Source.Reading != "" {
				t.Errorf("its replacement has\n%s", r.Case.Text)
			}
		}
	}
	r := newRig(t, "case.yaml", "case_id: x\nsuppliers: [{source: ash.pdf, excluded: Debarred}]")
	if _, err := r.Change(t.Context(), r.ID, func(e *purchase.Edit) error { return e.UseAs("ash.pdf", purchase.Unused) }); err == nil {
		t.Error("the entry of a missing file was dropped")
	}
}
