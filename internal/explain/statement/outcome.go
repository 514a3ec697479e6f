package statement

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/prose"
)

func (o *Offer) outcome() {
	c := o.c
	named := []*award.Bid{front(&c.Outcome)}
	if c.Status == award.Recommended {
		for _, share := range first(memo.Shares(c), maxListed) {
			named = append(named, share.Bid)
		}
	}
	if c.Allocation != nil && c.Status == award.NoAward {
		for _, condition := range first(c.Allocation.Conflict, maxBids) {
			named = append(named, c.Bid(condition.Of))
		}
	}
	o.add(Outcome, "outcome", memo.Headline(c)+" "+memo.Reason(c), named...).Required = true
	o.add(Outcome, "method", memo.Method(c))
	if b := front(&c.Outcome); b != nil {
		o.working(b)
		o.terms(Outcome, b)
		o.points(Outcome, b)
	}
}

// field counts the bids by their eligibility.
func (o *Offer) field() {
	all, in, out := len(o.c.Suppliers), o.c.Count((*award.Bid).IsEligible), o.c.Count((*award.Bid).IsIneligible)
	var parts []string
	for i, n := range []int{in, out, all - in - out} {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, plural(n, " is ", " are "), []string{"eligible", "not eligible", "in doubt"}[i]))
		}
	}
	if len(parts) > 1 {
		o.add(Outcome, "field", sentence("Of the %s received, %s", figure.Count(all, "bid"), memo.Series(parts, len(parts))))
	}
}

var steps = map[award.StepKind]string{
	award.StepDiscount: "a discount", award.StepFreight: "freight", award.StepTax: "tax", award.StepExchange: "the exchange rate",
	award.StepAnswer: "a person's answer", award.StepAdjustment: "the buyer's adjustments", award.StepLifeCycle: "life-cycle costs",
}

// working says why a bid is compared at another figure than the one that it starts from.
func (o *Offer) working(b *award.Bid) {
	if len(b.Working) < 2 || b.Working[0].Kind != award.StepBase || b.EvaluatedPrice == nil {
		return
	}
	var causes []string
	for _, step := range b.Working[1:] {
		cause, known := steps[step.Kind]
		if !known {
			return
		}
		causes = append(causes, cause)
	}
	base := b.Working[0]
	o.add(Comparison, o.of("working", b), sentence("The bid of %s starts from %s, and is compared at %s after allowing for %s",
		memo.Name(b), base.Currency.Format(base.Total), o.c.Currency.Format(*b.EvaluatedPrice), memo.Series(slices.Compact(causes), len(steps))), b)
}

func (o *Offer) terms(heading Heading, b *award.Bid) {
	if met := o.tested(b, true); met != nil {
		o.add(heading, o.of("terms", b), sentence("%s meets %s", memo.Name(b), requirements(met)), b)
	}
}

func requirements(phrases []string) string {
	return plural(len(phrases), "the requirement on ", "the requirements on ") + memo.Series(phrases, maxTerms)
}

// tested words the requirements that a bid meets, or misses: "delivery (45 days; required: at most 30 days)".
// The price is left out, since other statements give it.
func (o *Offer) tested(b *award.Bid, met bool) (phrases []string) {
	for i, test := range first(b.Tests, len(o.c.Requirements)) {
		r := o.c.Requirements[i]
		if test.Met == nil || *test.Met != met || r.ID == "budget" {
			continue
		}
		phrase := memo.Spaced(prose.Clip(r.Label, memo.MaxName))
		if r.Label != r.ID { // a term's name is the buyer's, and keeps its case
			phrase = strings.ToLower(phrase)
		}
		if test.Value != nil {
			phrase += fmt.Sprintf(" (%s; required: %s)", figure.Quantity(*test.Value, r.Unit), prose.Clip(r.Rule, memo.MaxName))
		}
		phrases = append(phrases, phrase)
	}
	return phrases
}

func (o *Offer) points(heading Heading, b *award.Bid) {
	var earned []string
	for _, p := range b.Points {
		earned = append(earned, figure.Quantity(p.Points, "points")+" for "+criterion(p.Criterion))
	}
	if len(earned) > 1 && b.Score != nil {
		o.add(heading, o.of("points", b), sentence("%s earned %s", memo.Name(b), memo.Series(earned, maxTerms)), b)
	}
}
