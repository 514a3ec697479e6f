package price

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/catalog"
	"github.com/bidproof/bidproof/internal/award/match"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// A placement is the catalog's matching of an offer's lines, as people's answers leave it.
type placement struct {
	catalog.Matching
	// guessed holds the lines whose match is still in doubt, and placed those that a person has settled.
	guessed, placed map[int]bool
	// questions holds, by line, the id under which a person can say what it is for.
	questions map[int]string
	// covers holds the items that a line is for besides its first.
	covers map[int][]int
	// strayGoods is set where a line for no item has a quantity, so that it might take a guessed line's place.
	strayGoods bool
}

// place asks about each line whose item is a guess. A sure match that is not word for word is not asked about, but takes an answer too.
func (e *pricer) place(v *Version, m catalog.Matching) *placement {
	p := &placement{Matching: m, guessed: map[int]bool{}, placed: map[int]bool{}, questions: map[int]string{}, covers: map[int][]int{}}
	p.ItemOf = slices.Clone(m.ItemOf)
	for _, i := range slices.Sorted(maps.Keys(m.Guesses)) {
		e.askForItem(v, p, i, m.Guesses[i])
	}
	for i, item := range m.ItemOf {
		if l := &v.Lines[i]; !e.Catalog.Derived && m.Guesses[i] == nil && item != catalog.NoItem && !catalog.Blank(l) && e.reworded(l, item) {
			if p.questions[i] = ask.ID(v.bid.Identity(), award.TermsMismatch, e.aboutMatch(l, []int{item})); e.Inquiry.Has(p.questions[i]) {
				e.askForItem(v, p, i, []int{item})
			}
		}
	}
	return p
}

// reopen asks about the lines that were matched by their words to an item that a person has since given another line,
// while some item is left with none.
func (e *pricer) reopen(v *Version, p *placement) {
	for again := len(p.placed) > 0; again; {
		again = false
		given, priced := map[int]bool{}, map[int]bool{}
		for i, first := range p.ItemOf {
			for _, item := range append([]int{first}, p.covers[i]...) {
				given[item], priced[item] = given[item] || p.placed[i], priced[item] || !catalog.Blank(&v.Lines[i])
			}
		}
		for _, i := range p.Reworded {
			if _, asked := p.placed[i]; asked || !given[p.ItemOf[i]] {
				continue
			}
			for item := range e.Catalog.Items {
				if !priced[item] && e.Catalog.Items[item].Counted {
					e.askForItem(v, p, i, []int{item})
					again, priced[item] = true, true
					break
				}
			}
		}
	}
}

func (e *pricer) reworded(l *offer.Line, item int) bool {
	own := e.Catalog.Items[item].Description
	return l.Description != "" && l.Description != own && e.Catalog.Fold(l.Description) != e.Catalog.Fold(cmp.Or(own, e.Catalog.Items[item].ID))
}

func (e *pricer) aboutMatch(l *offer.Line, items []int) string {
	return phrase.AboutLine(l) + fmt.Sprintf(" for %q", e.idsOf(items)) + e.AboutItems(items...)
}

// quoted says how a line came by its item, or by none. It is nil where there is nothing to say.
func (e *pricer) quoted(v *Version, p *placement, line int, working string) *award.Quoted {
	l, item := &v.Lines[line], p.ItemOf[line]
	var how award.Match
	switch {
	case p.placed[line]:
		how = award.MatchAnswered
	case p.guessed[line]:
		how = award.MatchProposed
	case item == catalog.NoItem && !e.Catalog.Taken(l.Alternate):
		how = award.MatchOption
	case item == catalog.NoItem:
		how = award.MatchNone
	case e.reworded(l, item):
		how = award.MatchAlike
	case working == "":
		return nil
	}
	return &award.Quoted{Text: phrase.LineQuote(l), Working: working, Match: how, Question: p.questions[line], Covers: p.covers[line]}
}

func (e *pricer) askForItem(v *Version, p *placement, line int, guess []int) {
	l := &v.Lines[line]
	d := e.lineDoubt(v, award.TermsMismatch, l, p.Matching, guess)
	d.About = e.aboutMatch(l, guess)
	p.questions[line] = ask.ID(v.bid.Identity(), d.Code, d.About)
	d.Question = "Which item is it for?"
	d.Options = slices.Concat([]award.Option{ask.AsRead("It is for " + e.namesOf(guess))}, d.Options, []award.Option{{Answer: award.ForItem + ":none", Means: "It is for no item, and is not counted"}})
	switch a := e.ask(v.bid, &v.Doubts, d, "the line %s is most likely for %s (%s)", phrase.LineName(l), e.namesOf(guess), v.bid.Cite(l.At)); {
	case a == nil:
		p.guessed[line], v.strays = true, v.strays+1
	case a.Is(award.ForItem):
		guess = e.itemsOf(a)
	}
	p.placed[line] = !p.guessed[line]
	e.give(v, p, line, guess)
}

// give makes a line the price of some items. The first is one in the line's own quantity, if there is such.
func (e *pricer) give(v *Version, p *placement, line int, items []int) {
	if p.ItemOf[line] = catalog.NoItem; len(items) == 0 {
		return
	}
	first := max(0, slices.IndexFunc(items, func(item int) bool {
		return v.Lines[line].Quantity != nil && v.Lines[line].Quantity.Equal(e.Catalog.Items[item].Quantity)
	}))
	if p.ItemOf[line] = items[first]; len(items) > 1 {
		p.covers[line] = slices.Delete(slices.Clone(items), first, first+1)
	}
}

// lineDoubt is a doubt about what a line is for, which item:ITEM can settle.
func (e *pricer) lineDoubt(v *Version, code award.Code, l *offer.Line, m catalog.Matching, likeliest []int) ask.Doubt {
	d := ask.Doubt{Code: code, About: phrase.AboutLine(l) + e.AboutItems(likeliest...), Quotes: v.bid.Quote(phrase.LineQuote(l)+": "+phrase.LineText(*l), l.At)}
	if e.Catalog.Derived {
		return d
	}
	for _, item := range likeliest {
		d.Quotes = append(d.Quotes, award.Quote{Text: match.ItemQuote(&e.Catalog.Items[item]), At: award.Cite(e.File, "")})
	}
	// In a long list, only the items that have no sure line are on offer.
	const mostItems = 200
	offered := slices.Concat(likeliest, m.Free[:min(len(m.Free), mostItems)])
	if len(e.Catalog.Items) <= mostItems {
		for item := range e.Catalog.Items {
			offered = append(offered, item)
		}
	}
	slices.Sort(offered)
	items := e.Catalog // an answered doubt is kept for the next round, and must not keep this one
	d.IsItem = func(id string) bool { return id != "none" && items.ByID(id) != catalog.NoItem }
	if d.Items = e.idsOf(slices.Compact(offered)); d.Items != nil {
		d.Options = []award.Option{{Answer: award.ForItem + ":" + award.AnItem, Means: "It is for that item, or for several, as in item:1,2"}}
	}
	return d
}

func (e *pricer) itemsOf(a *award.Reply) (items []int) {
	for _, id := range a.Items {
		if item := e.Catalog.ByID(id); item != catalog.NoItem && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

func (e *pricer) idsOf(items []int) (ids []string) {
	for _, item := range items {
		ids = append(ids, e.Catalog.Items[item].ID)
	}
	return ids
}

func (e *pricer) namesOf(items []int) string {
	var names []string
	for _, item := range items[:min(len(items), phrase.MostExamples)] {
		names = append(names, phrase.ItemName(e.Catalog.Items[item].ID, e.Catalog.Items[item].Description))
	}
	return phrase.Listing(names, len(items))
}

// ifGuessed widens a guessed line's amount to what it would be for any of the items that it could be for.
func (e *pricer) ifGuessed(p *placement, l *offer.Line, item *award.Item, amount span.Span) span.Span {
	switch {
	case e.Split() || l.Per != nil || len(l.Tiers) > 0 || item.Quantity.Sign() <= 0:
		return amount.Or(span.Anything())
	case l.UnitPrice != nil:
		amount = amount.Or(amount.Times(span.Between(rat.Quo(p.Least.Rat(), item.Quantity.Rat()), rat.Quo(p.Most.Rat(), item.Quantity.Rat()))))
	}
	if p.strayGoods {
		return amount.Or(span.Zero())
	}
	return amount
}

// cover lets a line price other items than its first. Those that are awarded apart from it have no price of their own.
func (e *pricer) cover(v *Version, l *offer.Line, first int, others []int) {
	var covered, apart []int
	for _, item := range others {
		if e.Catalog.Items[item].Counted && (!e.Catalog.Items[first].Counted || e.PartOf[item] != e.PartOf[first]) {
			apart = append(apart, item)
			continue
		}
		if covered = append(covered, item); e.Catalog.Items[item].Counted && !v.priced[item] {
			v.tallies[e.PartOf[item]].needed++
		}
		v.priced[item] = true
	}
	if covered != nil {
		v.note(l.At, "The price of %s also covers %s.", e.namesOf([]int{first}), e.namesOf(covered))
	}
	if apart != nil {
		v.note(l.At, "The price of %s includes %s, but cannot compete there, since that is awarded apart.", e.namesOf([]int{first}), e.namesOf(apart))
	}
}
