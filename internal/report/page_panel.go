package report

import (
	"cmp"
	"strconv"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/memo"
)

// marks shows what each evaluator gave and said, unless the case only states one score for each criterion.
func (p *page) marks() {
	if !p.hasPanel() {
		return
	}
	p.section("marks", "The evaluators' marks")
	cards := first(p.c.Panel, maxEntries)
	for _, card := range cards {
		name := memo.Name(p.c.Bid(card.Supplier))
		p.write("<h3>§</h3>", name)
		p.table("marks", "Marks for "+card.Supplier)
		p.write(`<th>Criterion</th><th>Evaluator</th><th class="n">Mark</th><th>Comment</th>` + endHead)
		for _, row := range markRows(card) {
			mark := "–"
			if row.value != nil {
				mark = plain(*row.value)
			}
			p.write(`<tr§><th scope="row">§</th><td>§</td><td class="n">§</td><td>§<small>§</small></td>`+endRow,
				when(row.counts, ` class="counted"`), row.criterion, row.by, mark, row.comment, string(row.from))
		}
		p.write(endTable)
	}
	p.leftOut(len(cards), len(p.c.Panel), "bids", run.WorkbookFile)
}

func (p *page) rounds() {
	if len(p.c.Rounds) == 0 {
		return
	}
	p.section("rounds", "Rounds")
	p.write(`<p class="aside">Only each supplier's last offer was compared.</p>`)
	p.table("", "Rounds")
	p.write(`<th>Supplier</th><th>Round</th><th>Submitted</th><th class="n">Price</th><th class="n">Change</th>` + endHead)
	for _, r := range first(p.c.Rounds, maxBids) {
		for i, o := range r.Offers {
			change := "–"
			if before := r.Offers[max(i-1, 0)].Price; i > 0 && before != nil && o.Price != nil {
				change = p.amount(new(o.Price.Sub(*before)))
			}
			p.write(`<tr><th scope="row">§</th><td>§<small>§</small></td><td>§</td>`, memo.Name(p.c.Bid(r.Supplier)), strconv.Itoa(i+1), o.ID, cmp.Or(string(o.Submitted), "–"))
			p.figure(memo.RoundPrice(p.c, r.Supplier, o), o.Source)
			p.write(`<td class="n">§</td>`+endRow, change)
		}
	}
	p.write(endTable)
	p.leftOut(maxBids, len(p.c.Rounds), "suppliers", run.ComparisonFile)
}

func (p *page) seals() {
	if p.c.Envelopes == nil || len(p.c.Envelopes.Sealed) == 0 {
		return
	}
	p.section("sealed", "Sealed price files")
	p.table("", "Sealed price files")
	p.write(`<th>Supplier</th><th>File</th><th>SHA-256</th>` + endHead)
	for _, s := range first(p.c.Envelopes.Sealed, maxBids) {
		p.write(`<tr><th scope="row">§</th><td>§</td><td><code>§</code></td>`+endRow, memo.Name(p.c.Bid(s.Supplier)), s.Source, s.SHA256)
	}
	p.write(endTable)
	p.leftOut(maxBids, len(p.c.Envelopes.Sealed), "files", run.AdmissionFile)
}

// priceCell writes a bid's price with its source, or that it is sealed.
func (p *page) priceCell(b *award.Bid) {
	if p.c.IsSealed(b.ID) {
		p.figure(memo.Price(p.c, b), "see the sealed files")
	} else {
		p.figure(memo.Price(p.c, b), priceSource(b))
	}
}
