package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/prose"
	"github.com/bidproof/bidproof/internal/tender/notation"
)

func (p *page) decision() {
	c := p.c
	p.write(`<header><p class="eyebrow">Award report · § · evaluated on §</p><h1>§</h1></header>
<section class="decision §" aria-label="Decision"><p class="status">§</p><p class="headline">§</p><p>§</p></section><dl class="tiles">`,
		c.CaseID, string(c.EvaluationDate.Date()), cmp.Or(prose.Clip(c.Description, 300), c.CaseID),
		statusTones[c.Status], statusLabels[c.Status], memo.Headline(c), memo.Reason(c))
	const tile = `<div><dt>§</dt><dd>§<small>§</small></dd></div>`
	if winner := c.WinningBid(); winner != nil {
		p.write(tile, "Price", p.amount(c.Total), priceSource(winner))
	} else if leader := c.LeadingBid(); leader != nil {
		p.write(tile, "Leader's price, as read", p.amount(leader.Price), priceSource(leader))
	} else if c.Total != nil && c.Allocation != nil {
		p.write(tile, "Total", p.amount(c.Total), "sum of the orders, with rebates and freight")
	} else if c.Total != nil {
		p.write(tile, "Total", p.amount(c.Total), "sum of the winning bids")
	}
	if c.Budget != nil {
		p.write(tile, "Budget", p.amount(c.Budget), p.caseFile())
	}
	if c.Estimate != nil {
		p.write(tile, "Estimate", p.amount(c.Estimate), p.estimateSource())
	}
	p.write(`<div><dt>Eligible bids</dt><dd>§ of §</dd></div>`, c.Count((*award.Bid).IsEligible), len(c.Suppliers))
	if flags := memo.Flags(c, p.Evidence.Explanation.InVain()); len(flags) > 0 {
		var kinds []string
		for _, f := range flags {
			if label := strings.ToLower(f.Code.Info().Label); !slices.Contains(kinds, label) {
				kinds = append(kinds, label)
			}
		}
		p.write(`<div class="open"><dt>Points to check</dt><dd><a href="#flags">§</a><small>§</small></dd></div>`, len(flags), strings.Join(kinds, "; "))
	}
	p.write(`</dl><p class="aside">§ §§</p>`, memo.Method(c), memo.Availability(c), when(c.Currency == "", " The case names no currency."))
	if slices.ContainsFunc(c.Passages, func(p award.Passage) bool { return p.Fate == award.FateListed }) {
		p.write(`<p class="notice"><a href="#passages">§</a></p>`, memo.Unasked(c))
	}
	if c.Envelopes != nil {
		p.write(`<p class="aside">§</p>`, memo.Envelopes(c))
	}
	for _, caveat := range p.Caveats() {
		p.write(`<p class="notice">§</p>`, caveat)
	}
}

// flags gives each code one box, so that many of one kind never hide another.
func (p *page) flags() {
	all := memo.Flags(p.c, p.Evidence.Explanation.InVain())
	if len(all) == 0 {
		return
	}
	p.section("flags", "Points to check")
	var codes []award.Code
	byCode := map[award.Code][]*award.Finding{}
	for i, f := range all {
		if byCode[f.Code] == nil {
			codes = append(codes, f.Code)
		}
		byCode[f.Code] = append(byCode[f.Code], &all[i])
	}
	for _, code := range codes {
		info, found := code.Info(), byCode[code]
		p.write(`<div class="finding"><h3>§</h3><ul>`, info.Label)
		for _, f := range first(found, maxEntries) {
			p.write("<li>")
			if f.Lot != "" {
				p.write("<strong>§ §:</strong> ", p.lotNoun(), f.Lot)
			}
			p.write("§</li>", notation.Plain(f.Message))
		}
		p.write("</ul>")
		p.leftOut(maxEntries, len(found), "findings of this kind", run.WorkbookFile)
		p.write("<p><strong>What to do:</strong> §</p></div>\n", info.Action)
	}
}

func (p *page) notes() {
	notes := p.c.AllNotes()
	if len(notes) == 0 {
		return
	}
	p.section("notes", "Notes on the files")
	p.write("<ul>")
	for _, note := range first(notes, maxEntries) {
		p.write("<li>§<small>§</small></li>\n", notation.Plain(note.Text), string(note.From))
	}
	p.write("</ul>")
	p.leftOut(maxEntries, len(notes), "notes", run.WorkbookFile)
}

func (p *page) sensitivity() {
	if len(memo.Sensitivity(p.c, &p.c.Outcome)) > 0 {
		p.section("sensitivity", "How safe the result is")
		p.margins(&p.c.Outcome)
		p.write(`<p class="aside">Each is worked out from the bids above, with all else unchanged.</p>`)
	}
}

func (p *page) margins(o *award.Outcome) {
	sentences := memo.Sensitivity(p.c, o)
	if len(sentences) == 0 {
		return
	}
	p.write("<ul>")
	for _, sentence := range sentences {
		p.write("<li>§</li>", sentence)
	}
	p.write("</ul>")
	s := o.Sensitivity
	listed := len(s.PricesToWin) + len(s.WeightFlips) + len(s.Reversals)
	if s.Margin != nil {
		listed++
	}
	p.leftOut(len(sentences), listed, "results", run.ComparisonFile)
}

func (p *page) memo() {
	p.section("memo", "Memo")
	if p.Analysis.Blocks != nil {
		p.write(`<div class="analysis">§</div>`, markup(prose.HTML(p.Analysis.Blocks)))
	} else {
		p.write(`<p><strong>§</strong> §</p>`, memo.Headline(p.c), memo.Reason(p.c))
	}
	p.write(`<p class="aside">§ The whole memo is §.</p>`, memo.Authorship(p.Analysis), run.MemoFile)
}
