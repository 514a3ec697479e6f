package memo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/report/prose"
	"github.com/bidproof/bidproof/internal/tender"
)

// The sentences in this file are plain text on one line, with no control characters.
// Where they take an outcome, it is the comparison's own or one of its lots'.

// Headline states the decision in one sentence.
func Headline(c *award.Comparison) string {
	switch {
	case c.Status == award.TechnicalRanked:
		return "Do not award yet: the prices are still sealed."
	case c.Status == award.NeedsReview && c.Sealed():
		return "Do not open the prices yet: the marks need review."
	case c.Status == award.NeedsReview && c.Leader != nil:
		b := c.LeadingBid()
		return "Do not award yet: " + Name(b) + " leads" + costing(c, b.Price, " at %s, if everything stands as read.")
	case c.Status == award.NeedsReview:
		return "Do not award yet: the result needs review."
	case c.Status == award.NoAward && c.Allocation != nil && c.Allocation.Total == nil:
		return "Make no award: no allocation keeps every limit."
	case c.Status == award.NoAward && c.Split():
		return fmt.Sprintf("No complete award is possible: no bid is eligible for %d of %s.", len(lotsWith(c, award.NoAward)), figure.Count(len(c.Lots), LotNoun(c)))
	case c.Status == award.NoAward:
		return "Make no award: no bid is eligible."
	case c.Split():
		var names []string
		for _, share := range Shares(c) {
			names = append(names, Name(share.Bid))
		}
		return fmt.Sprintf("Award %s to %s%s", figure.Count(len(c.Lots), LotNoun(c)), series(names, 3), costing(c, c.Total, ", for %s in all."))
	}
	if w := c.WinningBid(); w != nil {
		return "Award to " + Name(w) + costing(c, w.Price, " for %s.")
	}
	return "No supplier is recommended."
}

// costing ends a headline. A bid can lead for certain while its price is unknown.
func costing(c *award.Comparison, price *money.Decimal, format string) string {
	if price == nil {
		return ", at a price still to be confirmed."
	}
	return fmt.Sprintf(format, figure.Amount(c.Currency, price))
}

// Reason says why the decision is what it is. It reads on from the Headline.
func Reason(c *award.Comparison) string {
	switch {
	case c.Status == award.NeedsReview:
		var doubts []string
		for _, finding := range c.Review {
			if doubt := meaning(finding.Code); !slices.Contains(doubts, doubt) {
				doubts = append(doubts, doubt)
			}
		}
		return "A person must answer " + figure.Count(len(c.Questions), "question") + " (" + strings.Join(doubts, "; ") + ")."
	case c.Status == award.NoAward && conflict(c) != "":
		return "The eligible bids cannot meet " + conflict(c) + "."
	case c.Status == award.TechnicalRanked:
		return passing(c)
	case c.Status == award.NoAward && c.Split():
		return "That leaves " + series(lotsWith(c, award.NoAward), 5) + " without a supplier."
	case len(c.Suppliers) == 0:
		return "No bid was received."
	case c.Status == award.NoAward && len(c.Suppliers) == 1:
		return "The only bid does not meet the requirements."
	case c.Status == award.NoAward:
		return "None of the " + figure.Count(len(c.Suppliers), "bid") + " meets every requirement."
	case c.Allocation != nil && !c.Allocation.Proven:
		return join("It is the best allocation that was found, and a person has accepted it.", inContext(c, "The total"))
	case c.Allocation != nil:
		return join("No other allocation that keeps every limit and term is better.", inContext(c, "The total"))
	case c.Split():
		return join(fmt.Sprintf("Each %s goes to the eligible bid with %s for it.", LotNoun(c), best(c)), inContext(c, "The total"))
	}
	return join(whyWon(c, &c.Outcome), inContext(c, "The price"))
}

func lotsWith(c *award.Comparison, status award.Status) (names []string) {
	for i := range c.Lots {
		if c.Lots[i].Status == status {
			names = append(names, LotName(c, c.Lots[i].ID))
		}
	}
	return names
}

// best names what the method looks for.
func best(c *award.Comparison) string {
	switch {
	case c.Method.Type == tender.Weighted:
		return "the highest score"
	case c.Method.Type == tender.PricePerPoint:
		return "the lowest price per point"
	case c.Method.LifeCycle != nil || c.Count((*award.Bid).IsAdjusted) > 0:
		return "the lowest evaluated price"
	}
	return "the lowest price"
}

func whyWon(c *award.Comparison, o *award.Outcome) string {
	w, n := o.WinningBid(), o.Count((*award.Bid).IsEligible)
	switch {
	case w == nil:
		return ""
	case len(o.Suppliers) == 1:
		return "It is the only bid, and it meets every requirement."
	case n == 1 && o.Count((*award.Bid).IsIneligible) == len(o.Suppliers)-1:
		return "It is the only one of the " + figure.Count(len(o.Suppliers), "bid") + " that meets every requirement."
	case n == 1:
		return "It is the only bid known to meet every requirement, and no open point could change the result."
	}
	value := ""
	if w.Score != nil {
		value = " (" + Score(c, *w.Score) + ")"
	} else if w.IsAdjusted() {
		value = " (" + figure.Amount(c.Currency, w.EvaluatedPrice) + ")"
	}
	if Tied(c, w, &o.Suppliers[1]) {
		return fmt.Sprintf("It shares %s%s of the %d eligible bids, and the tie goes to %s.", best(c), value, n, tieRule(c, w))
	}
	return fmt.Sprintf("It has %s%s of the %d eligible bids.", best(c), value, n)
}

// Tied reports whether the tie rule is what put winner ahead of b. Scores are shown rounded, so
// it counts two bids as level only where their evaluated prices are equal too.
func Tied(c *award.Comparison, winner, b *award.Bid) bool {
	same := func(x, y *money.Decimal) bool { return x == y || x != nil && y != nil && x.Equal(*y) }
	return (c.Method.Ties != tender.TiesToReview || drawnBy(c, winner) != "") && b.Rank != nil && same(winner.Score, b.Score) && same(winner.EvaluatedPrice, b.EvaluatedPrice)
}

func tieRule(c *award.Comparison, winner *award.Bid) string {
	if by := drawnBy(c, winner); by != "" {
		return "the bid that " + by + " put first"
	}
	if c.Method.Ties == tender.Earliest {
		return "the earliest bid"
	}
	return "the bid listed first"
}

// inContext sets the award's total against the budget and the estimate.
func inContext(c *award.Comparison, subject string) string {
	var parts []string
	if c.Total != nil && c.Budget != nil {
		parts = append(parts, figure.Against(*c.Total, *c.Budget, c.Currency.Format, "the budget of "+figure.Amount(c.Currency, c.Budget)))
	}
	if c.Total != nil && c.Estimate != nil {
		parts = append(parts, figure.Against(*c.Total, *c.Estimate, c.Currency.Format, "the estimate of "+figure.Amount(c.Currency, c.Estimate)))
	}
	if parts == nil {
		return ""
	}
	return subject + " is " + series(parts, 2) + "."
}

// A Share is what one supplier leads in under a split award.
type Share struct {
	// Bid is the supplier's bid for the first of its Lots.
	Bid  *award.Bid
	Lots []string
	// Total is what it is paid, or nil where a doubt leaves the price of one of the lots open.
	Total *money.Decimal
}

// Shares groups the lots that have a winner by that winner, the one with most lots first.
func Shares(c *award.Comparison) []Share {
	var shares []Share
	index := map[string]int{}
	for i := range c.Lots {
		w := c.Lots[i].WinningBid()
		if w == nil {
			continue
		}
		if _, seen := index[w.ID]; !seen {
			index[w.ID] = len(shares)
			shares = append(shares, Share{Bid: w, Total: &money.Decimal{}})
		}
		share := &shares[index[w.ID]]
		if share.Lots = append(share.Lots, c.Lots[i].ID); w.Price == nil {
			share.Total = nil
		} else if share.Total != nil {
			*share.Total = share.Total.Add(*w.Price)
		}
	}
	if c.Allocation != nil && shares != nil {
		for _, o := range c.Allocation.Orders {
			shares[index[o.Supplier]].Total = &o.Price
		}
	}
	slices.SortStableFunc(shares, func(a, b Share) int { return len(b.Lots) - len(a.Lots) })
	return shares
}

// Verdict is a bid's result in a few words, for a table: "Not eligible: late delivery".
func Verdict(o *award.Outcome, b *award.Bid) string {
	switch {
	case o.Winner != nil && *o.Winner == b.ID:
		return "Recommended"
	case b.Eligible == nil:
		return "Eligibility open"
	case *b.Eligible:
		return "Eligible"
	case b.Withdrawn != "":
		return "Withdrawn"
	case len(b.Failures) == 0:
		return "Not eligible"
	}
	var meanings []string
	for _, failure := range b.Failures {
		meanings = append(meanings, meaning(failure.Code))
	}
	return "Not eligible: " + strings.Join(slices.Compact(meanings), ", ")
}

// WhyLost says why a bid is not the recommended one. It is empty for the winner, and for an
// eligible bid where there is no winner. It is for the buyer: it gives away the winner's score.
func WhyLost(c *award.Comparison, o *award.Outcome, b *award.Bid) string {
	w := o.WinningBid()
	switch {
	case len(b.Failures) > 0:
		var messages []string
		for _, failure := range b.Failures[:min(len(b.Failures), 5)] {
			messages = append(messages, Capital(Message(failure.Message)))
		}
		return join(messages...)
	case b.Eligible == nil && w != nil:
		return "A doubt leaves its eligibility open, but it would not win however that is settled."
	case b.Eligible == nil:
		return "A doubt leaves its eligibility open."
	case w == nil || w.ID == b.ID:
		return ""
	case lost(c, o, w, b) != "":
		return lost(c, o, w, b)
	case Tied(c, w, b):
		return "It is level with the recommended bid, and the tie goes to " + tieRule(c, w) + "."
	case b.Score != nil && w.Score != nil:
		return behindOnScore(c, w, b)
	case b.EvaluatedPrice == nil || w.EvaluatedPrice == nil:
		return "A doubt leaves its price open, but it would not win however that is settled."
	}
	subject := "Its price is "
	if b.IsAdjusted() || w.IsAdjusted() {
		subject = "Its evaluated price is "
	}
	return subject + figure.PriceGap(c.Currency, *b.EvaluatedPrice, *w.EvaluatedPrice, "the recommended bid's") + "."
}

func behindOnScore(c *award.Comparison, w, b *award.Bid) string {
	if b.Score.Equal(*w.Score) {
		return "Its score rounds to the recommended bid's, and the unrounded scores or the tie rule decide."
	}
	if c.Method.Type == tender.PricePerPoint {
		return "Its price per point is " + figure.Against(*b.Score, *w.Score, c.Currency.Format, "the recommended bid's") + "."
	}
	text := "Its score is " + figure.Against(*b.Score, *w.Score, func(d money.Decimal) string { return Score(c, d) }, "the recommended bid's")
	weakest, most := "", money.Decimal{}
	for i, points := range b.Points[:min(len(b.Points), len(w.Points))] {
		if lost := w.Points[i].Points.Sub(points.Points); w.Points[i].Criterion == points.Criterion && lost.Cmp(most) > 0 {
			weakest, most = points.Criterion, lost
		}
	}
	if weakest == "" {
		return text + "."
	}
	return fmt.Sprintf("%s. It lost most on %s (%s).", text, prose.Clip(weakest, MaxName), figure.Quantity(most, "points"))
}
