package decide

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/award/price"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// rankOnMarks decides a first run of two envelopes. Every doubt holds it up, since no mark may be given once a price is known.
func (e *judge) rankOnMarks() error {
	k := &hearing{judge: e, review: []award.Finding{}, flags: []award.Finding{}, Contest: &Contest{Contenders: contenders(e.Rows[0].Cells)}}
	k.Status = award.NoAward
	for _, c := range k.Contenders {
		if err := cmp.Or(e.checkScored(c), e.checkTested(c)); err != nil {
			return err
		}
		if c.State != price.Ineligible {
			k.Status = award.TechnicalRanked
		}
		for _, r := range c.Doubts {
			if c.State == price.Ineligible {
				k.flags = append(k.flags, r.About(c.Subject))
			} else {
				k.refer(r.About(c.Subject), r.Questions...)
			}
		}
	}
	if len(k.review) > 0 {
		k.Status = award.NeedsReview
	}
	points := e.technicalPoints(k.Contenders)
	slices.SortStableFunc(k.Contenders, func(a, b *Contender) int {
		return cmp.Or(cmp.Compare(a.State, b.State), cmp.Or(points[b], new(big.Rat)).Cmp(cmp.Or(points[a], new(big.Rat))))
	})
	for i, c := range k.Contenders {
		if c.State == price.Eligible && points[c] != nil {
			if c.Rank = i + 1; i > 0 && points[k.Contenders[i-1]].Cmp(points[c]) == 0 {
				c.Rank = k.Contenders[i-1].Rank
			}
		}
	}
	k.result = k.outcome()
	for i, c := range k.Contenders {
		k.result.Suppliers[i].Score = money.Rounded(points[c], 2)
	}
	e.Contests = []*Contest{k.Contest}
	e.Comparison = e.report(&award.Comparison{Outcome: k.result, Lots: []award.Lot{}})
	return nil
}

// technicalPoints counts the criteria that are known for every eligible bid. One that is scored from a term may wait for the price files.
func (e *judge) technicalPoints(field []*Contender) map[*Contender]*big.Rat {
	points, lacking := map[*Contender]*big.Rat{}, map[*Contender]bool{}
	for i, criterion := range e.Method.Criteria {
		if slices.ContainsFunc(field, func(c *Contender) bool {
			return c.Version.Shares[i] == nil && (c.State == price.Eligible || c.State == price.Undecided && criterion.Term != "")
		}) {
			continue
		}
		for _, c := range field {
			if share := c.Version.Shares[i]; share == nil || lacking[c] {
				points[c], lacking[c] = nil, true
			} else {
				points[c] = rat.Add(cmp.Or(points[c], new(big.Rat)), rat.Mul(share, criterion.Weight.Rat()))
			}
		}
	}
	return points
}

// checkScored fails for a bid that could win although it has no score for a criterion.
func (e *judge) checkScored(c *Contender) error {
	if v := c.Version; v.Unscored != "" && c.State != price.Ineligible && (c.State == price.Eligible || len(c.Doubts) == 0) {
		return e.Invalid(c.Entry.At, "%s has no score for %s from 0 to its maximum; add one under the supplier's scores, or in a score sheet", c.Name, v.Unscored)
	}
	return nil
}

// checkTested fails for a bid that only its price file could pass, since it might then fail with its price shown.
func (e *judge) checkTested(c *Contender) error {
	if open := c.Version.Untested; open != nil && c.State != price.Ineligible && e.LeftOut == "" {
		return e.Invalid(c.Entry.At, "with two envelopes each requirement is tested before any price is opened, and nothing says whether %s meets these: %s; "+
			"enter what it offers in its entry (`terms`, `submitted`), or remove the requirement", c.Name, phrase.Listing(open, len(open)))
	}
	return nil
}

// reportPanel adds the marks and the seals to a comparison, and holds it up for what a score sheet says besides.
func (e *judge) reportPanel(c *award.Comparison) {
	c.Notes = slices.Concat(c.Notes, e.Skipped)
	for _, out := range c.Suppliers {
		if b := e.Bid(out.ID); len(b.Versions[0].Marked)+len(b.Comments) > 0 {
			c.Panel = append(c.Panel, award.Scorecard{Supplier: b.ID, Criteria: b.Versions[0].Marked, Comments: b.Comments})
		}
	}
	if seals := e.Facts.Seals; seals != nil {
		c.Envelopes = &award.Envelopes{Opens: seals.Opens, Sealed: []award.Sealed{}}
		for _, b := range e.Field.Bids {
			for _, round := range slices.Concat([]*match.Bid{b}, b.Earlier) {
				if !round.Sealed {
					continue
				}
				file := award.Sealed{Supplier: b.ID, Source: round.Entry.Source.Name, SHA256: round.File}
				if round != b {
					file.Round, file.Passed = round.ID, slices.Contains(e.Bid(b.ID).Versions[0].PassedRounds, round.ID)
				}
				c.Envelopes.Sealed = append(c.Envelopes.Sealed, file)
			}
		}
	}
	if e.AllSealed() {
		c.Method = e.Facts.Case.Method
	}
	for _, file := range e.Facts.Readings {
		if file.ScoreSheet != nil && len(file.ScoreSheet.Unread) > 0 {
			e.askAboutSheet(c, file)
		}
	}
}

// askAboutSheet puts one question for all that a score sheet holds besides marks and comments, which could bear on any bid.
func (e *judge) askAboutSheet(c *award.Comparison, file offer.File) {
	d := ask.Doubt{
		Code: award.UnreadScores, Shared: cmp.Or(file.SHA256, file.Source), Options: []award.Option{ask.AsRead("The marks stand as they were read")},
		Question: "Does this, in " + file.Source + ", change any mark? If it does, correct the sheet and evaluate again.",
	}
	for _, p := range file.ScoreSheet.Unread {
		if d.About += p.Text; len(d.Quotes) < ask.MostQuotes {
			d.Quotes = append(d.Quotes, award.Quote{Text: phrase.Clip(p.Text, phrase.LongestQuote), At: award.Cite(file.Source, p.At)})
		} else {
			d.MoreQuotes++
		}
	}
	q, fate := d.Put([]string{}...), award.FateAsked
	if e.Inquiry.Answer(q, d) != nil {
		fate = award.FateAnswered
	} else {
		e.holdUp(c, q, award.Finding{Code: q.Code, Suppliers: q.Suppliers, Questions: []string{q.ID},
			Message: file.Source + " holds more than marks and comments, such as “" + d.Quotes[0].Text + "” (" + string(d.Quotes[0].At) + ")."})
	}
	for _, p := range file.ScoreSheet.Unread {
		c.Passages = append(c.Passages, award.Passage{Text: p.Text, At: award.Cite(file.Source, p.At), Fate: fate, Question: q.ID})
	}
}

// holdUp puts the whole award and each of its lots into review.
func (e *judge) holdUp(c *award.Comparison, q award.Question, f award.Finding) {
	outcomes := []*award.Outcome{&c.Outcome}
	for i := range c.Lots {
		outcomes = append(outcomes, &c.Lots[i].Outcome)
	}
	for _, o := range outcomes {
		o.Status, o.Leader, o.Winner, o.Total = award.NeedsReview, cmp.Or(o.Winner, o.Leader), nil, nil
		o.Review, o.Questions = slices.Concat([]award.Finding{f}, o.Review), slices.Concat([]award.Question{q}, o.Questions)
	}
	for _, k := range e.Contests {
		k.result.Status = award.NeedsReview
	}
}
