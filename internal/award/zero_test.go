package award_test

import "testing"

func TestAPriceOfZeroWinsOnlyOnceAPersonSaysThatItIsAnOffer(t *testing.T) {
	const (
		whole = "suppliers: [{id: a, terms: {price: 0, freight: 5}}, {id: b, terms: {price: 10}}]"
		lots  = "method: {award: per_item}\nitems: [{id: x, quantity: 1}, {id: y, quantity: 1}, {id: z, quantity: 1}]"
		table = "a|x|1|0; a|y|1|0; a|z|1|5; b|x|1|7; b|y|1|7; b|z|1|7"
		filed = "suppliers: [{id: a, source: a.csv}, {id: b, terms: {price: 10}}]"
	)
	play(t, []scenario{
		{name: "entered", yaml: whole, want: "needs_review | 1.b=10 a=5? | unclear_standing(a)", leader: "a"},
		{name: "no bid", yaml: whole, answers: say("set:no"), want: "b | 1.b=10 a!incomplete"},
		{name: "the real price", yaml: whole, answers: say("add:4"), want: "a | 1.a=9 2.b=10"},
		{name: "a quotation's total", yaml: filed, files: map[string]string{"a.csv": "Total,$0.00\n"}, want: "needs_review | 1.b=10 a=0? | unclear_standing(a)"},
		{name: "a form that was left at zero", yaml: filed, files: map[string]string{"a.csv": "Description,Qty,Unit price\nDesk,2,0\nChair,3,0\n"},
			want: "needs_review | 1.b=10 a=0? | unclear_standing(a)"},
		{name: "a list of bids", yaml: "tabulation: t.csv", files: map[string]string{"t.csv": "Bidder,Total bid\nA Ltd,0\nB Ltd,10\n"},
			want: "needs_review | 1.b-ltd=10 a-ltd=0? | unclear_standing(a-ltd)"},
		{name: "one that fails anyway is not asked about", yaml: warranty + "suppliers: [{id: a, terms: {price: 0, warranty_months: 1}}, {id: b, terms: {price: 10, warranty_months: 24}}]",
			want: "b | 1.b=10 a=0!insufficient_warranty"},
		{name: "items at zero", yaml: lots, table: table, want: "needs_review | a=5 b=21 | unclear_standing(a) unclear_standing(a) [x: needs_review] [y: needs_review] [z: a]"},
		{name: "one answer covers them, and leaves the bid's other items", yaml: lots, table: table, answers: say("set:no"), want: "recommended | a=5 b=21 [x: b] [y: b] [z: a]"},
	})
}

func TestALargeItemAtZeroIsAskedAbout(t *testing.T) {
	const (
		two  = "suppliers: [{id: a, source: a.csv}, {id: b, source: b.csv}]"
		head = "Description,Quantity,Unit price\nChair,10,"
	)
	desks := func(a, b string) map[string]string {
		return map[string]string{"a.csv": head + "50\nDesk,1," + a + "\n", "b.csv": head + "60\nDesk,1," + b + "\n"}
	}
	play(t, []scenario{
		{name: "in a quotation", yaml: two, files: desks("0.00", "400"), want: "needs_review | 1.b=1000 a=500? | unclear_standing(a)", says: "is zero"},
		{name: "it is free", yaml: two, files: desks("0.00", "400"), answers: say("as_read"), want: "a | 1.a=500 2.b=1000"},
		{name: "it has a price", yaml: two, files: desks("0.00", "400"), answers: say("add:600"), want: "b | 1.b=1000 2.a=1100"},
		{name: "a small thing is thrown in", yaml: two, files: desks("0.00", "20"), want: "a | 1.a=500 2.b=620"},
		{name: "in a tabulation", table: "A|x|1|0; A|y|1|500; B|x|1|600; B|y|1|400", want: "needs_review | 1.b=1000 a=500? | unclear_standing(a)"},
	})
}
