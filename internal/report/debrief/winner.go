package debrief

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/buyer"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/order"
	"github.com/bidproof/bidproof/internal/report/prose"
	"github.com/bidproof/bidproof/internal/tender"
)

// toWinner says what the supplier has won, and how its price comes about. It says nothing of any rival.
func (d *draft) toWinner() []prose.Block {
	c, id := d.c, d.to.ID
	result := "We are pleased to tell you that it was successful"
	if c.Split() {
		result += " for " + d.lotsWon(id)
	}
	if result += "."; len(d.won[id]) < len(d.entries[id]) {
		result += " A separate letter explains the rest."
	}
	blocks := d.opening("Award of ", result)
	if o := d.orders[id]; o != nil {
		tax := map[bool]string{true: "with", false: "without"}[c.TaxBasis == tender.Gross]
		blocks = append(blocks, paragraph("The award is for "+c.Currency.Format(o.Total)+". Prices were compared "+tax+" tax."))
		blocks = append(blocks, d.working(o)...)
	}
	next := "This letter is not an order or a contract. Please start no work until you have one from us."
	if d.from.ChallengeDays > 0 && len(c.Suppliers) > 1 {
		next += " The decision is open to challenge until " + d.lastDay() + "."
	}
	return append(blocks, d.closing(next+" If you believe that we have misread your bid, please tell us promptly.")...)
}

func (w *writer) lotsWon(supplier string) string {
	var ids []string
	for _, e := range w.entries[supplier] {
		if e.winner == e.bid {
			ids = append(ids, e.lot.ID)
		}
	}
	return lotNames(w.c, ids)
}

// working gives the sum of the items, lot by lot, and each charge. Where that would only repeat the total, it gives nothing.
func (d *draft) working(o *order.Order) []prose.Block {
	type sum struct {
		order.Line
		count int
	}
	var sums []sum
	for _, l := range o.Lines {
		if d.c.Method.Award != tender.PerLot {
			l.Lot = ""
		}
		if last := len(sums) - 1; last >= 0 && l.Kind == order.Item && sums[last].Kind == order.Item && sums[last].Lot == l.Lot {
			s := &sums[last]
			s.count, s.Price.Amount, s.Quoted.Amount = s.count+1, s.Price.Amount.Add(l.Price.Amount), s.Quoted.Amount.Add(l.Quoted.Amount)
		} else {
			sums = append(sums, sum{l, 1})
		}
	}
	converted := slices.ContainsFunc(sums, func(s sum) bool { return s.Quoted.Currency != "" && s.Quoted.Currency != d.c.Currency })
	if len(sums) == 1 && !converted {
		return nil
	}
	rows := [][]prose.Line{row("Your bid", "Amount")}
	for _, s := range sums {
		label := s.Description
		if s.Kind == order.Item && len(d.to.Lines) > 0 {
			label = figure.Count(s.count, "item")
		}
		if s.Lot != "" {
			label = memo.Capital(memo.LotName(d.c, s.Lot)) + ": " + strings.ToLower(label[:1]) + label[1:]
		}
		if converted && s.Kind == order.Item {
			label += ", quoted at " + s.Quoted.Currency.Format(s.Quoted.Amount)
		}
		rows = append(rows, row(label, d.c.Currency.Format(s.Price.Amount)))
	}
	total := row("Total", d.c.Currency.Format(o.Total))
	total[0][0].Strong, total[1][0].Strong = true, true
	return []prose.Block{{Kind: prose.Table, Rows: append(rows, total)}}
}

// public stands for whoever reads the notice: the winners' names are known to it, and no figure is its own.
func (w *writer) public() *award.Bid {
	reader := &award.Bid{Standing: award.Standing{ID: "\x00"}}
	for _, b := range w.c.Suppliers {
		if len(w.won[b.ID]) > 0 {
			reader.Name += " " + b.Name + " " + b.ID
		}
	}
	return reader
}

// notice names the winners, with the totals that a loser's letter gives, and no other bidder.
func (d *draft) notice() []prose.Block {
	name, description := d.purchase()
	title, settled := "Notice of award: ", "The evaluation was completed on "
	if len(d.won) == 0 {
		title = "Notice of no award: "
	}
	if d.Decision != nil {
		settled = "The decision was made on "
	}
	blocks := []prose.Block{paragraph(day(d.date)), heading(1, title+name)}
	if description != "" {
		blocks = append(blocks, paragraph(description))
	}
	blocks = append(blocks, paragraph(fmt.Sprintf("We received %s. %s%s.", figure.Count(len(d.c.Suppliers), "bid"), settled, day(d.Date()))))
	blocks = append(blocks, d.awarded()...)
	method := memo.Spaced(memo.Method(d.c))
	if d.Decision != nil && d.Decision.Kind == run.Overrides {
		method += " The buyer's recorded decision departs from that evaluation."
	}
	blocks = append(blocks, heading(2, "How the bids were compared"), paragraph(method))
	if text := d.challenge(); text != "" {
		blocks = append(blocks, paragraph(strings.TrimSpace(text)))
	}
	if d.from.Signatory != "" {
		blocks = append(blocks, lines(buyer.Lines(d.from.Signatory)...))
	}
	return blocks
}

func (w *writer) awarded() []prose.Block {
	c := w.c
	if lot := run.Lots(c)[0]; !c.Split() || len(w.won) == 0 {
		return []prose.Block{paragraph(w.outcome(entry{lot: &lot, winner: lot.Bid(w.Awards[lot.ID])}))}
	}
	amount := func(total *money.Decimal) string {
		if total == nil {
			return "not given"
		}
		return c.Currency.Format(*total)
	}
	rows := [][]prose.Line{row("Awarded to", "For", "Total")}
	var unawarded []string
	for _, lot := range c.Lots {
		if b := lot.Bid(w.Awards[lot.ID]); b == nil {
			unawarded = append(unawarded, memo.LotName(c, lot.ID))
		} else if b == w.won[b.ID][0] {
			rows = append(rows, []prose.Line{prose.Plain(memo.Name(b)), prose.Plain(w.lotsWon(b.ID)), prose.Plain(amount(w.publicTotal(b.ID)))})
		}
	}
	blocks := []prose.Block{{Kind: prose.Table, Rows: rows}}
	if unawarded != nil {
		blocks = append(blocks, paragraph("No award was made for "+strings.Join(unawarded, ", ")+"."))
	}
	return blocks
}
