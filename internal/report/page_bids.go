package report

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

func (p *page) bids() {
	if len(p.c.Suppliers) == 0 {
		return
	}
	p.section("bids", "Bids")
	if p.c.Split() {
		p.write(`<p class="aside">Each total covers only what that supplier priced in full, so the totals are not ranked. A bid is shown as eligible, and as within budget, if it is so for any §.</p>`, memo.LotNoun(p.c))
	}
	p.ranking(&p.c.Outcome, "", p.notable(&p.c.Outcome, "", maxBids))
}

func (p *page) ranking(o *award.Outcome, lot string, bids []*award.Bid) {
	ranked := slices.ContainsFunc(bids, func(b *award.Bid) bool { return b.Rank != nil })
	scored := slices.ContainsFunc(bids, func(b *award.Bid) bool { return b.Score != nil })
	adjusted := slices.ContainsFunc(bids, (*award.Bid).IsAdjusted)
	p.table("ranking", strings.TrimSpace("Bids "+lot))
	p.write(`§<th>Supplier</th><th class="n">Price</th>§§<th class="why">Verdict</th>`+endHead,
		when(ranked, `<th class="rank">Rank</th>`), when(adjusted, `<th class="n">Evaluated price</th>`), when(scored, `<th class="n">Score</th>`))
	for _, b := range bids {
		p.write(`<tr§>`, when(won(o, b), ` class="winner"`))
		if ranked && b.Rank != nil {
			p.write(`<td class="rank">§</td>`, *b.Rank)
		} else if ranked {
			p.write(`<td class="rank">–</td>`)
		}
		p.write(`<th scope="row">§</th>`, b.Name)
		if p.c.Split() && lot == "" && len(b.Working) > 0 {
			p.figure(p.amount(b.Price), strings.ToLower(b.Working[0].Label)+" in "+b.Source)
		} else {
			p.priceCell(b)
		}
		if adjusted {
			p.figure(p.amount(b.EvaluatedPrice), "evaluated; see the working")
		}
		if b.Score != nil {
			p.figure(memo.Score(p.c, *b.Score), "see the scores")
		} else if scored {
			p.write(`<td class="n">–</td>`)
		}
		p.write(`<td><strong class="§">§</strong><small>§</small></td>`+endRow, toneOf(o, b), p.verdict(o, b), memo.WhyLost(p.c, o, b))
	}
	p.write(endTable)
	if ranked && o.Status == award.NeedsReview {
		p.write(`<p class="aside">§</p>`, provisional)
	}
	p.leftOut(len(bids), len(o.Suppliers), "bids", run.WorkbookFile)
}

func when(condition bool, m markup) markup {
	if condition {
		return m
	}
	return ""
}

func toneOf(o *award.Outcome, b *award.Bid) tone {
	switch {
	case won(o, b):
		return good
	case b.Eligible == nil:
		return doubtful
	case *b.Eligible:
		return neutral
	}
	return bad
}

func (p *page) requirements() {
	c := p.c
	if len(c.Requirements) == 0 {
		p.write(`<p class="aside" id="§">The case sets no requirement for a bid but that it be complete.</p>`, memo.Anchor("", ""))
		return
	}
	p.section(memo.Anchor("", ""), "Requirements")
	p.write(`<p class="aside">As set in §. Every bound is inclusive.</p>`, p.caseFile())
	bids := p.notable(&c.Outcome, "", maxBids)
	for from := 0; from < len(c.Requirements); from += across {
		some := first(c.Requirements[from:], across)
		p.table("even", "Bids against "+some[0].Label+" and other requirements")
		p.write("<th>Supplier</th>")
		for _, r := range some {
			p.write("<th>§<small>§</small></th>", title(r.Label), r.Rule)
		}
		p.write(endHead)
		for _, b := range bids {
			p.write(`<tr§><th scope="row">§</th>`, when(won(&c.Outcome, b), ` class="winner"`), memo.Name(b))
			for i := range some {
				t := testOf(b, from+i)
				word, class := outcomeOf(t)
				p.write(`<td><strong class="test §">§</strong> <span class="stated">§</span><small>§</small></td>`, class, word, t.Stated, testSource(t))
			}
			p.write(endRow)
		}
		p.write(endTable)
	}
	p.leftOut(len(bids), len(c.Suppliers), "bids", run.WorkbookFile)
}

func (p *page) workings() {
	if len(p.c.Suppliers) == 0 || p.c.Sealed() {
		return
	}
	if p.c.Split() {
		p.section("working", "Each supplier's terms")
	} else {
		p.section("working", "Each bid's working")
	}
	bids := p.notable(&p.c.Outcome, "", maxWorkings)
	p.cards("", bids)
	p.leftOut(len(bids), len(p.c.Suppliers), "bids", run.WorkbookFile)
}

// cards lead from each bid's stated figures to the prices that were compared.
func (p *page) cards(lot string, bids []*award.Bid) {
	const row = `<tr class="§"><th scope="row">§<small>§</small></th><td class="n">§</td></tr>`
	counted := map[string]bool{}
	for _, item := range p.c.Items {
		counted[item.Alternate] = item.Counted
	}
	p.write(`<div class="cards">`)
	for _, b := range bids {
		p.write(`<table class="card" id="§"><caption>§</caption>`, memo.Anchor(b.ID, lot), memo.Name(b))
		priced := slices.IndexFunc(b.Working, isAdjustment)
		if priced < 0 {
			priced = len(b.Working)
		}
		steps := func(steps []award.Step) {
			for _, s := range steps {
				p.write(row, neutral, s.Label, stepSource(s), s.Currency.Format(s.Total))
			}
		}
		steps(b.Working[:priced])
		p.write(row, "sum", "Price", "", memo.Price(p.c, b))
		steps(b.Working[priced:])
		if b.IsAdjusted() {
			p.write(row, "sum", "Evaluated price", "", p.amount(b.EvaluatedPrice))
		}
		alternates := slices.Sorted(maps.Keys(b.Alternates))
		terms := slices.Sorted(maps.Keys(b.Terms))
		if len(b.Lines) == 0 && len(b.Working) > 0 && !p.c.Split() { // The working starts with the stated price.
			terms = slices.DeleteFunc(terms, func(name string) bool { return name == offer.Price })
		}
		p.write(when(len(alternates)+len(terms) > 0, `<tr><th colspan="2" class="eyebrow">Also stated</th></tr>`))
		for _, name := range first(alternates, maxEntries) {
			p.write(row, "term", memo.Capital(alternateName(name))+string(when(!counted[name], ", not counted")), b.Source, b.Currency.Format(b.Alternates[name]))
		}
		for _, name := range first(terms, maxEntries) {
			label := title(name)
			if name == offer.Price {
				label = "Total"
			}
			p.write(row, "term", label, cite(b.Source, b.Terms[name].At), termText(b, name))
		}
		p.write("</table>\n")
		p.leftOut(min(len(alternates), maxEntries)+min(len(terms), maxEntries), len(alternates)+len(terms), "terms and alternates", run.ComparisonFile)
	}
	p.write("</div>")
}

func termText(b *award.Bid, name string) string {
	switch t := b.Terms[name]; {
	case t.Bool != nil && *t.Bool:
		return "yes"
	case t.Bool != nil:
		return "no"
	case t.Number == nil:
		return t.Text
	case t.Percent:
		return plain(*t.Number) + "%"
	case t.Currency != "" || name == offer.Price || name == offer.Freight || name == offer.AnnualCost:
		return cmp.Or(t.Currency, b.Currency).Format(*t.Number)
	default:
		return plain(*t.Number)
	}
}

func (p *page) screens() {
	if p.c.Screens != nil {
		p.section("screens", "Spread of the prices")
		p.statistics(p.c.Screens)
		p.write(`<p class="aside">Worked out from all the known prices above. Bids that are unusually close together, or bunched above one low bid, can be a reason to look for collusion. They never prove it.</p>`)
	}
}

func (p *page) statistics(s *award.Screens) {
	if s == nil {
		return
	}
	p.write(`<dl class="tiles">`)
	for _, screen := range []struct {
		name, meaning string
		value         *float64
	}{
		{"Variation", "standard deviation over mean", &s.CV},
		{"Spread", "highest less lowest, over lowest", &s.SPD},
		{"Skewness", "below zero if a low bid stands apart", s.Skew},
		{"Excess kurtosis", "above zero if most bids are bunched", s.Kurt},
	} {
		if screen.value != nil {
			p.write(`<div><dt>§</dt><dd>§<small>§</small></dd></div>`, screen.name, strconv.FormatFloat(*screen.value, 'f', 3, 64), screen.meaning)
		}
	}
	p.write("</dl>")
}
