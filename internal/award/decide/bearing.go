package decide

import (
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/award/price"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// askAboutPassages holds up the award for the passages that bear on it: all the leader's, any that leave a
// bid's figures unproven, and those of a rival that could move it. A bid that is tying counts as a leader wherever it might win.
func (k *hearing) askAboutPassages(rivals, tying map[*price.Bid]bool) {
	if len(k.all) == 0 {
		return
	}
	referred := map[string]int{}
	for _, c := range k.Contenders {
		leads := slices.Contains(k.first, c) || tying[c.Bid] && c.State != price.Ineligible
		if !leads && !rivals[c.Bid] && !slices.ContainsFunc(k.leftovers[c.Order], unproven) && !slices.ContainsFunc(k.general, unproven) {
			continue
		}
		for _, m := range k.matters(c.Bid) {
			if leads || m.code == award.UnprovenReading && !c.Failures.Has(award.Excluded) || rivals[c.Bid] && slices.ContainsFunc(m.passages, k.moves) {
				m.mark(award.FateAsked, m.question.ID)
				if i, known := referred[m.question.ID]; known {
					k.review[i].Suppliers = append(k.review[i].Suppliers, c.ID)
					k.questions.Add(m.question)
				} else {
					referred[m.question.ID] = len(k.review)
					k.refer(m.finding(c.Bid), m.question)
				}
			}
		}
	}
	if len(referred) > 0 {
		k.Status = award.NeedsReview
	}
}

// closeAlone ends hearings that were each decided alone. A passage that bears on one lot may be a term on the
// whole order, so it holds up all the lots of its bid.
func (e *judge) closeAlone(hearings []*hearing) {
	rivals, tying := make([]map[*price.Bid]bool, len(hearings)), map[*price.Bid]bool{}
	open := func(p *leftover) bool { return p.mayTie() && p.fate != award.FateAnswered && !p.harmless() }
	for i, k := range hearings {
		if rivals[i] = k.rivalsInReach(); !e.Split() || e.Facts.NoOrderTerms || len(e.all) == 0 {
			continue
		}
		for _, c := range k.Contenders {
			if !tying[c.Bid] && (rivals[i][c.Bid] || slices.Contains(k.first, c)) {
				tying[c.Bid] = slices.ContainsFunc(e.leftovers[c.Order], open)
			}
		}
	}
	for i, k := range hearings {
		k.askAboutPassages(rivals[i], tying)
	}
	e.askAboutCommon(hearings)
	for _, k := range hearings {
		k.close()
	}
}

func unproven(p *leftover) bool { return p.Kind == offer.Unproven }

// moves reports whether a rival's passage could move the award: by its figures, or by taking the lowest price out of the scoring.
func (k *hearing) moves(p *leftover) bool {
	return p.owner != nil && p.fate != award.FateAnswered && !p.harmless() && (p.Amount != nil || p.Percent != nil || (p.Kind == offer.Standing || p.firm()) && k.Relative())
}

// finding quotes what its question quotes first.
func (m openMatter) finding(b *price.Bid) award.Finding {
	what := b.Name + ": its file has " + figure.Count(len(m.passages), "passage") + " that bidproof does not understand"
	switch m.code {
	case award.UnclearStanding:
		what = b.Name + ": it is unclear whether the bid stands"
	case award.UnprovenReading:
		what = "The figures in " + b.Source + " may have been misread"
	}
	q := m.question.Quotes[0]
	return award.Finding{Code: m.code, Suppliers: []string{b.ID}, Message: what + ": " + notation.Quote(q.Text) + " (" + string(q.At) + ")."}
}

// rivalsInReach decides the award again with each rival at the least that its passages allow, and returns those that then
// bear on it. A leader that is in doubt is taken as read, since an answer that unseats it brings the next bid's questions.
func (k *hearing) rivalsInReach() map[*price.Bid]bool {
	if len(k.all) == 0 || len(k.first) == 0 && k.Status == award.NeedsReview || !slices.ContainsFunc(k.Contenders, func(c *Contender) bool { return slices.ContainsFunc(k.leftovers[c.Order], k.moves) }) {
		return nil
	}
	field, moved := make([]*Contender, len(k.Contenders)), []*Contender{}
	for i, c := range k.Contenders {
		own := &Contender{Cell: c.Copy()}
		field[i] = own
		if k.Status == award.NeedsReview && c.Scored() {
			own.Price, own.Cost, own.Points = span.Exactly(c.Price.Shown), span.Exactly(c.Cost.Shown), span.Exactly(c.Points.Shown)
		}
		switch {
		case slices.Contains(k.first, c):
			own.State = price.Eligible
		case k.Status == award.NeedsReview && !c.Scored():
			own.State = price.Ineligible
		case slices.ContainsFunc(k.leftovers[c.Order], k.moves):
			k.lower(own)
			moved = append(moved, own)
		}
	}
	d, rivals := k.Decide(field), map[*price.Bid]bool{}
	for _, c := range moved {
		rivals[c.Bid] = c != d.Leader && k.bears(d, c, slices.Contains(d.threats, c))
	}
	return rivals
}

// lower widens a rival's price downwards by all its passages' figures together.
func (k *hearing) lower(c *Contender) {
	least := c.Price.Lo
	for _, p := range k.leftovers[c.Order] {
		if !k.moves(p) {
			continue
		}
		if p.Kind == offer.Standing || p.firm() {
			c.State = max(c.State, price.Undecided)
		}
		if p.Percent != nil {
			least = rat.Mul(least, rat.Share(rat.PercentOn(p.Percent.Abs().Neg().Rat())))
		}
		if p.Amount != nil {
			least = rat.Sub(least, span.Exactly(p.Amount.Abs().Rat()).Times(c.Version.Tax.Or(span.One())).Times(c.Version.Rate).Hi)
		}
	}
	least = rat.Min(c.Price.Lo, rat.Max(k.Round(least), new(big.Rat)))
	c.Cost.Lo, c.Price.Lo = rat.Sub(c.Cost.Lo, rat.Mul(rat.Sub(c.Price.Lo, least), match.Adjustment(c.Entry))), least
	if budget := k.Parts[k.Index].Budget; len(c.Failures) == 1 && c.Failures.Has(award.OverBudget) && (budget == nil || least.Cmp(budget.Rat()) <= 0) {
		c.State = price.Undecided
	}
}
