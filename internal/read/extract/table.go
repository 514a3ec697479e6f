package extract

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/bidproof/bidproof/internal/money"
	"github.com/bidproof/bidproof/internal/read/cell"
	"github.com/bidproof/bidproof/internal/read/grid"
	"github.com/bidproof/bidproof/internal/read/plaintext"
	"github.com/bidproof/bidproof/internal/tender/notation"
	"github.com/bidproof/bidproof/internal/tender/offer"
	"github.com/bidproof/bidproof/internal/tender/reading"
)

// A table is one of the reading's while its rows are read.
type table struct {
	*file
	reading.Table
	id     int
	sheet  *grid.Sheet
	groups []*group
	// headings holds what each column's heading means.
	headings []reading.Meaning
	// shared finds the columns that belong to no one bidder, by role.
	shared map[reading.Role]int
	// dated is the column of the bids' date, or -1.
	dated int
	// listing is set where each row is one whole bid.
	listing bool
	// closed is set once another header has been met.
	closed bool
	part   reading.Part

	// row is being read, and cells holds its cell for each column.
	row    *grid.Row
	cells  []grid.Cell
	strays []grid.Cell
	// contract, supplier and item are those last named. They hold for rows that name none.
	contract *contract
	supplier string
	listed   *bid
	carried  offer.Place
	item     heldItem
	merged   []mergedCell
	// last holds the bids that the row before gave a line, which a row of words may go on describing.
	last       []*bid
	lastNumber int
	// wrapped is the number of the last row that did so.
	wrapped int
	// explained holds the columns that went into the last line's amount.
	explained []int
	// across is the sum of all suppliers' amounts, which a last row may print.
	across money.Decimal
}

// A group is the columns of one bidder. In a table with a column of suppliers there is one, which has no name.
type group struct {
	name    string
	columns map[reading.Role]int
	// others are its discounts, and the columns that are no part of a line.
	others []int
	span   reading.Span
}

// A heldItem is an item that is named once for several rows.
type heldItem struct {
	offer.Line
	text string
}

type mergedCell struct {
	grid.Cell
	until int
}

var lineRoles = []reading.Role{
	reading.Case, reading.Title, reading.Supplier, reading.Item, reading.PartNumber, reading.Description, reading.Quantity, reading.Unit, reading.Lot,
	reading.Alternate, reading.Schedule, reading.Section, reading.Per, reading.FromQuantity, reading.UnitPrice, reading.Amount, reading.Currency,
}

func (f *file) newTable(s *grid.Sheet, spec reading.Table) *table {
	f.tables++
	t := &table{file: f, Table: spec, id: f.tables, sheet: s, shared: map[reading.Role]int{}}
	t.cells, t.merged = make([]grid.Cell, len(t.Columns)), make([]mergedCell, len(t.Columns))
	t.dated = slices.IndexFunc(t.Columns, func(c reading.Column) bool { return f.DatesBids(c.Heading) })
	wide := slices.ContainsFunc(t.Columns, func(c reading.Column) bool { return c.Bidder != "" })
	for i, c := range t.Columns {
		t.headings = append(t.headings, f.mean(reading.AsLabel, c.Heading))
		if _, taken := t.shared[c.Role]; !taken && c.Bidder == "" && !c.Role.IsMoney() {
			t.shared[c.Role] = i
		}
	}
	long := t.has(reading.Supplier) || !f.Tabulation
	for i, c := range t.Columns {
		if !long && c.Bidder == "" && (!c.Role.IsMoney() || wide && c.Role == reading.Price) {
			continue
		}
		g := t.groupFor(c, long)
		if _, taken := g.columns[c.Role]; !taken && slices.Contains(lineRoles, c.Role) {
			g.columns[c.Role] = i
		} else if c.Role != reading.Ignore && c.Role != reading.Description {
			g.others = append(g.others, i)
		}
		g.span = g.span.Union(c.At)
	}
	t.listing = f.Tabulation && long && !slices.ContainsFunc(t.Columns, func(c reading.Column) bool { return c.Role == reading.UnitPrice || c.Role == reading.Amount })
	if t.listing && len(t.groups) > 0 && slices.ContainsFunc(t.headings, func(m reading.Meaning) bool { return m.Basis == "net" && m.Is.IsSum() }) {
		// A total with tax follows from the one without, wherever its column stands.
		others := t.groups[0].others
		gross := func(i int) bool { return t.headings[i].Basis == "gross" }
		t.groups[0].others = append(slices.DeleteFunc(slices.Clone(others), gross), slices.DeleteFunc(others, func(i int) bool { return !gross(i) })...)
	}
	return t
}

func (t *table) groupFor(c reading.Column, long bool) *group {
	for _, g := range slices.Backward(t.groups) {
		_, priced := g.columns[reading.Amount]
		_, taken := g.columns[c.Role]
		if full := c.Role.IsMoney() && (taken || priced && c.Bidder == ""); long || g.name == c.Bidder && !full {
			return g
		}
	}
	t.groups = append(t.groups, &group{name: c.Bidder, columns: map[reading.Role]int{}, span: c.At})
	return t.groups[len(t.groups)-1]
}

func (t *table) has(role reading.Role) bool {
	_, ok := t.shared[role]
	return ok
}

// column returns the index of a group's column, or of the one that all share, or -1.
func (t *table) column(g *group, role reading.Role) int {
	if g != nil {
		if i, ok := g.columns[role]; ok {
			return i
		}
	}
	if i, ok := t.shared[role]; ok {
		return i
	}
	return -1
}

func (t *table) cell(g *group, role reading.Role) grid.Cell {
	if i := t.column(g, role); i >= 0 {
		return t.cells[i]
	}
	return grid.Cell{}
}

func (t *table) text(role reading.Role) string { return notation.Clean(t.cell(nil, role).Text) }

func (t *table) place(c grid.Cell) offer.Place {
	if c.Text == "" {
		return t.sheet.RowPlace(t.row)
	}
	return t.sheet.Place(t.row, int(c.Column))
}

func (f *file) readTable(s *grid.Sheet, spec reading.Table, rows []grid.Row) error {
	t := f.newTable(s, spec)
	if len(t.groups) == 0 {
		f.setAside(s, rows, nil, false)
		return nil
	}
	if !t.has(reading.Case) || !f.Tabulation {
		t.contract = f.contract(t.Contract)
	}
	head, body := splitRows(rows, t.From)
	titles, head := splitRows(head, cmp.Or(t.Names, t.Header, t.From))
	key := t.groups[0].name
	part, open := f.parts[key]
	if t.part = part; !open {
		t.enter(f.mean(reading.AsLabel, s.Name))
	}
	for i := range titles {
		if text := cell.Text(titles[i].Cells); !plaintext.IsSentence(text) && !cell.HasFigure(&titles[i]) {
			t.enter(f.mean(reading.AsLabel, titles[i].Cells[0].Text))
		}
	}
	if n := len(titles) - 1; n >= 0 && !f.isFurniture(s, cell.Text(titles[n].Cells)) {
		f.titles[t.id] = offer.Note{Text: cell.Text(titles[n].Cells), At: s.RowPlace(&titles[n])}
	}
	t.resume(titles)
	f.setAside(s, titles, t.contract, true)
	for i := range head {
		t.take(&head[i])
		t.readHead()
	}
	header := ""
	if len(head) > 0 {
		t.doubtHeadings()
		header = cell.Text(head[len(head)-1].Cells)
	}
	for i := range body {
		if t.take(&body[i]); header != "" && len(body[i].Cells) == len(head[len(head)-1].Cells) && !plaintext.HasDigit(body[i].Cells[len(body[i].Cells)-1].Text) && cell.Text(body[i].Cells) == header {
			continue
		}
		err := t.readRow()
		if r, ok := errors.AsType[refusal](err); ok && !r.whole && t.contract != nil && t.contract.id != "" {
			t.contract.failure = cmp.Or(t.contract.failure, err)
		} else if err != nil {
			return err
		}
	}
	f.parts[key], f.previous = t.part, t
	return nil
}

// resume gives the first rows of suppliers their item: the one that a page's end cut short, or the one that the table's title names.
func (t *table) resume(titles []grid.Row) {
	if !t.Tabulation || !t.has(reading.Supplier) || t.listing {
		return
	}
	if p := t.previous; p != nil && p.sheet == t.sheet && p.Contract == t.Contract && p.has(reading.Supplier) {
		t.item, t.supplier = p.item, p.supplier
		if t.has(reading.Case) && p.has(reading.Case) {
			t.contract = p.contract
		}
	}
	if n := len(titles) - 1; n >= 0 && !t.has(reading.Item) && !t.has(reading.Description) && !t.isFurniture(t.sheet, cell.Text(titles[n].Cells)) {
		t.item = heldItem{offer.Line{Description: notation.Clean(titles[n].Cells[0].Text)}, cell.Text(titles[n].Cells)}
	}
}

// enter opens the part that a heading names, if it names one.
func (t *table) enter(m reading.Meaning) bool {
	switch p := m.Part; {
	case p == reading.Part{} || p.Several && (p.Alternate == "" || p.Base):
		return false
	case p.Alternate != "":
		t.part = reading.Part{Alternate: p.Alternate, Deduct: p.Deduct, Lot: t.part.Lot}
	default:
		t.part = reading.Part{Schedule: p.Schedule, Lot: p.Lot}
	}
	return true
}

// take sorts a row's cells into the columns.
func (t *table) take(row *grid.Row) {
	t.row, t.strays = row, t.strays[:0]
	for i, m := range t.merged {
		if t.cells[i] = (grid.Cell{}); m.until >= row.Number {
			t.cells[i] = m.Cell
		}
	}
	for _, c := range row.Cells {
		switch i := cell.ColumnOf(t.Columns, c, t.sheet.Positioned); {
		case i < 0:
			t.strays = append(t.strays, c)
		case t.cells[i].Text != "" && t.merged[i].until < row.Number:
			t.cells[i].Text += " " + c.Text
		default:
			if t.cells[i] = c; c.Down > 0 && !t.Columns[i].Role.IsMoney() && row.Number >= t.From {
				t.merged[i] = mergedCell{c, row.Number + int(c.Down)}
			}
		}
	}
}

func fold(text string) string { return strings.ReplaceAll(notation.Words(text), " ", "") }

// bidOf returns the bid that a group's cells in this row belong to.
func (t *table) bidOf(g *group) *bid {
	switch {
	case !t.Tabulation:
		return t.contract.bid("", "")
	case t.listing:
		return t.listed
	case t.has(reading.Supplier) && t.contract.byName[t.supplier] != nil:
		return t.contract.byName[t.supplier]
	case t.has(reading.Supplier):
		return t.contract.bid(t.supplier, t.place(t.cell(nil, reading.Supplier)))
	case g.name == "":
		return t.contract.unnamed(g.span, t.sheet, t.place(t.cell(g, reading.UnitPrice)))
	}
	if b := t.contract.byName[g.name]; b != nil {
		return b
	}
	return t.contract.bid(g.name, t.sheet.RowPlace(t.row))
}
