package advise

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/allot"
	"github.com/bidproof/bidproof/internal/award/decide"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/award/price"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// decidingEvaluators decides again without each evaluator's marks. A consensus stands, and so do marks that nobody else gave.
func (e adviser) decidingEvaluators(searcher *allot.Searcher) (flags []award.Finding) {
	if status := e.Comparison.Status; len(e.Evaluators) < 2 || status != award.Recommended && status != award.TechnicalRanked {
		return nil
	}
	for _, name := range e.Evaluators[:min(len(e.Evaluators), tender.MaxEvaluators)] {
		field := *e.Field
		field.LeftOut = name
		matrix, err := price.Bids(&field)
		if err != nil {
			continue
		}
		without, err := decide.Award(matrix, searcher)
		if err != nil {
			continue
		}
		if ids, change := e.changeIn(&without.Comparison); change != "" {
			flags = append(flags, award.Finding{Code: award.EvaluatorDecides, Suppliers: ids, Message: fmt.Sprintf("Without the marks of %s, %s.", phrase.Clip(name, 100), change)})
		}
	}
	return flags
}

// changeIn says how another comparison's result differs, and for whom. While the prices are sealed, the result is who passes.
func (e adviser) changeIn(other *award.Comparison) (ids []string, change string) {
	var changes []string
	if e.AllSealed() {
		for _, b := range e.Comparison.Suppliers {
			if now := other.Bid(b.ID); now.IsIneligible() != b.IsIneligible() {
				ids, changes = append(ids, b.ID), append(changes, b.Name+map[bool]string{true: " would fail", false: " would pass"}[now.IsIneligible()])
			}
		}
		return ids, phrase.Listing(changes, len(changes))
	}
	was, now := e.Comparison.Lots, other.Lots
	if !e.Split() {
		was, now = []award.Lot{{Outcome: e.Comparison.Outcome}}, []award.Lot{{Outcome: other.Outcome}}
	}
	for i, lot := range was {
		winner, leader := lot.WinningBid(), cmp.Or(now[i].WinningBid(), now[i].LeadingBid())
		if winner == nil || leader != nil && leader.ID == winner.ID {
			continue
		}
		what := "the award"
		if e.Split() {
			what = e.PartNoun() + " " + lot.ID
		}
		if ids = append(ids, winner.ID); leader == nil {
			changes = append(changes, what+" would not go to "+winner.Name+" outright")
		} else {
			ids, changes = append(ids, leader.ID), append(changes, what+" would go to "+leader.Name+" and not to "+winner.Name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids))), phrase.Listing(changes, len(changes))
}

func (e adviser) openedBefore() []award.Finding {
	if seals := e.Facts.Seals; seals != nil && seals.OpenedBefore != "" {
		return []award.Finding{{Code: award.PricesOpenedBefore, Suppliers: []string{},
			Message: "Run " + seals.OpenedBefore + " of this purchase showed prices before these marks were signed."}}
	}
	return nil
}

// rounds prices each earlier offer as a whole bid, by what it does price. The live one has the price that was compared.
func (e adviser) rounds(live []award.Bid) (all []award.Rounds) {
	if !slices.ContainsFunc(e.Field.Bids, func(b *match.Bid) bool { return len(b.Earlier) > 0 }) {
		return nil
	}
	prices := e.revisedPrices()
	for _, out := range live {
		b := e.ByID[out.ID]
		if len(b.Earlier) == 0 {
			continue
		}
		rounds := award.Rounds{Supplier: b.ID}
		for _, round := range slices.Backward(slices.Concat([]*match.Bid{b}, b.Earlier)) {
			r := award.Round{ID: round.ID, Source: round.Source, Price: prices[round.ID]}
			for _, o := range []*offer.Offer{round.Offer, round.Entered} {
				if o != nil && o.Submitted != nil {
					r.Submitted = cmp.Or(r.Submitted, o.Submitted.When)
				}
			}
			if round.Sealed {
				r.Source = round.Entry.Source.Name
			}
			if round == b {
				r.Price = out.Price
			}
			rounds.Offers = append(rounds.Offers, r)
		}
		all = append(all, rounds)
	}
	return all
}

// revisedPrices is empty where the rounds cannot be lined up together, as those of separate lots cannot.
func (e adviser) revisedPrices() map[string]*money.Decimal {
	prices := map[string]*money.Decimal{}
	field, err := e.WithRevised()
	if err != nil {
		return prices
	}
	if matrix, err := price.Bids(field); err == nil && !field.Split() {
		for _, c := range matrix.Rows[0].Cells {
			prices[c.ID] = money.Rounded(cmp.Or(c.Price.Shown, c.Partial), e.Currency.Places())
		}
	}
	return prices
}
