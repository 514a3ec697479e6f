package memo

import (
	"fmt"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/report/prose"
	"github.com/bidproof/bidproof/internal/tender"
)

// Method says how the winner is chosen.
func Method(c *award.Comparison) string {
	m := c.Method
	text := "The eligible bid with " + best(c) + " wins."
	if c.Split() {
		text = fmt.Sprintf("Each %s is awarded alone, to the eligible bid with %s.", LotNoun(c), best(c))
	}
	if c.Allocation != nil {
		text = jointMethod(c)
	}
	var weights []string
	if m.Price != nil && m.Type == tender.Weighted {
		weights = append(weights, fmt.Sprintf("price (%s, by the %s formula)", m.Price.Weight.Trim(), m.Price.Formula))
	}
	for _, criterion := range m.Criteria {
		weights = append(weights, fmt.Sprintf("%s (%s)", prose.Clip(criterion.ID, MaxName), criterion.Weight.Trim()))
	}
	if weights != nil {
		text += " Points are given for " + series(weights, 12) + "."
	}
	if m.MinPoints != nil {
		text += " The pass mark on the criteria is " + figure.Quantity(*m.MinPoints, "points") + "."
	}
	if m.LifeCycle != nil {
		text += fmt.Sprintf(" The evaluated price includes %s of annual costs, discounted at %s%%.", figure.Count(m.LifeCycle.Years, "year"), m.LifeCycle.DiscountRate.Trim())
	}
	text += alternates(c)
	if c.TaxBasis == tender.Gross {
		return text + " Prices are compared with tax."
	}
	return text + " Prices are compared without tax."
}

// alternates says which are taken, and by what rule. Each of its sentences starts with a space.
func alternates(c *award.Comparison) (text string) {
	m, label := c.Method, " Alternates taken: "
	if len(m.AlternatesInOrder) > 0 {
		text = " The alternates " + prose.Clip(series(m.AlternatesInOrder, 20), maxMessage) + " are taken in that order, for as long as an eligible bid is within the budget."
		if c.Status == award.NeedsReview {
			label = " Alternates taken until the questions are settled: "
		}
	}
	switch {
	case len(m.Alternates) > 0:
		return text + label + prose.Clip(series(m.Alternates, 12), maxMessage) + "."
	case text != "":
		return text + label + "none."
	}
	return ""
}

// Requirements lists what a bid must meet, each with its rule.
func Requirements(c *award.Comparison) []string {
	rules := []string{}
	if c.Split() && c.Budget != nil {
		rules = append(rules, "Overall budget (at most "+figure.Amount(c.Currency, c.Budget)+")")
	}
	if c.Allocation != nil {
		for _, l := range c.Allocation.Limits {
			rules = append(rules, "Limit ("+l.Rule+")")
		}
	}
	for _, r := range c.Requirements {
		rules = append(rules, prose.Clip(r.Label, MaxName)+" ("+prose.Clip(r.Rule, MaxName)+")")
	}
	return rules
}

// Availability says whether the suppliers' availability was checked.
func Availability(c *award.Comparison) string {
	if c.AvailabilityChecked {
		return "Each supplier's availability was checked with the supplier API."
	}
	return "The suppliers' availability was not checked."
}

// Sensitivity says how safe a recommended award is, in at most ten sentences.
func Sensitivity(c *award.Comparison, o *award.Outcome) (sentences []string) {
	s := o.Sensitivity
	if s == nil {
		return nil
	}
	add := func(format string, args ...any) { sentences = append(sentences, stop(fmt.Sprintf(format, args...))) }
	if s.RunnerUp != "" && s.Margin != nil {
		margin := c.Currency.Format(*s.Margin)
		if c.Method.Type != tender.LowestPrice {
			margin = Score(c, *s.Margin)
		}
		if s.MarginPercent != nil {
			margin += " (" + s.MarginPercent.Trim().Grouped() + "%)"
		}
		add("The lead over the runner-up, %s, is %s", nameOf(o, s.RunnerUp), margin)
	}
	const most = 3
	for _, rival := range s.PricesToWin[:min(len(s.PricesToWin), most)] {
		if rival.Price == nil {
			add("No price would have made %s the winner", nameOf(o, rival.Supplier))
		} else {
			add("%s would have won at %s or less", nameOf(o, rival.Supplier), figure.Amount(c.Currency, rival.Price))
		}
	}
	for _, flip := range s.WeightFlips[:min(len(s.WeightFlips), most)] {
		add("If the weight of %s were %s instead of %s, %s would draw level", prose.Clip(flip.Criterion, MaxName), flip.To.Trim(), flip.From.Trim(), nameOf(o, flip.Winner))
	}
	for _, reversal := range s.Reversals[:min(len(s.Reversals), most)] {
		result := "there would be a tie"
		if reversal.Winner != "" {
			result = nameOf(o, reversal.Winner) + " would win"
		}
		add("Without the losing bid of %s, %s", nameOf(o, reversal.Without), result)
	}
	return sentences
}
