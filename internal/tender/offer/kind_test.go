package offer_test

import (
	"testing"

	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

func TestColumnsThatLookLikeBiddersAreAQuotationsIfMoreOfItsSumsHold(t *testing.T) {
	proof := func(sums int) *reading.Proof { return &reading.Proof{Proven: sums > 0, Products: sums} }
	for sums, want := range map[[2]int]bool{{3, 5}: false, {6, 3}: true, {3, 3}: true, {0, 3}: true} {
		table := offer.File{Reading: &reading.Reading{}, Proof: proof(sums[0]), Tabulations: []offer.Tabulation{{Offers: make([]offer.Offer, 2)}}}
		if table.IsTable() || table.IsLikelierTable(&offer.File{Proof: proof(sums[1])}) != want {
			t.Errorf("with %d sums as a table and %d as an offer, want a table: %t", sums[0], sums[1], want)
		}
	}
}
