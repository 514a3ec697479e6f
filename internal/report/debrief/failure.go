package debrief

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/report/memo"
)

// ownFacts are the failures whose messages bidproof makes from the bid's figures, the tender's rules and its items' names.
var ownFacts = []award.Code{
	award.LateDelivery, award.InsufficientWarranty, award.Unavailable, award.LateBid, award.Expired, award.InsufficientValidity,
	award.BelowMinScore, award.Incomplete, award.ArithmeticError, award.OutsideOrderTerms,
}

// failure says why a bid was not eligible. A message that is not known to hold only what the supplier may read is left out.
func (d *draft) failure(f award.Failure) string {
	label, message := f.Code.Info().Label, d.withoutPlaces(f.Message)
	switch {
	case f.Code == award.OverBudget:
		return label + ": Your price is more than the budget."
	case f.Code == award.RequirementNotMet: // the table of results says which
		return label + "."
	case f.Code == award.Excluded:
		label = "We set it aside"
		if reasons, passes := d.exclusion(message); passes {
			return label + ", for this reason: " + memo.Message(strings.Join(reasons, "; "))
		}
	case slices.Contains(ownFacts, f.Code) && !d.screen.namesRival(message):
		return label + ": " + memo.Message(message)
	}
	d.leaveOut(f.Message)
	return label + ". We will give you the particulars on request."
}

// exclusion returns the reasons for which a bid was set aside, and whether the supplier may read them all.
func (d *draft) exclusion(message string) (reasons []string, passes bool) {
	for part := range strings.SplitSeq(strings.TrimPrefix(message, "Set aside"), "; set aside") {
		if reason, byBuyer := strings.CutPrefix(part, " by the buyer: "); byBuyer && d.screen.reason(reason) {
			reasons = append(reasons, reason)
		} else if remark, inFile := strings.CutPrefix(part, ": "); inFile && d.screen.remark(remark) {
			reasons = append(reasons, remark)
		} else {
			return nil, false
		}
	}
	return reasons, true
}

// withdrawal is a reason for setting a bid aside that starts by saying that the bid itself was withdrawn.
var withdrawal = regexp.MustCompile(`(?i)^set aside(?: by the buyer)?: \W*(?:(?:the )?(?:bid|offer|tender|quotation|quote|proposal)(?:'s status)? (?:is |was )?)?withdrawn\b`)

// Withdrawn reports whether the record says that a supplier took its bid back.
func Withdrawn(b *award.Bid) bool {
	return slices.ContainsFunc(b.Failures, func(f award.Failure) bool {
		return f.Code == award.Withdrawn || f.Code == award.Excluded && withdrawal.MatchString(f.Message)
	})
}

// withoutPlaces drops a message's citations, since the buyer's files and sheets may be named after rivals.
func (d *draft) withoutPlaces(message string) string {
	for _, file := range []string{d.to.Source, d.Facts.Case.File} {
		for file != "" {
			before, place, found := strings.Cut(message, " ("+file)
			if !found {
				break
			}
			depth := 1
			end := strings.IndexFunc(place, func(r rune) bool {
				depth += map[rune]int{'(': 1, ')': -1}[r]
				return depth == 0
			})
			if message = before; end >= 0 {
				message += place[end+1:]
			}
		}
	}
	return message
}
