package decide

import (
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/tender"
)

// tied returns the bids that share first place in an award that is undecided.
func (k *hearing) tied() []*Contender {
	n := 0
	for n < len(k.Ranked) && k.Ranked[n].Rank == 1 {
		n++
	}
	if k.Status != award.NeedsReview || n < 2 {
		return nil
	}
	return k.Ranked[:n]
}

// tieQuestion is the same for as long as the same offers are level.
func (k *hearing) tieQuestion(tied []*Contender) award.Question {
	d := ask.Doubt{Code: award.Tie, About: k.Parts[k.Index].ID}
	var ids, keys []string
	for _, c := range tied {
		ids, keys = append(ids, c.ID), append(keys, c.Identity())
		d.Options = append(d.Options, ask.SetTo(c.ID, c.Name+" comes first"))
	}
	slices.Sort(keys)
	d.Shared = award.Digest(keys...)
	d.Question = k.tieFinding(tied).Message + " Which comes first, by the rule that your tender announced?"
	return d.Put(ids...)
}

func (k *hearing) tieFinding(tied []*Contender) award.Finding {
	why := "and the case has no rule that separates them."
	if k.Method.Ties == tender.Earliest {
		why = "and their dates of submission do not show which came first."
	}
	if id := k.Parts[k.Index].ID; id != "" {
		return Jointly(award.Tie, tied, "are level in first place for "+k.PartNoun()+" "+id+", "+why)
	}
	return Jointly(award.Tie, tied, "are level in first place, "+why)
}

// breakTie decides and ranks again if a person has said which of the tied bids comes first.
func (k *hearing) breakTie() {
	tied := k.tied()
	if tied == nil {
		return
	}
	q := k.tieQuestion(tied)
	a := k.Inquiry.Answer(q, ask.Doubt{})
	if a == nil {
		return
	}
	k.drawn = k.Bid(a.Value)
	k.Inquiry.Answer(q, ask.Doubt{Part: new(k.Index)}, k.drawn.ID)
	k.Verdict, k.Ranked = k.Decide(k.Contenders), nil
	k.rank()
}
