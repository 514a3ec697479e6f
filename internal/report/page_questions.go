package report

import (
	"html"
	"slices"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/prose"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
)

// questions stands directly under the decision, ahead of the contents.
func (p *page) questions() {
	all := p.c.Questions
	if len(all) == 0 {
		return
	}
	p.write(`<h2 id="questions">Open questions</h2>`)
	for i := range first(all, maxEntries) {
		q := &all[i]
		p.question(q)
		p.write(`<p><strong>What to do:</strong> §</p><details><summary>To answer in a terminal</summary><p class="command"><code>§</code></p><dl class="options">`, q.Code.Info().Action, memo.Command(memo.ThisRun, q))
		for _, o := range first(q.Options, maxEntries) {
			p.write("<dt><code>§</code></dt><dd>§</dd>", o.Answer, o.Means)
		}
		p.write(`</dl><p class="aside">§</p></details></div>`+"\n", memo.HowToAnswer)
	}
	p.leftOut(maxEntries, len(all), "questions", run.ComparisonFile)
}

// question opens a box with what was asked.
func (p *page) question(q *award.Question) {
	p.write(`<div class="finding"><p class="eyebrow">§ · question §</p><h3>§</h3>`, q.Code.Info().Label, q.ID, notation.Plain(q.Text))
	for _, quote := range q.Quotes {
		p.write(`<p class="quote">§<small>§</small></p>`, quote.Text, string(quote.At))
	}
	if more := memo.MoreQuotes(q); more != "" {
		p.write(`<p><a href="#passages">§</a></p>`, more)
	}
}

func (p *page) answers() {
	if len(p.c.Answered) == 0 {
		return
	}
	p.section("answers", "Answers given")
	for i := range p.c.Answered {
		a := &p.c.Answered[i]
		p.question(&a.Question)
		p.write("<p><strong>§</strong></p></div>\n", memo.Given(a.Answer))
	}
}

// passages leaves out nothing and cuts nothing short, since an answer may cover more than its question quotes.
func (p *page) passages() {
	if len(p.c.Passages) == 0 {
		return
	}
	p.section("passages", "What was not understood")
	p.write(`<p class="aside">These parts of the files were not used in the arithmetic, and are not known to be harmless.</p>`)
	type group struct {
		fate     award.Fate
		question string
	}
	var groups []group
	members := map[group][]*award.Passage{}
	for i, passage := range p.c.Passages {
		g := group{passage.Fate, passage.Question}
		if members[g] == nil {
			groups = append(groups, g)
		}
		members[g] = append(members[g], &p.c.Passages[i])
	}
	order := []award.Fate{award.FateAsked, award.FateAnswered, award.FateListed, award.FateBehind, award.FatePassed, award.FateCommon}
	slices.SortStableFunc(groups, func(a, b group) int { return slices.Index(order, a.fate) - slices.Index(order, b.fate) })
	names := map[string]string{}
	for i := range p.c.Suppliers {
		names[p.c.Suppliers[i].ID] = memo.Name(&p.c.Suppliers[i]) + ":"
	}
	for _, g := range groups {
		p.write("<h3>§§§</h3><ul>", memo.Fate(g.fate), when(g.question != "", ": question "), g.question)
		for _, passage := range members[g] {
			p.write("<li>§<small>§ §§</small></li>\n", markup(html.EscapeString(prose.Clean(passage.Text))),
				names[passage.Supplier], string(passage.At), when(passage.Kind == offer.Hidden, ", hidden from view"))
		}
		p.write("</ul>")
	}
}

func (p *page) readings() {
	all := p.c.Readings
	if len(all) == 0 {
		return
	}
	parts := map[string][]string{}
	for _, f := range first(p.Facts.Readings, maxBids) {
		if f.Reading != nil {
			parts[f.Source] = f.Reading.Describe()
		}
	}
	p.section("readings", "How the files were read")
	p.write("<ul>")
	for _, r := range first(all, maxBids) {
		p.write("<li><strong>§:</strong> §", r.Source, memo.Reading(r))
		for _, part := range first(parts[r.Source], maxBars) {
			p.write("<small>§</small>", part)
		}
		p.write("</li>\n")
	}
	p.write("</ul>")
	p.leftOut(maxBids, len(all), "files", run.ComparisonFile)
}
