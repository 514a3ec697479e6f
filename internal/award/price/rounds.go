package price

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// askAboutRounds holds in doubt a bid that revises one that was out. A revision may cure that, but only a person can say so.
func (e *pricer) askAboutRounds(v *Version) {
	b := v.bid
	if b.SetAside() || e.Facts.FirstRules {
		return
	}
	for _, old := range b.Earlier {
		how, why, from := "was set aside", old.Entry.Excluded, award.Cite(e.File, old.Entry.At)
		switch o := cmp.Or(old.Offer, &offer.Offer{}); {
		case why != "":
		case old.Entry.Withdrawn != "":
			how, why = "was withdrawn", old.Entry.Withdrawn
		case o.Excluded != nil:
			why, from = o.Excluded.Text, old.Cite(o.Excluded.At)
		case o.MaybeExcluded != nil:
			how, why, from = "may have been set aside", o.MaybeExcluded.Text, old.Cite(o.MaybeExcluded.At)
		default:
			continue
		}
		d := ask.Doubt{Code: award.UnclearStanding, About: "revises " + old.ID + " " + why, Question: "Does the revised offer stand?", Options: []award.Option{ask.AsRead("The revised offer stands")}}
		if e.ask(b, &v.Doubts, d, "it revises the offer %s, which %s: %s (%s)", old.ID, how, strings.TrimSuffix(phrase.Clip(why, 400), "."), from) == nil {
			v.Open = true
		}
	}
}

// askAboutExclusions holds in doubt a bid of which some round was set aside in answer to a question that the case no longer raises.
func (e *pricer) askAboutExclusions(v *Version) {
	b := v.bid
	for _, a := range e.Inquiry.Unheard() {
		for _, round := range slices.Concat([]*match.Bid{&b.Bid}, b.Earlier) {
			if b.SetAside() || !slices.Contains(a.SetsAside, e.Facts.Key(round.ID, round.Source)) {
				continue
			}
			d := ask.Doubt{Code: award.UnclearStanding, About: "set aside " + a.Question, Question: "Does the bid stand now?", Options: []award.Option{ask.AsRead("The bid stands")}}
			if e.ask(b, &v.Doubts, d, "the offer %s was set aside %s. The question that this answered no longer arises", round.ID, (&award.Reply{Answer: a}).Signature()) == nil {
				v.Open = true
			}
		}
	}
}

// doubtsRevision reports whether it is open that a bid replaces the offer that it is said to revise.
func (e *pricer) doubtsRevision(b *Bid) bool {
	if len(b.Earlier) == 0 || b.SetAside() || e.Facts.NoOrderTerms {
		return false
	}
	old := b.Earlier[0]
	when, before, why := b.Submitted(), old.Submitted(), ""
	switch dated := when != "" && before != ""; {
	case dated && when.Date().Compare(before.Date()) < 0:
		why = fmt.Sprintf("is dated %s, before that one's %s", phrase.Moment(when), phrase.Moment(before))
	case dated && e.Deadline != "" && when.Compare(e.Deadline) > 0 && before.Compare(e.Deadline) <= 0 && !old.SetAside():
		why = "came after the deadline, which that one met"
	case b.Name != b.ID && old.Name != "" && notation.Unrelated(b.Name, old.Name):
		why = "that one is from " + notation.Quote(old.Name)
	default:
		return false
	}
	d := ask.Doubt{Code: award.UnclearStanding, About: fmt.Sprint("replaces ", old.ID, " ", when, " ", before, " ", notation.FoldName(old.Name)),
		Question: "Does it replace that offer? If not, take the revision out of the case, or correct what it revises.", Options: []award.Option{ask.AsRead("It replaces that offer")}}
	return e.ask(b, &b.Doubts, d, "it revises the offer %s, but %s (%s)", old.ID, why, award.Cite(e.File, b.Entry.At)) == nil
}

// ownTerms are those that a revision must state for itself, or is asked for wherever they count.
var ownTerms = []string{offer.Price, offer.DeliveryDays, offer.WarrantyMonths, offer.ValidityDays}

// droppedTerms asks about each term that the buyer entered beside an earlier round's file, and on which every later round is silent.
func (e *pricer) droppedTerms(v *Version) (edits []edit) {
	if len(v.bid.Earlier) == 0 || e.Facts.NoOrderTerms {
		return nil
	}
	spoken := map[string]bool{}
	maps.Copy(spoken, e.named)
	hear := func(o *offer.Offer) {
		for name := range o.Terms {
			spoken[name] = true
		}
		spoken[offer.Freight] = spoken[offer.Freight] || len(o.FreightByLot) > 0
	}
	hear(v.Offer)
	for _, old := range v.bid.Earlier {
		entered, whose := cmp.Or(old.Entered, &offer.Offer{}), " for the earlier offer "+old.ID
		for _, name := range slices.Sorted(maps.Keys(entered.Terms)) {
			if t := entered.Terms[name]; !spoken[name] && !slices.Contains(ownTerms, name) {
				edits = append(edits, e.differ(v, difference{about: "earlier " + name + " " + termValue(t), what: name + whose,
					entered: phrase.TermText(t), enteredAt: t.At, statedAt: v.At, edit: func(o *offer.Offer) { o.Terms[name] = t }})...)
			}
		}
		if len(entered.FreightByLot) > 0 && !spoken[offer.Freight] {
			edits = append(edits, e.differ(v, difference{about: "earlier freight by lot", what: "freight" + whose,
				entered: "one amount for each lot", enteredAt: old.Entry.At, statedAt: v.At, edit: func(o *offer.Offer) { o.FreightByLot = entered.FreightByLot }})...)
		}
		hear(entered)
		hear(cmp.Or(old.Offer, entered))
	}
	return edits
}
