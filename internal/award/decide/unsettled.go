package decide

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/allot"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/award/price"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/tender"
)

// explainConflict names the conditions that leave no allocation.
func (s *sharing) explainConflict(j *joint, x *solution) error {
	if !x.Proven {
		return nil
	}
	conflict, smallest, err := s.searcher.Conflict(x.problem)
	f := award.Finding{Code: award.LimitsConflict, Suppliers: []string{}}
	var rules []string
	for _, c := range conflict {
		worded := s.condition(c)
		rule := worded.Rule
		if j.Conflict = append(j.Conflict, worded); worded.Of != "" {
			f.Suppliers, rule = slices.Compact(append(f.Suppliers, worded.Of)), s.suppliers[c.Of].Name+"'s "+rule
		}
		rules = append(rules, fmt.Sprintf("%s (`%s`) (%s)", rule, c.Name, worded.From))
	}
	if f.Message = "No allocation of the eligible bids meets these together: "; len(rules) == 1 {
		f.Message = "No allocation of the eligible bids meets this: "
	}
	if f.Message += strings.Join(rules, "; ") + "."; !smallest {
		f.Message += " The search for a smaller set reached its bound on work."
	}
	j.flags = append(j.flags, f)
	return err
}

// ids returns an allocation as a supplier's id for each lot.
func (s *sharing) ids(a *allot.Assessment) []string {
	ids := make([]string, len(a.Allocation))
	for lot, i := range a.Allocation {
		if i != allot.Nobody {
			ids[lot] = s.suppliers[i].ID
		}
	}
	return ids
}

// about makes a doubt that is the same for as long as the same offers give the same allocations. It returns their suppliers too.
func (s *sharing) about(code award.Code, all ...*allot.Assessment) (_ ask.Doubt, suppliers []string) {
	keys := []string{fmt.Sprint(s.Method.Limits)}
	for _, b := range s.Bids {
		keys = append(keys, b.Identity())
	}
	for _, a := range all {
		keys, suppliers = append(append(keys, a.Total.Lo.String()), s.ids(a)...), append(suppliers, s.ids(a)...)
	}
	slices.Sort(suppliers)
	return ask.Doubt{Code: code, Shared: award.Digest(keys...)}, append([]string{}, slices.DeleteFunc(slices.Compact(suppliers), func(id string) bool { return id == "" })...)
}

// pose returns the answer to a doubt about the allocation, or else puts it into the review.
func (s *sharing) pose(j *joint, d ask.Doubt, suppliers []string, message, question string) *award.Reply {
	d.Question = message + " " + question
	q := d.Put(suppliers...)
	a := s.Inquiry.Answer(q, ask.Doubt{})
	if a == nil {
		j.review, j.questions = append(j.review, award.Finding{Code: d.Code, Suppliers: suppliers, Message: message, Questions: []string{q.ID}}), append(j.questions, q)
	}
	return a
}

// askAboutFirms is for limits, which count each entry as a supplier, though one firm may have sent a file for each lot.
func (s *sharing) askAboutFirms(j *joint) {
	entries := map[string][]*price.Bid{}
	for _, b := range s.Bids {
		if !b.SetAside() && s.Method.Limits != (tender.Limits{}) {
			entries[b.Supplier] = append(entries[b.Supplier], b)
		}
	}
	for _, first := range s.Bids {
		own := entries[first.Supplier]
		if len(own) < 2 || own[0] != first {
			continue
		}
		var ids, keys []string
		for _, b := range own {
			ids, keys = append(ids, b.ID), append(keys, b.Identity())
		}
		d := ask.Doubt{Code: award.DuplicateBid, Shared: award.Digest(keys...), Options: []award.Option{ask.AsRead("Each counts as a supplier of its own")}}
		s.pose(j, d, ids, fmt.Sprintf("The limits would count %s's bids %s as several suppliers.", first.Name, phrase.Listing(ids[:min(len(ids), phrase.MostExamples)], len(ids))),
			"Are they? If not, enter all its lines as one bid, and evaluate again.")
	}
}

// askAboutTie offers the allocations that are level, each by the lots in which they differ.
func (s *sharing) askAboutTie(j *joint, x *solution) {
	d, suppliers := s.about(award.Tie, x.Level...)
	for n, a := range x.Level {
		var gives []string
		for lot, i := range a.Allocation {
			if slices.ContainsFunc(x.Level, func(b *allot.Assessment) bool { return b.Allocation[lot] != i }) {
				gives = append(gives, s.Parts[lot].ID+" to "+s.suppliers[i].Name)
			}
		}
		d.Options, j.Tied = append(d.Options, ask.SetTo(strconv.Itoa(n+1), "Award "+phrase.Listing(gives, len(gives)))), append(j.Tied, s.ids(a))
	}
	measure := "at " + s.Amount(x.Best().Total.Lo)
	if slices.ContainsFunc(x.Level, func(a *allot.Assessment) bool { return a.Total.Lo.Cmp(x.Best().Total.Lo) != 0 }) {
		measure = "by the method's own measure"
	}
	message := fmt.Sprintf("At least %s of the %ss are level in first place %s, and the case has no rule that separates them.", figure.Count(len(x.Level), "allocation"), s.PartNoun(), measure)
	if a := s.pose(j, d, suppliers, message, "Which is awarded, by the rule that your tender announced?"); a != nil {
		chosen, _ := strconv.Atoi(a.Value) // It is one of the options.
		x.Level[0], x.Level[chosen-1], x.tied = x.Level[chosen-1], x.Level[0], false
	}
}

// askAboutProof offers the best allocation that a search found before it reached its bound.
func (s *sharing) askAboutProof(j *joint, x *solution) {
	const stopped = "The search reached its bound on work"
	best := x.Best()
	d, suppliers := s.about(award.NotProvenBest, x.Level...)
	if best == nil {
		d.Options = []award.Option{ask.AsRead("No award is made")}
		s.pose(j, d, suppliers, stopped+" before it found an allocation that keeps every limit, or showed that there is none.", "Is it to be taken that there is none?")
		return
	}
	message := fmt.Sprintf("%s. The best allocation found comes to %s", stopped, s.Amount(best.Total.Lo))
	gap := rat.Max(new(big.Rat), rat.Sub(best.Cost.Lo, x.Floor))
	if s.Method.Type == tender.Weighted {
		j.CouldSave = roundedUp(rat.Quo(gap, rat.Max(s.lowestPrices(), rat.Unit(s.Currency.Places()))), 4)
	} else {
		j.CouldSave = roundedUp(gap, s.Currency.Places())
	}
	switch {
	case x.Proven:
		message += ". None is better, but another may be level with it."
	case s.Method.Type == tender.Weighted:
		message += fmt.Sprintf(", and a better one could have at most %s points more.", j.CouldSave)
	case s.Method.Type == tender.PricePerPoint:
		message += fmt.Sprintf(", and a better one could save at most %s a point.", s.Currency.Format(*j.CouldSave))
	default:
		message += fmt.Sprintf(", and a better one could save at most %s", s.Currency.Format(*j.CouldSave))
		if best.Cost.Lo.Sign() > 0 {
			share, under := rat.Quo(rat.Mul(gap, rat.Int(100)), best.Cost.Lo), ""
			if share.Cmp(rat.Unit(2)) < 0 {
				share, under = rat.Unit(2), "under "
			}
			message += fmt.Sprintf(", or %s%s%%", under, roundedUp(share, 2))
		}
		message += "."
	}
	d.Options = []award.Option{ask.AsRead("The best allocation found is awarded")}
	s.pose(j, d, suppliers, message, "Is it awarded all the same?")
}

func roundedUp(r *big.Rat, places int) *money.Decimal {
	return money.Rounded(rat.Neg(rat.Floor(rat.Neg(r), places)), places)
}

// lowestPrices adds up those of the lots, which is what a point in every lot counts for.
func (s *sharing) lowestPrices() *big.Rat {
	sum := new(big.Rat)
	for _, k := range s.hearings {
		sum.Add(sum, cmp.Or(k.Lowest, new(big.Rat)))
	}
	return sum
}
