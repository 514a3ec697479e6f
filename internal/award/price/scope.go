package price

import (
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/award/ask"
	"github.com/bidproof/bidproof/internal/award/catalog"
	"github.com/bidproof/bidproof/internal/award/phrase"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/money/span"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// scopeDoubts says how each kind of difference that is a doubt of its own is asked about.
var scopeDoubts = map[catalog.DifferenceKind]struct {
	code                      award.Code
	message, question, asRead string
}{
	catalog.Fewer: {award.UnitMismatch, "%s is quoted in a smaller quantity than by another bidder, or in another unit",
		"Does the bid cover all that you need?", "It does, at the price that was read"},
	catalog.Unequal: {award.UnitMismatch, "%s is quoted in another quantity than by another bidder",
		"Is this bid's quantity the one that you need?", "It is, and the bid is priced for it"},
	catalog.Lacking: {award.MissingTerm, "no price is given for %s, so the bid may cover only part of the need",
		"Does the bid cover all that you need?", "It does, at the price that was read"},
	catalog.Extra: {award.UncountedCost, "%s was counted, although another bid has no such line",
		"Does it count in the comparison?", "It counts"},
	catalog.Twin: {award.TermsMismatch, "%s may be another bidder's item in other words or another quantity, and both would be bought",
		"Are both to be bought? If not, list the items in the case.", "They are different items"},
	catalog.Apart: {award.UncountedCost, "%s would be bought from this bidder even if it won nothing else",
		"Can it be bought by itself? If not, list the items in the case.", "It can"},
	catalog.OddLot: {award.TermsMismatch, "%s is in a lot that is not numbered as the others are, which may be a price for those together",
		"Is it to be bought besides them? If not, list the items in the case.", "It is a lot of its own"},
}

// askAboutScope puts one question for each kind of difference in each part, and widens the part's tally until it is answered.
func (e *pricer) askAboutScope(v *Version, differences []catalog.Difference) {
	type matter struct {
		part int
		kind catalog.DifferenceKind
	}
	var order []matter
	matters := map[matter][]catalog.Difference{}
	for _, d := range differences {
		if m := (matter{e.PartOf[d.Item], d.Kind}); !v.bid.IsPassage(d) && v.tallies[m.part] != nil {
			if matters[m] == nil {
				order = append(order, m)
			}
			matters[m] = append(matters[m], d)
		}
	}
	for _, m := range order {
		if m.kind == catalog.TwinLot {
			e.askAboutLot(v, v.tallies[m.part], matters[m][0])
			continue
		}
		t, wording := v.tallies[m.part], scopeDoubts[m.kind]
		d := ask.Doubt{Code: wording.code, Question: wording.question, Options: []award.Option{ask.AsRead(wording.asRead)}, Adds: true, Part: &m.part}
		names, about, at := e.describe(v.bid, matters[m], &d)
		d.About = award.Digest(slices.Concat([]string{e.Parts[m.part].ID}, about)...)
		switch {
		case e.ask(v.bid, &t.doubts, d, wording.message+" (%s)", names, v.bid.Cite(at)) != nil:
		case m.kind == catalog.Extra:
			for _, x := range matters[m] {
				t.rest = t.rest.Plus(span.Perhaps(e.strayAmount(v, x.Line).value().Through(rat.Neg)))
			}
		case m.kind == catalog.Unequal || m.kind == catalog.Twin && v.bid.Listed.Declared:
			t.unknown = true
		default:
			t.open = true
		}
	}
}

// askAboutLot holds a tally open until a person says whether its lot is a rival's under another name.
func (e *pricer) askAboutLot(v *Version, t *tally, x catalog.Difference) {
	name, twins, renames := e.Catalog.TwinsOf(x.Line)
	d := ask.Doubt{Code: award.TermsMismatch, About: "lot " + e.Catalog.Fold(name), Quotes: v.bid.Quote(e.SideBySide(x), x.Line.At),
		Question: "Are both to be bought?", Options: []award.Option{ask.AsRead("It is a lot of its own")}}
	for _, other := range renames {
		d.Options = append(d.Options, ask.SetTo(other, "It is that lot"))
	}
	if renames == nil {
		d.Question += " If not, say so under the other bidder's question, or list the items in the case."
	}
	lot, schedule := x.Line.Lot, x.Line.Schedule
	d.Amend = func(o *offer.Offer, a *award.Reply) {
		for i := range o.Lines {
			if l := &o.Lines[i]; l.Lot == lot && (lot != "" || l.Schedule == schedule) {
				l.Lot = a.Value
			}
		}
	}
	called := func(name string) string {
		if name == "" {
			return "lines in no lot"
		}
		return "lot " + notation.Quote(name)
	}
	for i := range twins {
		twins[i] = called(twins[i])
	}
	if e.ask(v.bid, &t.doubts, d, "its %s may be another bidder's %s under another name, and both would be bought (%s)",
		called(name), strings.Join(twins[:min(len(twins), phrase.MostExamples)], " or "), v.bid.Cite(x.Line.At)) == nil {
		t.open = true
	}
}

// describe quotes the first few differences in a doubt. It returns their names, what they are about, and the first one's place.
func (e *pricer) describe(b *Bid, differences []catalog.Difference, d *ask.Doubt) (named string, about []string, at offer.Place) {
	var names []string
	for _, x := range differences {
		line, own := x.Line, offer.Place("")
		if x.Line != nil {
			own = x.Line.At
		}
		if x.Kind == catalog.Lacking && x.Other != nil {
			line = x.Other
		}
		if about = append(about, e.AboutDifference(x)); len(about) == 1 {
			at = own
		}
		if len(d.Quotes) == ask.MostQuotes/2 {
			d.MoreQuotes++
			continue
		}
		names, d.Quotes = append(names, phrase.ItemName(line.Item, line.Description)), append(d.Quotes, b.Quote(e.SideBySide(x), own)...)
	}
	return phrase.Listing(names, len(differences)), about, at
}
