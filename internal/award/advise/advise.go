// Package advise adds to a decision what a careful buyer would look at before signing. Nothing here changes an award.
package advise

import (
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/allot"
	"github.com/bidproof/bidproof/internal/award/decide"
	"github.com/bidproof/bidproof/internal/award/match"
)

// An adviser looks at a whole decision, and a scrutiny at one of its contests.
type adviser struct{ *decide.Decision }

type scrutiny struct {
	*match.Field
	*decide.Contest
	flags []award.Finding
}

// On returns a decision's comparison with its flags, outliers, screens and sensitivity. No winner, rank or price changes.
func On(d *decide.Decision, searcher *allot.Searcher) *award.Comparison {
	e, c := adviser{d}, d.Comparison
	c.Suppliers, c.Lots = slices.Clone(c.Suppliers), slices.Clone(c.Lots)
	overall := slices.Concat(e.decidingEvaluators(searcher), e.openedBefore(), e.unlisted())
	if c.Rounds = e.rounds(c.Suppliers); d.AllSealed() {
		c.Flags = append(slices.Clip(c.Flags), overall...)
		return &c
	}
	overall = slices.Concat(overall, e.unbalanced(c.Suppliers), e.untimed(c.Suppliers), e.uncomparedScope(c.Suppliers), e.totalsOnly())
	// Each contest is let go once it has been looked at, since an award by item has a contender for every line.
	field, contests, flags := d.Field, slices.Clone(d.Contests), []award.Finding{}
	if !field.Split() {
		scrutinise(&c.Outcome, field, contests[0])
	}
	for i := range c.Lots {
		scrutinise(&c.Lots[i].Outcome, field, contests[i])
		flags, contests[i] = append(flags, c.Lots[i].Flags...), nil
	}
	c.Flags = append(flags, slices.Concat(c.Flags, overall)...)
	award.SortFindings(c.Flags)
	return &c
}

func scrutinise(o *award.Outcome, field *match.Field, contest *decide.Contest) {
	k := &scrutiny{Field: field, Contest: contest}
	k.raiseFlags()
	for i := range k.flags {
		k.flags[i].Lot = k.Parts[k.Index].ID
	}
	o.Flags, o.Screens = append(append([]award.Finding{}, o.Flags...), k.flags...), screens(o.Suppliers)
	award.SortFindings(o.Flags)
	if k.Winner() != nil && contest.Alone {
		o.Sensitivity = k.sensitivity()
	}
}
