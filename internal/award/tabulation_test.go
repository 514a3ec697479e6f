package award_test

import (
	"slices"
	"testing"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

func table(f *award.Facts) *offer.Tabulation { return &f.Readings[0].Tabulations[0] }

// byLot makes each item a lot that was bid for by itself.
func byLot(f *award.Facts) {
	table(f).PerLot = true
	for _, o := range table(f).Offers {
		for i := range o.Lines {
			o.Lines[i].Lot = o.Lines[i].Item
		}
	}
}

func describedAlike(f *award.Facts) {
	for _, o := range table(f).Offers {
		for i := range o.Lines {
			o.Lines[i].Description = "Gloves"
		}
	}
}

var tabulationScenarios = []scenario{
	{name: "lines are known by item and quantity, not by position",
		table: "Oak & Co.|1|2|10; Oak & Co.|1|3.0|20; Elm|1|3|21; Elm|1|2.00|10", want: "oak-co | 1.oak-co=80 2.elm=83"},
	{name: "a line that all repeat is fine",
		table: "A|1|1|10; A|1|1|20; B|1|1|21; B|1|1|10", want: "a | 1.a=30 2.b=31", flags: "-duplicate_bid"},
	{name: "a line that only one repeats is a duplicate",
		table: "A|1|1|10; A|1|1|10; B|1|1|15", want: "needs_review | 1.b=15 2.a=20 | duplicate_bid(a)", says: "(bids.csv, line 2 and line 3)"},
	{name: "unless that bidder loses either way",
		table: "A|1|1|16; A|1|1|16; B|1|1|15", want: "b | 1.b=15 2.a=32", flags: "duplicate_bid(a)"},
	{name: "a line left out or blank makes a bid incomplete",
		table: "A|1|1|1; B|1|1|2; B|2|1|; C|1|1|5; C|2|1|-1", want: "c | 1.c=4 a!incomplete b!incomplete"},
	{name: "one bidder's extra line does not knock out all the others",
		table: "A|1|1|1; B|1|1|2; C|1|1|5; C|2|1|5", want: "needs_review | 1.c=10 a=1? b=2? | missing_term(a) missing_term(b)"},
	{name: "nor does the extra line of a bid that was set aside",
		table: "A|1|1|1; C|1|1|5; C|2|1|5", yaml: "suppliers: [{id: c, excluded: no bond}]", want: "a | 1.a=1 c=10!excluded"},
	{name: "schedules may reuse an item code",
		table: "A|1|1|1; A|1|1|2; B|1|1|2", want: "needs_review | 1.a=3 b=2? | missing_term(b)",
		change: func(f *award.Facts) { table(f).Offers[0].Lines[1].Schedule = "Schedule B" }},
	{name: "an alternate is taken by its number",
		table: "A|1|1|1; A|2|1|9; B|1|1|2; B|2|1|3", yaml: `method: {alternates: ["1"]}`, want: "b | 1.b=5 2.a=10",
		change: func(f *award.Facts) {
			for _, o := range table(f).Offers {
				o.Lines[1].Alternate = "Alternate No. 1"
			}
		}},
	{name: "an alternate that nobody offers is an error", table: "A|1|1|1", yaml: "method: {alternates: [roof]}", want: `invalid: include "roof"`},
	{name: "so is such a lot", table: "A|1|1|1", yaml: "lots: [{id: Z, budget: 1}]", want: "invalid: no item is in lot Z"},
	{name: "entries add to bidders by name",
		table: "Oak Ltd|1|1|1; Elm|1|1|2", yaml: warranty + "suppliers: [{id: o, name: OAK LTD., warranty_months: 12}, {id: elm, warranty_months: 24}]",
		want: "elm | 1.elm=2 o=1!insufficient_warranty", says: "as entered in case.yaml, line 2"},
	{name: "an entry with only a name leaves the bidder's id as it was",
		table: "Oak Ltd|1|1|1", yaml: "suppliers: [{name: Oak Ltd, delivery_days: 3}]", want: "oak-ltd | 1.oak-ltd=1"},
	{name: "entries may add freight by lot and a last valid day",
		table: "A|X|1|10; B|X|1|11; C|X|1|12", yaml: "method: {award: per_lot}\nsuppliers: [{id: a, terms: {freight: {X: 5}}}, {id: b, valid_until: 2026-02-01}]",
		change: byLot, want: "recommended | b=11!expired c=12 a=15 [X: c]"},
	{name: "bidders must count a line in one unit",
		table: "A|1|5|1; B|1|5|900", change: func(f *award.Facts) {
			table(f).Offers[0].Lines[0].Unit, table(f).Offers[1].Lines[0].Unit = "kg", "tonne"
		},
		want: "needs_review | 1.a=5 b | unit_mismatch(b)"},
	{name: "an award by lot needs every item in one", table: "A|1|1|1", yaml: "method: {award: per_lot}", want: "invalid: item 1 is in no lot"},
	{name: "entries may say that every price includes tax",
		table: "A|1|1|10; B|1|1|11", yaml: "suppliers: [{id: a, terms: {tax_included: true}}, {id: b, terms: {tax_included: true}}]", want: "a | 1.a=10 2.b=11"},
	{name: "bids for separate lots are awarded by lot, each with its own marks",
		table: "A|X|1|1; A|Y|1|1; B|X|1|2; B|Y|1|2", want: "recommended | a=2 b=4 [X: b] [Y: a]",
		change: func(f *award.Facts) {
			byLot(f)
			f.Case.File, table(f).Offers[0].Lines[0].Excluded = "", &offer.Note{Text: "withdrawn"}
		}},
	{name: "a doubtful mark holds up only its lot",
		table: "A|X|1|1; A|Y|1|1; B|X|1|2; B|Y|1|2", yaml: "method: {award: per_lot}", want: "needs_review | a=2 b=4 | terms_mismatch(a) [X: needs_review] [Y: a]",
		change: func(f *award.Facts) {
			byLot(f)
			table(f).Offers[0].Lines[0].MaybeExcluded = &offer.Note{Text: "an odd status"}
		}},
	{name: "an award by item does not buy one item in two quantities",
		table: "A|1|10|9; B|1|12|8", yaml: "method: {award: per_item}",
		want: "needs_review | a b | terms_mismatch(a) terms_mismatch(b) [1: needs_review] [1-2: needs_review]", says: "both would be bought"},
	{name: "or under two codes",
		table: "A|X1|10|9; B|99|10|8", yaml: "method: {award: per_item}",
		change: describedAlike,
		want:   "needs_review | a b | terms_mismatch(a) terms_mismatch(b) [X1: needs_review] [99: needs_review]"},
	{name: "but codes that bidders share tell items apart",
		table: "A|1|1|1; A|2|1|1; B|2|1|2; B|3|1|2", yaml: "method: {award: per_item}", change: describedAlike,
		want: "recommended | a=2 b=4 [1: a] [2: a] [3: b]"},
	{name: "lines that two bidders each list alike are two, although they share a number",
		table: "A|1|10|1; B|1|10|2; C|1|12|1; D|1|12|2", yaml: "method: {award: per_item}",
		want: "recommended | a=10 c=12 b=20 d=24 [1: a] [1-2: c]"},
	{name: "a bidder who lists both lines shows that they are two",
		table: "A|1|10|9; A|1|12|9; B|1|12|8", yaml: "method: {award: per_item}", want: "recommended | b=96 a=198 [1: a] [1-2: b]"},
	{name: "a case cannot award such bids whole", table: "A|X|1|1; B|Y|1|2", change: byLot, want: "invalid: award each lot to its best bid"},
	{name: "an entry for no bidder is an error",
		table: "Oak|1|1|1", yaml: "suppliers: [{id: ash, excluded: late}]", want: `invalid: case.yaml, line 1: "ash" is not a bidder in bids.csv, which lists "Oak"`},
	{name: "a mark with two meanings is a doubt",
		table: "A|1|1|1; B|1|1|2", want: "needs_review | 1.b=2 a=1? | terms_mismatch(a)",
		change: func(f *award.Facts) { table(f).Offers[0].MaybeExcluded = &offer.Note{Text: "* has two meanings"} }},
	{name: "a non-responsive bidder is excluded",
		table: "A|1|1|1; B|1|1|2", want: "b | 1.b=2 a=1!excluded", says: "non-responsive (bids.csv, line 9)",
		change: func(f *award.Facts) { table(f).Offers[0].Excluded = &offer.Note{Text: "non-responsive", At: "line 9"} }},
	{name: "no bids is no award", table: "A|1|1|1", change: func(f *award.Facts) { table(f).Offers = nil }, want: "no_award |"},
	{name: "an unreadable contract is invalid", table: "A|1|1|1", change: func(f *award.Facts) { table(f).Failure = "line 3: bad" }, want: "invalid: line 3: bad"},
	{name: "so is an unreadable file", table: "A|1|1|1", change: func(f *award.Facts) { f.Readings[0].Failure = "a scan" }, want: "invalid: a scan"},
	{name: "and one that was never read", table: "A|1|1|1", change: func(f *award.Facts) { f.Readings = nil }, want: "invalid: bids.csv"},
	{name: "a material line far from the others' median is unbalanced",
		table: "A|1|1|40; A|2|1|60; A|3|1|9; B|1|1|20; B|2|1|90; B|3|1|1; C|1|1|20; C|2|1|91; C|3|1|1",
		want:  "a | 1.a=109 2.b=111 3.c=112", flags: "unbalanced(a) -unbalanced(b)", says: "item 1 comes to USD 40.00, against a median of USD 20.00 in the other bids (bids.csv, line 2). A line"},
	{name: "proposals in their own words are summed as they are",
		yaml: "suppliers: [{id: a, lines: [{description: Dell, quantity: 2, unit_price: 5}]}, {id: b, lines: [{description: HP, quantity: 2, unit_price: 6}]}]",
		want: "a | 1.a=10 2.b=12", flags: "scope_not_compared"},
	{name: "one such proposal does not hide that another covers part of a third",
		yaml: `suppliers:
  - {id: a, lines: [{item: desk, amount: 5}]}
  - {id: b, lines: [{item: desk, amount: 5}, {item: lamp, amount: 5}]}
  - {id: c, lines: [{item: office set, amount: 11}]}`,
		want: "needs_review | 1.b=10 2.c=11 a=5? | missing_term(a)", says: "no price is given for item lamp"},
	{name: "proposals that overlap may each be partial",
		yaml: "suppliers: [{id: a, lines: [{item: desk, amount: 4}, {item: lamp, amount: 4}]}, {id: b, lines: [{item: lamp, amount: 6}, {item: chair, amount: 6}]}]",
		want: "needs_review | a=8? b=12? | missing_term(a) missing_term(b)"},
	{name: "as may one that leaves a line of its own blank",
		yaml: "suppliers: [{id: a, lines: [{item: desk, amount: 4}, {item: lamp, quantity: 1, amount: No bid}]}, {id: b, lines: [{item: set, amount: 6}]}]",
		want: "needs_review | 1.b=6 a=4? | missing_term(a)"},
	{name: "but not for different quantities of one thing",
		yaml: "suppliers: [{id: a, lines: [{item: desk, quantity: 8, unit_price: 6}]}, {id: b, lines: [{item: desk, quantity: 10, unit_price: 5}]}]",
		want: "needs_review | a b | unit_mismatch(a) unit_mismatch(b)"},
	{name: "and a proposal that covers part of another is asked about",
		yaml: "suppliers: [{id: a, lines: [{item: desk, quantity: 1, amount: 6}]}, {id: b, lines: [{item: desk, description: Oak, quantity: 1, amount: 5}, {item: lamp, quantity: 1, amount: 5}]}]",
		want: "needs_review | 1.b=10 a=6? | missing_term(a)"},
}

func TestTabulations(t *testing.T) { play(t, tabulationScenarios) }

func TestBiddersGetTheSameReadableIDsInAnyOrder(t *testing.T) {
	facts := scenario{table: "Müller GmbH|1|1|1; A.B|1|1|2; A B|1|1|3; ***|1|1|4"}.facts(t)
	want := []string{"müller-gmbh", "a-b-2", "a-b", "bidder"}
	for range 2 {
		if ids, err := match.SupplierIDs(facts); err != nil || !slices.Equal(ids, want) {
			t.Errorf("ids %q (%v), want %q", ids, err, want)
		}
		slices.Reverse(table(&facts).Offers)
		slices.Reverse(want)
	}
}
