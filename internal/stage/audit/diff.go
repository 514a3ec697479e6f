package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/tender"
)

// A Difference is what changed between two runs, and what that did to the award.
type Difference struct {
	Schema  string   `json:"schema"`
	Moved   bool     `json:"award_moved"`
	Why     []string `json:"why"`
	Files   []Change `json:"files"`
	Rules   []Change `json:"rules"`
	Offers  []Change `json:"offers"`
	Results []Change `json:"results"`
}

// Diff compares an earlier run with a later one.
func Diff(a, b *Run) Difference {
	same := a.renamedFor(&b.Comparison)
	d := Difference{
		Schema: "bidproof/diff/1",
		Files:  changesIn(a, b, files), Rules: changesIn(a, b, rules, needs), Offers: changesIn(same, b, offers), Results: changesIn(same, b, outcome, allocation, reasons, scenarios),
	}
	if len(d.Rules) > 0 { // else any change to the requirements is only one of wording
		d.Rules = changesIn(a, b, requirements, rules)
	}
	before, after := run.Lots(&a.Comparison), run.Lots(&b.Comparison)
	earlier := map[string]award.Lot{}
	for _, lot := range before {
		earlier[lot.ID] = lot
	}
	if len(before) != len(after) || slices.ContainsFunc(after, func(lot award.Lot) bool { return earlier[lot.ID].Status == "" }) {
		d.Moved, d.Why = true, []string{"The award is divided differently."}
	}
	for _, now := range after {
		was, known := earlier[now.ID]
		if !known {
			continue
		}
		d.Moved = d.Moved || was.Status != now.Status || successor(&b.Comparison, deref(was.Winner)) != deref(now.Winner)
		why := explain(side{&a.Comparison, was.Outcome}, side{&b.Comparison, now.Outcome})
		if now.ID != run.WholeAward {
			why = "Lot " + now.ID + ": " + why
		}
		d.Why = append(d.Why, why)
	}
	if b.Comparison.Split() && a.Comparison.Status != b.Comparison.Status {
		d.Moved, d.Why = true, append(d.Why, "As a whole: "+side{&b.Comparison, b.Comparison.Outcome}.state())
	}
	if was, now := a.Evidence.Program, b.Evidence.Program; was != now && len(d.Rules)+len(d.Offers)+len(d.Results) > 0 {
		d.Why = append(d.Why, fmt.Sprintf("Different releases made the two runs, %.40q and %.40q, and may read or judge the same files differently.", was, now))
	}
	return d
}

// A side is one lot in one of the two runs.
type side struct {
	c *award.Comparison
	award.Outcome
}

func explain(was, now side) string {
	old, winner := deref(was.Winner), deref(now.Winner)
	before := winner // the winner's offer in the earlier run
	for _, round := range now.c.RoundsOf(winner) {
		if was.Bid(round.ID) != nil {
			before = round.ID
		}
	}
	switch {
	case winner == "" && old == "":
		return "Neither run recommends a supplier. " + now.state()
	case winner == "":
		return fmt.Sprintf("%s is no longer recommended. %s It %s.", was.name(old), now.state(), now.fate(old))
	case old == "":
		return fmt.Sprintf("%s is now recommended, where none was. Before, it %s. %s", now.name(winner), was.fate(before), now.lead())
	case old != winner && successor(now.c, old) == winner:
		return fmt.Sprintf("The award stays with %s, on its revised offer. %s", now.name(winner), now.lead())
	case old == winner:
		return fmt.Sprintf("The award stays with %s. %s", now.name(winner), now.lead())
	}
	return fmt.Sprintf("The award moves from %s to %s. %[1]s %[3]s, and now %[4]s. %[2]s %[5]s, and now %[6]s.",
		was.name(old), now.name(winner), was.fate(old), now.fate(old), was.fate(before), now.fate(winner))
}

// successor returns the live bid that revises an offer, or else the offer's own id.
func successor(c *award.Comparison, id string) string {
	for _, r := range c.Rounds {
		if slices.ContainsFunc(r.Offers, func(o award.Round) bool { return o.ID == id }) {
			return r.Supplier
		}
	}
	return id
}

// renamedFor gives each bid the id of the offer that revises it in a later comparison, so that one supplier's rounds are compared.
func (r *Run) renamedFor(later *award.Comparison) *Run {
	own := *r
	own.Comparison.Lots = slices.Clone(r.Comparison.Lots)
	for _, o := range labelled(&own.Comparison) {
		o.Suppliers = slices.Clone(o.Suppliers)
		for i := range o.Suppliers {
			if id := successor(later, o.Suppliers[i].ID); id != o.Suppliers[i].ID && r.Comparison.Bid(id) == nil {
				o.Suppliers[i].ID = id
			}
		}
	}
	return &own
}

func (s side) name(id string) string { return deref(s.Bid(id)).Name }

func (s side) state() string {
	switch s.Status {
	case award.NeedsReview:
		return "A person must settle: " + findings(s.Review) + "."
	case award.TechnicalRanked:
		return "The prices are still sealed."
	case award.NoAward:
		return "No bid is eligible."
	}
	return "A winner is recommended."
}

// fate completes a sentence about a supplier.
func (s side) fate(id string) string {
	switch bid := s.Bid(id); {
	case bid == nil && successor(s.c, id) != id:
		return s.fate(successor(s.c, id)) + " on a revised offer"
	case bid == nil:
		return "made no bid"
	case bid.Withdrawn != "":
		return "has withdrawn (" + strings.TrimSuffix(bid.Withdrawn, ".") + ")"
	case s.c.Sealed() && bid.IsEligible():
		return "passed with its price sealed"
	case len(bid.Failures) > 0:
		return "failed (" + strings.TrimSuffix(bid.Failures[0].Message, ".") + ")"
	case bid.Rank == nil:
		return "could not be ranked"
	case s.c.Method.Type == tender.LowestPrice:
		return fmt.Sprintf("ranked %d at %s", *bid.Rank, figure.Amount(s.c.Currency, bid.EvaluatedPrice))
	default:
		return fmt.Sprintf("ranked %d with a score of %s", *bid.Rank, number(bid.Score))
	}
}

func (s side) lead() string {
	winner := deref(s.Winner)
	for _, bid := range s.Suppliers {
		if bid.ID != winner && bid.Rank != nil {
			return fmt.Sprintf("It %s, and %s %s.", s.fate(winner), bid.Name, s.fate(bid.ID))
		}
	}
	return "No other bid is eligible."
}
