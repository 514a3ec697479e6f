// Package memo puts a comparison into a buyer's words: recommendation.md, and the sentences that the
// report and the letters share with it.
package memo

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money/figure"
	"github.com/bidproof/bidproof/internal/report/prose"
)

// maxRows bounds each table and list of a memo. What is left out is counted.
const maxRows = 15

// Markdown writes recommendation.md. Caveats are sentences on how the run was made.
func Markdown(c *award.Comparison, a Analysis, caveats ...string) string {
	d := document{c: c}
	d.heading(1, "Award recommendation: "+prose.Clip(c.CaseID, MaxName))
	d.paragraph(prose.Clip(c.Description, MaxDescription))
	d.blocks = append(d.blocks, prose.Block{Line: labelled(Headline(c), Reason(c))})
	d.paragraph(Envelopes(c))
	d.questions()
	if c.Split() {
		d.shares()
		d.sharing()
		d.lots()
	} else {
		d.bids()
	}
	if c.Status == award.Recommended {
		d.list("Why the other bids lost", d.losers())
	} else {
		d.list("Bids that fall short", d.losers())
	}
	d.panel()
	d.answers()
	if a.Blocks != nil {
		d.heading(2, "Analysis")
		d.blocks = append(d.blocks, a.Blocks...)
	}
	d.list("Points to check", d.findings(Flags(c, a.Model != "" && a.Blocks == nil)))
	d.list("How the files were read", d.readings())
	d.list("Notes on the files", d.notes())
	d.list("How safe the result is", plain(Sensitivity(c, &c.Outcome)))
	d.list("Basis", append(d.basis(a), plain(caveats)...))
	d.list("Sources", d.sources())
	if c.Status == award.Recommended {
		d.heading(2, "Approval")
		d.table([]string{"Approved by", "Signature", "Date"}, [][]string{{"", "", ""}})
	}
	return prose.Markdown(d.blocks)
}

type document struct {
	c      *award.Comparison
	blocks []prose.Block
}

func (d *document) heading(level int, text string) {
	d.blocks = append(d.blocks, prose.Block{Kind: prose.Heading, Level: level, Line: prose.Plain(text)})
}

func (d *document) paragraph(text string) {
	if text != "" {
		d.blocks = append(d.blocks, prose.Block{Line: prose.Plain(text)})
	}
}

func (d *document) leftOut(total int) {
	if total > maxRows {
		d.paragraph(fmt.Sprintf("And %d more: see report.html or comparison.json.", total-maxRows))
	}
}

// list writes a section, unless it has no items.
func (d *document) list(title string, items []prose.Line) {
	if len(items) == 0 {
		return
	}
	d.heading(2, title)
	for _, item := range first(items, maxRows) {
		d.item(1, item)
	}
	d.leftOut(len(items))
}

// table leaves out a column that no row fills, unless the whole table is blank.
func (d *document) table(header []string, rows [][]string) {
	var filled []int
	for column := range header {
		if slices.ContainsFunc(rows, func(row []string) bool { return row[column] != "" }) {
			filled = append(filled, column)
		}
	}
	block := prose.Block{Kind: prose.Table}
	for _, row := range slices.Concat([][]string{header}, rows) {
		var cells []prose.Line
		for column, text := range row {
			if filled == nil || slices.Contains(filled, column) {
				cells = append(cells, prose.Plain(text))
			}
		}
		block.Rows = append(block.Rows, cells)
	}
	d.blocks = append(d.blocks, block)
}

func first[T any](items []T, n int) []T { return items[:min(len(items), n)] }

func labelled(label, text string) prose.Line {
	return prose.Line{{Text: label, Strong: true}, {Text: " " + text}}
}

func plain(sentences []string) (lines []prose.Line) {
	for _, sentence := range sentences {
		lines = append(lines, prose.Plain(sentence))
	}
	return lines
}

// Notable picks at most n bids, in their order: the best, and the cheapest, whose loss a reader will ask about.
func Notable(o *award.Outcome, n int) []*award.Bid {
	var bids []*award.Bid
	var cheapest *award.Bid
	for i := range o.Suppliers {
		b := &o.Suppliers[i]
		if i < n {
			bids = append(bids, b)
		}
		if b.Price != nil && (cheapest == nil || b.Price.Cmp(*cheapest.Price) < 0) {
			cheapest = b
		}
	}
	if cheapest != nil && n > 1 && !slices.Contains(bids, cheapest) {
		bids[n-1] = cheapest
	}
	return bids
}

func (d *document) bids() {
	c := d.c
	if len(c.Suppliers) == 0 {
		return
	}
	var rows [][]string
	anyAdjusted := c.Count((*award.Bid).IsAdjusted) > 0
	for _, b := range Notable(&c.Outcome, maxRows) {
		rank, evaluated, score := "", "", ""
		if b.Rank != nil {
			rank = strconv.Itoa(*b.Rank)
		}
		if anyAdjusted {
			evaluated = figure.Amount(c.Currency, b.EvaluatedPrice)
		}
		if b.Score != nil {
			score = Score(c, *b.Score)
		}
		rows = append(rows, []string{rank, Name(b), Price(c, b), evaluated, score, Standing(&c.Outcome, b)})
	}
	d.heading(2, "Bids")
	d.table([]string{"Rank", "Supplier", "Price", "Evaluated price", "Score", "Verdict"}, rows)
	d.leftOut(len(c.Suppliers))
	if c.Status == award.NeedsReview {
		d.paragraph("The ranks are provisional until the open questions are settled.")
	}
}

func (d *document) shares() {
	shares := Shares(d.c)
	if d.c.Status != award.Recommended || d.c.Allocation != nil {
		return
	}
	var rows [][]string
	for _, share := range first(shares, maxRows) {
		rows = append(rows, []string{Name(share.Bid), prose.Clip(series(share.Lots, 8), MaxDescription), cmp.Or(figure.Amount(d.c.Currency, share.Total), "not known")})
	}
	d.heading(2, "Awards")
	d.table([]string{"Supplier", Capital(LotNoun(d.c)) + "s", "Total"}, rows)
	d.leftOut(len(shares))
}

// NotableLots picks at most n lots, in their order. Those with no winner are picked first.
func NotableLots(c *award.Comparison, n int) []*award.Lot {
	var lots []*award.Lot
	room := n
	for i := range c.Lots {
		if c.Lots[i].Winner == nil {
			room--
		}
	}
	for i := 0; i < len(c.Lots) && len(lots) < n; i++ {
		if lot := &c.Lots[i]; lot.Winner == nil {
			lots = append(lots, lot)
		} else if room > 0 {
			lots, room = append(lots, lot), room-1
		}
	}
	return lots
}

func (d *document) lots() {
	c := d.c
	var rows [][]string
	for _, lot := range NotableLots(c, maxRows) {
		row := []string{prose.Clip(lot.ID, MaxName), "", "", "", "No eligible bid"}
		if w := lot.WinningBid(); w != nil {
			row[1], row[2], row[4] = Name(w), figure.Amount(c.Currency, w.Price), "Recommended"
			if w.Score != nil {
				row[3] = Score(c, *w.Score)
			}
			if c.Status != award.Recommended {
				row[4] = "Best eligible bid"
			}
		} else if lot.Status == award.NoAward && lot.Count((*award.Bid).IsEligible) > 0 {
			row[4] = "No award"
		} else if lot.Status == award.NeedsReview {
			row[4] = "Needs review"
			if b := lot.LeadingBid(); b != nil {
				row[1], row[2], row[4] = Name(b), figure.Amount(c.Currency, b.Price), Standing(&lot.Outcome, b)
			}
		}
		rows = append(rows, row)
	}
	d.heading(2, Capital(LotNoun(c))+"s")
	d.table([]string{Capital(LotNoun(c)), "Supplier", "Price", "Score", "Verdict"}, rows)
	d.leftOut(len(c.Lots))
}

// losers counts every losing bid, but words only those that a memo has room for.
func (d *document) losers() (items []prose.Line) {
	add := func(o *award.Outcome, b *award.Bid, where string) {
		if b.IsEligible() && (o.Winner == nil || *o.Winner == b.ID) || Leads(o, b) {
			return
		}
		var line prose.Line
		if len(items) < maxRows {
			line = labelled(Name(b)+where+":", WhyLost(d.c, o, b))
		}
		items = append(items, line)
	}
	for i := range d.c.Lots {
		lot := &d.c.Lots[i]
		where := ", " + LotName(d.c, lot.ID)
		for j := range lot.Suppliers {
			add(&lot.Outcome, &lot.Suppliers[j], where)
		}
	}
	if d.c.Split() {
		return items
	}
	shown := Notable(&d.c.Outcome, maxRows)
	for _, b := range shown {
		add(&d.c.Outcome, b, "")
	}
	for i := range d.c.Suppliers {
		if b := &d.c.Suppliers[i]; !slices.Contains(shown, b) {
			add(&d.c.Outcome, b, "")
		}
	}
	return items
}

// findings puts the first finding of each code ahead of the repeats, so that no kind is cut off.
// It gives what to do only once for each code.
func (d *document) findings(findings []award.Finding) []prose.Line {
	var leading, repeats []prose.Line
	seen := map[award.Code]bool{}
	for _, f := range findings {
		info := f.Code.Info()
		if f.Lot != "" {
			info.Label += " (" + LotName(d.c, f.Lot) + ")"
		}
		switch {
		case !seen[f.Code]:
			leading = append(leading, labelled(info.Label+".", join(Message(f.Message), info.Action)))
		case len(repeats) < maxRows:
			repeats = append(repeats, labelled(info.Label+".", Message(f.Message)))
		default:
			repeats = append(repeats, nil)
		}
		seen[f.Code] = true
	}
	return append(leading, repeats...)
}

func (d *document) notes() (items []prose.Line) {
	for _, note := range d.c.AllNotes() {
		text := Message(note.Text)
		if note.From != "" {
			text += " (" + prose.Clip(string(note.From), MaxDescription) + ")"
		}
		items = append(items, prose.Plain(text))
	}
	return items
}

func (d *document) basis(a Analysis) []prose.Line {
	return []prose.Line{
		labelled("Method:", Method(d.c)),
		labelled("Requirements:", cmp.Or(series(Requirements(d.c), maxRows), "None beyond a complete bid")+"."),
		labelled("Evaluated on:", string(d.c.EvaluationDate.Date())+"."),
		labelled("Availability:", Availability(d.c)),
		labelled("Author:", Authorship(a)),
	}
}

func (d *document) sources() (items []prose.Line) {
	var files []string
	names := map[string][]string{}
	for i := range d.c.Suppliers {
		b := &d.c.Suppliers[i]
		if names[b.Source] == nil {
			files = append(files, b.Source)
		}
		names[b.Source] = append(names[b.Source], Name(b))
	}
	for _, file := range files {
		whose := series(names[file], 3)
		if len(files) == 1 && len(d.c.Suppliers) > 1 {
			whose = "all " + figure.Count(len(d.c.Suppliers), "bid")
		}
		items = append(items, prose.Plain(prose.Clip(file, MaxSource)+": "+whose))
	}
	return items
}
