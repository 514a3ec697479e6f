package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html"
	"strconv"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/report/memo"
	"github.com/bidproof/bidproof/internal/report/prose"
)

// The most that a page shows of each thing. It says what it leaves out, and where that is.
const (
	maxBids      = 200
	maxWorkings  = 24
	maxBars      = 20
	maxLots      = 1000
	maxLotsShown = 20
	maxLotBids   = 8
	maxItems     = 60
	maxItemBids  = 8
	maxEntries   = 50
	maxText      = 1200
	// across is how many columns of figures fit on paper. A wider table is cut into several.
	across = 4
)

//go:embed page.css
var stylesheet string

// HTML returns report.html.
func HTML(r *Run) ([]byte, error) {
	p := &page{Run: r, c: r.Comparison, linked: map[string]bool{}}
	for _, link := range strings.Split(prose.HTML(r.Analysis.Blocks), `<a href="#`)[1:] {
		anchor, _, _ := strings.Cut(link, `"`)
		p.linked[anchor] = true
	}
	p.out.Grow(32 << 10)
	for _, section := range []func(){
		p.sharing, p.awards, p.losses, p.bids, p.alternates, p.requirements, p.answers, p.prices, p.scores, p.marks, p.rounds, p.flags,
		p.lots, p.workings, p.lines, p.passages, p.readings, p.notes, p.sensitivity, p.screens, p.memo, p.seals, p.inputs, p.checks,
	} {
		section()
	}
	sections := p.out.Bytes()
	p.out = bytes.Buffer{}
	p.out.Grow(len(sections) + len(stylesheet) + 8<<10)

	digest := sha256.Sum256([]byte(stylesheet))
	p.write(`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-§'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>Award report: §</title>
<style>§</style></head><body><main>`, base64.StdEncoding.EncodeToString(digest[:]), p.c.CaseID, markup(stylesheet))
	p.decision()
	p.questions()
	p.write(`<nav aria-label="Contents">`)
	for _, s := range p.contents {
		p.write(`<a href="#§">§</a> `, s.id, s.title)
	}
	p.write("</nav>")
	p.out.Write(sections)
	p.write(`</main><footer>Run §, finished § by bidproof §. To check that this report is the one that was signed, run <code>bidproof verify</code> on its folder.</footer></body></html>
`, string(r.Evidence.RunID), r.finished(), strings.TrimPrefix(r.Evidence.Program, "bidproof "))
	return p.out.Bytes(), nil
}

// markup is HTML that is written as it is. Only a constant becomes markup without a conversion.
type markup string

// A tone is a class of the stylesheet. It colours what words also say.
type tone = markup

const (
	good     tone = "good"
	bad      tone = "bad"
	doubtful tone = "open"
	neutral  tone = "plain"
)

var statusTones = map[award.Status]tone{award.Recommended: good, award.NeedsReview: doubtful, award.NoAward: bad, award.TechnicalRanked: doubtful}

type page struct {
	*Run
	c   *award.Comparison
	out bytes.Buffer
	// linked holds the anchors that the analysis links to. No limit leaves them out.
	linked   map[string]bool
	contents []heading
}

type heading struct{ id, title string }

// write puts a value in place of each § of the layout: a string as text, an int in digits, and
// markup as it is. It stands in for html/template, whose first use alone costs more than a page may.
func (p *page) write(layout markup, values ...any) {
	rest := string(layout)
	for _, value := range values {
		var before string
		before, rest, _ = strings.Cut(rest, "§")
		p.out.WriteString(before)
		switch v := value.(type) {
		case markup:
			p.out.WriteString(string(v))
		case int:
			p.out.WriteString(grouped(v))
		default:
			p.out.WriteString(html.EscapeString(prose.Clip(value.(string), maxText)))
		}
	}
	p.out.WriteString(rest)
}

func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return money.FromInt(int64(n)).Grouped()
}

func (p *page) section(id, title string) {
	p.contents = append(p.contents, heading{id, title})
	p.write("\n<h2 id=\"§\">§</h2>\n", id, title)
}

// table opens a table, and its row of headings. On a narrow screen it scrolls, also by keyboard.
func (p *page) table(class markup, label string) {
	p.write(`<div class="scroll" role="region" tabindex="0" aria-label="§"><table class="§"><thead><tr>`, label, class)
}

const (
	endHead  markup = "</tr></thead><tbody>\n"
	endRow   markup = "</tr>\n"
	endTable markup = "</tbody></table></div>\n"
)

// figure writes a cell with a number and, under it, where that came from.
func (p *page) figure(value, source string) {
	p.write(`<td class="n">§<small>§</small></td>`, value, source)
}

func (p *page) amount(d *money.Decimal) string {
	if d == nil {
		return unknown
	}
	return p.c.Currency.Format(*d)
}

func (p *page) leftOut(shown, total int, what, where string) {
	if shown < total {
		p.write(`<p class="aside">§ of § § are shown here. The rest are in §.</p>`, shown, total, what, where)
	}
}

// pick returns the indexes, in order, of at most limit of n things: those that are wanted and then
// the first of the others. Those that are needed come on top of the limit.
func pick(n, limit int, wanted, needed func(int) bool) (picked []int) {
	chosen := make([]bool, n)
	for _, priority := range []bool{true, false} {
		for i := 0; i < n && limit > 0; i++ {
			if wanted(i) == priority {
				chosen[i], limit = true, limit-1
			}
		}
	}
	for i := range n {
		if chosen[i] || needed(i) {
			picked = append(picked, i)
		}
	}
	return picked
}

func never(int) bool { return false }

// notable picks the best bids, and the cheapest, whose loss a reader will ask about.
func (p *page) notable(o *award.Outcome, lot string, limit int) (bids []*award.Bid) {
	cheapest := -1
	for i := range o.Suppliers {
		if price := o.Suppliers[i].Price; price != nil && (cheapest < 0 || price.Cmp(*o.Suppliers[cheapest].Price) < 0) {
			cheapest = i
		}
	}
	isCheapest := func(i int) bool { return i == cheapest }
	for _, i := range pick(len(o.Suppliers), limit, isCheapest, func(i int) bool { return p.isLinked(o.Suppliers[i].ID, lot) }) {
		bids = append(bids, &o.Suppliers[i])
	}
	return bids
}

func (p *page) isLinked(supplier, lot string) bool {
	return len(p.linked) > 0 && p.linked[memo.Anchor(supplier, lot)]
}
