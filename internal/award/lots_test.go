package award_test

import (
	"testing"

	"github.com/bidproof/bidproof/internal/award"
)

const (
	inLots    = "Lot,Description,Qty,Unit price,Amount\n"
	noLots    = "Description,Qty,Unit price,Amount\n"
	evenBid   = inLots + "1,Chair,10,110,1100\n2,Desk,10,110,1100\n"
	lotAward  = "award: per_lot"
	itemAward = "award: per_item"
	twoFiles  = "\nsuppliers: [{id: a, source: a.csv}, {id: b, source: b.csv}]\n"
	heldLots  = " [1: needs_review] [2: needs_review]"
)

// against holds a's quotation against one of 1,100 for each of lots 1 and 2.
func against(name, method, quotation, want string, answers ...string) scenario {
	return scenario{name: name, yaml: "currency: USD\nmethod: {" + method + "}" + twoFiles, files: map[string]string{"a.csv": quotation, "b.csv": evenBid}, want: want, answers: answers}
}

func (s scenario) rival(quotation string) scenario {
	s.files["b.csv"] = quotation
	return s
}

func (s scenario) saying(words string) scenario {
	s.says = words
	return s
}

func (s scenario) stored(want string) scenario {
	s.name, s.want, s.says, s.answers = s.name+", in a stored run", want, "", nil
	s.change = func(f *award.Facts) { f.NoOrderTerms = true }
	return s
}

func TestNoLotIsBoughtTwiceUnderTwoNames(t *testing.T) {
	const (
		sums   = " | a=2200 b=2200 "
		shared = "recommended" + sums + "[1: a] [2: b]"
		asked  = "needs_review | a=2200? b=2200? | terms_mismatch(a) terms_mismatch(a) terms_mismatch(b) terms_mismatch(b)"
	)
	named := func(first, second, method, want string, answers ...string) scenario {
		return against(first+" and "+second+", "+method, method, inLots+first+",Chair,10,100,1000\n"+second+",Desk,10,120,1200\n", want, answers...)
	}
	chairs := func(lot, price string) string { return inLots + lot + ",Chair,1," + price + "," + price + "\n" }
	play(t, []scenario{
		named("Lot 1", "LOT No. 2", lotAward, shared),
		named("Lot 1", "Lot 2", lotAward, "").stored("recommended" + sums + "[Lot 1: a] [Lot 2: a] [1: b] [2: b]"),
		named("01", "002", lotAward, shared),
		named("1 - Seating", "Los 2: Tables", lotAward, shared),
		named("Lot 1", "Lot 2", itemAward, "recommended"+sums+"[Chair: a] [Desk: b]"),
		named("Lot 1", "Lot 2", lotAward, "no_award"+sums+"[1: no_award] [2: b]").with(func(s *scenario) { s.yaml += "lots: [{id: Lot 01, budget: 900}]" }),
		named("Seating", "Tables", lotAward, asked+" [Seating: needs_review] [Tables: needs_review]"+heldLots).saying(`its lot "Seating" may be another bidder's lot "1"`),
		named("A", "B", lotAward, asked+" [A: needs_review] [B: needs_review]"+heldLots),
		named("3", "4", lotAward, asked+" [3: needs_review] [4: needs_review]"+heldLots),
		named("Seating", "Tables", lotAward, shared, "set:1", "set:2"),
		named("Seating", "Tables", itemAward, "recommended"+sums+"[Chair: a] [Desk: b]", "set:1", "set:2"),
		named("North", "South", lotAward, "recommended"+sums+"[North: a] [South: a] [1: b] [2: b]", "as_read", "as_read", "as_read", "as_read"),
		against("a title alone", lotAward, chairs("Seating", "9"), "recommended | a=9 b=10 [Seating: a]").rival(chairs("1 - Seating", "10")),
		against("two lots in one name", lotAward, inLots+"1 and 2,Furniture,1,9,9\n",
			"needs_review | a=9? b=10? | terms_mismatch(a) terms_mismatch(b) [1 and 2: needs_review] [1: needs_review]").rival(chairs("1", "10")),
		against("one number with two titles", lotAward, inLots+"1 - Desks,Desk,2,9,18\n",
			"needs_review | b=10? a=18? | terms_mismatch(a) terms_mismatch(b) [1 - Desks: needs_review] [1 - Seating: needs_review]").rival(chairs("1 - Seating", "10")),
		against("a bidder's own two lots stay two", lotAward, chairs("1", "9")+"1 - Spares,Castor,1,2,2\n", "recommended | b=10 a=11 [1: a] [1 - Spares: a]").rival(chairs("1", "10")),
		against("each bids for another lot of one series", lotAward, inLots+"Lot 2,Desk,1,9,9\n", "recommended | a=9 b=10 [Lot 2: a] [1: b]").rival(chairs("1", "10")),
		against("items need no lots", itemAward, noLots+"Chair,10,100,1000\nDesk,10,120,1200\n", "recommended"+sums+"[Chair: a] [Desk: b]"),
		against("schedules that hold the same line", lotAward, noLots+"Schedule A\nChair,10,100,1000\nSchedule B\nChair,10,120,1200\n", "recommended"+sums+"[A: a] [B: b]").
			rival(inLots + "A,Chair,10,110,1100\nB,Chair,10,110,1100\n"),
	})
}

func TestAMisstatedTotalMayLieInAnyLot(t *testing.T) {
	const (
		lines = inLots + "1,Chair,10,115,1150\n2,Desk,10,115,1150\n"
		sums  = " | b=2200 a=2300 "
		asked = "needs_review" + sums + "| arithmetic_changes_winner(a) arithmetic_changes_winner(a)" + heldLots
		allB  = "recommended" + sums + "[1: b] [2: b]"
	)
	low := against("too low", lotAward, lines+",Total,,,2000\n", asked)
	play(t, []scenario{
		low, low.stored(allB),
		against("too little to matter", lotAward, lines+",Total,,,2290\n", allB),
		against("placed by a person", lotAward, lines+",Total,,,2000\n", "recommended | a=2000 b=2200 [1: a] [2: b]", "add:-300", "as_read", "as_read"),
		against("where stated figures govern", lotAward+", arithmetic: extended", lines+",Total,,,2000\n", asked),
		against("where lots depend on each other", lotAward+", limits: {max_suppliers: 1}", lines+",Total,,,2000\n", asked),
		against("of a bid for one lot", lotAward+", arithmetic: extended", inLots+"1,Chair,10,115,1150\n,Total,,,1000\n", "recommended | a=1000 b=2200 [1: a] [2: b]", "as_read"),
	})
}

func TestWhatEveryBidSaysMayForbidASplit(t *testing.T) {
	const (
		words  = "\nBoth lots or neither.\n"
		halves = inLots + "1,Chair,10,100,1000\n2,Desk,10,120,1200\n" + words
		shared = "recommended | a=2200 b=2200 [1: a] [2: b]"
		asked  = "needs_review | a=2200 b=2200 | unread_content(a,b) unread_content(a,b)" + heldLots
	)
	split := against("split", lotAward, halves, asked).rival(evenBid + words)
	passed := against("answered once", lotAward, halves, shared, "as_read").rival(evenBid + words)
	play(t, []scenario{
		split, split.stored(shared), passed,
		against("under limits", lotAward+", limits: {max_lots: 1}", halves, asked).rival(evenBid + words),
		against("one supplier wins all", lotAward, inLots+"1,Chair,10,100,1000\n2,Desk,10,100,1000\n"+words, "recommended | a=2000 b=2200 [1: a] [2: a]").rival(evenBid + words),
		against("each wins all that it priced", lotAward, inLots+"1,Chair,1,9,9\n"+words, "recommended | b=8 a=9 [1: a] [2: b]").rival(inLots + "2,Desk,1,8,8\n" + words),
		against("only listed", lotAward+", unread: list", halves, shared).rival(evenBid + words),
	})
	later := split.facts(t)
	if later.Passed = evaluate(t, passed.facts(t)).Passed(); summary(evaluate(t, later)) != shared {
		t.Error("words that were passed are asked about again")
	}
}
