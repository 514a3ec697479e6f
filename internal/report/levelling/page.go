package levelling

import (
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/award"
	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/tender"
)

// The most that one page holds across, and of each bid's lines for no item.
const (
	Across        = 12
	mostUnmatched = 50
)

// A Query picks a part of the grid.
type Query struct {
	// Mark, if set, keeps the rows that have it, and Text those whose item or lines have each of its words.
	Mark Mark
	Text string
	// BySpread puts first the items on which the bids differ by the most money.
	BySpread bool
	// Offset and Limit count rows, and Column is the first bid.
	Offset, Limit, Column int
}

// A Page is some of the grid's rows, for some of its bids.
type Page struct {
	Currency money.Currency  `json:"currency,omitempty"`
	TaxBasis tender.TaxBasis `json:"tax_basis"`
	// Listed is false where the items are the bids' own lines. No match can then be changed.
	Listed bool `json:"items_listed"`
	// Items and Bids count the whole grid's rows and columns, Marked its rows with each mark, and Found those that the query keeps.
	Items  int          `json:"items"`
	Bids   int          `json:"bids"`
	Marked map[Mark]int `json:"marked"`
	Found  int          `json:"found"`
	// Proposed counts the lines of the whole grid whose item is in doubt.
	Proposed     int                 `json:"proposed"`
	Requirements []award.Requirement `json:"requirements,omitempty"`
	Columns      []Column            `json:"suppliers"`
	Rows         []Row               `json:"rows"`
}

// A Row is one item, with a cell for each of the page's columns.
type Row struct {
	award.Item
	// Index is the item's among the comparison's.
	Index  int            `json:"item"`
	Median *money.Decimal `json:"median,omitempty"`
	// Spread is the highest amount less the lowest.
	Spread money.Decimal `json:"spread"`
	Cells  []Cell        `json:"cells"`
}

// Page returns a part of the grid. Each of its columns has the first of the bid's lines for no item, those in doubt before the others.
func (g *Grid) Page(q Query) *Page {
	found := g.find(q)
	p := &Page{Currency: g.c.Currency, TaxBasis: g.c.TaxBasis, Listed: g.listed, Items: len(g.rows), Bids: len(g.columns),
		Marked: g.counts, Found: len(found), Proposed: g.proposed, Requirements: g.c.Requirements, Rows: []Row{}}
	p.Columns = append([]Column{}, window(g.columns, q.Column, Across)...)
	for i := range p.Columns {
		all := g.c.Suppliers[q.Column+i].Unmatched
		settled := func(l award.Line) bool { return l.Quoted.Match != award.MatchNone }
		open := slices.DeleteFunc(slices.Clone(all), settled)
		p.Columns[i].Unmatched = window(append(open, slices.DeleteFunc(slices.Clone(all), func(l award.Line) bool { return !settled(l) })...), 0, mostUnmatched)
		p.Columns[i].MoreUnmatched = len(all) - len(p.Columns[i].Unmatched)
	}
	for _, item := range window(found, q.Offset, q.Limit) {
		r := Row{Item: g.c.Items[item], Index: item, Median: g.rows[item].median(nil, g.c.Currency.Places()), Spread: g.rows[item].spread(), Cells: []Cell{}}
		for i := range p.Columns {
			c := g.cell(item, q.Column+i)
			if c.Amount != nil && len(c.Lines) == 1 && c.Lines[0].UnitPrice != nil {
				each := *c.Lines[0].UnitPrice
				if l := p.Columns[i].Levelling; l != nil {
					each = each.Mul(l.Times).Round(4)
				}
				c.UnitPrice = new(money.UnitPrice(each.Rat(), g.c.Currency.Places()))
			}
			r.Cells = append(r.Cells, c)
		}
		p.Rows = append(p.Rows, r)
	}
	return p
}

// Items returns all that a line can be matched to.
func (g *Grid) Items() []award.Item { return g.c.Items }

func window[T any](all []T, from, n int) []T {
	all = all[min(from, len(all)):]
	return all[:min(n, len(all))]
}

func (g *Grid) find(q Query) (items []int) {
	words := strings.Fields(strings.ToLower(q.Text))
	for i := range g.rows {
		if (q.Mark == "" || slices.Contains(g.rows[i].marks, q.Mark)) && g.mentions(i, words) {
			items = append(items, i)
		}
	}
	if q.BySpread {
		spreads := make([]money.Decimal, len(g.rows))
		for _, i := range items {
			spreads[i] = g.rows[i].spread()
		}
		slices.SortStableFunc(items, func(a, b int) int { return spreads[b].Cmp(spreads[a]) })
	}
	return items
}

func (g *Grid) mentions(index int, words []string) bool {
	if len(words) == 0 {
		return true
	}
	item := &g.c.Items[index]
	texts := []string{item.ID, item.Description, item.Schedule, item.Lot, item.Alternate}
	for _, q := range g.rows[index].quotes {
		for _, l := range q.lines {
			if l.Quoted != nil {
				texts = append(texts, l.Quoted.Text)
			}
		}
	}
	text := strings.ToLower(strings.Join(texts, "\n"))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}
