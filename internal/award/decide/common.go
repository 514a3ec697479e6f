package decide

import (
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/price"
	"github.com/bidproof/bidproof/internal/tender/notation"
)

// askAboutCommon holds up an award that gives a supplier only some of what it priced, for the passages that every bid has.
// Those cannot set one bid apart, but they may forbid just that, as "Both lots or neither" does. It is one question for all.
func (e *judge) askAboutCommon(hearings []*hearing) {
	if !slices.ContainsFunc(e.all, func(p *leftover) bool { return p.mayForbid }) {
		return
	}
	wins, loses := map[*price.Bid]bool{}, map[*price.Bid]bool{}
	for _, k := range hearings {
		for _, c := range k.Contenders {
			if slices.Contains(k.first, c) {
				wins[c.Bid] = true
			} else if !c.Failures.Has(award.Incomplete) {
				loses[c.Bid] = true
			}
		}
	}
	var own []*leftover
	var ids, keys []string
	for _, b := range e.Bids {
		before := len(own)
		for _, p := range e.leftovers[b.Order] {
			if p.mayForbid && wins[b] && loses[b] {
				listed := *p
				listed.fate, own, keys = award.FateAsked, append(own, &listed), append(keys, p.words())
			}
		}
		if keys = append(keys, b.Identity()); len(own) > before {
			ids = append(ids, b.ID)
		}
	}
	if own == nil {
		return
	}
	slices.Sort(ids)
	d := ask.Doubt{Code: award.UnreadContent, Shared: award.Digest(slices.Compact(slices.Sorted(slices.Values(keys)))...),
		Question: "Every bid says this, and the award gives a supplier only some of what it priced. Does it forbid that, or change the price?" + enterTerms,
		Options:  []award.Option{ask.AsRead(noSuchTerm)}}
	d.Quotes, d.MoreQuotes = quotesOf(own)
	q := d.Put(ids...)
	if e.common, e.commonFate = q.ID, award.FateAnswered; e.Inquiry.Answer(q, ask.Doubt{}) != nil {
		return
	}
	e.commonFate = award.FateAsked
	for _, k := range hearings {
		if slices.ContainsFunc(k.Contenders, func(c *Contender) bool { return c.State != price.Ineligible && slices.Contains(ids, c.ID) }) {
			k.Status = award.NeedsReview
			k.refer(award.Finding{Code: q.Code, Suppliers: slices.Clone(ids), Message: "Every bid has words that bidproof does not understand, which may forbid a split award: " +
				notation.Quote(q.Quotes[0].Text) + " (" + string(q.Quotes[0].At) + ")."}, q)
		}
	}
}
