package report

import (
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/money/rat"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/tender"
)

// colours is how many the stylesheet has for criteria.
const colours = 6

// An axis runs from zero to its largest value.
type axis struct{ end money.Decimal }

func (a *axis) include(d *money.Decimal) {
	if d != nil && d.Cmp(a.end) > 0 {
		a.end = *d
	}
}

// at returns a value's place in percent of a chart's width. It leaves room for a mark at the end.
func (a axis) at(d money.Decimal) string {
	if a.end.Sign() <= 0 || d.Sign() <= 0 {
		return "0"
	}
	return money.Round(rat.Quo(d.Mul(money.FromInt(99)).Rat(), a.end.Rat()), 2).String()
}

// A chart's words are HTML and only its bars are SVG, so that it reads at any width.
const (
	openBar  markup = `<div class="bar"><span>§</span><svg aria-hidden="true">`
	bar      markup = `<rect class="§" y="6" height="18" rx="2" width="§%"/>`
	closeBar markup = `</svg><span class="n">§</span></div>` + "\n"
	key      markup = `<span><svg aria-hidden="true"><rect class="§" width="12" height="12" rx="2"/></svg>§</span>`
)

func (p *page) prices() {
	bids := p.notable(&p.c.Outcome, "", maxBars)
	if p.c.Split() || !anyPriced(bids) {
		return
	}
	p.section("prices", "Prices")
	p.priceChart(&p.c.Outcome, bids)
	p.leftOut(len(bids), len(p.c.Suppliers), "bids", "the table of bids")
}

func anyPriced(bids []*award.Bid) bool {
	return slices.ContainsFunc(bids, func(b *award.Bid) bool { return b.Price != nil })
}

func (p *page) priceChart(o *award.Outcome, bids []*award.Bid) {
	if !anyPriced(bids) {
		return
	}
	type mark struct {
		class, name, source string
		value               *money.Decimal
	}
	var marks []mark
	if o.Budget != nil {
		marks = append(marks, mark{"budget", "Budget", p.caseFile(), o.Budget})
	}
	if p.c.Estimate != nil && !p.c.Split() {
		marks = append(marks, mark{"estimate", "Estimate", p.estimateSource(), p.c.Estimate})
	}
	var x axis
	for _, m := range marks {
		x.include(m.value)
	}
	for _, b := range bids {
		x.include(b.Price)
	}
	p.write(`<figure>`)
	used := map[tone]bool{}
	for _, b := range bids {
		p.write(openBar, memo.Name(b))
		if b.Price != nil {
			used[toneOf(o, b)] = true
			p.write(bar, toneOf(o, b), x.at(*b.Price))
		}
		for _, m := range marks {
			p.write(`<line class="§" x1="§%" x2="§%" y2="100%"/>`, m.class, x.at(*m.value), x.at(*m.value))
		}
		p.write(closeBar, memo.Price(p.c, b))
	}
	p.write("<figcaption>")
	for _, k := range []struct {
		class tone
		name  string
	}{{good, leading}, {neutral, "Eligible"}, {doubtful, "Eligibility open"}, {bad, "Not eligible"}} {
		if used[k.class] {
			p.write(key, k.class, k.name)
		}
	}
	for _, m := range marks {
		p.write(`<span><svg aria-hidden="true"><line class="§" x1="6" x2="6" y2="12"/></svg>§ § (§)</span>`, m.class, m.name, p.amount(m.value), m.source)
	}
	p.write("<span>Prices as in the table of bids</span></figcaption></figure>\n")
}

func (p *page) scores() {
	if len(criteria(p.c.Method)) == 0 || p.c.Sealed() && len(p.c.Method.Criteria) == 0 || len(p.c.Suppliers) == 0 || p.c.Split() {
		return
	}
	p.section("scores", "Scores")
	bids := p.notable(&p.c.Outcome, "", maxBids)
	p.scoring(&p.c.Outcome, bids)
	p.leftOut(len(bids), len(p.c.Suppliers), "bids", run.WorkbookFile)
}

func (p *page) scoring(o *award.Outcome, bids []*award.Bid) {
	const cell = `<td class="n">§<small>for §<br>§</small></td>`
	all := criteria(p.c.Method)
	if p.c.Sealed() {
		all = p.c.Method.Criteria
	}
	p.scoreChart(o, all, slices.DeleteFunc(slices.Clone(bids), func(b *award.Bid) bool { return b.Score == nil }))
	for some := range slices.Chunk(all, across) {
		p.table("even", "Points for "+some[0].ID+" and other criteria")
		p.write("<th>Supplier</th>")
		for _, c := range some {
			p.write(`<th class="n">§<small>up to § points; §</small></th>`, title(c.ID), plain(c.Weight), scale(p.c.Method, c))
		}
		p.write(endHead)
		for _, b := range bids {
			p.write(`<tr§><th scope="row">§</th>`, when(won(o, b), ` class="winner"`), memo.Name(b))
			for _, c := range some {
				switch points := pointsFor(b, c); {
				case points == nil:
					p.write(`<td class="n">–</td>`)
				case isPrice(c):
					p.write(cell, points.Points.Grouped(), p.amount(&points.Raw), priceSource(b))
				default:
					p.write(cell, points.Points.Grouped(), plain(points.Raw), string(points.From))
				}
			}
			p.write(endRow)
		}
		p.write(endTable)
	}
}

func (p *page) scoreChart(o *award.Outcome, all []tender.Criterion, scored []*award.Bid) {
	if len(scored) == 0 {
		return
	}
	bids, stacked := first(scored, maxBars), p.c.Method.Type == tender.Weighted || p.c.Sealed()
	var x axis
	for _, b := range bids {
		x.include(b.Score)
	}
	p.write("<figure>")
	for _, b := range bids {
		p.write(openBar, memo.Name(b))
		if !stacked {
			p.write(bar+closeBar, toneOf(o, b), x.at(*b.Score), memo.Score(p.c, *b.Score))
			continue
		}
		var sum money.Decimal
		for i, c := range all {
			if points := pointsFor(b, c); points != nil {
				p.write(`<rect class="part c§" y="6" height="18" x="§%" width="§%"/>`, i%colours, x.at(sum), x.at(points.Points))
				sum = sum.Add(points.Points)
			}
		}
		p.write(closeBar, memo.Score(p.c, *b.Score))
	}
	p.write("<figcaption>")
	if stacked {
		for i, c := range all {
			p.write(key, "c"+grouped(i%colours), title(c.ID))
		}
	} else {
		p.write("<span>Evaluated price over the points below. The lowest wins.</span>")
	}
	p.write("</figcaption></figure>\n")
	p.leftOut(len(bids), len(scored), "scores", "the table of bids")
}
