package propose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/read/vocabulary"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// titles reads what stands outside the tables of a tabulation.
func (p *proposer) titles(g grid.Grid, r *reading.Reading) {
	for i, s := range g {
		if !s.Hidden && !s.Quoted {
			r.Cards = append(r.Cards, p.cards(s, i+1)...)
		}
	}
	p.nameBySheet(g, r)
	p.divideContracts(g, r)
}

// cards finds amounts that are labelled as a bid and have a name over them, where there are several such.
func (p *proposer) cards(s *grid.Sheet, sheet int) (all []reading.Card) {
	const tallest = 9
	for i := range s.Rows[:min(len(s.Rows), searched)] {
		row := &s.Rows[i]
		for j, c := range row.Cells {
			label, _, ok := cell.Trailing(c.Text)
			at := cell.Span(c)
			if !ok && strings.HasSuffix(c.Text, ":") && j+1 < len(row.Cells) && cell.IsFigure(row.Cells[j+1]) {
				label, at, ok = c.Text, at.Union(cell.Span(row.Cells[j+1])), true
			}
			if !ok || !p.mean(reading.AsLabel, label).Is.IsSum() || p.mean(reading.AsLabel, label).Is == reading.IsSubtotal {
				continue
			}
			if card, ok := p.cardOver(s.Rows[max(0, i-tallest):i+1], at); ok {
				card.Sheet = sheet
				all = append(all, card)
			}
		}
	}
	return all
}

// cardOver looks up from a total, in the last of the rows, for a name: the first line under a bidder's number, or else a firm's.
func (p *proposer) cardOver(rows []grid.Row, at reading.Span) (reading.Card, bool) {
	card := reading.Card{At: at, To: rows[len(rows)-1].Number}
	below := ""
	for i := len(rows) - 2; i >= 0 && rows[i].Number+2 >= rows[i+1].Number; i-- {
		j := slices.IndexFunc(rows[i].Cells, func(c grid.Cell) bool { return cell.Span(c).Overlap(at) > 0 })
		if j < 0 {
			continue
		}
		text := notation.Clean(rows[i].Cells[j].Text)
		if _, _, amount := cell.Trailing(text); amount || len(p.figures(&rows[i])) > 0 && cell.IsFigure(rows[i].Cells[len(rows[i].Cells)-1]) {
			break
		}
		switch m := p.mean(reading.AsName, text); {
		case m.Is == reading.IsRank && below != "":
			card.From, card.Bidder = rows[i].Number, cmp.Or(card.Bidder, below)
			if card.Bidder != below {
				card.Bidder = below + " " + card.Bidder
			}
			return card, true
		case vocabulary.HasLegalForm(text) && !plaintext.IsSentence(text) && m.Is == reading.IsFirm && !strings.ContainsAny(text[:1], "0123456789"):
			card.From, card.Bidder = rows[i].Number, m.Name
		}
		below, _ = cell.Unmark(p.mean(reading.AsName, text).Name)
	}
	return card, card.Bidder != ""
}

// nameBySheet names the bidder of each table after its sheet, where each has a sheet and nothing else names it.
func (p *proposer) nameBySheet(g grid.Grid, r *reading.Reading) {
	var unnamed []int
	for i, t := range r.Tables {
		prices, bidders := 0, map[string]bool{}
		for _, c := range t.Columns {
			if c.Role == reading.Supplier {
				return
			}
			if c.Role == reading.UnitPrice || c.Role == reading.Amount {
				prices, bidders[c.Bidder] = prices+1, true
			}
		}
		if len(bidders) > 1 || prices > 2 {
			return
		}
		if name := g[t.Sheet-1].Name; bidders[""] && name != "" && vocabulary.MayBeName(name) && p.mean(reading.AsLabel, name).Part == (reading.Part{}) {
			unnamed = append(unnamed, i)
		}
	}
	for _, i := range unnamed {
		for j, c := range r.Tables[i].Columns {
			if c.Role.IsMoney() && len(r.Tables) > 1 {
				r.Tables[i].Columns[j].Bidder = g[r.Tables[i].Sheet-1].Name
			}
		}
	}
}

// A mention is a contract's id in a title.
type mention struct {
	sheet, row int
	label, id  string
	rank       int
}

// divideContracts gives each table and card the contract that was last named, if the titles name several, and cuts a table where another begins.
func (p *proposer) divideContracts(g grid.Grid, r *reading.Reading) {
	mentions := mentionsIn(g, r.Tables)
	if len(mentions) == 0 {
		return
	}
	var tables []reading.Table
	ids := map[string]bool{}
	current, next := "", 0
	// Of ids that stand together, as those of one contract's projects do, the first is taken.
	advance := func(sheet, row int) {
		for first := true; next < len(mentions) && cmp.Or(mentions[next].sheet-sheet, mentions[next].row-row) < 0; next, first = next+1, false {
			if first {
				current = mentions[next].id
			}
		}
	}
	for _, t := range r.Tables {
		for {
			first, priced := firstPrice(g[t.Sheet-1], t)
			advance(t.Sheet, first)
			t.Contract, ids[current] = current, ids[current] || priced
			for next < len(mentions) && mentions[next].id == current {
				next++
			}
			if next == len(mentions) || mentions[next].sheet != t.Sheet || t.To != 0 && mentions[next].row > t.To || !priced {
				break
			}
			rest := t
			rest.Titles, rest.Names, rest.Header, rest.From = mentions[next].row, 0, 0, mentions[next].row+1
			if _, more := firstPrice(g[t.Sheet-1], rest); !more {
				break
			}
			t.To = rest.Titles - 1
			tables, t = append(tables, t), rest
		}
		tables = append(tables, t)
	}
	delete(ids, "")
	if len(ids) < 2 || p.arePartsOfOne(g, tables) {
		return
	}
	for i := range tables {
		tables[i].Contract = cmp.Or(tables[i].Contract, mentions[0].id)
	}
	r.Tables = tables
	for i, c := range r.Cards {
		j, _ := slices.BinarySearchFunc(mentions, c, func(m mention, c reading.Card) int { return cmp.Or(m.sheet-c.Sheet, m.row-c.To) })
		r.Cards[i].Contract = mentions[max(j-1, 0)].id
	}
}

// mentionsIn returns the ids under the likeliest label, in the file's order, unless a column gives the contracts.
func mentionsIn(g grid.Grid, tables []reading.Table) (all []mention) {
	for _, t := range tables {
		if slices.ContainsFunc(t.Columns, func(c reading.Column) bool { return c.Role == reading.Case }) && !g[t.Sheet-1].Positioned {
			return nil
		}
	}
	for i, s := range g {
		for j := 0; j < len(s.Rows) && !s.Hidden; j++ {
			if row := &s.Rows[j]; len(row.Cells) <= 8 && (len(row.Cells) < 4 || !cell.IsFigure(row.Cells[len(row.Cells)-1])) && len(figuresOf(row, notation.Point)) < 2 {
				if label, id, rank := vocabulary.Contract(cell.Text(row.Cells)); id != "" && (!plaintext.IsSentence(cell.Text(row.Cells)) || j < 5) {
					all = append(all, mention{i + 1, row.Number, label, id, rank})
				}
			}
		}
	}
	if len(all) == 0 {
		return nil
	}
	best := slices.MinFunc(all, func(a, b mention) int { return a.rank - b.rank })
	return slices.DeleteFunc(all, func(m mention) bool { return m.label != best.label })
}

// firstPrice returns the number of a table's first row with a price.
func firstPrice(s *grid.Sheet, t reading.Table) (int, bool) {
	from, _ := slices.BinarySearchFunc(s.Rows, t.From, func(r grid.Row, number int) int { return r.Number - number })
	for _, row := range s.Rows[from:] {
		if t.To != 0 && row.Number > t.To {
			break
		}
		for _, c := range row.Cells {
			if i := cell.ColumnOf(t.Columns, c, s.Positioned); i >= 0 && t.Columns[i].Role.IsMoney() && cell.IsFigure(c) && len(row.Cells) > 1 {
				if _, id, _ := vocabulary.Contract(cell.Text(row.Cells)); id == "" {
					return row.Number, true
				}
			}
		}
	}
	return t.From, false
}

// arePartsOfOne reports whether tables with several projects' numbers are the schedules or lots of one contract, or end in its one grand total.
func (p *proposer) arePartsOfOne(g grid.Grid, tables []reading.Table) bool {
	parts, grand := map[reading.Part]bool{}, 0
	for _, t := range tables {
		s := g[t.Sheet-1]
		if part := p.mean(reading.AsLabel, s.Name).Part; part != (reading.Part{}) {
			parts[part] = true
		}
		for _, row := range s.Rows[max(0, len(s.Rows)-3):] {
			if t.To == 0 && !s.Positioned && p.mean(reading.AsLabel, row.Cells[0].Text).Is == reading.IsAward && len(row.Cells) > 2 {
				grand++
			}
		}
	}
	return len(parts) == len(tables) || grand == 1 && len(g) >= len(tables)
}
