package purchase_test

import (
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/web/purchase"
)

const sealing = `case_id: x
method: {type: weighted, envelopes: 2, price: {weight: 50}, criteria: [{id: q, weight: 50, max: 10}]}
`

func (r *rig) unread(name, text string) {
	r.Helper()
	_, err := r.Read(r.Context(), r.Purchase, name)
	if _, read := r.read.Load(text); read || err == nil || !r.Sealed(name) {
		r.Errorf("%s was read (%t), or is given out (%v), with\n%s", name, read, err, r.Case.Text)
	}
}

func TestPricesWaitForACaseThatIsNotInForce(t *testing.T) {
	for _, sound := range []string{sealing, sealing + "suppliers: [{source: oak.pdf}, {source: elm.pdf}]\n"} {
		for problem, files := range map[string][]string{
			"case.yaml, line 1":               {"case.yaml", "description: Roof: 2\n" + sound},
			"came with another case file":     {"case.yaml", "case_id: old", "Case (1).yaml", sound},
			"tender.yaml may hold a case":     {"tender.yaml", sound},
			"case.yaml.txt may hold a case":   {"case.yaml.txt", sound},
			`unknown key "envelops"`:          {"case.yaml", strings.Replace(sound, "envelopes", "envelops", 1)},
			`unknown key "metod"`:             {"case.yaml", strings.Replace(sound, "method", "metod", 1)},
			"this must be keys with values, ": {"case.yaml", strings.Replace(sound, "method:", "method:\n -", 1)},
		} {
			r := newRig(t, append(files, "oak.pdf", "price 1")...)
			r.save("bids", "description", "Roof")
			r.add("elm.pdf", "price 2")
			r.blocked(problem)
			r.unread("oak.pdf", "price 1")
			r.unread("elm.pdf", "price 2")
			if r.add("case.yaml", sound); r.uses() != "oak.pdf quotation, elm.pdf quotation" {
				t.Errorf("after %q was mended, it has %s", problem, r.uses())
			}
			r.blocked("")
			r.unread("oak.pdf", "price 1")
		}
	}
}

func TestTheFilesAreSortedOnceTheBuyerGoesWithoutTheCase(t *testing.T) {
	r := newRig(t, "case.yaml", "[broken", "t.csv", "table")
	if data, err := r.Read(t.Context(), r.Purchase, "refused case.yaml"); string(data) != "[broken" {
		t.Errorf("the case was not kept: %v", err)
	}
	if r.save("bids", "drop", "refused case.yaml"); r.uses() != "t.csv tabulation" {
		t.Errorf("it has %s", r.uses())
	}
	r = newRig(t, "elm.txt", sealing, "oak.pdf", "Oak")
	if r.save("bids", "use:elm.txt", "quotation"); r.uses() != "elm.txt quotation, oak.pdf quotation" || r.TwoEnvelopes() {
		t.Errorf("it has %s", r.uses())
	}
	r.blocked("")
	r = newRig(t, "case.yaml", "[broken", "oak.pdf", "price 1")
	r.edit(func(e *purchase.Edit) error { return e.Replace("refused case.yaml", pile("case.yaml", sealing)[0]) })
	r.blocked("")
	r.unread("oak.pdf", "price 1")
}
