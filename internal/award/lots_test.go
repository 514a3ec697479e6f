package award_test

import (
	"strings"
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
		against("a price for both lots", lotAward, evenBid+"Both,Chairs and desks,10,200,2000\n",
			"needs_review | b=1000 a=4200 | terms_mismatch(a) [1: b] [2: a] [Both: needs_review]").rival(inLots + "1,Chair,10,100,1000\n"),
		against("only a stray name is asked about", lotAward, inLots+"Spares,Castor,1,2,2\n",
			"needs_review | a=2? c=9 b=10 | terms_mismatch(a) [Spares: needs_review] [Seating: c]").rival(chairs("Seating", "10")).with(func(s *scenario) {
			s.yaml, s.files["c.csv"] = strings.Replace(s.yaml, "}]", "}, {id: c, source: c.csv}]", 1), chairs("Seating", "9")
		}),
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
		against("where stated figures govern", lotAward+", arithmetic: extended", lines+",Total,,,2000\n", "needs_review"+sums+"| terms_mismatch(a) terms_mismatch(a)"+heldLots),
		against("of one lot", lotAward, inLots+"1,Chair,10,115,1150\n1,Subtotal,,,1000\n2,Desk,10,115,1150\n", "needs_review"+sums+"| terms_mismatch(a) [1: needs_review] [2: b]"),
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

func TestAChargeCountsWhereItsFileTiesIt(t *testing.T) {
	const (
		chair, desk = "1,Chair,10,115,1150\n", "2,Desk,10,130,1300\n"
		dear        = inLots + chair + desk
		cheap       = inLots + "1,Chair,10,100,1000\n2,Desk,10,100,1000\n"
		items       = noLots + "Chair,10,110,1100\nDesk,10,110,1100\n"
		net         = ",Total,,,2205\n"
		deskOff     = "recommended | b=2200 a=2205 [1: b] [2: a]"
		spread      = "recommended | b=2200 a=2205 [1: a] [2: b]"
		fifthOff    = "recommended | a=2190 b=2200 [1: b] [2: a]"
		carried     = "recommended | a=2160 b=2200 [1: a] [2: b]"
		unplaced    = " | uncounted_cost(a) uncounted_cost(a)" + heldLots
		flat        = dear + ",Discount,,,-245\n" + net
		onEachRow   = "Lot,Description,Qty,Unit price,Amount,Freight\n1,Chair,10,100,1000,150\n2,Desk,10,100,1000,150\n"
	)
	worded := against("a discount that names its lot", lotAward, dear+",Subtotal,,,2450\n,Discount Lot 2,,,-245\n"+net, deskOff)
	play(t, []scenario{
		worded, worded.stored(spread),
		against("where items are listed", lotAward, dear+",Discount Lot 2,,,-245\n"+net, deskOff).with(func(s *scenario) {
			s.yaml += "items: [{id: c, description: Chair, quantity: 10, lot: '1'}, {id: d, description: Desk, quantity: 10, lot: '2'}]"
		}),
		against("in its lot's row", lotAward, dear+"2,Discount,,,-245\n"+net, deskOff),
		against("between the lots", lotAward, inLots+desk+",Discount,,,-245\n"+chair+net, "recommended | b=2200 a=2205 [2: a] [1: b]"),
		against("under its item", itemAward, noLots+"Desk,10,130,1300\nDiscount,,,-245\nChair,10,115,1150\nTotal,,,2205\n", "recommended | b=2200 a=2205 [Desk: a] [Chair: b]").rival(items),
		against("in its lot's total", lotAward, noLots+"Lot 1\nChair,10,115,1150\nTotal lot 1,,,1150\nLot 2\nDesk,10,130,1300\nDiscount,,,-245\nTotal lot 2,,,1055\n", deskOff),
		against("a rate for one lot", lotAward, dear+",Discount Lot 2,,,20%\n", fifthOff),
		against("a rate for one lot of a whole award", "award: whole", dear+",Discount Lot 2,,,15%\n", "b | 1.b=2200 2.a=2255"),
		against("a rate for each lot", lotAward, dear+",Discount Lot 1,,,2%\n,Discount Lot 2,,,20%\n", "recommended | a=2167 b=2200 [1: b] [2: a]"),
		against("a rate on all the lines", lotAward, dear+",Discount 10%,,,-245\n"+net, spread),
		against("one lot's and then the whole's", lotAward, dear+",Discount Lot 2,,,-250\n,Subtotal,,,2200\n,Discount 2%,,,-44\n,Total,,,2156\n", "recommended | a=2156 b=2200 [1: b] [2: a]"),
		against("a rate under the last heading", lotAward, noLots+"Lot 1\nChair,10,115,1150\nLot 2\nDesk,10,130,1300\nDiscount,,,20%\n", "needs_review | a=1960 b=2200"+unplaced),
		against("an amount for no one lot", lotAward, flat, "needs_review | b=2200 a=2205"+unplaced),
		against("which a person places", lotAward, flat, deskOff, "set:2"),
		against("or spreads", lotAward, flat, spread, "as_read"),
		against("or drops", lotAward, flat, "recommended | b=2200 a=2450 [1: b] [2: b]", "set:none"),
		against("but not if it is too small to matter", lotAward, dear+",Discount,,,-20\n,Total,,,2430\n", "recommended | b=2200 a=2430 [1: b] [2: b]"),
		against("a loser's discount on some goods", lotAward, inLots+"1,Chair,10,125,1250\n2,Desk,10,125,1250\n,Discount on desks,,,-200\n,Total,,,2300\n", "needs_review | b=2200 a=2300"+unplaced),

		against("freight that names its lot", lotAward, cheap+",Freight Lot 1,,,10\n,Freight Lot 2,,,150\n,Total,,,2160\n", carried),
		against("under each heading", lotAward, noLots+"Lot 1\nChair,10,100,1000\nFreight,,,10\nLot 2\nDesk,10,100,1000\nFreight,,,150\nTotal,,,2160\n", carried),
		against("in each lot's total", lotAward, noLots+"Lot 1\nChair,10,100,1000\nFreight,,,10\nTotal lot 1,,,1010\nLot 2\nDesk,10,100,1000\nFreight,,,150\nTotal lot 2,,,1150\n", carried),
		against("beside each item", itemAward, "Description,Qty,Unit price,Amount,Freight\nChair,10,100,1000,10\nDesk,10,100,1000,150\n", "recommended | a=2160 b=2200 [Chair: a] [Desk: b]").rival(items),
		against("for the whole", lotAward, cheap+",Freight,,,150\n,Total,,,2150\n", "recommended | a=2000 b=2200 [1: a] [2: a]"),
		against("the same on each row", lotAward, onEachRow, "needs_review | a=2000 b=2200"+unplaced),
		against("and paid for each", lotAward, onEachRow, "recommended | b=2200 a=2300 [1: b] [2: b]", "set:each"),

		against("tax in one lot's total", lotAward, noLots+"Lot 1\nChair,10,100,1000\nVAT 25%,,,250\nTotal lot 1,,,1250\nLot 2\nDesk,10,100,1000\nTotal lot 2,,,1000\n",
			"recommended | b=2200 a=2250 [1: b] [2: a]").with(func(s *scenario) { s.yaml += "tax_basis: gross" }),

		against("a fee for one lot", lotAward, cheap+",Handling fee Lot 2,,,150\n,Total,,,2150\n", "recommended | a=2150 b=2200 [1: a] [2: b]"),
		against("a fee for the whole is no item", itemAward, cheap+",Handling fee,,,250\n,Total,,,2250\n", "recommended | a=2000 b=2200 [Chair: b] [Desk: b]"),
		against("a loser's fee on some goods", lotAward, cheap+",Assembly of desks,,,250\n,Total,,,2250\n", "needs_review | a=2000 b=2200"+unplaced),
		against("a credit is no item", itemAward, noLots+"Chair,10,115,1150\nDesk,10,130,1300\nTrade-in,1,-245,-245\n",
			"needs_review | b=2200 a=2205 | uncounted_cost(a) [Chair: b] [Desk: b] [Trade-in: needs_review]").rival(items),
	})
}

func TestALotIsTestedOnItsOwnRows(t *testing.T) {
	const (
		head  = "Lot,Description,Qty,Unit price,Delivery days,Warranty months\n"
		rules = "requirements: {max_delivery_days: 30, min_warranty_months: 12}\nsuppliers: [{id: a, source: a.csv}, {id: b, source: b.csv}]\n"
		byLot = rules + "method: {award: per_lot}"
	)
	files := func(rows string) map[string]string {
		return map[string]string{"a.csv": head + rows, "b.csv": head + "1,Chair,10,110,10,12\n2,Desk,10,110,10,12\n"}
	}
	late := files("1,Chair,10,100,30,12\n2,Desk,10,100,90,12\n")
	play(t, []scenario{
		{name: "one lot is late", yaml: byLot, files: late, want: "recommended | a=2000 b=2200 [1: a] [2: b]"},
		{name: "each lot misses something", yaml: byLot, files: files("1,Chair,10,100,10,6\n2,Desk,10,100,90,24\n"),
			want: "recommended | a=2000!insufficient_warranty!late_delivery b=2200 [1: b] [2: b]"},
		{name: "a row says nothing", yaml: byLot, files: files("1,Chair,10,100,,12\n2,Desk,10,100,90,12\n"), want: "recommended | a=2000!late_delivery b=2200 [1: b] [2: b]"},
		{name: "a whole award goes by the worst", yaml: rules, files: late, want: "b | 1.b=2200 a=2000!late_delivery"},
		{name: "a rival's discount beside a lot's price", yaml: "method: {award: per_lot}\ntabulation: t.csv",
			files: map[string]string{"t.csv": "Supplier,Lot,Price,Discount\nA,1,1150,0%\nA,2,1300,20%\nB,1,1100,0%\nB,2,1100,0%\n"},
			want:  "needs_review | b=2200 a=2450 | unread_content(a) unread_content(a) [1: needs_review] [2: needs_review]"},
	})
	c := evaluate(t, scenario{yaml: byLot, files: late}.facts(t))
	if test := c.Lots[0].Suppliers[0].Tests[0]; test.Stated != "30 days" || !*test.Met {
		t.Errorf("the winner of the first lot shows %+v", test)
	}
}

func TestAQuotationMayBeOnePriceForEachLot(t *testing.T) {
	const (
		whole = "suppliers: [{id: a, source: a.csv}, {id: b, source: b.csv}]\n"
		byLot = whole + "method: {award: per_lot}"
	)
	files := func(rows string) map[string]string {
		return map[string]string{"a.csv": "Lot,Price\n" + rows, "b.csv": "Lot,Price\nLot 1,1100\nLot 2,1150\n"}
	}
	play(t, []scenario{
		{name: "named alike", yaml: byLot, files: files("Lot 1,1000\nLot 2,1200\n"), want: "recommended | a=2200 b=2250 [Lot 1: a] [Lot 2: b]"},
		{name: "numbered, with a total", yaml: byLot, files: files("1,1000\n2,1200\nTotal,2200\n"), want: "recommended | a=2200 b=2250 [1: a] [2: b]"},
		{name: "a discount on one", yaml: byLot, files: files("1,1000\n2,1200\nDiscount lot 2,-200\nTotal,2000\n"), want: "recommended | a=2000 b=2250 [1: a] [2: a]"},
		{name: "typed at full width", yaml: byLot, files: files("Lot 1,１０００\nLot 2,1200\n"), want: "recommended | a=2200 b=2250 [Lot 1: a] [Lot 2: b]"},
		{name: "awarded whole", yaml: whole, files: files("1,1000\n2,1200\n"), want: "a | 1.a=2200 2.b=2250"},
	})
}
