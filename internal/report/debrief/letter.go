package debrief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/prose"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// toLoser explains each lot that the supplier bid for and did not win.
func (d *draft) toLoser() []prose.Block {
	c, b, entries := d.c, d.to, d.entries[d.to.ID]
	result := "We regret that it was not successful."
	if Withdrawn(b) {
		result = "Our records show that it was withdrawn, so it took no part in the award."
	} else if len(d.won[b.ID]) > 0 {
		result = "It was successful in part. This letter explains the rest."
	}
	blocks := d.opening("Result of ", result)
	if len(entries) == 0 && !Withdrawn(b) {
		whole := entry{&award.Lot{}, b, nil}
		blocks = append(blocks, (&section{text: d.reasons(whole), results: [][][2]string{marks(b)}}).blocks(c)...)
	}
	for _, s := range d.sections() {
		blocks = append(blocks, s.blocks(c)...)
	}
	if c.IsSealed(b.ID) {
		blocks = append(blocks, paragraph("Your price was not opened."))
	}
	if Withdrawn(b) {
		return append(blocks, d.closing("If you did not withdraw your bid, please tell us promptly."+d.challenge())...)
	}
	d.leaveOutConsensus()
	blocks = append(blocks, heading(2, "How the bids were compared"), paragraph(memo.Spaced(memo.Method(c))))
	return append(blocks, d.closing("If you believe that we have misread your bid, please tell us promptly."+d.challenge())...)
}

// outcome names the winner and its total.
func (w *writer) outcome(e entry) string {
	if e.winner == nil {
		return "No award was made."
	}
	text := "The award went to " + memo.Name(e.winner)
	price := e.winner.Price
	if !w.givesLotPrices() {
		price = w.publicTotal(e.winner.ID)
	}
	switch won := len(w.won[e.winner.ID]); {
	case price == nil:
	case w.givesLotPrices() || won == 1:
		text += ", for " + w.c.Currency.Format(*price)
	default:
		text += fmt.Sprintf(", whose %d %ss come to %s", won, memo.LotNoun(w.c), w.c.Currency.Format(*price))
	}
	return memo.Message(text)
}

// givesLotPrices is false where a lot's price is a line price, or would show a rival's freight and rebate beside its total.
func (w *writer) givesLotPrices() bool {
	return w.c.Method.Award != tender.PerItem && w.c.Allocation == nil
}

// publicTotal returns what a winner is paid, or nil where that is the price of one item, which is a line price.
func (w *writer) publicTotal(winner string) *money.Decimal {
	if o := w.orders[winner]; o != nil && (w.c.Method.Award != tender.PerItem || len(o.Lots) > 1) {
		return &o.Total
	}
	return nil
}

var beatenOn = map[tender.MethodType]string{
	tender.LowestPrice:   "a lower evaluated price",
	tender.Weighted:      "a higher total score",
	tender.PricePerPoint: "a lower price per point",
}

// reasons never quotes a finding or a decision, since either may speak of a rival.
func (d *draft) reasons(e entry) []prose.Block {
	b := e.bid
	if len(b.Failures) > 0 {
		blocks := []prose.Block{paragraph("Your bid was not eligible:")}
		for _, failure := range b.Failures {
			blocks = append(blocks, item(d.failure(failure)))
		}
		return blocks
	}
	text := "Your bid met the requirements."
	if b.Eligible == nil {
		text = "Whether your bid met the requirements was not settled."
	}
	switch computed := e.lot.Winner; {
	case e.winner == nil:
	case computed == nil:
		text += " The evaluation left the result open, and the buyer settled it by a recorded decision."
	case *computed != e.winner.ID:
		text += " The award was made by a recorded decision of the buyer, which departs from the evaluation."
	case b.Rank == nil:
		text += " A point in it was open, but it would not have won however that was settled."
	case d.c.Allocation != nil:
		text += " " + d.loss(e)
	case d.c.Method.Award == tender.PerItem: // to tell a tie from a loss would give the winner's line price
		text += " The winning bid came first, by the method below or by the tie rule."
	case memo.Tied(d.c, e.winner, b):
		text += " It was level with the winning bid, and the tie rule decided."
	case b.Score != nil && e.winner.Score != nil && b.Score.Equal(*e.winner.Score):
		text += " The winning bid came first on the unrounded scores, or else by the tie rule."
	default:
		text += " The winning bid had " + beatenOn[d.c.Method.Type] + "."
	}
	blocks := []prose.Block{paragraph(text)}
	for _, f := range slices.Concat(e.lot.Review, e.lot.Flags) {
		if info := f.Code.Info(); info.Kind == award.KindReview && slices.Equal(f.Suppliers, []string{b.ID}) {
			blocks = append(blocks, item("Open point: "+strings.ToLower(info.Label)+"."))
		}
	}
	return blocks
}

// loss says why a lot went elsewhere, where the lots were awarded together.
func (d *draft) loss(e entry) string {
	for _, l := range d.c.Allocation.Lost {
		if l.Lot == e.lot.ID && l.Supplier == d.to.ID {
			return memo.Message(l.Message)
		}
	}
	return "The " + memo.LotNoun(d.c) + "s were awarded together, and the best allocation as a whole did not include this part of your bid."
}

// results returns the bid's own figures, each as a label and a value.
func (d *draft) results(e entry) (rows [][2]string) {
	c, b := d.c, e.bid
	add := func(label, value string) { rows = append(rows, [2]string{label, value}) }
	if b.Price != nil {
		add("Price", c.Currency.Format(*b.Price))
		if b.IsAdjusted() {
			add("Evaluated price", c.Currency.Format(*b.EvaluatedPrice))
		}
	}
	for i, test := range b.Tests[:min(len(b.Tests), len(c.Requirements))] {
		if r := c.Requirements[i]; test.Met != nil {
			result := map[bool]string{true: "met", false: "not met"}[*test.Met]
			if r.ID != "budget" { // beside that word, the supplier's own price would be taken for the budget
				result = d.stated(test) + ": " + result
			}
			add(requirement(r), result)
		}
	}
	// A supplier can work out the lowest price from its points for price, and those from its score.
	telling := slices.ContainsFunc(b.Points, forPrice) && !d.knowsLowest(e)
	if i := slices.IndexFunc(b.Points, forPrice); i >= 0 && !telling {
		add("Points for price", b.Points[i].Points.Trim().Grouped())
	}
	rows = append(rows, marks(b)...)
	if telling {
		add("Points for price, and score", "not given, since they would show another supplier's price")
	} else if b.Score != nil {
		add("Score", memo.Score(c, *b.Score))
	}
	// While a doubt is open a rank leaves out the bids in doubt, so a loser could be told that it came first.
	if b.Rank != nil && e.lot.Status != award.NeedsReview {
		add("Rank", fmt.Sprint(*b.Rank))
	}
	return rows
}

// marks returns a bid's points on the criteria.
func marks(b *award.Bid) (rows [][2]string) {
	for _, p := range b.Points {
		if !forPrice(p) {
			rows = append(rows, [2]string{"Points for " + memo.Spaced(p.Criterion), p.Points.Trim().Grouped()})
		}
	}
	return rows
}

// leaveOutConsensus passes the panel's reasons to the buyer. They are often comparisons, which describe a rival without naming it.
func (d *draft) leaveOutConsensus() {
	for _, m := range cmp.Or(d.c.Scorecard(d.to.ID), &award.Scorecard{}).Criteria {
		if m.Consensus != nil {
			d.leaveOut("The panel on " + memo.Spaced(m.Criterion) + ": " + m.Consensus.Reason)
		}
	}
}

// requirement gives no limit on the price, which bidders would bid up to if the purchase were tendered again.
func requirement(r award.Requirement) string {
	label := memo.Capital(memo.Spaced(r.Label))
	if r.ID == "budget" || r.ID == offer.Price {
		return label
	}
	return label + " (" + r.Rule + ")"
}

// stated screens a term that is text, which in a tabulation is the buyer's note of it.
func (d *draft) stated(test award.Test) string {
	if term, isTerm := d.to.Terms[test.Requirement]; isTerm && term.Number == nil && term.Bool == nil && !d.screen.remark(term.Text) {
		d.leaveOut(memo.Spaced(test.Requirement) + ": " + test.Stated)
		return "tested"
	}
	return cmp.Or(test.Stated, "tested")
}

func forPrice(p award.Points) bool { return p.Criterion == "price" }

// knowsLowest reports whether the lowest price of a lot is the supplier's own, or the winner's as the letter gives it.
func (d *draft) knowsLowest(e entry) bool {
	for _, b := range e.lot.Suppliers {
		lower := func(known *money.Decimal) bool { return known == nil || b.EvaluatedPrice.Cmp(*known) < 0 }
		if b.IsIneligible() || b.EvaluatedPrice == nil || !lower(e.bid.EvaluatedPrice) {
			continue
		}
		if e.winner == nil || !d.givesLotPrices() || e.winner.IsAdjusted() || lower(e.winner.Price) {
			return false
		}
	}
	return true
}
