package statement

import (
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/prose"
	"github.com/bidproof/bidproof/internal/tender"
)

// closePercent is the lead, inclusive, up to which a lot counts as close.
const closePercent = 2

// shares says what each of the main winners of a split award gets.
func (o *Offer) shares() {
	c := o.c
	if c.Status != award.Recommended {
		return
	}
	shares := memo.Shares(c)
	slices.SortStableFunc(shares, func(a, b memo.Share) int { return descending(a.Total, b.Total) })
	for _, share := range first(shares, maxBids) {
		text := memo.Name(share.Bid) + " wins " + o.lotNames(share.Lots)
		if share.Total != nil {
			text += " for " + c.Currency.Format(*share.Total)
			if c.Total != nil && c.Total.Sign() > 0 {
				text += ", which is " + figure.Percent(*share.Total, *c.Total) + " of the total"
			}
		}
		o.add(Outcome, o.of("share", share.Bid), sentence("%s", text)+" "+o.paid(share.Bid.ID), share.Bid)
	}
}

// descending puts what is not known first, and then the largest.
func descending(a, b *money.Decimal) int {
	switch {
	case a != nil && b != nil:
		return b.Cmp(*a)
	case a != nil:
		return 1
	case b != nil:
		return -1
	}
	return 0
}

// lotNames names a few lots, and counts many.
func (o *Offer) lotNames(ids []string) string {
	noun := memo.LotNoun(o.c)
	if len(ids) > maxListed {
		return figure.Count(len(ids), noun)
	}
	var clipped []string
	for _, id := range ids {
		clipped = append(clipped, prose.Clip(id, memo.MaxName))
	}
	return plural(len(ids), noun, noun+"s") + " " + memo.Series(clipped, maxListed)
}

// lots gives the contest for the lots that matter most: those in doubt, and then the dearest.
func (o *Offer) lots() {
	c := o.c
	var lots []*award.Lot
	worth := map[*award.Lot]*money.Decimal{}
	for i := range c.Lots {
		lot := &c.Lots[i]
		if b := front(&lot.Outcome); b != nil && len(lot.Review) == 0 {
			worth[lot] = b.Price
		}
		// Where the limits leave no allocation, a lot that has eligible bids is not the cause.
		if lot.Status != award.NoAward || lot.Count((*award.Bid).IsEligible) == 0 {
			lots = append(lots, lot)
		}
	}
	slices.SortStableFunc(lots, func(a, b *award.Lot) int { return descending(worth[a], worth[b]) })
	for _, lot := range first(lots, maxLots) {
		text, named := o.contest(lot)
		s := o.add(Comparison, "lot."+o.Lots[lot.ID], text, named...)
		i := slices.IndexFunc(c.Items, func(item award.Item) bool { return item.ID == lot.ID && item.Description != "" })
		if i >= 0 && c.Method.Award == tender.PerItem {
			s.Detail = sentence("The item is %s", itemName(c.Items[i]))
		}
	}
}

func (o *Offer) contest(lot *award.Lot) (string, []*award.Bid) {
	name, b := memo.LotName(o.c, lot.ID), front(&lot.Outcome)
	var text string
	switch {
	case lot.Status == award.NoAward:
		return sentence("No bid is eligible for %s", name), nil
	case b == nil && len(lot.Review) > 0:
		return sentence("%s needs review: %s", memo.Capital(name), strings.ToLower(lot.Review[0].Code.Info().Label)), nil
	case b == nil:
		return sentence("%s needs review", memo.Capital(name)), nil
	case o.c.Status == award.Recommended:
		text = sentence("%s goes to %s for %s", memo.Capital(name), memo.Name(b), o.offered(b))
	case o.c.Allocation != nil:
		text = sentence("The best allocation found gives %s to %s for %s", name, memo.Name(b), o.offered(b))
	case lot.Status == award.NeedsReview:
		text = sentence("%s needs review; as read, it would go to %s for %s", memo.Capital(name), memo.Name(b), o.offered(b))
	default:
		text = sentence("The best eligible bid for %s is that of %s, at %s", name, memo.Name(b), o.offered(b))
	}
	named := []*award.Bid{b}
	if i := slices.IndexFunc(lot.Suppliers, func(other award.Bid) bool { return other.ID != b.ID && other.IsEligible() && other.Rank != nil }); i >= 0 {
		rival := &lot.Suppliers[i]
		text, named = text+" "+sentence("Its strongest rival, %s, bid %s", memo.Name(rival), o.offered(rival)), append(named, rival)
		if b.Rank != nil && *rival.Rank < *b.Rank && o.c.Allocation != nil {
			text += " That bid ranks first here, but the limits or the suppliers' terms pass it over."
		}
	}
	if slices.ContainsFunc(named, func(b *award.Bid) bool { return o.paid(b.ID) != "" }) {
		text += " Rebates and freight count on the whole order."
	}
	return text, named
}

// unplaced names the bidders that get nothing.
func (o *Offer) unplaced() {
	if losers := o.losers(); losers != nil && o.c.Status == award.Recommended {
		who, named := names(losers)
		o.add(Comparison, "unplaced", sentence("%s %s no %s", who, plural(len(losers), "wins", "win"), memo.LotNoun(o.c)), named...)
	}
}

// losers returns the bids that win nothing.
func (o *Offer) losers() (bids []*award.Bid) {
	ahead := o.ahead()
	for i := range o.c.Suppliers {
		if b := &o.c.Suppliers[i]; !ahead[b.ID] {
			bids = append(bids, b)
		}
	}
	return bids
}

// ahead holds the suppliers that win or lead in the case, or in one of its lots.
func (o *Offer) ahead() map[string]bool {
	ids := map[string]bool{}
	if b := front(&o.c.Outcome); b != nil {
		ids[b.ID] = true
	}
	for i := range o.c.Lots {
		if b := front(&o.c.Lots[i].Outcome); b != nil {
			ids[b.ID] = true
		}
	}
	return ids
}

func (o *Offer) closeLots() {
	var ids []string
	for i := range o.c.Lots {
		if s := o.c.Lots[i].Sensitivity; s != nil && s.MarginPercent != nil && s.MarginPercent.Cmp(money.FromInt(closePercent)) <= 0 {
			ids = append(ids, o.c.Lots[i].ID)
		}
	}
	if ids != nil && o.c.Allocation == nil {
		o.add(Risks, "close", sentence("The best bid leads by %d%% or less in %s", closePercent, o.lotNames(ids)))
	}
}
