package statement

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/report/memo"
)

// sensitivity offers the memo's own sentences on how safe the award is, one at a time.
func (o *Offer) sensitivity() {
	c, all := o.c, o.c.Sensitivity
	if all == nil {
		return
	}
	add := func(id string, one award.Sensitivity, named ...*award.Bid) *Statement {
		sentences := memo.Sensitivity(c, &award.Outcome{Suppliers: c.Suppliers, Sensitivity: &one})
		return o.add(Risks, id, strings.Join(sentences, " "), named...)
	}
	if all.RunnerUp != "" && all.Margin != nil {
		add("margin", award.Sensitivity{RunnerUp: all.RunnerUp, Margin: all.Margin, MarginPercent: all.MarginPercent}, c.Bid(all.RunnerUp))
	}
	for _, p := range first(all.PricesToWin, maxListed) {
		add("to_win."+o.Suppliers[p.Supplier], award.Sensitivity{PricesToWin: []award.PriceToWin{p}}, c.Bid(p.Supplier))
	}
	// They go by number, since a criterion may share the name "price" with the price itself.
	for i, flip := range first(all.WeightFlips, maxListed) {
		add("weight."+strconv.Itoa(i+1), award.Sensitivity{WeightFlips: []award.WeightFlip{flip}}, c.Bid(flip.Winner))
	}
	for _, r := range first(all.Reversals, maxListed) {
		add("without."+o.Suppliers[r.Without], award.Sensitivity{Reversals: []award.Reversal{r}}, c.Bid(r.Without), c.Bid(r.Winner)).Required = true
	}
}

// A matter is all the findings that share a code.
type matter struct {
	code award.Code
	bids []*award.Bid
	lots []string
	// touchesAward is set where it is about a bid that wins or leads there, or about no bid in particular.
	touchesAward bool
}

func (o *Offer) matters(findings []award.Finding) (all []*matter) {
	ahead, fronts := o.ahead(), map[string]*award.Bid{}
	for i := range o.c.Lots {
		fronts[o.c.Lots[i].ID] = front(&o.c.Lots[i].Outcome)
	}
	seen := map[[2]string]bool{}
	for _, f := range findings {
		i := slices.IndexFunc(all, func(m *matter) bool { return m.code == f.Code })
		if i < 0 {
			i, all = len(all), append(all, &matter{code: f.Code})
		}
		m := all[i]
		if key := [2]string{string(f.Code), f.Lot}; f.Lot != "" && !seen[key] {
			seen[key], m.lots = true, append(m.lots, f.Lot)
		}
		m.touchesAward = m.touchesAward || len(f.Suppliers) == 0
		for _, id := range f.Suppliers {
			inLot := fronts[f.Lot]
			m.touchesAward = m.touchesAward || ahead[id] && (inLot == nil || inLot.ID == id)
			if b := o.c.Bid(id); b != nil && !slices.Contains(m.bids, b) {
				m.bids = append(m.bids, b)
			}
		}
	}
	return all
}

// subject words a matter: "Abnormally low price, in lot A: Harbor".
func (o *Offer) subject(m *matter) (string, []*award.Bid) {
	text := m.code.Info().Label
	if m.lots != nil {
		text += ", in " + o.lotNames(m.lots)
	}
	who, named := names(m.bids)
	if who != "" {
		text += ": " + who
	}
	return sentence("%s", text), named
}

// alwaysSaid are the flags that bear on the result, whichever bids they are about.
var alwaysSaid = []award.Code{award.LowestBidExcluded, award.EvaluatorDecides, award.PricesOpenedBefore}

// findings offers a risk for each code of the review and of the flags, and what to do about each flag.
func (o *Offer) findings() {
	for _, m := range o.matters(o.c.Review) {
		text, named := o.subject(m)
		o.add(Risks, "review."+string(m.code), text+" This must be settled before an award.", named...).Required = true
	}
	for _, m := range o.matters(o.c.Flags) {
		text, named := o.subject(m)
		info := m.code.Info()
		if info.Kind == award.KindReview {
			text += " This doubt does not hold up the award."
		} else {
			o.add(NextSteps, "check."+string(m.code), text+" "+info.Action, named...)
		}
		o.add(Risks, "flag."+string(m.code), text, named...).Required = m.touchesAward || slices.Contains(alwaysSaid, m.code)
	}
}

// grounds says what the result takes on trust.
func (o *Offer) grounds() {
	c := o.c
	if n := len(c.Answered); n > 0 {
		o.add(Risks, "answers", sentence("The result rests on %s that a person gave, and not on the files alone", figure.Count(n, "answer")))
	}
	if text := memo.Unasked(c); text != "" {
		o.add(Risks, "unasked", text).Required = slices.ContainsFunc(c.Passages, func(p award.Passage) bool { return p.Fate == award.FateListed })
	}
	if b := front(&c.Outcome); b != nil {
		if i := slices.IndexFunc(c.Readings, func(r award.Reading) bool { return r.Source == b.Source }); i >= 0 && !c.Readings[i].Proof.Proven {
			o.add(Risks, "unproven", sentence("The file's own sums do not prove the figures that were read for %s", memo.Name(b)), b)
		}
	}
	if !c.AvailabilityChecked && c.Status == award.Recommended {
		o.add(Risks, "availability", memo.Availability(c))
	}
}

// steps says what comes next in each status.
func (o *Offer) steps() {
	c := o.c
	switch {
	case c.Status == award.NeedsReview:
		n := len(c.Questions)
		text := sentence("Answer the %s, and tell no bidder of a result until then", plural(n, "open question", figure.Count(n, "open question")))
		o.add(NextSteps, "answer", text).Required = true
	case c.Status == award.TechnicalRanked:
		o.add(NextSteps, "open", "Open the prices of the bids that passed.").Required = true
	case c.Status == award.NoAward && (c.Allocation == nil || c.Allocation.Conflict == nil):
		o.add(NextSteps, "invite", "For what cannot be awarded, check that the requirements are no narrower than the need, and invite new bids.")
	case c.Status == award.Recommended && o.losers() != nil:
		n := len(o.losers())
		o.add(NextSteps, "decide", sentence("Record the decision, and then tell the %s", plural(n, "other bidder", figure.Count(n, "other bidder"))))
	case c.Status == award.Recommended:
		o.add(NextSteps, "decide", "Record the decision.")
	}
}
