package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/test/expect"
)

func TestASignedAnswerKeepsItsMeaningWhenTheCaseIsEdited(t *testing.T) {
	t.Parallel()
	s := &sitting{T: t, home: t.TempDir(), tender: t.TempDir()}
	for name, text := range map[string]string{
		"case.yaml": "case_id: desks\ncurrency: USD\nitems: [{id: desk, quantity: 10}]\n" +
			"suppliers: [{id: ash, source: ash.json}, {id: elm, terms: {installation_fee: 0}, lines: [{item: desk, unit_price: 11}]}]\n",
		"ash.json": `{"terms": {"installation_fee": "2 USD per unit"}, "lines": [{"item": "desk", "unit_price": 10}]}`,
	} {
		expect.Must(0, os.WriteFile(filepath.Join(s.tender, name), []byte(text), 0o600))
	}
	asked := s.publish(award.NeedsReview, "run", s.tender)
	s.publish(award.Recommended, "answer", asked.Dir, asked.Questions[0].ID+"=add:20", "--by", "Kim")
	s.edit("case.yaml", "case_id: desks", "case_id: desks\ndescription: For the new office")
	s.publish(award.Recommended, "run", s.tender)

	s.edit("case.yaml", "quantity: 10", "quantity: 100")
	asked = s.publish(award.NeedsReview, "run", s.tender)
	s.publish(award.Recommended, "answer", asked.Dir, asked.Questions[0].ID+"=exclude", "--by", "Kim", "--reason", "Debarred")

	// A term that the case names is no loose cost, so the question goes.
	s.edit("case.yaml", "items:", "requirements: {terms: [{term: installation_fee, equals: 2 USD per unit}]}\nitems:")
	s.edit("case.yaml", "installation_fee: 0", "installation_fee: 2 USD per unit")
	asked = s.publish(award.NeedsReview, "run", s.tender)
	s.bidproof(0, "read again", "verify", "--replay", asked.Dir)
	if q := asked.Questions; len(q) != 1 || q[0].Code != award.UnclearStanding {
		t.Errorf("%+v", q)
	}
}
