package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/report/memo"
)

// linesFor returns a bid's lines for one item. It has several where it priced the item more than once.
func linesFor(b *award.Bid, item int) []award.Line {
	from, _ := slices.BinarySearchFunc(b.Lines, item, func(l award.Line, item int) int { return l.Item - item })
	to := from
	for to < len(b.Lines) && b.Lines[to].Item == item {
		to++
	}
	return b.Lines[from:to]
}

func marked(l award.Line) bool { return l.Outlier || l.Stated != nil }

func (p *page) lines() {
	var itemised []*award.Bid
	for i := range p.c.Suppliers {
		if b := &p.c.Suppliers[i]; len(b.Lines) > 0 {
			itemised = append(itemised, b)
		}
	}
	if len(itemised) == 0 {
		return
	}
	p.section("lines", "Line items")
	quantities := p.caseFile()
	if len(p.Facts.Case.Items) == 0 {
		quantities = "the bids"
	}
	p.write(`<p class="aside">Quantities are from §. Amounts are in each bid's own currency and on its own tax basis, before any discount or freight. `+
		`An outlier is a large line that is far from the other bids' median for it.</p>`, quantities)
	bids := first(itemised, maxItemBids)
	items := p.notableItems(bids)
	if len(items) < len(p.c.Items) {
		p.write(`<p class="aside">§ of § items are shown here: those with a mark, and then the largest. The rest are in §.</p>`, len(items), len(p.c.Items), run.WorkbookFile)
	}
	p.leftOut(len(bids), len(itemised), "bids", run.WorkbookFile)
	tables := (len(bids) + across - 1) / across
	for some := range slices.Chunk(bids, (len(bids)+tables-1)/tables) {
		p.table("lines", "Lines of "+memo.Name(some[0])+" and other bids")
		p.write(`<th>Item</th><th class="n">Qty</th>`)
		for _, b := range some {
			p.write(`<th class="n">§<small>§ §</small></th>`, memo.Name(b), b.Source, inBrackets(string(b.Currency)))
		}
		p.write(endHead)
		for _, i := range items {
			item, sheet := &p.c.Items[i], sharedSheet(some, i)
			p.write(`<tr><th scope="row"><b>§</b> §<small>§</small><small>§</small></th><td class="n">§<small>§</small></td>`,
				item.ID, item.Description, group(item), sheet, plain(item.Quantity), item.Unit)
			for _, b := range some {
				p.lineCell(linesFor(b, i), sheet)
			}
			p.write(endRow)
		}
		p.write(endTable)
	}
}

func inBrackets(text string) string {
	if text == "" {
		return ""
	}
	return "(" + text + ")"
}

// sharedSheet returns "sheet Prices" if all the bids' lines for an item are there, so that the row can say it once.
func sharedSheet(bids []*award.Bid, item int) (shared string) {
	for _, b := range bids {
		for _, l := range linesFor(b, item) {
			sheet, _, found := strings.Cut(string(l.At), ", cell ")
			shared = cmp.Or(shared, sheet)
			if !found || sheet != shared {
				return ""
			}
		}
	}
	return shared
}

func (p *page) lineCell(lines []award.Line, sheet string) {
	p.write(`<td class="n§">`, when(slices.ContainsFunc(lines, marked), " marked"))
	if len(lines) == 0 {
		p.write("<small>no price</small>")
	}
	for _, l := range first(lines, across) {
		p.write(`§<small>§`, l.Amount.Grouped(), when(l.Outlier, `<strong class="open">Outlier</strong><br>`))
		if l.Stated != nil {
			p.write(`<strong class="open">stated as §</strong><br>`, l.Stated.Grouped())
		}
		if l.Quoted != nil && l.Quoted.Working != "" {
			p.write(`<span class="working">§</span>`, l.Quoted.Working)
		} else if l.UnitPrice != nil && !l.UnitPrice.Equal(l.Amount) {
			p.write("at §<br>", l.UnitPrice.Round(max(l.UnitPrice.Places(), l.Amount.Places())).Grouped())
		}
		p.write("§</small>", strings.TrimPrefix(string(l.At), sheet+", "))
	}
	if len(lines) > across {
		p.write("<small>and § more</small>", len(lines)-across)
	}
	p.write("</td>")
}

// notableItems returns, in the case's order, the items with a marked line and then the largest.
func (p *page) notableItems(bids []*award.Bid) []int {
	items := make([]int, len(p.c.Items))
	for i := range items {
		items[i] = i
	}
	if len(items) <= maxItems {
		return items
	}
	marks, largest := make([]int, len(items)), make([]money.Decimal, len(items))
	for _, b := range bids {
		for _, l := range b.Lines {
			if marked(l) {
				marks[l.Item] = 1
			}
			if size := l.Amount.Abs(); size.Cmp(largest[l.Item]) > 0 {
				largest[l.Item] = size
			}
		}
	}
	slices.SortFunc(items, func(a, b int) int { return cmp.Or(marks[b]-marks[a], largest[b].Cmp(largest[a]), a-b) })
	return slices.Sorted(slices.Values(items[:maxItems]))
}
