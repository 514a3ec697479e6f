package decide

import (
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/price"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/tender"
)

// askAboutSlips finds which of the slips that the unit prices correct a person has settled.
func (k *hearing) askAboutSlips() {
	if k.Rows[k.Index].Stated == nil {
		return
	}
	k.corrected, k.slipQuestions = map[*price.Bid]bool{}, map[*price.Bid]award.Question{}
	for _, c := range k.Contenders {
		if len(c.Slips) > 0 {
			d := k.slipDoubt(c)
			k.slipQuestions[c.Bid] = k.Inquiry.Question(c.Subject, d, c.Slips[0].Text())
			k.corrected[c.Bid] = k.Inquiry.Answer(k.slipQuestions[c.Bid], d, c.ID) != nil
		}
	}
}

// checkSlips decides the award again by the suppliers' own figures, and reports each slip.
func (k *hearing) checkSlips() {
	if k.Rows[k.Index].Stated == nil {
		k.reportSlips("", nil)
		return
	}
	k.reportSlips(k.restate())
}

// reportSlips asks about those of the bids that could change the award, to an outcome, and flags the others.
func (k *hearing) reportSlips(outcome string, changes map[*price.Bid]bool) {
	for _, c := range k.Contenders {
		if len(c.Slips) == 0 {
			continue
		}
		switch f := c.Slips[0].About(c.Subject); {
		case changes[c.Bid] && k.stated(c.Cell) != nil:
			f.Code, f.Message = award.ArithmeticChangesWinner, f.Message+" By the stated figures, "+outcome+"."
			k.refer(f, k.slipQuestions[c.Bid])
			k.restated = true
		case k.Method.Arithmetic != tender.ExtendedGoverns:
			f.Message += " The unit prices were used."
			k.flags = append(k.flags, f)
		case len(k.Parts) > 1 && c.Version.Misstated.Sign() != 0:
			f.Message += " The stated amounts were used, since a total cannot be shared among lots."
			k.flags = append(k.flags, f)
		}
	}
}

// slipDoubt offers the corrected price, and the stated one as a change to it.
func (k *hearing) slipDoubt(c *Contender) ask.Doubt {
	d := ask.Doubt{Code: award.ArithmeticChangesWinner, About: k.Parts[k.Index].ID, Adds: true, Part: new(k.Index),
		Question: "This could change the winner. Which figures govern, by your tender's rule?", Options: []award.Option{ask.AsRead("The unit prices govern, and the corrected price stands")}}
	row := k.Rows[k.Index]
	if stated := row.Stated[slices.IndexFunc(row.Cells, func(own *price.Cell) bool { return own.Bid == c.Bid })].Price.Shown; stated != nil && c.Price.Shown != nil && stated.Cmp(c.Price.Shown) != 0 {
		change := money.Rounded(rat.Sub(stated, c.Price.Shown), k.Currency.Places())
		d.Options = append(d.Options, award.Option{Answer: award.AddToPrice + ":" + change.String(), Means: "The supplier's own figures govern"})
	}
	return d
}

// restate says how the award would end by the stated figures, if otherwise, and whose slips bear on that.
func (k *hearing) restate() (outcome string, changes map[*price.Bid]bool) {
	field := contenders(k.Rows[k.Index].Stated)
	for i, c := range k.Rows[k.Index].Cells {
		if k.corrected[c.Bid] {
			field[i].Cell = c
		}
	}
	d := k.Decide(field)
	switch {
	case d.Status == k.Status && (d.Status != award.Recommended || d.Leader.Bid == k.Leader.Bid):
		return "", nil
	case k.Status == award.NeedsReview && (d.Status != award.Recommended || k.Leader != nil && d.Leader.Bid == k.Leader.Bid && len(k.tied()) == 0):
		return "", nil
	case d.Status == award.Recommended:
		outcome = d.Leader.Name + " would win"
	case d.Status == award.NoAward:
		outcome = "no bid would be eligible"
	default:
		outcome = "the winner would be in doubt"
	}
	changes = map[*price.Bid]bool{}
	for _, c := range slices.Concat(d.threats, k.threats, []*Contender{d.Leader, k.Leader}) {
		if c != nil && len(c.Slips) > 0 && !k.corrected[c.Bid] {
			changes[c.Bid] = true
		}
	}
	if len(changes) == 0 || k.Relative() {
		for _, c := range slices.Concat(field, k.Contenders) {
			changes[c.Bid] = changes[c.Bid] || c.State != price.Ineligible
		}
	}
	return outcome, changes
}
