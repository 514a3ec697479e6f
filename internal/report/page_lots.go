package report

import (
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/memo"
)

// awards lists who wins what under a split award.
func (p *page) awards() {
	if !p.c.Split() {
		return
	}
	p.section("awards", "Awards")
	if shares := memo.Shares(p.c); p.c.Status == award.Recommended && p.c.Allocation == nil {
		p.table("", "Awards by supplier")
		p.write(`<th>Supplier</th><th class="n">§s won</th><th class="n">Total</th>`+endHead, p.lotNoun())
		for _, share := range first(shares, maxBids) {
			p.write(`<tr><th scope="row">§</th><td class="n">§</td>`, memo.Name(share.Bid), len(share.Lots))
			p.figure(p.amount(share.Total), share.Bid.Source)
			p.write(endRow)
		}
		p.write(endTable)
		p.leftOut(maxBids, len(shares), "suppliers", run.WorkbookFile)
	}
	budgeted := slices.ContainsFunc(p.c.Lots, func(l award.Lot) bool { return l.Budget != nil })
	p.table("", "Result of each "+p.lotNoun())
	p.write(`<th>§</th><th>Result</th><th>Supplier</th><th class="n">Bids</th><th class="n">Price</th>`, p.lotNoun())
	if budgeted {
		p.write(`<th class="n">Budget</th>`)
	}
	p.write(endHead)
	descriptions := p.descriptions()
	for _, i := range pick(len(p.c.Lots), maxLots, p.unsettled, never) {
		lot := &p.c.Lots[i]
		p.write(`<tr><th scope="row">§<small>§</small></th><td class="§">§</td>`, lot.ID, descriptions[i], statusTones[lot.Status], p.lotVerdict(lot))
		if b := lot.LeadingBid(); b != nil {
			p.write(`<td>§§</td><td class="n">§</td>`, memo.Name(b), when(lot.Winner == nil, "<small>leads as read</small>"), len(lot.Suppliers))
			p.figure(p.amount(b.Price), priceSource(b))
		} else {
			p.write(`<td></td><td class="n">§</td><td></td>`, len(lot.Suppliers))
		}
		if lot.Budget != nil {
			p.figure(p.amount(lot.Budget), p.caseFile())
		} else if budgeted {
			p.write("<td></td>")
		}
		p.write(endRow)
	}
	p.write(endTable)
	p.leftOut(maxLots, len(p.c.Lots), "results", run.WorkbookFile)
}

func (p *page) unsettled(lot int) bool { return p.c.Lots[lot].Winner == nil }

// lots gives the contest for each lot, those with no winner above all.
func (p *page) lots() {
	if !p.c.Split() {
		return
	}
	p.section("lots", p.lotNoun()+" by "+memo.LotNoun(p.c))
	shown := pick(len(p.c.Lots), maxLotsShown, p.unsettled, func(i int) bool {
		lot := &p.c.Lots[i]
		return p.isLinked("", lot.ID) || slices.ContainsFunc(lot.Suppliers, func(b award.Bid) bool { return p.isLinked(b.ID, lot.ID) })
	})
	p.leftOut(len(shown), len(p.c.Lots), "contests", run.WorkbookFile)
	descriptions := p.descriptions()
	for _, i := range shown {
		lot := &p.c.Lots[i]
		o, bids := &lot.Outcome, p.notable(&lot.Outcome, lot.ID, maxLotBids)
		p.write(`<h3 class="lot" id="§">§ § <span class="§">§</span><small>§</small></h3>`,
			memo.Anchor("", lot.ID), p.lotNoun(), lot.ID, statusTones[lot.Status], p.lotVerdict(lot), descriptions[i])
		if len(bids) == 0 {
			p.write("<p>No supplier priced it.</p>")
			continue
		}
		p.ranking(o, lot.ID, bids)
		p.priceChart(o, bids)
		p.scoring(o, bids)
		p.cards(lot.ID, bids)
		p.margins(o)
		p.statistics(o.Screens)
	}
}
