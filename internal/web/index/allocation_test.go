package index

import (
	"fmt"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/test/expect"
)

func TestAnAwardUnderLimitsIsTotalledByWhatIsPaid(t *testing.T) {
	runner := localtest.Runner(t, local.Config{})
	s := localtest.Publish(t, runner, localtest.Files{
		"case.yaml": "case_id: parts\ncurrency: USD\nmethod: {award: per_item, limits: {max_suppliers: 1}}\nitems: [{id: A, description: Bolt, quantity: 1}, {id: B, description: Nut, quantity: 1}]\n" +
			"suppliers:\n  - {id: ash, source: ash.csv, terms: {freight: 7}}\n  - {id: elm, source: elm.csv, terms: {freight: 3}}\n",
		"ash.csv": "Description,Quantity,Unit price\nBolt,1,100\nNut,1,200\n", "elm.csv": "Description,Quantity,Unit price\nBolt,1,150\nNut,1,190\n",
	})
	b := New(runner.Store.(Store), run.DefaultTenant, nil)
	lists := func(want string) {
		t.Helper()
		must(t, b.Refresh(t.Context()))
		got := describe(Shelf{b}.Totals(Span{}, PerCase).Total)
		for _, bid := range b.Listed(s.RunID).Bids {
			got += fmt.Sprint("; ", bid.Name, " ", bid.Awarded, " ", bid.Lost)
		}
		if got != want {
			t.Errorf("%s, want %s", got, want)
		}
	}
	lists(" 1 awards, 0 unpriced, USD 307.00 saving 0; ash 307.00 []; elm <nil> [not_allocated]")
	expect.Must(audit.Decide(t.Context(), b.dir(s.RunID), []attest.PublicKey{expect.Must(attest.PublicKeyOf(runner.Signer.Public()))}, runner.Signer,
		audit.Choice{Awards: []string{"A=ash", "B=elm"}, By: "Board", Reason: "Two sources"}))
	lists(" 1 awards, 0 unpriced, USD 300.00 saving 0; ash 107.00 []; elm 193.00 []")
}

func TestSealedPricesWaitAndAreNoAward(t *testing.T) {
	s := won("a", "2026-01-10", "USD")
	s.Status, s.Winner = award.TechnicalRanked, nil
	shelf := noted(s)
	total, alder := shelf.Totals(Span{}, PerCase).Total, shelf.Supplier("alder inc", PerCase)
	if total.Sealed != 1 || total.Awards != 0 || total.Repeats() != 0 || shelf.Waiting(award.TechnicalRanked) != 1 || alder.Open != 1 || alder.Wins != 0 {
		t.Errorf("%+v, %+v", total, alder)
	}
}
